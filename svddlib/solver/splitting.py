"""Guess which rows are free, when a narrow Gaussian frees hundreds that overlap.

The rounds would settle them one at a time. The alternating direction method of multipliers
(ADMM) moves them all at once. It keeps two copies of α, and pulls each towards the other:

    x    the best α that sums to 1, whatever the bounds, at a price of ρₙ(xₙ − zₙ + uₙ)²
    z    x + u, cut back to the bounds
    u    all that has been cut off so far

It finds few digits, so it works in short floats, and leaves the rest to the rounds.
"""

import numpy as np

from ..arrays import Array
from ..kernels import Gaussian
from .band import Band
from .dual import SUM_ROUNDING, Dual, is_free
from .gradient import project

FEW = 80  # free rows: the rounds settle these in less time than a guess takes
ROUGH = 1e-5  # about the violation that a guess leaves
OPERATIONS = 8e6  # of a factorisation, for each free row: with more, the rounds are quicker
MOST_VALUES = 2**24  # in the band: beyond that, each step waits for memory
FIRST_PULL = 0.07  # ρ, beside the 1 on K's diagonal
STAGES, STEPS = 4, 25  # each stage factorises once. With fewer steps, the next may diverge.
EASING = 10  # after a stage, ρ falls this many times for free rows, and rises for the others
OVERSHOOT = 1.8  # over-relaxation: any number below 2 converges, and those near it soonest


def band_if_quicker(dual: Dual, alpha: Array, violation: float, goal: float) -> Band | None:
    """The band to work on, if a guess would save the rounds more time than it takes."""
    if not isinstance(dual.kernel, Gaussian) or dual.X.shape[1] > 2:
        return None
    free = is_free(alpha, dual.lower, dual.upper).sum()
    if free <= FEW or not goal < ROUGH < violation:
        return None
    band = Band(dual.X, dual.kernel, np.float32)
    return band if band.operations <= OPERATIONS * free and band.values <= MOST_VALUES else None


def guess(dual: Dual, band: Band, fallback: Array) -> tuple[Array, Array]:
    """A feasible α that has nearly the right rows at their bounds, and its scores."""
    z = dual.upper / dual.upper.sum()
    u, rho = np.zeros(len(z)), np.full(len(z), FIRST_PULL)
    for _ in range(STAGES):
        if not band.factorise(rho):
            break
        z, u = alternate(dual, band, rho, z, u)
        eased = np.where(u == 0, np.minimum(rho, FIRST_PULL) / EASING, rho * EASING)
        u, rho = u * rho / eased, eased  # ρu, the multiplier of the bound, stays as it is
    # Push the rows at a bound well past it, so that the free ones make up Σα = 1 if they can.
    alpha = project(z + np.sign(u) * (dual.upper - dual.lower), dual.lower, dual.upper, 1)
    if abs(alpha.sum() - 1) > SUM_ROUNDING:  # as with known anomalies and a huge C
        alpha = fallback
    return alpha, dual.p - 2 * dual.kernel_sums(alpha)


def alternate(dual: Dual, band: Band, rho: Array, z: Array, u: Array) -> tuple[Array, Array]:
    """One stage, with the factorisation of K + ρ that `band` holds."""
    level = band.solve(np.ones(len(z)))
    for _ in range(STEPS):
        # (K + ρ)x = ρ(z − u) + whatever constant makes Σx = 1
        x = band.solve(rho * (z - u))
        x += level * (1 - x.sum()) / level.sum()
        wanted = z + OVERSHOOT * (x - z) + u
        z = wanted.clip(dual.lower, dual.upper)
        u = wanted - z
    return z, u
