"""Projected gradient steps, with the step length of Barzilai and Borwein.

The scores are the slope of the dual, so this moves every multiplier along its score at once.
"""

import numpy as np
from scipy.linalg.blas import dsymv

from ..arrays import Array
from .dual import SUM_ROUNDING, is_free, violation
from .subproblem import Subproblem, still_falling

PATIENCE = 10  # steps to halve the violation in: any slower, and Newton's method gets there first


def gradient_steps(part: Subproblem, target: float) -> bool:
    """Step along the scores until they are within `target`. If that is slow, change nothing."""
    K, score, alpha, lower, upper = part.K, part.score, part.alpha, part.lower, part.upper
    moved, total = is_free(alpha, lower, upper), alpha.sum()
    rate = 1 / max((K[0, 0] + K.diagonal() - 2 * K[0]).mean(), target)  # 1 / a typical Dᵢⱼ
    violations = [part.violation]
    while still_falling(violations, PATIENCE):
        wanted = alpha + rate * (score - score[moved].mean())
        before, alpha = alpha, project(wanted, lower, upper, total)
        d, moved = alpha - before, alpha != before
        fall = dsymv(2, K.T, d)  # 2Kd
        score = score - fall
        violations.append(violation(score, alpha, lower, upper))
        if violations[-1] <= target and abs(alpha.sum() - total) <= SUM_ROUNDING:
            part.alpha[:], part.score[:] = alpha, score
            return True
        if d @ fall <= 0 or np.ptp(fall[moved]) == 0:
            break
        # The rate that best fits d ≈ rate · 2Kd in the last step
        spread = fall[moved] - fall[moved].mean()
        rate = (d @ fall) / (spread @ spread)
    return False


def project(y: Array, lower: Array, upper: Array, total: float) -> Array:
    """The nearest point to y within the bounds and with this total. It is y + shift, clipped."""
    # As the shift grows, the sum rises along a line that bends wherever a row meets a bound.
    bends = np.concatenate([lower - y, upper - y])
    order = bends.argsort()
    bends, slopes = bends[order], np.where(order < len(y), 1, -1).cumsum()
    rise = np.append(0, (slopes[:-1] * np.diff(bends)).cumsum())
    return (y + np.interp(total - lower.sum(), rise, bends)).clip(lower, upper)
