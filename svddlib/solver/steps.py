"""Improve α on some rows whose kernel matrix K is at hand.

SMO is cheap, and quickly finds which rows belong at a bound, but it creeps towards the last
digits. Newton's method needs to be told which rows are free, and then lands on the answer.
Gradient steps move all rows at once, and beat both when many rows are free and hardly overlap.
"""

import numpy as np

from .gradient import gradient_steps
from .newton import newton
from .subproblem import Subproblem

TURNS = 20  # of SMO and Newton's method, before the round ends and other rows get a chance
MANY = 120  # with fewer free rows than this, Newton's method costs next to nothing


def improve(part: Subproblem, target: float, final_goal: float) -> None:
    """Alternate SMO and Newton's method, until the KKT violation is at most `target`."""
    gradient_tried = False
    for _ in range(TURNS):
        free = len(part.free)
        if free > MANY and not gradient_tried:
            gradient_tried = True
            if gradient_steps(part, target):
                return
        smo(part, target, steps_between_solves(len(part.K), free))
        newton(part, final_goal)
        if part.violation <= target:
            return


def smo(part: Subproblem, target: float, steps: int) -> None:
    """Move weight from one row to another, until no pair's scores differ by more than `target`."""
    K, score, alpha, lower, upper = part.K, part.score, part.alpha, part.lower, part.upper
    half = K.diagonal() / 2
    # Added to the scores, these hide the rows that cannot move in each direction.
    full = np.where(alpha < upper, 0, -np.inf)
    empty = np.where(alpha > lower, 0, np.inf)
    for _ in range(steps):
        i = (score + full).argmax()
        slope = score[i] - (score + empty)
        # Moving δ from j to i gains δ·slopeⱼ − δ²·Dᵢⱼ, where Dᵢⱼ = Kᵢᵢ + Kⱼⱼ − 2Kᵢⱼ.
        # At its best, δ = slopeⱼ / 2Dᵢⱼ, that is slopeⱼ² / 4Dᵢⱼ. Take the j that gains most,
        # which is the second-order choice of Fan, Chen and Lin.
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


def steps_between_solves(rows: int, free: int) -> int:
    """About as many SMO steps as take the time of one Newton solve, so that neither dominates."""
    return 16 + rows // 24 + free**2 // 1500
