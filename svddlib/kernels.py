"""Kernels: first as plain functions, and then as the objects that the solver works with.

Each function takes two sets of rows and returns the matrix of K(a, b), with one row for each
a and one column for each b.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import comb

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from .arrays import Array, squared_norms
from .blocks import Against, blocked_matrix, blocked_sum, gaussian_against
from .exponential import LOWEST, exp

__all__ = ["Array", "gaussian", "linear", "polynomial"]

MOST_DIGITS = 250  # of a kernel value: sums of larger ones could pass 1e308
CHECKED_ROWS = 500  # a kernel of the user's own is tested on this many rows at a time
NEGATIVE = 1e-7  # an eigenvalue or an asymmetry beyond this share of the largest is not rounding


def linear(A: ArrayLike, B: ArrayLike) -> Array:
    """K(a, b) = a·b."""
    return np.asarray(A, dtype=float) @ np.asarray(B, dtype=float).T


def polynomial(
    A: ArrayLike, B: ArrayLike, degree: int = 3, gamma: float = 1.0, coef0: float = 1.0
) -> Array:
    """K(a, b) = (coef0 + λ a·b)^degree, with `gamma` as λ."""
    return (coef0 + gamma * linear(A, B)) ** degree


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


class Kernel:
    """A kernel as the solver sees it: calling it gives K(a, b) − `constant`."""

    constant = 0.0  # K(0, 0), where taking that off saves digits
    extended = False  # whether it can be computed with numpy's longer floats

    def __call__(self, A: Array, B: Array) -> Array:
        raise NotImplementedError

    def diagonal(self, A: Array) -> Array:
        """The value for each row with itself, without building the whole matrix."""
        parts = np.array_split(A, len(A) // 32 + 1)
        return np.concatenate([self(part, part).diagonal() for part in parts])

    def weighted_sum(self, A: Array, B: Array, alpha: Array) -> Array:
        """Σₘ αₘ K(a, bₘ) for each row a."""
        return blocked_sum(self._against, A, B, alpha)

    def gram(self, B: Array, alpha: Array) -> Array:
        """The matrix of these rows, with the digits that sums with such multipliers need."""
        return blocked_matrix(self._against(B), B, len(B))

    def check_range(self, X: Array) -> None:
        """Refuse rows on which the values would overflow."""

    def check_definite(self, X: Array) -> None:
        """Refuse a function that these rows show to be no kernel. Ours are kernels by proof."""

    def _against(self, B: Array) -> Against:
        return lambda A: self(A, B)


class Linear(Kernel):
    """K(a, b) = a·b."""

    extended = True

    def __call__(self, A: Array, B: Array) -> Array:
        return A @ B.T

    def diagonal(self, A: Array) -> Array:
        return squared_norms(A)

    def weighted_sum(self, A: Array, B: Array, alpha: Array) -> Array:
        return A @ (alpha @ B)  # Σ αₘ a·bₘ = a·(Σ αₘbₘ)


class Polynomial(Kernel):
    """K(a, b) = (c + λ a·b)^degree."""

    extended = True

    def __init__(self, gamma: float, degree: int, coef0: float = 1.0) -> None:
        self.gamma, self.degree, self.coef0, self.constant = gamma, degree, coef0, coef0**degree

    def __call__(self, A: Array, B: Array) -> Array:
        return self._against(B)(A)

    def diagonal(self, A: Array) -> Array:
        return self._power(self.gamma * squared_norms(A))

    def check_range(self, X: Array) -> None:
        largest = max(self.coef0, 1) + self.gamma * X.shape[1] * np.max(X * X)
        if (digits := self.degree * np.log10(largest)) > MOST_DIGITS:
            raise ValueError(
                f"The polynomial kernel reaches about 1e{digits:.0f} on this data, and would "
                "overflow. Standardise the columns (StandardScaler), or use a lower degree."
            )

    def _against(self, B: Array) -> Against:
        scaled = np.ascontiguousarray(self.gamma * B.T)
        return lambda A: self._power(A @ scaled)

    def _power(self, z: Array) -> Array:
        # (c + z)^d − c^d = d c^(d−1) z + … + z^d, by Horner's rule
        K, d = z, self.degree
        for power in range(d - 1, 0, -1):
            K = np.add(K, comb(d, power) * self.coef0 ** (d - power), out=None if K is z else K)
            K *= z
        return K


@dataclass(frozen=True)
class Radial(Kernel):
    """K(a, b) = exp(−γ·distance). K(x, x) = 1, so SVDD and the one-class SVM share one dual."""

    gamma: float
    constant = 1.0
    metric = ""

    def __call__(self, A: Array, B: Array) -> Array:
        return np.expm1(self.logarithm(A, B))

    def diagonal(self, A: Array) -> Array:
        return np.zeros(len(A))

    def logarithm(self, A: Array, B: Array) -> Array:
        """log K(a, b)."""
        return -self.gamma * cdist(A, B, self.metric)

    def on_grid(self, xs: Array, ys: Array, B: Array, alpha: Array) -> Array:
        """`weighted_sum` at every (x, y), with one row for each y."""
        # K = exp(−γΔx²)·exp(−γΔy²), so the sum on a grid is one matrix product.
        across, up = (
            exp(np.maximum(self.logarithm(line[:, None], column[:, None]), LOWEST))
            for line, column in zip((xs, ys), B.T, strict=True)
        )
        return (up * alpha) @ across.T - alpha.sum()


class Laplacian(Radial):
    """K(a, b) = exp(−γ Σ |aⱼ − bⱼ|)."""

    metric = "cityblock"


class Gaussian(Radial):
    """K(a, b) = exp(−γ‖a − b‖²)."""

    metric = "sqeuclidean"

    def __call__(self, A: Array, B: Array) -> Array:
        return self._against(B)(A)

    def weighted_sum(self, A: Array, B: Array, alpha: Array) -> Array:
        if self._is_wide(B, alpha):
            return super().weighted_sum(A, B, alpha)
        whole = partial(gaussian_against, gamma=self.gamma, exp=exp)
        return blocked_sum(whole, A, B, alpha) - alpha.sum()

    def gram(self, B: Array, alpha: Array) -> Array:
        if self._is_wide(B, alpha):
            return super().gram(B, alpha)
        return blocked_matrix(gaussian_against(B, self.gamma, lambda x: exp(x) - 1), B, len(B))

    def _is_wide(self, B: Array, alpha: Array) -> bool:
        """Whether γ‖b‖² is mostly below ¼.

        If not, the exponent has already lost the digits that expm1 would save, and exp is quicker.
        """
        return bool(np.abs(alpha) @ (np.minimum(self.gamma * squared_norms(B), 1) - 1 / 4) <= 0)

    def _against(self, B: Array) -> Against:
        return gaussian_against(B, self.gamma, np.expm1)


@dataclass(frozen=True)
class Custom(Kernel):
    """The user's own function of two sets of rows."""

    function: Callable[[Array, Array], ArrayLike]

    def __call__(self, A: Array, B: Array) -> Array:
        K = np.array(self.function(A, B), dtype=float)
        if K.shape != (len(A), len(B)) or not np.isfinite(K).all():
            raise ValueError(
                "kernel(A, B) must give a finite number for every row of A with every row of B, "
                f"in the shape {len(A), len(B)}. It gave the shape {K.shape}, with "
                f"{np.sum(~np.isfinite(K))} values that are NaN or infinite."
            )
        return K

    def check_definite(self, X: Array) -> None:
        sample = X[:: len(X) // CHECKED_ROWS + 1]
        K = self(sample, sample)
        eigenvalues = np.linalg.eigvalsh(K)
        lowest = min(eigenvalues[0], self.diagonal(X).min())
        if max(-lowest, np.abs(K - K.T).max()) > NEGATIVE * np.abs(eigenvalues).max():
            raise ValueError(
                "The kernel is not symmetric and positive semi-definite on these rows (it has an "
                f"eigenvalue of {lowest:.3g}), so it is no inner product, and the problem is not "
                "convex. Use a true kernel: a distance, for example, is not one."
            )


def precomputed(K: Array) -> Custom:
    """The kernel whose rows are the numbers 0, 1, 2, …, and whose values are looked up in K."""
    return Custom(lambda A, B: K[np.ix_(A[:, 0].astype(int), B[:, 0].astype(int))])
