"""Three ways to improve α on some rows whose kernel matrix K is at hand.

SMO is cheap, and quickly finds which rows belong at a bound, but it creeps towards the last
digits. Newton's method needs to be told which rows are free, and then lands on the answer.
Gradient steps move all rows at once, and beat both when many rows are free and hardly overlap.
Each changes `alpha` and `score` in place, and keeps Σα as it is.
"""

import numpy as np
from scipy.linalg.blas import dsymv, dtrsv
from scipy.linalg.lapack import dpotrf

from .dual import WHOLE, violation
from .kernels import Array

MANY = 120  # with fewer free rows than this, Newton's method costs next to nothing


def improve(
    K: Array, score: Array, alpha: Array, lower: Array, upper: Array, target: float, noise: float
) -> None:
    """Alternate SMO and Newton until the scores are in order. Try gradient steps once."""
    state = (K, score, alpha, lower, upper)
    tried = False
    for _ in range(20):
        free = int(np.sum((lower < alpha) & (alpha < upper)))
        if free > MANY and not tried:
            tried = True
            if gradient(*state, target):
                return
        smo(*state, target, steps=16 + len(K) // 8 + free**2 // 1500)
        if free > 100 and violation(score, alpha, lower, upper) <= target > 1e4 * noise:
            return  # good enough for this round, without the price of a large factorisation
        newton(*state, noise)
        if violation(score, alpha, lower, upper) <= target:
            return


def smo(
    K: Array, score: Array, alpha: Array, lower: Array, upper: Array, target: float, steps: int
) -> None:
    """Move weight from one row to another, until no pair's scores differ by more than `target`."""
    half = K.diagonal() / 2
    # Added to the scores, these hide the rows that cannot move in each direction.
    full = np.where(alpha < upper, 0, -np.inf)
    empty = np.where(alpha > lower, 0, np.inf)
    for _ in range(steps):
        i = (score + full).argmax()
        slope = score[i] - (score + empty)
        # Moving δ from j to i gains δ·slopeⱼ − δ²·Dᵢⱼ, where Dᵢⱼ = Kᵢᵢ + Kⱼⱼ − 2Kᵢⱼ.
        # At its best, δ = slopeⱼ / 2Dᵢⱼ, that is slopeⱼ² / 4Dᵢⱼ. Take the j that gains most.
        half_D = np.maximum(half + half[i] - K[i], target)
        j = (slope / np.sqrt(half_D)).argmax()
        if slope[j] <= target:
            j = slope.argmax()
            if slope[j] <= target:
                return
        can_take, can_give = upper[i] - alpha[i], alpha[j] - lower[j]
        delta = min(slope[j] / (4 * half_D[j]), can_take, can_give)
        alpha[i] = upper[i] if delta == can_take else alpha[i] + delta
        alpha[j] = lower[j] if delta == can_give else alpha[j] - delta
        score -= 2 * delta * (K[i] - K[j])
        full[i], empty[i] = (0 if alpha[i] < upper[i] else -np.inf), 0
        full[j], empty[j] = 0, (0 if alpha[j] > lower[j] else np.inf)


def newton(K: Array, score: Array, alpha: Array, lower: Array, upper: Array, noise: float) -> None:
    """Make the scores of the free rows equal. A row that meets a bound on the way stays there."""
    free = np.flatnonzero((lower < alpha) & (alpha < upper))
    if len(free) < 2:
        return
    free = free[np.argsort(K.diagonal()[free], kind="stable")]
    a, low, high = alpha[free], lower[free], upper[free]

    # The first free row takes up the others' change d, so that Σα stays 1. The gain is then
    # d·g − dᵀHd, with gₙ = sₙ − s₀ and Hₙₘ = Kₙₘ − Kₙ₀ − K₀ₘ + K₀₀, and is best at d = H⁻¹g/2.
    first, rest = free[0], free[1:]
    edge = K[first, rest] - K[first, first] / 2
    L = cholesky(K[rest].take(rest, axis=1) - edge - edge[:, None], noise)
    z = dtrsv(L, (score[rest] - score[first]) / 2, lower=1)  # H = LLᵀ, so d = L⁻ᵀz

    moving = np.ones(len(free), dtype=bool)
    barred = np.empty((len(rest), len(rest)))  # orthonormal directions that z must keep out of
    for n in range(len(rest)):
        d = dtrsv(L, z, lower=1, trans=1)
        d = np.concatenate([[-d.sum()], d]) * moving
        d[np.abs(d).argmax()] -= d.sum()
        bound = np.where(d > 0, high, low)
        reach = np.divide(bound - a, d, out=np.full(len(a), np.inf), where=d != 0)
        hit = reach.argmin()
        a = np.clip(a + min(reach[hit], 1) * d, low, high)
        if reach[hit] >= 1:
            break
        # Hold that row at its bound. This is one more linear condition on d, so it needs no
        # new factorisation: only one more direction taken out of what is left of z.
        a[hit], moving[hit] = bound[hit], False
        condition = np.ones(len(rest)) if hit == 0 else 1.0 * (rest == free[hit])
        q = dtrsv(L, condition, lower=1)
        for _ in range(2):  # once more, to remove what rounding left
            q -= (barred[:n] @ q) @ barred[:n]
        barred[n] = q = q / np.linalg.norm(q)
        z = (1 - reach[hit]) * (z - (q @ z) * q)

    score -= 2 * (a - alpha[free]) @ K[free]
    alpha[free] = a


def cholesky(H: Array, noise: float) -> Array:
    """L with LLᵀ = H, after the least ridge that makes a singular H positive definite."""
    diagonal = H.diagonal().copy()
    ridge = 1e-15 * np.abs(diagonal) + noise
    while True:
        np.fill_diagonal(H, diagonal + ridge)
        L, failed = dpotrf(H.T, lower=1, clean=0)
        if not failed:
            return L
        ridge *= 30


def gradient(
    K: Array, score: Array, alpha: Array, lower: Array, upper: Array, target: float
) -> bool:
    """Step along the scores until they are within `target`. If that is slow, change nothing."""
    a, s, total = alpha, score, alpha.sum()
    moved = (lower < a) & (a < upper)
    rate = 1 / max((K[0, 0] + K.diagonal() - 2 * K[0]).mean(), target)  # 1 / a typical Dᵢⱼ
    worst = [violation(s, a, lower, upper)]
    while still_falling(worst, patience=10):
        before, a = a, project(a + rate * (s - s[moved].mean()), lower, upper, total)
        d, moved = a - before, a != before
        fall = dsymv(2, K.T, d)  # 2Kd
        s = s - fall
        worst.append(violation(s, a, lower, upper))
        if worst[-1] <= target and abs(a.sum() - total) <= WHOLE:
            alpha[:], score[:] = a, s
            return True
        if d @ fall <= 0 or np.ptp(fall[moved]) == 0:
            break
        # Barzilai and Borwein's rate: the one that best fits d ≈ rate · 2Kd in the last step.
        spread = fall[moved] - fall[moved].mean()
        rate = (d @ fall) / (spread @ spread)
    return False


def still_falling(values: list[float], patience: int) -> bool:
    """Whether the least of these values has halved in the last `patience` of them."""
    return len(values) <= patience or min(values[-patience:]) < min(values[:-patience]) / 2


def project(y: Array, lower: Array, upper: Array, total: float) -> Array:
    """The nearest point to y within the bounds and with this total. It is y + shift, clipped."""
    # As the shift grows, the sum rises along a line that bends wherever a row meets a bound.
    bends = np.concatenate([lower - y, upper - y])
    order = bends.argsort()
    bends, slopes = bends[order], np.where(order < len(y), 1, -1).cumsum()
    rise = np.append(0, (slopes[:-1] * np.diff(bends)).cumsum())
    return (y + np.interp(total - lower.sum(), rise, bends)).clip(lower, upper)
