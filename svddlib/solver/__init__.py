"""Solve the dual exactly, or raise. Start reading here: guess, select, improve, certify.

`dual.py` states the problem, and `steps.py` has SMO. The other files are for speed and for
rounding, and a first reading can skip them.

Throughout the solver, K stands for K(a, b) − K(0, 0). Because Σα = 1, taking a constant from
every entry changes neither α nor any distance in feature space. It does save digits: a wide
Gaussian has entries like 0.9999999999983, and all that matters is how far they are from 1.
"""

from collections.abc import Callable

import numpy as np

from ..arrays import Array
from ..parallel import one_blas_thread
from ..progress import progress_bar
from . import interior, rounding, splitting, working_sets
from .dual import Certificate, Dual, violation
from .rounding import LostInRounding, SolverError
from .steps import improve
from .subproblem import Subproblem, still_falling

__all__ = ["LostInRounding", "SolverError", "solve"]

FRESH_STARTS = 6  # each one wins many digits back from rounding, and one or two nearly always do


@one_blas_thread()
def solve(dual: Dual, start: Array | None = None) -> Certificate:
    """The optimal α with its certificate. `start` is any feasible α."""
    with progress_bar("solving", unit=" rounds") as tick:
        alpha = first_guess(dual, tick) if start is None else start
        result = Certificate(dual, alpha, dual.kernel_sums(alpha))
        # The running scores gather rounding, so compute them afresh, and go on if need be.
        for _ in range(FRESH_STARTS):
            alpha, score = result.alpha.copy(), result.score.astype(float)
            goal = rounding.next_goal(result)
            ascend(dual, score, alpha, goal, tick)
            result = rounding.certify(dual, alpha, score, before=result)
            if rounding.at_the_limit(dual, result, score, goal):
                break
    if rounding.proves(result):
        return result
    return solve(rounding.with_more_digits_or_raise(dual, result), alpha)


def ascend(dual: Dual, score: Array, alpha: Array, goal: float, tick: Callable[[], None]) -> None:
    """Improve `alpha` in place, and `score` with it, until the KKT violation is at most `goal`."""
    violations, guessed = [violation(score, alpha, dual.lower, dual.upper)], False
    while violations[-1] > goal and still_falling(violations, working_sets.patience(dual)):
        # Two short cuts for a narrow Gaussian kernel, which frees very many rows.
        if band := interior.band_if_needed(dual, alpha, violations, goal):
            alpha[:], score[:] = interior.interior_point(dual, band, goal, tick)
            return
        if not guessed and (band := splitting.band_if_quicker(dual, alpha, violations[-1], goal)):
            alpha[:], score[:] = splitting.guess(dual, band, alpha)
            guessed = True
        # Select the rows that break the KKT conditions most, and improve their multipliers.
        rows, enough = working_sets.select(dual, score, alpha)
        part = Subproblem.of(dual, rows, score, alpha)
        improve(part, max(goal, enough), goal)
        change = np.zeros(len(alpha))
        change[rows] = part.alpha - alpha[rows]
        # s = p − 2Kα, so everyone's score falls by 2KΔα.
        score -= 2 * dual.kernel_sums(change)
        alpha[rows], score[rows] = part.alpha, part.score
        violations.append(violation(score, alpha, dual.lower, dual.upper))
        tick()
        if not change.any() or rounding.optimum_vanishes(dual, score, alpha):
            return


def first_guess(dual: Dual, tick: Callable[[], None]) -> Array:
    """Give the weight to the rows that score highest under a rough model of a sample of them."""
    rows, sample = working_sets.sample(dual)
    share = sample.upper / sample.upper.sum()
    if working_sets.is_large(dual):
        share = first_guess(sample, tick)
        score = sample.p - 2 * sample.kernel_sums(share)
        ascend(sample, score, share, working_sets.ROUGHLY * np.abs(score).mean(), tick)
    alpha = np.zeros(len(dual.X))
    alpha[rows] = share
    return dual.fill(dual.p - 2 * dual.kernel_sums(alpha))[0]
