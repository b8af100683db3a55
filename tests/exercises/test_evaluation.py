import numpy as np
from scipy.linalg import fractional_matrix_power
from scipy.spatial.distance import cdist
from scipy.stats import mannwhitneyu
from sklearn.decomposition import PCA
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from svddlib import SVDD
from svddlib.datasets import standardised
from svddlib.exercises import evaluation as check
from svddlib.whitening import whitening_matrix


def fitted(train):
    return make_pipeline(StandardScaler(), SVDD()).fit(train)


def scaled_apart(train, test, y):
    return roc_auc_score(y, SVDD().fit(standardised(train)).anomaly_score(standardised(test)))


def scaled_together(train, test, y):
    train, test = np.split(standardised(np.vstack([train, test])), [len(train)])
    return roc_auc_score(y, SVDD().fit(train).anomaly_score(test))


def whitened(X, T, covariance=None, exponent=-0.5):
    covariance = np.cov(X.T) if covariance is None else covariance
    return (T - X.mean(axis=0)) @ fractional_matrix_power(covariance, exponent)


def lengths(rows):
    return np.linalg.norm(rows, axis=1)


WRONG_DISTANCES = [
    (whitened, "whitened rows"),
    (lambda X, T: lengths(whitened(X, T)) ** 2, "squared"),
    (lambda X, T: np.linalg.norm(whitened(X, T)), "whole table"),
    (lambda X, T: lengths(whitened(X, T).T), "each column"),
    (lambda X, T: lengths(T - X.mean(axis=0)), "before whitening"),
    (lambda X, T: lengths(StandardScaler().fit(X).transform(T)), "only standardises"),
    (lambda X, T: lengths(T @ whitening_matrix(X)), "origin"),
    (lambda X, T: lengths(whitened(T, T, np.cov(X.T))), "their own mean"),
    (lambda X, T: lengths(whitened(T, T)), "leak"),
    (lambda X, T: lengths(whitened(T, T, np.cov(T.T, bias=True))), "leak"),
    (lambda X, T: lengths(whitened(X, T, X.T @ X / len(X))), "centred rows"),
    (lambda X, T: lengths(whitened(X, T, len(X) * np.cov(X.T))), "Divide it by N"),
    (lambda X, T: lengths(whitened(X, T, exponent=-1)), "its variance"),
    (lambda X, T: lengths(whitened(X, T, exponent=0.5)), "thinner"),
    (lambda X, T: lengths(whitened(X, T, np.corrcoef(X.T))), "own units"),
]

WRONG = [
    *[(check.whitened_distance, *row) for row in WRONG_DISTANCES],
    (check.pair_auc, lambda n, a: np.mean(a[:, None] < n), "wrong order"),
    (check.pair_auc, lambda n, a: np.sum(a[:, None] > n), "Divide"),
    (check.pair_auc, lambda n, a: np.mean(a[:, None] > n), "as none"),
    (check.pair_auc, lambda n, a: np.mean(a[:, None] >= n), "whole one"),
    (check.pair_auc, lambda n, a: np.mean(a > n), "every normal row"),
    (check.affordable, lambda p, c: p * c, "1 − p"),
    (check.affordable, lambda p, c: p / (1 - p), "Where is c"),
    (check.affordable, lambda p, c: c * (1 - p) / p, "upside down"),
    (check.evaluate, scaled_apart, "their own mean"),
    (check.evaluate, scaled_together, "leak"),
    (check.evaluate, lambda X, T, y: roc_auc_score(y, -fitted(X).predict(T)), "cannot rank"),
    (check.evaluate, lambda X, T, y: roc_auc_score(y, fitted(X).score_samples(T)), "reversed"),
    (check.evaluate, lambda X, T, y: roc_auc_score(y, SVDD().fit(X).anomaly_score(T)), "units"),
]


def by_hand(train, test, y):
    mean, spread = train.mean(axis=0), train.std(axis=0, ddof=1)
    model = SVDD().fit((train - mean) / spread)
    return roc_auc_score(~y, model.decision_function((test - mean) / spread))


def mahalanobis(train, new):
    return cdist(new, [train.mean(axis=0)], "mahalanobis", VI=np.linalg.inv(np.cov(train.T)))


RIGHT = [
    (check.whitened_distance, mahalanobis),
    (check.whitened_distance, lambda X, T: lengths(PCA(whiten=True).fit(X).transform(T))),
    (check.whitened_distance, lambda X, T: lengths((T - X.mean(axis=0)) @ whitening_matrix(X))),
    (check.pair_auc, lambda n, a: mannwhitneyu(a, n).statistic / len(n) / len(a)),
    (check.affordable, lambda p, c: c / (1 / p - 1)),
    (check.evaluate, lambda X, T, y: roc_auc_score(y, -fitted(X).score_samples(T))),
    (check.evaluate, by_hand),
]
