"""Which rows to work on next, so that a large problem never needs its whole kernel matrix.

This is the decomposition method of Osuna, Freund and Girosi. It is only about speed and memory.
"""

from dataclasses import replace
from math import isqrt

import numpy as np
from scipy.spatial.distance import cdist

from ..arrays import Array, Rows
from .dual import Dual, is_free

NEW_ROWS = 192  # the fewest violators in a round: with fewer, updating the scores is all the work
MOST_ROWS = 4000  # in a round, with the free ones: their kernel matrix then takes 128 MB
MOST_FREE = MOST_ROWS - 2 * NEW_ROWS  # any more, and a round cannot hold them all
THINNING = 12  # a first guess looks at one row in this many, for under 1% of the kernel values
ROUGHLY = 0.01  # of the scores' size: a first guess only has to put the rows in order
AHEAD = 4  # a round makes its own violation this many times smaller than that of the waiting rows
WHOLE_ROUNDS = 10  # on all rows at once: these halve the violation in a few, unless rounding rules


def select(dual: Dual, score: Array, alpha: Array) -> tuple[Rows, float]:
    """The next rows, and the violation that is small enough while the others wait their turn."""
    free = np.flatnonzero(is_free(alpha, dual.lower, dual.upper))
    threshold = score[free].mean() if len(free) else score[alpha > dual.lower].min()
    rows = _working_set(dual, score, alpha, free, threshold)
    waiting = alpha != np.where(score > threshold, dual.upper, dual.lower)
    waiting[rows] = False
    return rows, float(np.abs(score - threshold).max(where=waiting, initial=0)) / AHEAD


def patience(dual: Dual) -> int:
    """The rounds in which the violation must halve: enough to visit every row several times."""
    if len(dual.X) <= NEW_ROWS:  # each round visits them all
        return WHOLE_ROUNDS
    return 200 + len(dual.X) // 15


def is_large(dual: Dual) -> bool:
    """Whether the rows are more than two rounds' worth."""
    return len(dual.X) > 2 * NEW_ROWS


def sample(dual: Dual) -> tuple[Rows, Dual]:
    """The rows that are not known anomalies, or some of many, and their problem at the same ν."""
    rows = np.flatnonzero(dual.upper)[:: THINNING if is_large(dual) else 1]
    share = dual.upper[rows] / dual.upper[rows].sum()
    return rows, replace(dual.part(rows), upper=share * dual.upper.sum())


def _working_set(dual: Dual, score: Array, alpha: Array, free: Rows, threshold: float) -> Rows:
    """The free rows, and the rows at each bound that most want to leave it."""
    empty, full = np.flatnonzero(alpha == dual.lower), np.flatnonzero(alpha == dual.upper)
    violators = np.sum(score[empty] > threshold) + np.sum(score[full] < threshold)
    # A round ends by updating all N scores, so a matrix of about 9N values adds little to it.
    # The free rows may double in a round, if there are violators enough to expect that.
    count = max(NEW_ROWS, isqrt(9 * len(alpha)), min(len(free), 3 * int(violators)))
    if len(alpha) <= min(len(free) + count, MOST_ROWS):
        return np.arange(len(alpha))
    count = min(count, MOST_ROWS - len(free) - NEW_ROWS)
    if len(free) > MOST_FREE:
        free, empty, full = _neighbourhood(dual, score, free, empty, full)
        count = NEW_ROWS
    leaving = _top(full, -score, count // 2)
    entering = _top(empty, score, count - len(leaving))
    # The highest scores often crowd into one spot, so add rows from wherever weight is wanted.
    wanting = empty[score[empty] > threshold]
    spread = wanting[:: len(wanting) // NEW_ROWS + 1] if len(free) else entering
    return np.unique(np.concatenate([free, leaving, entering, spread]))


def _neighbourhood(
    dual: Dual, score: Array, free: Rows, empty: Rows, full: Rows
) -> tuple[Rows, Rows, Rows]:
    """With too many free rows for one round, those around the pair that breaks the order most.

    Rows that overlap gain little unless they move together.
    """
    pair = _top(np.append(free, empty), score, 1), _top(np.append(free, full), -score, 1)
    nearness = -cdist(dual.X, dual.X[np.concatenate(pair)]).min(axis=1)
    free = _top(free, nearness, MOST_ROWS // 4)  # many small factorisations beat a few large ones
    near = nearness >= nearness[free].min()
    return free, empty[near[empty]], full[near[full]]


def _top(rows: Rows, key: Array, count: int) -> Rows:
    """The `count` of these rows with the largest key."""
    return rows if len(rows) <= count else rows[np.argpartition(-key[rows], count)[:count]]
