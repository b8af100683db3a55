"""Two ways to screen rows with a `WhitenedSVDD`: among themselves, or against normal ones.

Both have the same parts. `tune` fits the models and gives each row a score, `threshold` turns a
false-alarm rate into a score, and `surface` gives the score of any other point.
"""

import warnings

import numpy as np

from .arrays import Array, Mask
from .calibration import (
    CalibratedDetector,
    GrossFaultWarning,
    alarms_allowed,
    calibrated_threshold,
)
from .whitened import MOST_GROSS, WhitenedSVDD, gross_rows

TRIM = 0.25  # a table may hold this share of faults, and none of them should be fitted


class WithinTable:
    """Scores the rows of X, of which some may be faults, by the crowded part of X."""

    def __init__(self, X: Array, standardise: bool, nu: float, sigma: float) -> None:
        self.X, self.gross = X, gross_rows(X, largest_group=MOST_GROSS)
        self.model = WhitenedSVDD(nu, sigma, trim=TRIM, standardise=standardise)
        self.model.fit(X[~self.gross])
        self._fitted = np.flatnonzero(~self.gross)[self.model.fitted_]
        self._score()

    def tune(self, nu: float, sigma: float) -> None:
        if (nu, sigma) != (self.model.nu, self.model.sigma):
            self.model.retune(nu, sigma)
            self._score()

    def threshold(self, rate: float) -> float:
        """The score that `rate` of the rows exceed, not counting the gross faults."""
        ordinary = np.sort(self.scores[~self.gross])
        return float(ordinary[-alarms_allowed(len(self.X), rate) - 1 :][0])

    def surface(self, points: Array, flagged: Mask) -> Array:
        """The score of any points. A flagged row's own term is left out, as in its own score."""
        return self.model.score_doubting(points, flagged[self._fitted])

    def _score(self) -> None:
        scores = self.model.anomaly_score(self.X)
        scores[self._fitted] = self.model.own_scores()
        if self.model.standardise:  # a gross fault comes first, whatever the width makes of it
            floor = scores[~self.gross].max()
            scores[self.gross] = np.maximum(scores[self.gross], floor + 1e-9 * (abs(floor) + 1))
        self.scores = scores


class AgainstReference:
    """Scores new rows by a `CalibratedDetector` of the normal rows X."""

    def __init__(self, X: Array, new: Array, standardise: bool, nu: float, sigma: float) -> None:
        self.X, self._new, self._standardise = X, new, standardise
        self._fit(nu, sigma)

    def tune(self, nu: float, sigma: float) -> None:
        if (nu, sigma) != (self.model.nu, self.model.sigma):
            self._fit(nu, sigma)

    def threshold(self, rate: float) -> float:
        """The detector's threshold for this rate."""
        detector = self._detector
        return calibrated_threshold(detector.held_out_scores_, self.gross, rate, detector.folds_)

    def surface(self, points: Array, flagged: Mask) -> Array:
        """The score of any points."""
        return -self._detector.score_samples(points)

    def _fit(self, nu: float, sigma: float) -> None:
        model = WhitenedSVDD(nu, sigma, standardise=self._standardise)
        with warnings.catch_warnings(action="ignore", category=GrossFaultWarning):  # see `gross`
            detector = CalibratedDetector(model, rate=0.5).fit(self.X)  # the scores suit any rate
        self.scores = -detector.score_samples(self._new)
        self._detector, self.model, self.gross = detector, detector.estimators_[0], detector.gross_
