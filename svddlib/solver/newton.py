"""Newton's method on the free rows: an active-set method for the quadratic program.

The KKT conditions say that the free rows' scores are equal. Those are linear equations, so one
solve replaces the long tail of SMO steps. Rows are held at their bounds one at a time: holding
several at once usually lowers the objective, where rows overlap.
"""

import numpy as np
from scipy.linalg.blas import dtrsv
from scipy.linalg.lapack import dpotrf

from ..arrays import Array
from .subproblem import Subproblem

LEAST_RIDGE = 1e-15  # of each diagonal entry: a few times its rounding
UNSEEN = 0.01  # a ridge of this share of the goal changes no score by enough to matter
RIDGE_GROWTH = 30  # after a failed factorisation: each try is dear, so take long strides


def newton(part: Subproblem, goal: float) -> None:
    """Make the scores of the free rows equal. A row that meets a bound on the way stays there."""
    K, free = part.K, part.free
    if len(free) < 2:
        return
    free = free[np.argsort(K.diagonal()[free], kind="stable")]  # the shortest first, for rounding
    alpha, lower, upper = part.alpha[free], part.lower[free], part.upper[free]

    # The first free row takes up the others' change d, so that Σα stays 1. The gain is then
    # d·g − dᵀHd, with gₙ = sₙ − s₀ and Hₙₘ = Kₙₘ − Kₙ₀ − K₀ₘ + K₀₀, and is best at d = H⁻¹g/2.
    first, rest = free[0], free[1:]
    edge = K[first, rest] - K[first, first] / 2
    rows = K[free]
    H = rows[1:].take(rest, axis=1)
    H -= edge
    H -= edge[:, None]
    L = cholesky(H, UNSEEN * goal)
    z = dtrsv(L, (part.score[rest] - part.score[first]) / 2, lower=1)  # H = LLᵀ, so d = L⁻ᵀz

    moving = np.ones(len(free), dtype=bool)
    barred = np.empty((len(rest), len(rest)))  # orthonormal directions that z must keep out of
    for held in range(len(rest)):
        d = dtrsv(L, z, lower=1, trans=1)
        d = np.concatenate([[-d.sum()], d]) * moving
        d[np.abs(d).argmax()] -= d.sum()  # what rounding left of Σd = 0
        bound = np.where(d > 0, upper, lower)
        reach = np.divide(bound - alpha, d, out=np.full(len(d), np.inf), where=d != 0)
        hit = reach.argmin()
        alpha = (alpha + min(reach[hit], 1) * d).clip(lower, upper)
        if reach[hit] >= 1:
            break
        # Hold that row at its bound. This is one more linear condition on d, so it needs no
        # new factorisation: only one more direction taken out of what is left of z.
        alpha[hit], moving[hit] = bound[hit], False
        condition = np.ones(len(rest)) if hit == 0 else 1.0 * (rest == free[hit])
        barred[held] = q = gram_schmidt(dtrsv(L, condition, lower=1), barred[:held])
        z = (1 - reach[hit]) * (z - (q @ z) * q)

    part.score -= 2 * (alpha - part.alpha[free]) @ rows
    part.alpha[free] = alpha


def gram_schmidt(q: Array, basis: Array) -> Array:
    """The unit vector along the part of q that is orthogonal to every row of `basis`."""
    for _ in range(2):  # once more, to remove what rounding left
        q -= (basis @ q) @ basis
    return q / np.sqrt(q @ q)


def cholesky(H: Array, harmless: float) -> Array:
    """L with LLᵀ = H, after the least ridge that makes a singular H positive definite."""
    diagonal = H.diagonal().copy()
    ridge = LEAST_RIDGE * np.abs(diagonal) + harmless
    while True:
        np.fill_diagonal(H, diagonal + ridge)
        L, failed = dpotrf(H.T, lower=1, clean=0)
        if not failed:
            return L
        ridge *= RIDGE_GROWTH
