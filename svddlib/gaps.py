"""Wild values: those so far from all the others that they must not shape a model.

One rule finds them. Sort the distances from the median, and look for a gap. A long tail thins
out by degrees, but a typing error or a code such as −999 leaves an empty stretch behind it.
"""

import numpy as np

from .arrays import Array, Mask

FEW = 0.05  # a larger group than this share of the rows may be a normal state, such as idling
STRAY = 0.01  # a column is steady if no more than this share of its cells leave its usual value


def beyond_gap(distance: Array) -> Mask:
    """The largest distances, if they are at least twice as large as all the others.

    >>> beyond_gap(np.array([0.5, 1.0, 1.5, 2.0] * 20 + [9.0, 30.0])).nonzero()[0]
    array([80, 81])
    """
    # Cells that equal the median, as in a column of mostly zeros, say nothing about the spread.
    ranked = np.sort(distance[distance > 0])[::-1]
    k = np.arange(1, len(ranked) // 4 + 1)  # how many lie beyond each gap
    # One or two values often stand apart by chance, and a large group may be a normal state.
    # Both need a wider gap: 3 times for a single value, and 8 times for a fifth of the rows.
    needed = (2 + 1 / k**2) * np.maximum(k / (FEW * len(distance)), 1)
    gaps = k[ranked[k - 1] > needed * ranked[k]]
    return distance >= (ranked[gaps[-1] - 1] if len(gaps) else np.inf)


def wild_cells(distance: Array) -> Mask:
    """From each cell's distance to its column's median: those beyond a gap, and rare strays."""
    wild = np.array([beyond_gap(column) for column in distance.T]).T
    strays = (distance > 0) & steady(distance > 0)
    # Where many rows stray in one column or another, the table is sparse, and that is normal.
    return wild | strays if steady(np.any(strays, axis=1, keepdims=True))[0] else wild


def steady(differs: Mask) -> Mask:
    """For each column, whether at most one cell in a hundred differs from its usual value."""
    allowed = max(STRAY * len(differs), len(differs) >= 1 / FEW)  # from 20 rows on, one cell may
    return differs.sum(axis=0) <= allowed
