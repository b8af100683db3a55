import numpy as np
import pytest
from scipy.optimize import brentq

from svddlib import kernels
from svddlib.solver.gradient import gradient_steps, project
from svddlib.solver.subproblem import Subproblem, still_falling


@pytest.mark.parametrize("seed", range(20))
def test_projection_is_the_shift_that_a_root_finder_gives(seed):
    random = np.random.default_rng(seed)
    y = random.normal(size=30).round(seed % 3)  # with ties
    lower, upper = -0.1 * (random.random(30) < 0.2), random.choice([0.05, 0.3, 1], 30)
    shift = brentq(lambda t: np.clip(y + t, lower, upper).sum() - 1, -9, 9, xtol=1e-15)
    found = project(y, lower, upper, 1)
    np.testing.assert_allclose(found, np.clip(y + shift, lower, upper), rtol=0, atol=1e-13)


def problem(columns, gamma):
    X = np.random.default_rng(0).normal(size=(150, columns))
    K, alpha = kernels.gaussian(X, X, gamma=gamma), np.full(150, 1 / 150)
    return K, -2 * K @ alpha, alpha, np.zeros(150), np.ones(150)


def test_gradient_steps_reach_the_closed_form_when_every_row_is_free():
    K, score, alpha, lower, upper = problem(columns=10, gamma=0.6)
    assert gradient_steps(Subproblem(K, score, alpha, lower, upper), 1e-14)
    exact = np.linalg.solve(K, np.ones(150))
    np.testing.assert_allclose(alpha, exact / exact.sum(), rtol=0, atol=1e-13)
    np.testing.assert_allclose(score, -2 * K @ alpha, rtol=0, atol=1e-15)
    assert abs(alpha.sum() - 1) < 1e-14


def test_gradient_steps_that_creep_change_nothing():
    K, score, alpha, lower, upper = problem(columns=2, gamma=1)
    assert not gradient_steps(Subproblem(K, score, alpha, lower, upper), 1e-14)
    np.testing.assert_array_equal(alpha, 1 / 150)
    np.testing.assert_array_equal(score, -2 * K @ alpha)


@pytest.mark.parametrize(
    ("values", "falling"),
    [([], True), ([1, 2, 3], True), ([1, 9, 0.4, 9], True), ([1, 0.9, 0.7, 0.6], False)],
)
def test_work_goes_on_while_its_least_violation_halves(values, falling):
    assert still_falling(values, patience=3) == falling
