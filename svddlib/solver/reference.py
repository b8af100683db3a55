"""The same dual, handed to the general quadratic-programming solver cvxopt."""

import numpy as np
from cvxopt import matrix, solvers, sparse, spdiag

from ..arrays import Array
from . import SolverError, solve
from .dual import SUM_ROUNDING, Certificate, Dual

RIDGE = 1e-12  # cvxopt stops at a singular P
OPTIONS = {"show_progress": False, "abstol": 1e-10, "reltol": 1e-10, "feastol": 1e-10}


def solve_with_cvxopt(dual: Dual) -> Certificate:
    """cvxopt's answer, moved onto the bounds that it only approaches, and then polished."""
    if dual.upper.sum() <= 1 + SUM_ROUNDING and not dual.lower.any():
        return solve(dual)  # ν = 1: one feasible point, and no interior to work in
    alpha = interior_point(dual)
    # cvxopt leaves 1e-9 where it means 0. Of a row's distance from its bound and its distance
    # from the sphere, complementary slackness says that one is 0: take it to be the smaller.
    state = Certificate(dual, alpha, dual.kernel_sums(alpha))
    bound = np.where(state.excess > 0, dual.upper, dual.lower)
    alpha = np.where(np.abs(alpha - bound) * state.size < np.abs(state.excess), bound, alpha)
    # Restore Σα = 1, with the rows nearest the sphere.
    missing = 1 - alpha.sum()
    order = np.argsort(np.abs(state.excess))
    room = np.abs((dual.upper if missing > 0 else dual.lower) - alpha)[order]
    alpha[order] += np.sign(missing) * np.clip(abs(missing) - (np.cumsum(room) - room), 0, room)
    return solve(dual, start=np.clip(alpha, dual.lower, dual.upper))


def interior_point(dual: Dual) -> Array:
    """Minimise ½αᵀPα + qᵀα subject to Gα ≤ h and Aα = b."""
    N = len(dual.X)
    K = dual.kernel(dual.X, dual.X)
    # Measure from the mean in feature space: the optimum stays, and P is positive semidefinite.
    mean = K.mean(axis=0)
    P = 2 * (K - mean - mean[:, None] + mean.mean())
    q = 2 * mean - dual.p
    scale = max(np.abs(P).max(), np.ptp(q)) or 1.0
    identity = spdiag([1.0] * N)
    G = sparse([identity, -identity])
    h = np.concatenate([np.minimum(dual.upper, 2 - dual.lower.sum()), -dual.lower])
    P, q = P / scale + RIDGE * np.eye(N), (q - q.mean()) / scale
    A, b = matrix(1.0, (1, N)), matrix(1.0)
    try:
        answer = solvers.qp(matrix(P), matrix(q), G, matrix(h), A, b, options=OPTIONS)
    except (ValueError, ArithmeticError) as error:
        raise SolverError(f'cvxopt failed ({error}). Use solver="auto".') from error
    return np.clip(np.ravel(answer["x"]), dual.lower, dual.upper)
