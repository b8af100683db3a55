"""The one problem behind every model here, and the certificate that it has been solved.

    maximise  Σ αₙ pₙ − ΣΣ αₙ αₘ Kₙₘ    subject to    lowerₙ ≤ αₙ ≤ upperₙ  and  Σ αₙ = 1

SVDD has pₙ = Kₙₙ and the one-class SVM has pₙ = 0. An ordinary row has the box [0, C·wₙ], and
a known anomaly has [−C, 0]. Everything is read from the slope of the objective, the *score*

    sₙ = pₙ − 2 (Kα)ₙ

For SVDD the score is the squared distance to the centre b, less a constant: dₙ² = sₙ + ‖b‖².
At the optimum there is a threshold t such that rows scoring above t are at their upper bound,
and rows scoring below t are at their lower bound. These are the KKT conditions.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..arrays import Array, Mask, Rows
from ..kernels import Kernel

ROUNDING = 1e-12  # scores this close, relative to the terms that they are summed from, are equal
SUM_ROUNDING = 1e-13  # multipliers this close to a total reach it: in floats, 49·(1/49) < 1


@dataclass(frozen=True)
class Dual:
    """The data, the kernel and the box. `sphere` is True for SVDD."""

    X: Array
    kernel: Kernel
    lower: Array
    upper: Array
    sphere: bool = True
    merged: bool = False  # some rows stand for several, among which α will be shared, and rounded

    @cached_property
    def diagonal(self) -> Array:
        return np.maximum(self.kernel.diagonal(self.X), 0)  # never below 0 but by rounding

    @cached_property
    def p(self) -> Array:
        return self.diagonal if self.sphere else np.zeros(len(self.X))

    def part(self, rows: Rows) -> "Dual":
        """These rows alone, with their bounds."""
        return Dual(self.X[rows], self.kernel, self.lower[rows], self.upper[rows], self.sphere)

    def kernel_sums(self, alpha: Array, rows: Any = slice(None)) -> Array:
        """Kα for all rows or for some, computed from the rows with α ≠ 0 alone."""
        used = np.flatnonzero(alpha)
        return self.kernel.weighted_sum(self.X[rows], self.X[used], alpha[used])

    def fill(self, score: Array) -> tuple[Array, int, int]:
        """Hand out the total of 1 to the highest scores first, each up to its bound.

        Returns those multipliers, the last row to get any, and the first row not to be
        filled. The two rows differ only when the total runs out exactly between them, as it
        does when 1/C is a whole number. Every threshold between their scores is optimal.
        """
        order = np.argsort(-score)
        room = (self.upper - self.lower)[order]
        total = 1 - self.lower.sum()
        left = total - np.cumsum(room)
        near = np.abs(left).argmin()
        left += total - room[: near + 1].sum() - left[near]  # `sum` rounds far less than `cumsum`
        last = min(int(np.sum(left > SUM_ROUNDING * total)), len(order) - 1)

        alpha = self.lower.copy()
        alpha[order[: last + 1]] = self.upper[order[: last + 1]]
        if left[last] >= -SUM_ROUNDING * total:
            return alpha, order[last], order[min(last + 1, len(order) - 1)]
        alpha[order[last]] = 0
        alpha[order[last]] = 1 - alpha.sum()
        return alpha, order[last], order[last]


class Certificate:
    """How good a feasible α is, given Kα: its best threshold, and the duality gap."""

    def __init__(self, dual: Dual, alpha: Array, sums: Array) -> None:
        self.alpha = alpha
        self.score = score = dual.p - 2 * sums
        self.norm2 = float(alpha @ sums)  # ‖b‖², less the kernel's constant
        self.value = float(alpha @ dual.p) - self.norm2
        if not dual.sphere:
            self.value -= dual.kernel.constant

        # R² is the ⌈1/C⌉-th largest dₙ², or the middle of the optimal interval.
        filled, above, below = dual.fill(score)
        self.threshold = float(score[above] + score[below]) / 2
        everyone = np.array_equal(filled, dual.upper)  # ν = 1: any lower threshold does as well
        self.interval = (-np.inf if everyone else float(score[below]), float(score[above]))

        # primal − dual = Σ (upperₙ − αₙ)·max(0, sₙ − t) + Σ (αₙ − lowerₙ)·max(0, t − sₙ)
        self.excess = excess = score - self.threshold
        self.gap = float((np.where(excess > 0, dual.upper, dual.lower) - alpha) @ excess)
        self.violation = violation(score, alpha, dual.lower, dual.upper)

        # The size of the terms in a score near the threshold, from |Kₙₘ| ≤ √Kₙₙ √Kₘₘ.
        near = np.append(np.flatnonzero(is_free(alpha, dual.lower, dual.upper)), below)
        length = np.sqrt(dual.diagonal)
        terms = dual.p[near] + 2 * length[near] * (np.abs(alpha) @ length)
        self.size = float(terms.max()) + abs(self.threshold) + abs(self.norm2)
        self.tolerance = ROUNDING * self.size
        self.noise = float(np.finfo(dual.X.dtype).eps) * self.size

    @property
    def relative_gap(self) -> float:
        """(primal − dual) / |dual|, and 0 when both vanish."""
        if self.value == 0:
            return 0.0 if self.gap == 0 else np.inf
        return abs(self.gap / self.value)


def is_free(alpha: Array, lower: Array, upper: Array) -> Mask:
    """The rows whose multiplier is at neither bound. At the optimum they lie on the boundary."""
    return (lower < alpha) & (alpha < upper)


def violation(score: Array, alpha: Array, lower: Array, upper: Array) -> float:
    """The most by which a row that could gain weight outscores one that could give some."""
    highest = score.max(where=alpha < upper, initial=-np.inf)
    lowest = score.min(where=alpha > lower, initial=np.inf)
    return float(highest - lowest)
