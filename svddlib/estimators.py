"""SVDD and the one-class SVM, as scikit-learn estimators."""

from contextlib import suppress
from copy import copy
from numbers import Integral
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, OutlierMixin
from sklearn.utils.validation import check_is_fitted

from .bandwidth import gamma_for
from .dual import WHOLE, Certificate, Dual
from .inputs import check_size, checked_rows, checked_weights, merge_repeats, positive
from .kernels import Array, Kernel
from .solver import LostInRounding, solve

DEFAULT_NU = 0.05
CLASSES = np.array(["inside", "on", "outside"])


class OneClassModel(OutlierMixin, BaseEstimator):
    """What SVDD and the one-class SVM share: everything but the meaning of the threshold."""

    _sphere: bool  # whether the dual has the term Σ αₙKₙₙ
    _unit: float  # the anomaly score, in units of the solver's score

    def __init__(
        self,
        C: float | None = None,
        *,
        nu: float | None = None,
        kernel: str = "rbf",
        sigma: float | None = None,
        gamma: float | None = None,
        degree: int = 3,
        solver: str = "auto",
    ) -> None:
        self.C = C
        self.nu = nu
        self.kernel = kernel
        self.sigma = sigma
        self.gamma = gamma
        self.degree = degree
        self.solver = solver

    def fit(
        self,
        X: ArrayLike,
        y: object = None,
        sample_weight: ArrayLike | None = None,
        negatives: ArrayLike | None = None,
    ) -> Self:
        """Learn the boundary. A fit that fails or is interrupted leaves the model as it was.

        Parameters
        ----------
        X : array-like of shape (N, columns)
            Unlabelled rows, nearly all normal.
        y : ignored
        sample_weight : array-like of shape (N,), optional
            Weight 2 equals the row twice, and weight 0 equals leaving it out.
        negatives : array-like of shape (M, columns), optional
            Known anomalies, scaled as X is. Each must lie outside, or pay C for its slack.
        """
        fitted = copy(self)
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(fitted, name)
        fitted._fit(X, sample_weight, negatives)
        self.__dict__ = fitted.__dict__
        return self

    def anomaly_score(self, X: ArrayLike) -> Array:
        """Positive outside, negative inside and exactly 0 on the boundary.

        This is a(x) = d² − R² for SVDD, and −f(x) for the one-class SVM.
        """
        check_is_fitted(self)
        return self._anomaly_score(checked_rows(X, self))

    def decision_function(self, X: ArrayLike) -> Array:
        """Minus the anomaly score: scikit-learn's convention, non-negative for normal rows."""
        return 0.0 - self.anomaly_score(X)

    def score_samples(self, X: ArrayLike) -> Array:
        """The decision function before `offset_` is taken off: −d², or Σ αₙK(xₙ, x)."""
        return self.decision_function(X) + self.offset_

    def predict(self, X: ArrayLike) -> NDArray[np.int_]:
        """−1 for rows outside the boundary, and +1 for rows inside or on it."""
        return np.where(self.anomaly_score(X) > 0, -1, 1)

    def rho(self) -> float:
        """ρ, the value of Σ αₙK(xₙ, x) on the boundary. A Gaussian SVDD has one too."""
        return self._kernel.constant - self._threshold / 2  # −t/2, with the constant put back

    def _fit(
        self, data: ArrayLike, sample_weight: ArrayLike | None, negatives: ArrayLike | None
    ) -> None:
        self._check_choices()
        check_size(data, negatives, solver=self.solver)
        X = checked_rows(data, self, reset=True)
        weight = checked_weights(sample_weight, len(X))
        Z = X[:0]
        if negatives is not None and np.shape(negatives)[:1] != (0,):
            Z = checked_rows(negatives, self, name="negatives")
        self.C_, self.nu_ = self._price(weight.sum())
        rows, total, group = merge_repeats(X, weight)
        self._kernel = self._choose_kernel(rows, total)

        # Where a shift cannot change the model, measure from amid the data, to save digits.
        self._origin = np.zeros(X.shape[1])
        if self.kernel == "rbf" or (self.kernel == "linear" and self._sphere):
            self._origin = np.median(rows[:: len(rows) // 256 + 1], axis=0)

        # 0 ≤ αₙ ≤ C·wₙ for rows, and −C ≤ α ≤ 0 for known anomalies
        lower = np.concatenate([np.zeros(len(rows)), np.full(len(Z), -self.C_)])
        upper = np.concatenate([self.C_ * total, np.zeros(len(Z))])
        pooled = np.concatenate([rows, Z])
        sphere = self._sphere or self.kernel == "rbf"  # with Kₙₙ constant the two duals are one
        dual = Dual(
            self._measured(pooled), self._kernel, lower, upper, sphere, len(rows) < len(group)
        )
        result = self._solve(dual)
        self._threshold, self._tolerance = result.threshold, result.tolerance
        self.duality_gap_ = result.relative_gap
        self.support_vectors_ = pooled[result.alpha != 0]
        self.dual_coef_ = result.alpha[result.alpha != 0]
        self.negative_alpha_ = result.alpha[len(rows) :]
        self.offset_ = self._describe(result)

        # Back to the caller's rows. Equal rows share their multiplier by weight.
        used, score = weight > 0, np.empty(len(X))
        self.alpha_ = np.zeros(len(X))
        alpha, bound = result.alpha[group], self.C_ * weight[used]
        shared = np.minimum(alpha * (weight[used] / total[group]), bound)
        self.alpha_[used] = np.where(alpha == upper[group], bound, shared)
        self.support_ = np.flatnonzero(self.alpha_)
        score[used] = self._rounded(result.excess[group])
        if not used.all():
            score[~used] = self._anomaly_score(X[~used])
        self.kkt_class_ = CLASSES[np.sign(score).astype(int) + 1]

    def _describe(self, result: Certificate) -> float:
        """Store the threshold in the model's own terms, and return `offset_`."""
        raise NotImplementedError

    def _solve(self, dual: Dual) -> Certificate:
        if self.solver == "auto":
            return solve(dual)
        from .reference import solve_with_cvxopt  # loads cvxopt only for those who ask

        return solve_with_cvxopt(dual)

    def _anomaly_score(self, X: Array) -> Array:
        X, support = self._measured(X), self.support_vectors_ - self._origin
        # a(x) = K(x,x) − 2 Σ αₙK(x,xₙ) + (‖b‖² − R²)    and    −2f(x) = −2 Σ αₙK(x,xₙ) + 2ρ
        score = -2 * self._kernel.weighted_sum(X, support, self.dual_coef_) - self._threshold
        return self._rounded(score + self._kernel.diagonal(X) if self._sphere else score)

    def _rounded(self, excess: Array) -> Array:
        return np.where(np.abs(excess) <= self._tolerance, 0.0, self._unit * excess)

    def _measured(self, X: Array) -> Array:
        """X from the model's origin, refused if the kernel would overflow on it."""
        if self.kernel == "poly":
            digits = self.degree * np.log10(1 + self._kernel.gamma * X.shape[1] * np.max(X * X))
            if digits > 250:
                raise ValueError(
                    f"The polynomial kernel reaches about 1e{digits:.0f} on this data, and would "
                    "overflow. Standardise the columns (StandardScaler), or use a lower degree."
                )
        return X - self._origin

    def _check_choices(self) -> None:
        if self.kernel not in ("rbf", "linear", "poly"):
            raise ValueError(
                f'kernel must be "rbf" (Gaussian), "linear" or "poly", but it is {self.kernel!r}.'
            )
        if self.solver not in ("auto", "cvxopt"):
            raise ValueError(f'solver must be "auto" or "cvxopt", but it is {self.solver!r}.')
        if self.C is not None and self.nu is not None:
            raise ValueError("Give C or nu, not both: each fixes the other, by nu = 1/(N·C).")
        if self.sigma is not None and self.gamma is not None:
            raise ValueError("Give sigma or gamma, not both: gamma = 1/(2·sigma²).")
        if self.sigma is not None and self.kernel != "rbf":
            raise ValueError(
                f'sigma is the width of kernel="rbf". Leave it out for kernel="{self.kernel}".'
            )
        if not isinstance(self.degree, Integral) or not 1 <= self.degree <= 100:
            raise ValueError(f"degree must be a whole number, 1 to 100, but it is {self.degree!r}.")

    def _price(self, N: float) -> tuple[float, float]:
        """C and ν = 1/(NC), where N is the total weight."""
        N = float(N)
        if self.C is None:
            nu = DEFAULT_NU if self.nu is None else positive("nu", self.nu)
            if nu > 1 + WHOLE:
                raise ValueError(f"nu is a share of the rows, so at most 1, but it is {nu:g}.")
            return 1 / (N * min(nu, 1)), min(nu, 1.0)
        C = positive("C", self.C)
        if C * N < 1 - WHOLE:
            raise ValueError(
                f"C = {C:g} is too small: multipliers of at most C cannot sum to 1. The smallest "
                f"C allowed is 1/N = 1/{N:g} ≈ {1 / N:.6g}. Raise C, or give nu instead."
            )
        return C, min(1 / (N * C), 1.0)

    def _choose_kernel(self, rows: Array, weight: Array) -> Kernel:
        gamma = None if self.gamma is None else positive("gamma", self.gamma)
        sigma = None if self.sigma is None else positive("sigma", self.sigma)
        if self.kernel == "rbf":
            gamma = 0.5 / sigma / sigma if sigma else gamma or gamma_for(rows, weight)
            if not 1e-200 < gamma < 1e200:
                raise ValueError(f"gamma = {gamma:g} is out of range. Standardise the columns.")
            sigma = sigma or (2 * gamma) ** -0.5
        else:
            gamma = (gamma or 1.0) if self.kernel == "poly" else None
        self.sigma_, self.gamma_ = sigma, gamma
        return Kernel(self.kernel, gamma or 1.0, self.degree)


class SVDD(OneClassModel):
    """Support vector data description: the smallest sphere that holds most of the data.

    Minimises R² + C Σ uₙ subject to ‖φ(xₙ) − b‖² ≤ R² + uₙ and uₙ ≥ 0.

    Parameters
    ----------
    C : float, optional
        The price of slack, at least 1/N. With C ≥ 1 the sphere holds every row.
    nu : float, optional
        ν = 1/(NC), in (0, 1]: at most this share of the training rows lies outside. Give `C`
        or `nu`. With neither, ν = 0.05.
    kernel : {"rbf", "linear", "poly"}
        Gaussian exp(−γ‖x − x′‖²), linear x·x′, or polynomial (1 + γ x·x′)^degree.
    sigma : float, optional
        The width σ of the Gaussian kernel.
    gamma : float, optional
        γ = 1/(2σ²). Give `sigma` or `gamma`. With neither, the Gaussian kernel takes the γ
        that maximises the variance of the Gram matrix, and the polynomial kernel takes 1.
    degree : int
        The degree of the polynomial kernel.
    solver : {"auto", "cvxopt"}
        The library's own solver, or the much slower reference. Both give the same classes.

    Attributes
    ----------
    alpha_ : ndarray of shape (N,)
        The multipliers. They sum to 1, and are exactly 0 or C at the bounds.
    kkt_class_ : ndarray of shape (N,)
        "inside", "on" or "outside". It is "outside" exactly where `predict` gives −1.
    support_ : ndarray
        The indices in X of the rows with α > 0.
    negative_alpha_ : ndarray of shape (M,)
        The multipliers of the known anomalies, in [−C, 0]. With `alpha_` they sum to 1.
    support_vectors_, dual_coef_ : ndarray
        The distinct rows and known anomalies with α ≠ 0, in no set order, and their α.
    radius2_ : float
        R².
    radius2_interval_ : tuple of float
        The lowest and highest optimal R². They can differ when 1/C is a whole number.
    center_ : ndarray of shape (columns,)
        The centre b, for the linear kernel only.
    C_, nu_, sigma_, gamma_ : float
        The values used, or None where the kernel has no such parameter.
    duality_gap_ : float
        (primal − dual) / abs(dual), at most 1e-9.
    offset_ : float
        −R², so that `decision_function` is `score_samples` − `offset_`.

    Examples
    --------
    >>> model = SVDD(kernel="linear", C=1).fit([[-1, 0], [1, 0], [0, 0.5]])
    >>> model.radius2_, model.kkt_class_.tolist()
    (1.0, ['on', 'on', 'inside'])
    >>> model.predict([[0, 0], [2, 2]])
    array([ 1, -1])
    """

    _sphere, _unit = True, 1.0

    def _describe(self, result: Certificate) -> float:
        # R² = t + ‖b‖²
        radii = np.array([result.threshold, *result.interval]) + result.norm2
        self.radius2_, low, high = np.where(radii > result.tolerance, radii, 0.0).tolist()
        self.radius2_interval_ = (low, high)
        if self.kernel == "linear":
            # b = Σ αₙxₙ
            self.center_ = self._origin + self.dual_coef_ @ (self.support_vectors_ - self._origin)
        return -self.radius2_


class OCSVM(OneClassModel):
    """The one-class SVM: the plane that parts most of the data from the origin by most.

    Minimises ½‖w‖² − ρ + C Σ uₙ subject to w·φ(xₙ) ≥ ρ − uₙ and uₙ ≥ 0, with C = 1/(νN).
    The parameters and results are those of `SVDD`, with `rho_` in place of the radius and the
    centre. The multipliers sum to 1, where scikit-learn's sum to νN.

    Attributes
    ----------
    rho_ : float
        ρ, so that f(x) = Σ αₙK(xₙ, x) − ρ. It is also `offset_`.

    Examples
    --------
    >>> model = OCSVM(nu=0.5, sigma=1).fit([[0, 0], [0, 1], [1, 0], [1, 1]])
    >>> model.predict([[0.5, 0.5], [3, 3]])
    array([ 1, -1])
    """

    _sphere, _unit = False, 0.5

    def _describe(self, result: Certificate) -> float:
        self.rho_ = self.rho()
        return self.rho_

    def _solve(self, dual: Dual) -> Certificate:
        if self.kernel != "linear":
            return super()._solve(dual)
        with suppress(LostInRounding):
            result = super()._solve(dual)
            if result.value != 0:  # the value is −‖w‖²
                return result
        raise ValueError(
            "The linear one-class SVM has no boundary here: the origin lies amid the data, so "
            'w = 0, to rounding. Use kernel="rbf" or SVDD, or do not centre the data.'
        )
