"""The three kernels: arrays in, arrays out.

Each function takes two sets of rows and returns the matrix of K(a, b), with one row for each
a and one column for each b.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import comb

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial.distance import cdist

from .parallel import for_each

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]

BLOCK = 2**17  # kernel values that `Kernel.weighted_sum` holds at once: they fit the CPU's cache
FAR = 100  # up to γ‖a‖² = FAR, a Gaussian from matrix products is right to about 1e-13


def linear(A: ArrayLike, B: ArrayLike) -> Array:
    """K(a, b) = a·b."""
    return np.asarray(A, dtype=float) @ np.asarray(B, dtype=float).T


def polynomial(A: ArrayLike, B: ArrayLike, degree: int = 3, gamma: float = 1.0) -> Array:
    """K(a, b) = (1 + λ a·b)^degree, with `gamma` as λ."""
    return (1 + gamma * linear(A, B)) ** degree


def gaussian(
    A: ArrayLike, B: ArrayLike, *, sigma: float | None = None, gamma: float | None = None
) -> Array:
    """K(a, b) = exp(−γ‖a − b‖²). Give either σ or γ = 1/(2σ²).

    >>> gaussian([[0, 0]], [[0, 0], [1, 1]], sigma=1).round(3)
    array([[1.   , 0.368]])
    """
    if sigma is not None and gamma is None:
        gamma = 1 / (2 * sigma**2)
    elif sigma is not None or gamma is None:
        raise ValueError("Give the width once: either sigma or gamma = 1/(2·sigma²).")
    return np.exp(-gamma * cdist(A, B, "sqeuclidean"))


@dataclass(frozen=True)
class Kernel:
    """A kernel as the solver sees it: K(a, b) minus the constant K(0, 0).

    Because Σα = 1, taking a constant from every entry changes neither α nor any distance in
    feature space. It does save digits: a wide Gaussian has entries like 0.9999999999983, and
    all that matters about them is how far they are from 1.
    """

    name: str
    gamma: float = 1.0
    degree: int = 3

    @property
    def constant(self) -> float:
        """K(0, 0), the part that is left out."""
        return 0.0 if self.name == "linear" else 1.0

    def __call__(self, A: Array, B: Array) -> Array:
        return self._against(B)(A)

    def diagonal(self, A: Array) -> Array:
        """The value for each row with itself, without building the matrix."""
        if self.name == "rbf":
            return np.zeros(len(A))
        norms = squared_norms(A)
        return norms if self.name == "linear" else self._power(self.gamma * norms)

    def weighted_sum(self, A: Array, B: Array, alpha: Array) -> Array:
        """Σₘ αₘ K(a, bₘ) for each row a, in memory that does not grow with len(A) × len(B)."""
        if self.name == "linear":
            return A @ (alpha @ B)
        # exp is twice as quick as expm1. Where γ‖b‖² is not small, the exponent has already
        # lost the digits that expm1 would save, so the 1 can be taken off once, from the sum.
        reach = np.minimum(self.gamma * squared_norms(B), 1)
        whole = self.name == "rbf" and bool(np.abs(alpha) @ (reach - 0.25) > 0)
        total = np.full(len(A), -alpha.sum() if whole else 0, dtype=A.dtype)
        width = min(max(len(B), 1), 1024)
        height = min(BLOCK // width, 4096)
        parts = [
            (self._against(B[n : n + width], whole), alpha[n : n + width])
            for n in range(0, len(B), width)
        ]

        def add_up(n: int) -> None:
            for kernel, weights in parts:
                total[n : n + height] += np.dot(kernel(A[n : n + height]), weights)

        for_each(add_up, range(0, len(A), height))
        return total

    def _against(self, B: Array, whole: bool = False) -> Callable[[Array], Array]:
        """The function A ↦ K(A, B), with the work on B done once. `whole` keeps the constant."""
        gamma = self.gamma
        if self.name == "linear":
            return lambda A: A @ B.T
        if self.name == "poly":
            scaled = np.ascontiguousarray(gamma * B.T)
            return lambda A: self._power(A @ scaled)
        # −γ‖a − b‖² = 2γ a·b − γ‖a‖² − γ‖b‖², which is one matrix product.
        right = np.vstack([2 * gamma * B.T, -np.ones(len(B)), -gamma * squared_norms(B)])
        far_b = right[-1].min(initial=0) < -FAR

        def gaussian_values(A: Array) -> Array:
            left = np.ones((len(A), len(right)))
            left[:, :-2], left[:, -2] = A, gamma * squared_norms(A)
            exponent = left @ right
            # Many widths from the origin those three terms cancel, so subtract the rows instead.
            far = np.flatnonzero(left[:, -2] > FAR)
            if len(far):
                exponent[far] = -gamma * cdist(A[far], B, "sqeuclidean")
            if whole and (far_b or len(far)):
                np.maximum(exponent, -4 * FAR, out=exponent)  # exp is slow where it underflows
            return (np.exp if whole else np.expm1)(exponent, out=exponent)

        return gaussian_values

    def _power(self, z: Array) -> Array:
        # (1 + z)^d − 1 = dz + … + z^d for z = λ a·b, by Horner's rule
        K = z
        for power in range(self.degree - 1, 0, -1):
            K = np.add(K, float(comb(self.degree, power)), out=None if K is z else K)
            K *= z
        return K


def squared_norms(A: Array) -> Array:
    """‖a‖² for each row a."""
    return np.einsum("ij,ij->i", A, A)
