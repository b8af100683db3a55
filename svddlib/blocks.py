"""Large kernel sums, a block at a time. A first reading can skip this: it is about speed."""

from collections.abc import Callable

import numpy as np
from scipy.spatial.distance import cdist

from .arrays import Array, squared_norms
from .parallel import for_each

Against = Callable[[Array], Array]  # A ↦ K(A, B), with the work on B already done

BLOCK = 2**17  # kernel values that are held at once: they fit the processor's cache
WIDEST, TALLEST = 1024, 4096  # of a block, so that there are enough blocks to share between cores
FAR = 100  # up to γ‖a‖² = FAR, a Gaussian from matrix products is right to about 1e-13
FINITE = 1e300  # stands in for a γ‖a − b‖² that overflows


def blocked_sum(against: Callable[[Array], Against], A: Array, B: Array, alpha: Array) -> Array:
    """Σₘ αₘ K(a, bₘ) for each row a, in memory that does not grow with len(A) × len(B)."""
    total = np.zeros(len(A), dtype=A.dtype)
    width = min(max(len(B), 1), WIDEST)
    height = min(BLOCK // width, TALLEST)
    parts = [(against(B[n : n + width]), alpha[n : n + width]) for n in range(0, len(B), width)]

    def add_up(n: int) -> None:
        for kernel, weights in parts:
            total[n : n + height] += np.dot(kernel(A[n : n + height]), weights)

    for_each(add_up, range(0, len(A), height))
    return total


def blocked_matrix(kernel: Against, A: Array, columns: int) -> Array:
    """The whole matrix K(A, B), where B has this many rows."""
    K, height = np.empty((len(A), columns)), BLOCK // columns + 1

    def fill(n: int) -> None:
        K[n : n + height] = kernel(A[n : n + height])

    for_each(fill, range(0, len(A), height))
    return K


def gaussian_against(B: Array, gamma: float, exp: Callable[[Array], Array]) -> Against:
    """A ↦ exp(−γ‖a − b‖²), with this `exp`."""
    # −γ‖a − b‖² = 2γ a·b − γ‖a‖² − γ‖b‖², which is one matrix product.
    right = np.vstack([2 * gamma * B.T, -np.ones(len(B)), -gamma * squared_norms(B)])
    right[-1] = np.maximum(right[-1], -FINITE)

    def values(A: Array) -> Array:
        left = np.ones((len(A), len(right)))
        left[:, :-2], left[:, -2] = A, gamma * squared_norms(A)
        exponent = left @ right
        # Many widths from the origin those three terms cancel, so subtract the rows instead.
        far = np.flatnonzero(left[:, -2] > FAR)
        if len(far):
            exponent[far] = np.maximum(-gamma * cdist(A[far], B, "sqeuclidean"), -FINITE)
        return exp(exponent)

    return values
