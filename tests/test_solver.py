import cvxopt
import numpy as np
import pytest
from scipy.optimize import minimize
from threadpoolctl import threadpool_info

from svddlib import OCSVM, SVDD, SolverError, datasets, kernels, solver
from svddlib.solver import LostInRounding, interior, reference, rounding, splitting, working_sets
from svddlib.solver.band import Band
from svddlib.solver.dual import Dual
from tests import degenerate
from tests.oracle import assert_optimal, g, gram

X = datasets.two_clusters()


@pytest.mark.parametrize("block", range(8))
def test_degenerate_geometry(block):
    outcomes = [degenerate.outcome(seed) for seed in range(50 * block, 50 * block + 50)]
    assert outcomes.count("certified") >= 40


def test_a_gap_that_sharing_a_multiplier_would_reopen_is_refused():
    assert degenerate.outcome(13159) == "lost in rounding"


def test_small_scores_made_of_large_terms_are_checked_afresh():
    assert degenerate.outcome(9494) == "lost in rounding"


@pytest.mark.parametrize("seed", range(40))
def test_cvxopt_gives_the_same_classes(seed):
    ours, rows, extra = degenerate.problem(seed)
    if degenerate.outcome(seed) == "certified":
        reference = degenerate.problem(seed)[0].set_params(solver="cvxopt").fit(rows, **extra)
        np.testing.assert_array_equal(reference.kkt_class_, ours.fit(rows, **extra).kkt_class_)
    else:
        with pytest.raises((ValueError, SolverError)):
            ours.set_params(solver="cvxopt").fit(rows, **extra)


@pytest.mark.parametrize("seed", range(30))
def test_cvxopt_unpolished_finds_the_same_optimum(seed):
    random = np.random.default_rng(seed)
    rows = random.standard_t(5, (random.integers(10, 90), random.integers(1, 6))) + 2
    kernel, Model = ["rbf", "linear", "poly"][seed % 3], [SVDD, OCSVM][seed % 2]
    model = Model(nu=random.uniform(0.02, 0.9), kernel=kernel, gamma=0.2).fit(rows)
    K, N = gram(model, rows).astype(float), len(rows)
    p = K.diagonal() * (Model is SVDD)
    K += 2  # this changes no optimum, and makes the matrix positive semi-definite again
    G, h = np.vstack([np.eye(N), -np.eye(N)]), np.append(np.full(N, model.C_), np.zeros(N))
    parts = map(cvxopt.matrix, (2 * K, -p, G, h, np.ones((1, N)), 1.0))
    options = {"show_progress": False, "abstol": 1e-11, "reltol": 1e-11}
    theirs = np.ravel(cvxopt.solvers.qp(*parts, options=options)["x"])
    ours, theirs = (alpha @ p - alpha @ K @ alpha for alpha in (model.alpha_, theirs))
    assert ours == pytest.approx(theirs, rel=1e-8, abs=1e-9)


def test_without_longer_floats_a_fit_that_needs_them_is_refused(monkeypatch):
    monkeypatch.setattr(rounding, "LONG", np.float64)  # as on Windows and Apple silicon
    with pytest.raises(LostInRounding, match="Standardise the columns"):
        OCSVM(kernel="poly").fit(g(40) * 1000)
    assert degenerate.outcome(13159) == "lost in rounding"
    assert [degenerate.outcome(seed) for seed in range(50)].count("certified") >= 40


def test_a_vanishing_w_is_seen_within_a_few_rounds(monkeypatch):
    rounds, improve = [], solver.improve
    monkeypatch.setattr(solver, "improve", lambda *given: rounds.append(improve(*given)))
    with pytest.raises(ValueError, match="origin lies amid the data"):
        OCSVM(nu=0.1, kernel="linear").fit(X - [1.0676, 0.6177])
    assert len(rounds) <= 4


def test_a_small_problem_that_rounding_hides_is_given_up_within_a_hundred_rounds(monkeypatch):
    rounds, improve = [], solver.improve
    monkeypatch.setattr(solver, "improve", lambda *given: rounds.append(improve(*given)))
    assert degenerate.outcome(10822) == "lost in rounding"
    assert len(rounds) <= 100


@pytest.mark.parametrize("with_negatives", [False, True])
def test_against_cvxopt_alone(with_negatives):
    """The textbook matrices, with none of the library's polishing."""
    Z = np.array([[0.0, 0.0], [-1.0, -0.5], [3.0, 3.0]])[: 3 * with_negatives]
    pooled, N, M, C = np.vstack([X, Z]), len(X), len(Z), 0.07
    K, identity = kernels.gaussian(pooled, pooled, gamma=2), np.eye(N + M)
    h = np.concatenate([np.full(N, C), np.zeros(M), np.zeros(N), np.full(M, C)])
    parts = 2 * K, -K.diagonal(), np.vstack([identity, -identity]), h, np.ones((1, N + M)), 1.0
    options = {"show_progress": False, "abstol": 1e-15, "reltol": 1e-15}
    alpha = np.ravel(cvxopt.solvers.qp(*map(cvxopt.matrix, parts), options=options)["x"])
    model = SVDD(C=C, gamma=2).fit(X, negatives=Z)
    np.testing.assert_allclose(np.append(model.alpha_, model.negative_alpha_), alpha, atol=1e-7)
    distance2 = 1 - 2 * K @ alpha + alpha @ K @ alpha
    assert model.radius2_ == pytest.approx(np.sort(distance2)[-(15 + M)], rel=1e-7)


def test_against_the_primal_problem():
    P = datasets.twenty_points()
    inside = {"type": "ineq", "fun": lambda v: v[2] - ((P - v[:2]) ** 2).sum(axis=1)}
    best = minimize(lambda v: v[2], [0, 0, 5], constraints=inside, tol=1e-14).x
    model = SVDD(kernel="linear", C=1).fit(P)
    np.testing.assert_allclose([*model.center_, model.radius2_], best, atol=1e-7)


@pytest.mark.parametrize(
    "model", [SVDD(nu=0.3), SVDD(gamma=30), SVDD(nu=0.6, kernel="linear"), SVDD(kernel="poly")]
)
def test_more_rows_than_one_round_holds(model):
    assert_optimal(model.fit(g(900)), g(900))


def shrink_rounds(monkeypatch, most):
    monkeypatch.setattr(
        working_sets, "NEW_ROWS", most * working_sets.NEW_ROWS // working_sets.MOST_ROWS
    )
    monkeypatch.setattr(working_sets, "MOST_ROWS", most)
    monkeypatch.setattr(working_sets, "MOST_FREE", most - 2 * working_sets.NEW_ROWS)


def test_more_free_rows_than_one_round_holds(monkeypatch):
    shrink_rounds(monkeypatch, 200)
    rows = np.random.default_rng(1).normal(size=(500, 10))
    model = SVDD(gamma=1).fit(rows)
    assert (model.kkt_class_ == "on").sum() > 400
    assert_optimal(model, rows)


def test_all_free_rows_move_together_while_they_fit_in_a_round(monkeypatch):
    shrink_rounds(monkeypatch, 400)
    model = SVDD(gamma=8).fit(g(900))
    assert 200 < (model.kkt_class_ == "on").sum() < 360
    assert_optimal(model, g(900))


@pytest.mark.parametrize("apart", [0, 100])
def test_overlapping_free_rows_beyond_one_round_in_one_cluster_or_two(monkeypatch, apart):
    shrink_rounds(monkeypatch, 400)
    rows = np.random.default_rng(2).normal(size=(1500, 3))
    rows[:500] += apart
    model = SVDD(gamma=3).fit(rows)
    assert (model.kkt_class_ == "on").sum() > 500
    assert_optimal(model, rows)


@pytest.fixture
def interior_calls(monkeypatch):
    """Let the interior-point method take over small problems too, and count its calls."""
    calls, method = [], interior.interior_point
    monkeypatch.setattr(interior, "FEW", 20)
    monkeypatch.setattr(interior, "MOST_FREE", 20)
    monkeypatch.setattr(interior, "interior_point", lambda *a: calls.append(a) or method(*a))
    return calls


def crowded(seed):
    """An awkward problem that has many free rows: its model, rows and weights."""
    random = np.random.default_rng(seed)
    rows = random.standard_t(5, (random.integers(450, 550), random.integers(1, 3)))
    rows[: 100 * (seed % 2)] += 1000
    rows[-30:] = rows[:30] + 10.0 ** -random.integers(5, 18)  # near twins, or exact ones
    bound = [{"nu": 0.05}, {"nu": 0.3}, {"C": 1e12}][seed % 3]
    given = {"sample_weight": 10 ** random.uniform(-2, 1, len(rows))} if seed % 4 > 1 else {}
    return SVDD(gamma=3000 / 15 ** (rows.shape[1] - 1), **bound), rows, given


@pytest.mark.parametrize("seed", range(8))
def test_the_interior_point_method_agrees_with_the_rounds(seed, monkeypatch, interior_calls):
    model, rows, given = crowded(seed)
    ours = model.fit(rows, **given).anomaly_score(rows)
    assert len(interior_calls) == 1 and model.duality_gap_ <= 1e-9
    monkeypatch.setattr(interior, "FEW", len(rows) + 5)
    np.testing.assert_allclose(ours, model.fit(rows, **given).anomaly_score(rows), atol=1e-8)


def test_the_interior_point_method_takes_over_from_rounds_that_stall(monkeypatch, interior_calls):
    shrink_rounds(monkeypatch, 200)
    monkeypatch.setattr(interior, "PATIENCE", 2)
    rows = np.random.default_rng(2).normal(size=(600, 3))
    assert_optimal(SVDD(gamma=3).fit(rows), rows)
    assert len(interior_calls) == 1


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("negatives", [None, [[0.3, 0.1], [-1, 0.5]]])
def test_a_guess_by_splitting_changes_no_answer(seed, negatives, monkeypatch):
    calls, guess = [], splitting.guess
    monkeypatch.setattr(splitting, "FEW", 20)
    monkeypatch.setattr(splitting, "guess", lambda *a: calls.append(a) or guess(*a))
    model, rows, given = crowded(seed)
    given["negatives"] = negatives and np.array(negatives)[:, : rows.shape[1]]
    if negatives and model.C:
        model.C = 1
    ours = model.fit(rows, **given).anomaly_score(rows)
    assert len(calls) == 1 and model.duality_gap_ <= 1e-9
    monkeypatch.setattr(splitting, "FEW", len(rows) + 5)
    np.testing.assert_allclose(ours, model.fit(rows, **given).anomaly_score(rows), atol=1e-8)


def test_a_guess_is_feasible_and_puts_nearly_every_row_at_the_right_bound():
    dual = Dual(g(600), kernels.Gaussian(10), np.zeros(600), np.full(600, 1 / 60))
    alpha, score = splitting.guess(dual, Band(dual.X, dual.kernel, np.float32), None)
    assert abs(alpha.sum() - 1) < 1e-13 and np.all((alpha >= 0) & (alpha <= 1 / 60))
    K = kernels.gaussian(dual.X, dual.X, gamma=10)
    np.testing.assert_allclose(score, 2 - 2 * K @ alpha, rtol=0, atol=1e-14)
    best = reference.interior_point(dual)
    assert np.sum(best < 1e-6) > 100 and np.mean((alpha == 0) == (best < 1e-6)) > 0.97


def test_a_guess_that_rounding_spoils_gives_way_to_the_alpha_before_it():
    lower, upper = np.append(np.zeros(299), -1e12), np.append(np.full(299, 1e12), 0)
    dual, before = Dual(g(300), kernels.Gaussian(30), lower, upper), upper / upper.sum()
    assert splitting.guess(dual, Band(dual.X, dual.kernel, np.float32), before)[0] is before


def test_crowded_rows_in_two_columns_meet_the_kkt_conditions():
    assert_optimal(SVDD(gamma=60).fit(g(1500)), g(1500))


@pytest.mark.parametrize(("N", "gamma"), [(1, 1), (128, 1), (129, 300), (700, 0.1), (700, 300)])
@pytest.mark.parametrize(("dtype", "error"), [(np.float64, 1e-11), (np.float32, 1e-3)])
def test_the_band_solves_what_the_whole_matrix_does(N, gamma, dtype, error):
    random = np.random.default_rng(N)
    rows, diagonal, b = random.normal(size=(N, 2)), random.uniform(0.1, 9, N), random.normal(size=N)
    band = Band(rows, kernels.Gaussian(gamma), dtype)
    assert not band.factorise(diagonal - 11) and band.factorise(diagonal)
    whole = kernels.gaussian(rows, rows, gamma=gamma) + np.diag(diagonal)
    np.testing.assert_allclose(band.solve(b), np.linalg.solve(whole, b), rtol=0, atol=error)


def test_a_solver_that_cannot_close_the_gap_raises(monkeypatch):
    monkeypatch.setattr(solver, "improve", lambda *args, **options: None)
    with pytest.raises(SolverError, match="cannot prove its answer"):
        SVDD().fit(X)


def test_differences_lost_in_rounding_are_refused():
    with pytest.raises(SolverError, match="Standardise the columns"):
        SVDD(kernel="poly").fit(g(40) + 1e7)


def test_fitting_is_silent_and_leaves_global_settings_alone(capfd):
    def threads():
        return {pool["filepath"]: pool["num_threads"] for pool in threadpool_info()}

    before = threads()
    SVDD(solver="cvxopt").fit(X)
    SVDD().fit(g(3000))
    assert capfd.readouterr() == ("", "")
    assert cvxopt.solvers.options == {}
    assert before.items() <= threads().items()
