"""The checks of chapter 09."""

from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import StandardScaler

from ..estimators import SVDD
from ..kernels import Array
from .checking import call, exercise, expect


@exercise
def pair_auc(function: Callable[..., Any]) -> str:
    """`function(normal, anomalous)` gives the AUC of these two arrays of scores."""
    random = np.random.default_rng(0)
    cases = [
        (random.normal(size=9), random.normal(1, 1, 9)),
        (random.normal(size=12), random.normal(1, 2, 5)),
        (np.array([0.0, 0, 1, 2]), np.array([0.0, 2, 2, 3, 3])),
    ]
    for normal, anomalous in cases:
        gap = anomalous[:, None] - normal
        area = np.mean(gap > 0) + np.mean(gap == 0) / 2
        mistakes = {
            "That is the share of pairs in the wrong order. Anomalies score higher.": 1 - area,
            "That is the number of pairs. Divide by how many there are.": area * gap.size,
            "A tie counts as half a pair, and you count it as none.": np.mean(gap > 0),
            "A tie counts as half a pair, and you count it as a whole one.": np.mean(gap >= 0),
            "Compare each anomaly with every normal row, not with one.": np.mean(np.diag(gap) > 0),
        }
        what = f"your result for {len(normal)} normal rows and {len(anomalous)} anomalies"
        expect(call(function, normal, anomalous), area, mistakes, what)
    return "The AUC depends only on the order of the scores, so any two detectors can be compared."


@exercise
def affordable(function: Callable[..., Any]) -> str:
    """`function(p, c)` gives the false-alarm rate at which the precision is one half."""
    for p, c in ((0.2, 0.9), (0.01, 0.6), (0.001, 1.0)):
        mistakes = {
            "Nearly. Only the normal rows, a share 1 − p, can raise false alarms.": p * c,
            "Only the anomalies that are caught raise true alarms. Where is c?": p / (1 - p),
            "That is upside down: rarer anomalies should allow fewer false alarms.": (
                c * (1 - p) / p
            ),
        }
        expect(
            call(function, p, c),
            p * c / (1 - p),
            mistakes,
            f"your result for p = {p:g} and c = {c:g}",
            advice="At a precision of one half, true and false alarms are equally many.",
        )
    return "With one anomaly in a thousand rows, you can afford about one false alarm in as many."


@exercise
def evaluate(function: Callable[..., Any]) -> str:
    """`function(train, test, is_anomaly)` gives the AUC of a default SVDD on scaled columns."""
    for seed in range(3):
        random = np.random.default_rng(seed)
        is_anomaly, units = np.arange(200) >= 90, np.array([1, 30, 0.1])
        train = random.normal(size=(60, 3)) * units
        test = (random.normal(size=(200, 3)) + np.outer(is_anomaly, [3, 0.5, 0])) * units
        ours, theirs, both = (
            StandardScaler().fit(rows).transform for rows in (train, test, np.vstack([train, test]))
        )
        score, apart = _score(ours(train), ours(test)), _score(ours(train), theirs(test))
        mistakes = {
            "Both bugs are there. Follow the test rows: what scales them, and what is ranked?": (
                apart > 0
            ),
            "One bug is left: the test rows are scaled by their own mean and spread.": apart,
            "One bug is left: a yes or a no cannot rank the rows. The AUC needs scores.": score > 0,
            "The scaler has seen the test rows, which is a leak. Fit it to the training rows.": (
                _score(both(train), both(test))
            ),
            "The scaler must learn from the training rows, not the test rows.": (
                _score(theirs(train), theirs(test))
            ),
            "The order is reversed: decision_function is high for normal rows.": -score,
            "The columns are in different units. Keep the scaling.": _score(train, test),
        }
        expect(
            call(function, train, test, is_anomaly),
            roc_auc_score(is_anomaly, score),
            {reply: roc_auc_score(is_anomaly, wrong) for reply, wrong in mistakes.items()},
            "your AUC",
            advice="Scale both sets as the training rows dictate, and rank by the anomaly score.",
        )
    return "Now a test row's score depends on the training rows and on that row alone."


@exercise
def whitened_distance(function: Callable[..., Any]) -> str:
    """`function(train, new)` gives each new row's distance from the centre, after whitening."""
    random = np.random.default_rng(0)
    for columns in (3, 2, 5):
        mixing, centre = random.normal(size=(columns, columns)), random.uniform(2, 5, columns)
        # With so many rows, a covariance divided by N − 1 passes as well as one divided by N.
        train = centre + random.normal(size=(5000, columns)) @ mixing
        new = centre + random.normal(1, 2, size=(8, columns))
        expect(
            call(function, train, new),
            *_distance_and_mistakes(train, new),
            what=f"your result for {len(new)} new rows of {columns} columns",
            tolerance=1e-3,
            advice="Subtract the training mean, multiply by W, and take the length of each row.",
        )
    return "That is the Mahalanobis distance: the ordinary distance, measured after whitening."


def _distance_and_mistakes(train: Array, new: Array) -> tuple[Array, dict[str, Any]]:
    def length(rows: Array) -> Array:
        return np.linalg.norm(rows, axis=1)

    def power(matrix: Array, exponent: float = -0.5) -> Array:
        variances, V = np.linalg.eigh(matrix)
        return V * variances**exponent @ V.T

    covariance, centred = np.cov(train.T), new - train.mean(axis=0)
    own, W = new - new.mean(axis=0), power(covariance)
    distance = length(centred @ W)
    return distance, {
        "Those are the squared distances. Take the square root.": distance**2,
        "Those are the whitened rows. Now take the length of each.": centred @ W,
        "That is one length for the whole table. Give norm axis=1.": np.linalg.norm(distance),
        "You have one length for each column. Give norm axis=1.": length((centred @ W).T),
        "That is the distance before whitening. Multiply by W first.": length(centred),
        "That only standardises each column, so a broken correlation would still hide.": (
            length(centred / train.std(axis=0))
        ),
        "That is the distance from the origin. Subtract the training mean from the new rows.": (
            length(new @ W)
        ),
        "The new rows are centred on their own mean, which is a leak. Use the training mean.": (
            length(own @ W)
        ),
        "Your mean and Σ come from the new rows, which is a leak. Use the training rows.": (
            length(own @ power(own.T @ own / len(new)))
        ),
        "You give np.cov the new rows, which is a leak. Give it the training rows.": (
            length(own @ power(np.cov(new.T)))
        ),
        "Σ is a mean of products of centred rows. Subtract the mean before you form it.": (
            length(centred @ power(train.T @ train / len(train)))
        ),
        "Σ is a mean over the training rows, and yours is a sum. Divide it by N.": (
            distance / np.sqrt(len(train))
        ),
        "You divide each direction by its variance λ. Divide by its standard deviation, √λ.": (
            length(centred @ power(covariance, -1))
        ),
        "You multiply each direction by √λ, which makes thin ones thinner. Divide by it.": (
            length(centred @ power(covariance, 0.5))
        ),
        "Your W is for standardised rows, but you apply it to rows in their own units.": (
            length(centred @ power(np.asarray(np.corrcoef(train.T))))
        ),
    }


def _score(train: Array, test: Array) -> Array:
    return SVDD().fit(train).anomaly_score(test)
