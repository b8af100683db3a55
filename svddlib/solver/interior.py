"""An interior-point method, Mehrotra's predictor–corrector, for many free rows that overlap.

With a narrow kernel in two or three columns, thousands of rows lie almost on the boundary, and
an active-set method has to settle them one at a time. This method settles them all together, in
a few dozen factorisations. It is what cvxopt does, but it works on a band, and to the last digit.

The bounds have multipliers of their own, z ≥ 0, and each row keeps some `room` from its bounds:

    sₙ − t + z_lower − z_upper = 0         stationarity, which every step keeps true
    room · z = μ                           complementary slackness, as μ falls to 0
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from ..arrays import Array, Mask
from ..kernels import Gaussian
from .band import Band
from .dual import Dual, is_free, violation
from .gradient import project
from .newton import RIDGE_GROWTH
from .rounding import STALLED
from .subproblem import still_falling
from .working_sets import MOST_FREE

FEW = 500  # free rows: the active-set method settles these in a fraction of a second
PATIENCE = 100  # rounds in which it must halve the violation: 5 to 10 are usual
MOST_VALUES = 2e8  # in the band, which then takes 1.6 GB
CORRECTORS = 3  # at most, in a step: they cost little, and save a fifth of the steps
MOST_STEPS = 100  # 15 to 40 are usual
INSIDE = 0.995  # a step goes this share of the way to the nearest bound
LEAST_RIDGE = 1e-13  # usually makes up for what rounding takes from K's least eigenvalue
SIGN = np.array([[1.0], [-1.0]])  # how the room below and the room above change with α


def band_if_needed(dual: Dual, alpha: Array, violations: list[float], goal: float) -> Band | None:
    """The band to start afresh on, if the rounds stall or cannot hold all the free rows."""
    if not isinstance(dual.kernel, Gaussian) or dual.lower.any():  # no known anomalies
        return None
    free = is_free(alpha, dual.lower, dual.upper).sum()
    if free <= FEW or violations[-1] <= STALLED * goal:
        return None
    # In more than two columns the rows overlap less, and the rounds win unless they stall.
    crowded = free > MOST_FREE and dual.X.shape[1] <= 2
    if not crowded and still_falling(violations, PATIENCE):
        return None
    band = Band(dual.X, dual.kernel)
    return band if band.values <= MOST_VALUES else None


def interior_point(
    dual: Dual, band: Band, goal: float, tick: Callable[[], None]
) -> tuple[Array, Array]:
    """A feasible α and its scores, with a KKT violation of at most `goal` if rounding allows."""
    # Start with every row free, and with t above every score.
    alpha = dual.upper / dual.upper.sum()
    room = np.array([alpha, dual.upper - alpha])
    score = dual.p - 2 * dual.kernel_sums(alpha)
    shortfall = score.max() + np.ptp(score) + goal - score
    z = np.array([shortfall, 0 * shortfall]) + np.mean(alpha * shortfall) / room[1]

    ridge = LEAST_RIDGE
    for _ in range(MOST_STEPS):
        while not band.factorise((z / room).sum(axis=0) / 2 + ridge):
            ridge *= RIDGE_GROWTH
        room, z = predict_and_correct(band, room, z)
        tick()
        at_bound = z > goal / 2  # any other row is near enough to the sphere to stay free
        if room.max(where=at_bound, initial=0) <= goal:
            alpha = onto_the_bounds(dual, room[0], *at_bound)
            score = dual.p - 2 * dual.kernel_sums(alpha)
            if violation(score, alpha, dual.lower, dual.upper) <= goal:
                break
    return alpha, score


def predict_and_correct(band: Band, room: Array, z: Array) -> tuple[Array, Array]:
    """One step, with the factorisation that `band` holds."""
    step = partial(newton_step, band, band.solve(np.ones(room.shape[1])), room, z)
    # Predict: see how far a step straight for μ = 0 gets. The further, the lower we aim.
    d_room, d_z, length = step(-room * z)
    mu = np.mean(room * z)
    aim = mu * (np.mean((room + length * d_room) * (z + length * d_z)) / mu) ** 3
    # Correct: allow for the product of the two changes, which Newton's method leaves out.
    change = aim - room * z - d_room * d_z
    d_room, d_z, length = step(change)
    # Gondzio's correctors: try a longer step, and pull its stray products back towards the aim.
    for _ in range(CORRECTORS):
        longer = min(1.0, 1.5 * length + 0.2)
        products = (room + longer * d_room) * (z + longer * d_z)
        change = change + np.maximum(products.clip(aim / 10, 10 * aim) - products, -10 * aim)
        better = step(change)
        if better[2] < 1.02 * length:
            break
        d_room, d_z, length = better
    return room + length * d_room, z + length * d_z


def newton_step(
    band: Band, level: Array, room: Array, z: Array, change: Array
) -> tuple[Array, Array, float]:
    """The step that adds `change` to room · z, to first order, and the share of it that fits."""
    # (2K + Σ z/room) Δα = Σ ±change/room − Δt, and Δt is whatever makes ΣΔα = 0.
    d_alpha = band.solve((SIGN * change / room).sum(axis=0) / 2)
    d_alpha -= level * d_alpha.sum() / level.sum()
    d_room = SIGN * d_alpha
    d_z = (change - z * d_room) / room
    return d_room, d_z, INSIDE / max(INSIDE, np.max(-d_room / room), np.max(-d_z / z))


def onto_the_bounds(dual: Dual, alpha: Array, at_lower: Mask, at_upper: Mask) -> Array:
    """α, with these rows exactly at their bounds. The others make up Σα = 1."""
    alpha, free = np.select([at_lower, at_upper], [0, dual.upper], alpha), ~(at_lower | at_upper)
    if free.any():
        rest = 1 - alpha[~free].sum()
        alpha[free] = project(alpha[free], dual.lower[free], dual.upper[free], rest)
    return alpha
