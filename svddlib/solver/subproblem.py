"""The dual on a few rows, with all other multipliers held still."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..arrays import Array, Rows
from .dual import Dual, is_free, violation


@dataclass
class Subproblem:
    """Each method of improving it changes `alpha` and `score` in place, and keeps Σα as it is."""

    K: Array
    score: Array
    alpha: Array
    lower: Array
    upper: Array

    @classmethod
    def of(cls, dual: Dual, rows: Rows, score: Array, alpha: Array) -> Self:
        K = dual.kernel.gram(dual.X[rows], alpha[rows])
        return cls(K, score[rows], alpha[rows], dual.lower[rows], dual.upper[rows])

    @property
    def free(self) -> Rows:
        return np.flatnonzero(is_free(self.alpha, self.lower, self.upper))

    @property
    def violation(self) -> float:
        return violation(self.score, self.alpha, self.lower, self.upper)


def still_falling(values: list[float], patience: int) -> bool:
    """Whether the least of these values has halved in the last `patience` of them."""
    return len(values) <= patience or min(values[-patience:]) < min(values[:-patience]) / 2
