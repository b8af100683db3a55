"""SVDD and the one-class SVM, as scikit-learn estimators."""

from collections.abc import Callable
from contextlib import suppress
from copy import copy
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, OutlierMixin, clone
from sklearn.utils import Tags, gen_batches
from sklearn.utils.validation import check_is_fitted

from .arrays import Array, Rows, mesh
from .inputs import check_size, checked_rows, checked_weights, merge_repeats
from .kernels import Gaussian, Kernel, Linear, Radial, precomputed
from .parameters import c_and_nu, check_parameters, choose_gamma, make_kernel
from .solver import LostInRounding, solve
from .solver.dual import Certificate, Dual

CLASSES = np.array(["inside", "on", "outside"])
DENSE_AT_ONCE = 10**7  # cells of a sparse table that are scored together


class OneClassModel(OutlierMixin, BaseEstimator):
    """What SVDD and the one-class SVM share: everything but the meaning of the threshold."""

    _sphere: bool  # whether the dual has the term Σ αₙKₙₙ
    _unit: float  # the anomaly score, in units of the solver's score

    def __init__(
        self,
        C: float | None = None,
        *,
        nu: float | None = None,
        kernel: str | Callable[[Array, Array], ArrayLike] = "rbf",
        sigma: float | None = None,
        gamma: float | str | None = None,
        degree: int = 3,
        coef0: float = 1.0,
        solver: str = "auto",
    ) -> None:
        self.C = C
        self.nu = nu
        self.kernel = kernel
        self.sigma = sigma
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0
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
        X : array-like or sparse matrix of shape (N, columns)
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
        if issparse(X):
            table: Any = X
            batches = gen_batches(max(table.shape[0], 1), DENSE_AT_ONCE // table.shape[-1] + 1)
            table = table.tocsr()
            return np.concatenate([self.anomaly_score(table[rows].toarray()) for rows in batches])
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
        return self.kernel_.constant - self._threshold / 2  # −t/2, with the constant put back

    def grid_scores(self, xs: Array, ys: Array) -> Array:
        """For a model of two columns, the anomaly score at every (x, y), with a row for each y."""
        if isinstance(self.kernel_, Radial):
            sums = self.kernel_.on_grid(xs, ys, self.support_vectors_, self.dual_coef_)
            return self._unit * (-2 * sums - self._threshold)
        return self._anomaly_score(mesh(xs, ys)).reshape(len(ys), len(xs))

    def for_parts_of(self, X: ArrayLike, same_width: bool = True) -> Self:
        """An unfitted copy that keeps, on any part of X, the ν and γ that this has on all of it."""
        check_parameters(self)
        if self.kernel == "precomputed":
            raise ValueError("A precomputed kernel cannot be split into folds. Give a function.")
        rows = checked_rows(X)
        model = clone(self).set_params(C=None, nu=c_and_nu(self.C, self.nu, len(rows))[1])
        if same_width and self.sigma is None:
            model.gamma = choose_gamma(self, *merge_repeats(rows, np.ones(len(rows)))[:2])
        return model

    def _fit(
        self, data: ArrayLike, sample_weight: ArrayLike | None, negatives: ArrayLike | None
    ) -> None:
        X, weight, Z = self._checked(data, sample_weight, negatives)
        rows, total, group = merge_repeats(self._as_rows(X), weight)
        dual = self._pose(X, rows, total, Z, merged=len(rows) < len(group))
        result = self._solve(dual)
        self._keep(result, np.concatenate([rows, Z]), len(rows))
        self._share_among_rows(result, X, weight, total, group)

    def _checked(self, data: Any, sample_weight: Any, negatives: Any) -> tuple[Array, Array, Array]:
        """Step 1: the rows, their weights and the known anomalies, as arrays."""
        check_parameters(self)
        check_size(data, negatives, solver=self.solver)
        X = checked_rows(data, self, reset=True, sparse=True)
        Z = self._as_rows(X)[:0]
        if negatives is not None and np.shape(negatives)[:1] != (0,):
            Z = checked_rows(negatives, self, name="negatives", sparse=True)
        if self.kernel == "precomputed" and self._sphere:
            raise ValueError(
                "SVDD needs K(x, x) for each new row, which a precomputed matrix does not hold. "
                "Give the kernel as a function, kernel=lambda A, B: …, or use OCSVM."
            )
        if self.kernel == "precomputed" and (X.shape[0] != X.shape[1] or len(Z)):
            raise ValueError(
                f"A precomputed kernel is a square matrix, and X has the shape {X.shape}. For "
                "negatives, give the kernel as a function."
            )
        return X, checked_weights(sample_weight, len(X)), Z

    def _pose(self, X: Array, rows: Array, weight: Array, Z: Array, merged: bool) -> Dual:
        """Step 2: the dual problem, for the distinct rows and the known anomalies."""
        self.C_, self.nu_ = c_and_nu(self.C, self.nu, weight.sum())
        self.gamma_ = gamma = choose_gamma(self, rows, weight)
        kernel = precomputed(X) if self.kernel == "precomputed" else make_kernel(self, gamma)
        gaussian, radial = isinstance(kernel, Gaussian), isinstance(kernel, Radial)
        self.sigma_ = (self.sigma or (2 * gamma) ** -0.5) if gaussian and gamma else None
        self.kernel_: Kernel = kernel

        # Where a shift cannot change the model, measure from amid the data, to save digits.
        self._origin = np.zeros(rows.shape[1])
        if radial or (isinstance(kernel, Linear) and self._sphere):
            self._origin = np.median(rows[:: len(rows) // 256 + 1], axis=0)  # any middling point
        pooled = np.concatenate([rows, Z]) - self._origin
        kernel.check_range(pooled)
        kernel.check_definite(pooled)

        # 0 ≤ αₙ ≤ C·wₙ for rows, and −C ≤ α ≤ 0 for known anomalies
        lower = np.concatenate([np.zeros(len(rows)), np.full(len(Z), -self.C_)])
        upper = np.concatenate([self.C_ * weight, np.zeros(len(Z))])
        return Dual(pooled, kernel, lower, upper, self._sphere or radial, merged)

    def _solve(self, dual: Dual) -> Certificate:
        """Step 3: the optimal multipliers, with their certificate."""
        if self.solver == "auto":
            return solve(dual)
        from .solver.reference import solve_with_cvxopt  # loads cvxopt only for those who ask

        return solve_with_cvxopt(dual)

    def _keep(self, result: Certificate, pooled: Array, N: int) -> None:
        """Step 4: what scoring needs, which is the support vectors and the threshold."""
        self._threshold, self._tolerance = result.threshold, result.tolerance
        self.duality_gap_ = result.relative_gap
        self.support_vectors_ = pooled[result.alpha != 0]
        self.dual_coef_ = result.alpha[result.alpha != 0]
        self.negative_alpha_ = result.alpha[N:]
        self.offset_ = self._describe(result)
        self.kernel_.check_definite(self.support_vectors_)
        if self.kernel == "precomputed":
            self.kernel_ = Kernel()  # new rows bring their own matrix

    def _share_among_rows(
        self, result: Certificate, X: Array, weight: Array, total: Array, group: Rows
    ) -> None:
        """Step 5: back to the caller's rows. Equal rows share their multiplier by weight."""
        used, score = weight > 0, np.empty(len(X))
        self.alpha_ = np.zeros(len(X))
        alpha, bound = result.alpha[group], self.C_ * weight[used]
        shared = np.minimum(alpha * (weight[used] / total[group]), bound)
        self.alpha_[used] = np.where(alpha == self.C_ * total[group], bound, shared)
        self.support_ = np.flatnonzero(self.alpha_)
        score[used] = self._rounded(result.excess[group])
        if not used.all():
            score[~used] = self._anomaly_score(X[~used])
        self.kkt_class_ = CLASSES[np.sign(score).astype(int) + 1]

    def _describe(self, result: Certificate) -> float:
        """Store the threshold in the model's own terms, and return `offset_`."""
        raise NotImplementedError

    def _anomaly_score(self, X: Array) -> Array:
        kernel = precomputed(X) if self.kernel == "precomputed" else self.kernel_
        X, support = self._as_rows(X) - self._origin, self.support_vectors_ - self._origin
        kernel.check_range(X)
        # a(x) = K(x,x) − 2 Σ αₙK(x,xₙ) + (‖b‖² − R²)    and    −2f(x) = −2 Σ αₙK(x,xₙ) + 2ρ
        score = -2 * kernel.weighted_sum(X, support, self.dual_coef_) - self._threshold
        return self._rounded(score + kernel.diagonal(X) if self._sphere else score)

    def _as_rows(self, X: Array) -> Array:
        """What the kernel is given: the rows, or for a precomputed matrix their numbers."""
        return np.arange(float(len(X)))[:, None] if self.kernel == "precomputed" else X

    def _rounded(self, excess: Array) -> Array:
        return np.where(np.abs(excess) <= self._tolerance, 0.0, self._unit * excess)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse, tags.input_tags.pairwise = True, self.kernel == "precomputed"
        return tags

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__({"coef0": 1.0} | state)
        if saved := self.__dict__.pop("_kernel", None):  # by 0.1.0: a name, γ and a degree
            then = OneClassModel(kernel=saved.name, degree=saved.degree)
            self.kernel_ = make_kernel(then, self.gamma_)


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
    kernel : {"rbf", "laplacian", "linear", "poly"} or function
        Gaussian exp(−γ‖x − x′‖²), Laplacian exp(−γ Σ|xⱼ − x′ⱼ|), linear x·x′, or polynomial
        (coef0 + γ x·x′)^degree. A function takes two arrays of rows, and returns their matrix.
    sigma : float, optional
        The width σ of the Gaussian kernel.
    gamma : float, "scale" or "auto", optional
        γ = 1/(2σ²). Give `sigma` or `gamma`. The two words mean what they do in scikit-learn.
        With neither, the Gaussian kernel takes `bandwidth.default_gamma`, the Laplacian one over
        the median distance, and the polynomial kernel 1.
    degree, coef0 : int and float
        Of the polynomial kernel. coef0 is 1 by default, where scikit-learn's is 0.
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
        if isinstance(self.kernel_, Linear):
            # b = Σ αₙxₙ
            self.center_ = self._origin + self.dual_coef_ @ (self.support_vectors_ - self._origin)
        return -self.radius2_


class OCSVM(OneClassModel):
    """The one-class SVM: the plane that parts most of the data from the origin by most.

    Minimises ½‖w‖² − ρ + C Σ uₙ subject to w·φ(xₙ) ≥ ρ − uₙ and uₙ ≥ 0, with C = 1/(νN).
    The parameters and results are those of `SVDD`, with `rho_` in place of the radius and the
    centre. The multipliers sum to 1, where scikit-learn's sum to νN.

    It also takes `kernel="precomputed"`: fit it to the square matrix K, and score the matrix of
    new rows against the training rows. `support_vectors_` then holds row numbers.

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
        if dual.kernel.constant:  # every φ(x) has a part along φ(0), so w is not 0
            return super()._solve(dual)
        with suppress(LostInRounding):
            result = super()._solve(dual)
            if result.value != 0:  # the value is −‖w‖²
                return result
        raise ValueError(
            "The one-class SVM has no boundary with this kernel: the origin lies amid the data, so "
            'w = 0, to rounding. Use kernel="rbf" or SVDD, or do not centre the data.'
        )
