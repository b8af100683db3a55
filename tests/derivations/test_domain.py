"""The derivations of chapter 10, and the claims that its cells do not print."""

import numpy as np
import pytest
from scipy.optimize import linprog

from svddlib import OCSVM, datasets, kernels
from svddlib.labs.coverage import held_out, problems
from tools import course


@pytest.mark.parametrize("N", [2, 7, 49])
def test_at_nu_one_the_constraints_leave_only_equal_weights(N):
    for sign in 1, -1:  # the least and the most that one weight can be
        best = linprog(sign * np.eye(N)[0], A_eq=np.ones((1, N)), b_eq=[1], bounds=(0, 1 / N))
        assert best.x == pytest.approx(np.full(N, 1 / N))


@pytest.mark.parametrize("name", datasets.TOY_SETS)
@pytest.mark.parametrize("nu", [0.045, 0.317, 0.9, 1])
def test_the_weighted_sum_is_at_most_p_over_nu_with_equality_at_one(name, nu):
    X = datasets.TOY_SETS[name]()
    probes = np.vstack([X, np.random.default_rng(0).uniform(-3, 3, (2000, 2))])
    model = OCSVM(nu=nu, gamma=0.5).fit(X)
    f, p = model.decision_function(probes), kernels.gaussian(probes, X, gamma=0.5).mean(axis=1)
    assert (f + model.rho_ <= p / nu + 1e-9).all()
    assert p[f >= 0].min() >= nu * model.rho_ - 1e-9
    assert np.allclose(f + model.rho_, p) == (nu == 1)


def test_a_regular_polygon_has_equal_weights_below_nu_one():
    angle = np.arange(6) * np.pi / 3
    model = OCSVM(nu=0.3, gamma=1).fit(np.column_stack([np.cos(angle), np.sin(angle)]))
    assert model.alpha_ == pytest.approx(np.full(6, 1 / 6), abs=1e-6)


def test_the_stricter_model_accepts_more_in_the_hole_between_the_clusters():
    X, probes = datasets.two_clusters(), np.random.default_rng(0).uniform(-3, 3, (20_000, 2))
    lax, strict = (OCSVM(nu=nu, gamma=0.5).fit(X).predict(probes) for nu in (0.045, 0.317))
    extra = probes[strict > lax]
    assert len(extra) > 50 and np.linalg.norm(extra, axis=1).max() < 1


def test_shuffling_the_targets_spoils_the_errors_and_leaves_the_domain():
    X, y = problems()["wine"]
    f, error = held_out(X, y)
    f_after, error_after = held_out(X, np.random.default_rng(0).permutation(y))
    assert np.array_equal(f, f_after) and error.std() < 0.5 and error_after.std() > 0.95


@pytest.fixture(scope="module")
def chapter():
    """The names that the chapter's cells define, up to its first cross-validation."""
    names = {}
    for cell in course.read(course.chosen(["10"])[0]).cells:
        if cell.cell_type == "code" and not cell.source.startswith("labs."):
            exec(cell.source, names)
        if "results" in names:
            return names


def test_the_lab_repeats_the_chapters_first_shuffle(chapter):
    f, error = held_out(*problems()["wine"])
    assert chapter["results"]["wine"][0][0] == pytest.approx(f, abs=1e-7)
    assert chapter["results"]["wine"][2][0] == pytest.approx(error, abs=5e-3)


def test_a_held_out_row_does_not_reach_the_models_that_judge_its_fold(chapter):
    X, y = problems()["wine"]
    _, fold = next(chapter["KFold"](5, shuffle=True, random_state=0).split(X))
    before = np.array(chapter["held_out"](X, y, shuffles=1))
    X[fold[0]] *= 50
    y = np.where(np.arange(len(y)) == fold[0], 1000, y)
    after = np.array(chapter["held_out"](X, y, shuffles=1))
    assert after[..., fold[1:]] == pytest.approx(before[..., fold[1:]], abs=1e-12)


def test_the_domain_of_the_curve_leaves_out_the_gap_and_the_ends(chapter):
    distance = np.abs(chapter["xs"][chapter["f_xs"] >= 0])
    assert distance.min() > 1.9 and distance.max() < 5.1
