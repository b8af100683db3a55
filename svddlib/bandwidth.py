"""Choosing the width of the Gaussian kernel without labels."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import pdist, squareform

from .inputs import checked_rows, checked_weights, merge_repeats
from .kernels import Array
from .parallel import one_blas_thread

EXACT = 1000  # above this many distinct rows, the rules look at a sample
SAMPLE = 400
TENTH = 0.1 + 1e-9  # a little over, so that rounding does not decide whether 10 rows of 100 are one
HALF = [0.5 - 1e-12, 0.5 + 1e-12]  # the two middle pairs, when their number is even
REACH = 1.5  # the γ‖x − x′‖² up to which two rows count as neighbours: K is then 0.22 or more


def gram_variance_curve(
    X: ArrayLike, sample_weight: ArrayLike | None = None
) -> tuple[Array, Array]:
    """The candidate values of γ, and for each the variance of all N² entries of K.

    The candidates are 2⁻²⁰ … 2¹⁰, divided by the mean column variance. A gross outlier can
    inflate that variance until every candidate sees the other rows as one point; the powers of
    two then go on until the kernel tells a typical pair apart.
    """
    return _curve(_Pairs(*_distinct(X, sample_weight)))


def gram_variance_gamma(X: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
    """The γ that spreads the entries of K out most: Hiromasa Kaneko's rule, as published.

    >>> from svddlib.datasets import two_clusters
    >>> round(gram_variance_gamma(two_clusters()), 6)
    0.5
    """
    return _peak(*gram_variance_curve(X, sample_weight))


def median_gamma(X: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
    """The median heuristic: γ = 1/(2σ²), with σ the median distance between two unequal rows.

    >>> median_gamma([[0], [1], [3]])
    0.125
    """
    pairs = _Pairs(*_distinct(X, sample_weight))
    if not pairs.distance2.any():
        return 1.0
    sigma = _quantile(np.sqrt(pairs.distance2), HALF, pairs.share).mean()
    return float(1 / (2 * sigma**2))


def default_gamma(X: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
    """The default of `SVDD` and `OCSVM`: `gram_variance_gamma`, unless its width has collapsed.

    The variance can also peak where the kernel sees only equal or nearly equal rows: when half
    the rows come from an idle machine, or there are more columns than rows. The sign of this is
    that many rows have few neighbours. The kernel is then widened, until nine rows in ten have a
    tenth of the table within K ≥ 1/e.

    >>> idle = np.random.default_rng(0).normal(size=(200, 3)) * np.repeat([[0], [1]], 100, axis=0)
    >>> gram_variance_gamma(idle) > 50 * default_gamma(idle)
    True
    """
    return gamma_for(*_distinct(X, sample_weight))


def gamma_for(rows: Array, weight: Array) -> float:
    """`default_gamma` for rows that are already checked and distinct."""
    pairs = _Pairs(rows, weight)
    gamma, distance2 = _peak(*_curve(pairs)), squareform(pairs.distance2)
    lonely = (gamma * distance2 <= REACH) @ pairs.weight < TENTH
    if pairs.weight @ lonely < TENTH:
        return gamma
    radius2 = _quantile(distance2, TENTH, pairs.weight)  # within which each row finds a tenth
    return float(1 / _quantile(radius2, 1 - TENTH, pairs.weight))


def laplacian_gamma(rows: Array, weight: Array) -> float:
    """One over the median of Σ|xⱼ − x′ⱼ|, for rows that are already checked and distinct."""
    pairs = _Pairs(rows, weight, "cityblock")
    return float(1 / _quantile(pairs.distance2, HALF, pairs.share).mean()) if len(rows) > 1 else 1.0


def _peak(gammas: Array, variances: Array) -> float:
    # Where the curve ends in a plateau, take its start, so that rounding does not choose.
    return float(gammas[np.argmax(variances >= variances.max() * (1 - 1e-9))])


def _distinct(X: ArrayLike, sample_weight: ArrayLike | None) -> tuple[Array, Array]:
    rows = checked_rows(X)
    return merge_repeats(rows, checked_weights(sample_weight, len(rows)))[:2]


def _quantile(values: Array, q: Any, weight: Array) -> Array:
    return np.quantile(values, q, axis=-1, weights=weight, method="inverted_cdf")


@one_blas_thread()
def _curve(pairs: "_Pairs") -> tuple[Array, Array]:
    distance2, share = pairs.distance2, pairs.share
    if not distance2.any():
        return np.ones(1), np.zeros(1)  # all rows are equal, and every width is as good
    gammas: list[float] = []
    variances: list[float] = []
    gamma = 2.0**-20 / pairs.column_variance
    E = np.expm1(-gamma * distance2)  # E = K − 1 has the variance of K, and is 0 on the diagonal
    while len(gammas) < 31 or (share @ E > -share.sum() / 2 and len(gammas) < 200):
        square, mean = E * E, share @ E
        gammas.append(gamma)
        variances.append(share @ square - mean**2)
        # Doubling γ squares K, and (E + 1)² − 1 = E² + 2E.
        gamma *= 2
        E *= 2
        E += square
    return np.array(gammas), np.array(variances)


class _Pairs:
    """The squared distance of each pair of unequal rows, and its share of the N² entries of K."""

    def __init__(self, rows: Array, weight: Array, metric: str = "sqeuclidean") -> None:
        shifted, weight = rows - rows[0], weight / weight.sum()
        self.column_variance = np.mean(weight @ (shifted - weight @ shifted) ** 2)
        unequal = 1 - weight @ weight
        if len(rows) > EXACT:
            # Walk through the rows along a fixed direction, and take one at equal steps of weight.
            # Row order, shifts, a change of unit and repeats all leave this choice as it is.
            order = np.argsort(shifted @ np.random.default_rng(0).normal(size=rows.shape[1]))
            steps = (np.arange(SAMPLE) + np.pi / 6) / SAMPLE  # irrational, so never on a border
            picks = order[np.searchsorted(np.cumsum(weight[order]), steps)]
            picks, counts = np.unique(picks, return_counts=True)
            rows, weight = rows[picks], counts / SAMPLE
        share = np.outer(weight, weight)[~np.tri(len(rows), dtype=bool)]
        self.weight, self.distance2 = weight, pdist(rows, metric)
        self.share = share * unequal / (share.sum() or 1)
