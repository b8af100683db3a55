"""From raw columns to coordinates in which plain distance means "unusual".

Standardising gives every column the same say. Whitening then does the same for every direction,
so that a row which breaks a correlation lies as far out as one with an extreme reading.
"""

import numpy as np
from scipy.sparse import eye_array
from scipy.spatial.distance import cdist

from .arrays import Array, Mask, Rows, squared_norms
from .gaps import steady, wild_cells

RARE = 4  # no ordinary cell lies more than this many units from its column's median
LARGEST = 1e5  # a cell counts as this far out at most, so that rounding spares the rest of its row
ROUNDING = 1e-13  # relative: 0.1 + 0.2 is the same reading as 0.3
SINGLE = float(np.finfo(np.float32).eps)  # a constant stored in 32 bits is still that constant
WIDEST = 1000  # more columns than this are only standardised, since whitening costs d³
MOST_ROWS = 10_000  # a sample of this many gives the covariance well enough
LANDMARKS = 400  # rows that stand in for the whole table when its crowded part is sought


class Whitening:
    """The map x ↦ u, after which two ordinary rows of X lie about 1 apart.

    `trim` is the share of the rows, the loneliest ones, that do not count as ordinary. Without
    `standardise`, the columns keep their proportions, and are only scaled together.

    Attributes
    ----------
    scaling : Scaling
    kept : ndarray
        The indices of the rows that were not trimmed, or of a sample of them.
    """

    def __init__(self, X: Array, trim: float = 0, standardise: bool = True) -> None:
        self.scaling, self.standardise = Scaling(X), standardise
        self.kept = sample(np.arange(len(X)), MOST_ROWS)
        if trim:
            self.kept = self.kept[crowded(self._standardised(X[self.kept]), 1 - trim)]
        Z = self._standardised(X[self.kept])
        tame = ~self.scaling.wild[self.kept].any(axis=1)
        if tame.mean() > 0.5:
            Z = Z[tame]
        self.centre = Z.mean(axis=0)
        self.W = whitening_matrix(Z) if standardise else eye_array(X.shape[1], format="csr")
        # The mean squared distance between two rows is twice that from their centre.
        self.distance = np.sqrt(2 * squared_norms((Z - self.centre) @ self.W).mean()) or 1.0

    def __call__(self, X: Array) -> Array:
        return (self._standardised(X) - self.centre) @ self.W / self.distance

    def residuals(self, X: Array) -> Array:
        """By how many standard deviations each cell misses what the rest of its row predicts.

        Changing column j alone moves the whitened row u along wⱼ, row j of W. The part of u that
        such a change could take away has the length u·wⱼ / ‖wⱼ‖.
        """
        return self.distance * self(X) @ self.W.T / np.sqrt((self.W * self.W).sum(axis=1))

    def _standardised(self, X: Array) -> Array:
        return self.scaling(X) if self.standardise else X - self.scaling.median


class Scaling:
    """z = (x − median) / unit for each column. Wild cells have no part in the unit.

    Attributes
    ----------
    deviation : ndarray
        Each column's standard deviation, without its wild cells. It is 0 for a constant.
    wild : ndarray of shape (N, columns)
        The wild cells of X.
    """

    def __init__(self, X: Array) -> None:
        X = np.asfortranarray(X)  # the work runs down the columns
        self.median = np.median(X, axis=0)
        centred = self._centred(X)
        self.wild = wild_cells(np.abs(centred))
        ordinary = np.where(self.wild, 0, centred)
        farthest = np.abs(ordinary).max(axis=0)
        self.constant = farthest == 0
        self.deviation = np.std(ordinary, axis=0, where=~self.wild)
        # The standard deviation of a column of mostly zeros would make each other value a fault.
        self.unit = np.where(self.constant, 1, np.maximum(self.deviation, farthest / RARE))
        # A constant has no spread to measure by, so any change counts as one fixed step. That
        # step outweighs all the other columns together, unless the table is sparse.
        sparse = np.any(steady(ordinary != 0) & ~self.constant)
        self.step = RARE if sparse else RARE + 3 * np.sqrt(X.shape[1])

    def __call__(self, X: Array) -> Array:
        centred = self._centred(X)
        Z = np.clip(centred / self.unit, -LARGEST, LARGEST)
        change = centred[:, self.constant]
        changed = np.abs(change) > SINGLE * np.abs(self.median[self.constant])
        Z[:, self.constant] = self.step * np.sign(change) * changed
        return Z

    def _centred(self, X: Array) -> Array:
        centred = X - self.median
        return np.where(np.abs(centred) > ROUNDING * np.abs(self.median), centred, 0)


def crowded(Z: Array, share: float) -> Mask:
    """This share of the rows: those that need not look far to find a tenth of the table."""
    landmarks = Z[sample(np.arange(len(Z)), LANDMARKS)]
    tenth = min(len(landmarks) // 10 + 1, len(landmarks) - 1)
    distance = np.partition(cdist(Z, landmarks, "sqeuclidean"), tenth, axis=1)[:, tenth]
    return distance <= np.quantile(distance, share)


def whitening_matrix(Z: Array) -> Array:
    """W, for which the rows of ZW vary equally in every direction."""
    N, d = Z.shape
    if d > WIDEST:
        return eye_array(d, format="csr")
    centred = Z - Z.mean(axis=0)
    covariance = centred.T @ centred / N + np.diag(np.ptp(Z, axis=0) == 0)  # 1 for a constant
    # With nearly as many columns as rows, some directions are thin by chance, and must not be
    # stretched. The ridge is 1 when d ≥ N, and next to nothing with two rows to a column.
    ridge = max(min(d / N, 1) ** 8, 1e-8)
    # Σ = V Λ Vᵀ, and W = Σ^(−1/2) = V Λ^(−1/2) Vᵀ
    variances, V = np.linalg.eigh(covariance)
    return V / np.sqrt(np.maximum(variances, 0) + ridge) @ V.T


def sample(rows: Rows, most: int) -> Rows:
    """At most this many of the rows, drawn at random but the same each time, and in order."""
    if len(rows) <= most:
        return rows
    return np.sort(np.random.default_rng(0).choice(rows, most, replace=False))
