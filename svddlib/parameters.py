"""From an estimator's parameters to its C, its ν and its kernel."""

from numbers import Integral, Real
from typing import TYPE_CHECKING

import numpy as np

from . import kernels
from .arrays import Array
from .bandwidth import gamma_for, laplacian_gamma
from .inputs import positive
from .solver.dual import SUM_ROUNDING

if TYPE_CHECKING:
    from .estimators import OneClassModel

DEFAULT_NU = 0.05
KERNELS = ("rbf", "laplacian", "linear", "poly", "precomputed")
DEFAULT_GAMMA = {"rbf": gamma_for, "laplacian": laplacian_gamma, "poly": lambda *_: 1.0}


def check_parameters(model: "OneClassModel") -> None:
    """Refuse what is wrong whatever the data."""
    if not callable(model.kernel) and model.kernel not in KERNELS:
        raise ValueError(
            'kernel must be "rbf" (Gaussian), "laplacian", "linear", "poly", "precomputed" or a '
            f"function, but it is {model.kernel!r}."
        )
    if model.solver not in ("auto", "cvxopt"):
        raise ValueError(f'solver must be "auto" or "cvxopt", but it is {model.solver!r}.')
    if model.C is not None and model.nu is not None:
        raise ValueError("Give C or nu, not both: each fixes the other, by nu = 1/(N·C).")
    if model.sigma is not None and model.gamma is not None:
        raise ValueError("Give sigma or gamma, not both: gamma = 1/(2·sigma²).")
    if model.sigma is not None and model.kernel != "rbf":
        raise ValueError('sigma is the width of kernel="rbf". Leave it out for any other kernel.')
    if model.gamma is not None and model.gamma not in ("scale", "auto"):
        positive('gamma, if not "scale" or "auto",', model.gamma)
    if not isinstance(model.degree, Integral) or not 1 <= model.degree <= 100:
        raise ValueError(f"degree must be a whole number, 1 to 100, but it is {model.degree!r}.")
    if not isinstance(model.coef0, Real) or not 0 <= model.coef0 < 10 ** (250 / model.degree):
        raise ValueError(
            f"coef0 must be at least 0, or the kernel is not positive semi-definite, and small "
            f"enough not to overflow. It is {model.coef0!r}."
        )


def c_and_nu(C: float | None, nu: float | None, N: float) -> tuple[float, float]:
    """C and ν = 1/(NC), from either or neither. N is the total weight."""
    N = float(N)
    if C is None:
        nu = DEFAULT_NU if nu is None else positive("nu", nu)
        if nu > 1 + SUM_ROUNDING:
            raise ValueError(f"nu is a share of the rows, so at most 1, but it is {nu:g}.")
        return 1 / (N * min(nu, 1)), min(nu, 1.0)
    C = positive("C", C)
    if C * N < 1 - SUM_ROUNDING:
        raise ValueError(
            f"C = {C:g} is too small: multipliers of at most C cannot sum to 1. The smallest "
            f"C allowed is 1/N = 1/{N:g} ≈ {1 / N:.6g}. Raise C, or give nu instead."
        )
    return C, min(1 / (N * C), 1.0)


def choose_gamma(model: "OneClassModel", rows: Array, weight: Array) -> float | None:
    """γ for these distinct rows, or None if the kernel has none."""
    if callable(model.kernel) or model.kernel not in DEFAULT_GAMMA:
        return None
    if model.sigma is not None:
        gamma = 0.5 / positive("sigma", model.sigma) / model.sigma  # γ = 1/(2σ²)
    elif model.gamma is None:
        gamma = DEFAULT_GAMMA[model.kernel](rows, weight)
    elif model.gamma == "auto":
        gamma = 1 / rows.shape[1]
    elif model.gamma == "scale":  # 1 / (columns × the variance of all the cells)
        mean = np.average(rows.mean(axis=1), weights=weight)
        total = np.average(np.sum((rows - mean) ** 2, axis=1), weights=weight)
        gamma = 1 / (total or 1)
    else:
        gamma = float(model.gamma)
    if not 1e-200 < gamma < 1e200:
        raise ValueError(f"gamma = {gamma:g} is out of range. Standardise the columns.")
    return float(gamma)


def make_kernel(model: "OneClassModel", gamma: float | None) -> kernels.Kernel:
    """The kernel object. This is the one place that knows the kernels by name."""
    if callable(model.kernel):
        return kernels.Custom(model.kernel)
    if gamma is None:
        return kernels.Linear()
    if model.kernel == "poly":
        return kernels.Polynomial(gamma, model.degree, float(model.coef0))
    return kernels.Gaussian(gamma) if model.kernel == "rbf" else kernels.Laplacian(gamma)
