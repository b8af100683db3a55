"""What floating point allows: how far to go, when an answer is proved, and when none can be."""

from dataclasses import replace

import numpy as np

from ..arrays import Array
from ..kernels import Radial
from .dual import SUM_ROUNDING, Certificate, Dual, is_free, violation

GAP = 1e-9  # the relative duality gap that every answer must reach
LONG = np.longdouble  # three digits more than float on x86, and none on Windows or Apple silicon
RUNNING_DIGITS = 1e-14  # running scores can shrink a violation by this factor before they drift
STALLED = 1000  # a violation that stayed this many times above its goal will not come down
TRUSTED = 1e-6  # relative: far more than the drift of a running score, if the kernel is bounded
SHRUNK = 100  # scores that have been this many times larger have lost that many digits' worth


class SolverError(RuntimeError):
    """The answer could not be certified, so there is no model to return."""


class LostInRounding(SolverError):
    """The optimal value is 0, or so small beside the kernel's values that rounding hides it."""


def next_goal(state: Certificate) -> float:
    """The violation to aim for, before the scores are computed afresh."""
    return max(_final_goal(state), RUNNING_DIGITS * state.violation)


def at_the_limit(dual: Dual, state: Certificate, running: Array, goal: float) -> bool:
    """Whether another fresh start would gain nothing."""
    stalled = violation(running, state.alpha, dual.lower, dual.upper) > STALLED * goal
    vanishes = optimum_vanishes(dual, state.score, state.alpha)
    return state.violation <= 2 * _final_goal(state) or stalled or vanishes


def optimum_vanishes(dual: Dual, score: Array, alpha: Array) -> bool:
    """Whether the one-class SVM's ‖w‖² is already too small to prove. It can only fall further."""
    if dual.sphere or dual.kernel.constant:
        return False
    norm2, length = -alpha @ score / 2, np.sqrt(dual.diagonal)
    longest = length.max(where=is_free(alpha, dual.lower, dual.upper), initial=0)
    terms = 2 * longest * (np.abs(alpha) @ length)  # as in `Certificate.size`
    return bool(GAP * norm2 < np.finfo(dual.X.dtype).eps * terms)


def certify(dual: Dual, alpha: Array, running: Array, before: Certificate) -> Certificate:
    """Judge α afresh. `running` is the score as the rounds have updated it."""
    sums = (dual.p - running) / 2
    rough = Certificate(dual, alpha, sums)
    alpha = _onto_the_bounds(dual, rough)
    # A row far from the threshold, at its proper bound, adds exactly 0 to the gap whatever its
    # last digits are. A radial kernel is bounded, so we can tell which rows are far enough.
    largest = np.abs(before.score).max()
    again = np.abs(rough.excess) <= TRUSTED * (largest + rough.size) * np.abs(alpha).sum()
    again |= not isinstance(dual.kernel, Radial) or largest > SHRUNK * rough.size
    sums[again] = dual.kernel_sums(alpha, again)
    return Certificate(dual, alpha, sums)


def proves(state: Certificate) -> bool:
    """Whether the gap is closed, and the scores are equal enough to class the rows."""
    return state.relative_gap <= GAP and state.violation <= state.tolerance and not _lost(state)


def with_more_digits_or_raise(dual: Dual, state: Certificate) -> Dual:
    """The same problem in longer floats, if that could give the proof that `state` lacks."""
    longer = np.finfo(LONG).eps < np.finfo(dual.X.dtype).eps
    # Sharing a multiplier among equal rows rounds it, which would reopen so fine a gap.
    if _lost(state) and longer and dual.kernel.extended and not dual.merged:
        return replace(dual, X=dual.X.astype(LONG))
    if _lost(state) or dual.X.dtype != float:
        raise LostInRounding(
            "The kernel's values are so large that rounding hides the differences between the "
            "rows. Standardise the columns (StandardScaler), or use a lower degree."
        )
    raise SolverError(
        f"The solver cannot prove its answer: the relative duality gap is {state.relative_gap:.1g}"
        f" (limit {GAP:g}), and scores are out of order by {state.violation:.1g} (limit "
        f"{state.tolerance:.1g}). Use a wider kernel or fewer rows, or standardise the columns."
    )


def _lost(state: Certificate) -> bool:
    """A gap below the rounding in one score is luck, and no proof. One row leaves no choice."""
    return state.noise > GAP * abs(state.value) and len(state.alpha) > 1


def _final_goal(state: Certificate) -> float:
    """Well within what the classes and the gap need, but not below the rounding in two scores."""
    wanted = min(state.tolerance / 4, GAP / 10 * abs(state.value))
    return max(wanted, 2 * state.noise, 1e-300)  # never 0, since SMO divides by it


def _onto_the_bounds(dual: Dual, state: Certificate) -> Array:
    """α, with each multiplier that rounding has left just beside a bound put on it."""
    alpha, within = state.alpha, np.minimum(dual.upper - dual.lower, 1) * SUM_ROUNDING
    within[np.abs(state.excess) > state.tolerance] = 10 * SUM_ROUNDING  # these cannot be free
    nearer = np.where(dual.upper - alpha < alpha - dual.lower, dual.upper, dual.lower)
    return np.where(np.abs(alpha - nearer) <= within, nearer, alpha)
