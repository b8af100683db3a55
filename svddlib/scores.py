"""A score that models fitted to different rows can share, and that never levels off."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array, issparse
from sklearn.pipeline import Pipeline

from .arrays import Array
from .blocks import BLOCK
from .estimators import SVDD, OneClassModel
from .kernels import Radial
from .parallel import for_each

FAINT = 1e-5  # below this share of ρ, a sum that was computed beside ρ has lost too many digits


def relative_score(model: Any, X: ArrayLike) -> Array:
    """The anomaly score, on a scale that models fitted to different rows share.

    It has the sign and the order of `anomaly_score`. For a Gaussian or Laplacian kernel it is
    log(ρ / Σ αₙK(x, xₙ)), which keeps growing with distance where a(x) levels off. Otherwise it
    is the anomaly score in units of R² or ρ. Any other detector gives −`decision_function`.
    """
    if isinstance(model, Pipeline):
        return relative_score(model[-1], model[:-1].transform(X) if len(model) > 1 else X)
    if not isinstance(model, OneClassModel):
        return -model.decision_function(X)
    score = model.anomaly_score(X)
    if not isinstance(model.kernel_, Radial) or len(model.negative_alpha_):
        return score / (abs(model.offset_) or 1)

    # −f(x) = ρ − Σ αₙK(x, xₙ), and SVDD's a(x) is twice that.
    shortfall = score / (2 if isinstance(model, SVDD) else 1) / model.rho()
    result = -np.log1p(-np.minimum(shortfall, 1 - FAINT))
    far = shortfall > 1 - FAINT
    rows = csr_array(X)[far].toarray() if issparse(X) else np.asarray(X, dtype=float)[far]
    result[far] = np.log(model.rho()) - log_kernel_sum(
        model.kernel_, rows, model.support_vectors_, model.dual_coef_
    )
    return result


def log_kernel_sum(kernel: Radial, A: Array, B: Array, alpha: Array) -> Array:
    """log Σₙ αₙ K(a, bₙ) for each row a, even where every term would round to 0."""
    total, height = np.empty(len(A)), BLOCK // len(B) + 1

    def add_up(n: int) -> None:
        exponent = np.log(alpha) + kernel.logarithm(A[n : n + height], B)
        total[n : n + height] = log_sum_exp(exponent)

    for_each(add_up, range(0, len(A), height))
    return total


def log_sum_exp(z: Array) -> Array:
    """log Σ eᶻ along each row, as m + log Σ eᶻ⁻ᵐ for its largest z = m. scipy's is 5× slower."""
    largest = z.max(axis=1)
    # Smaller terms than e⁻⁵⁰ change nothing, and exp is slow where it underflows.
    return largest + np.log(np.exp(np.maximum(z - largest[:, None], -50)).sum(axis=1))
