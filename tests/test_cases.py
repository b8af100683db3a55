"""Right values, each from a separate solver and certified by its duality gap."""

import numpy as np
import pandas as pd
import pytest

from svddlib import OCSVM, SVDD, datasets
from tests.oracle import assert_optimal, counts, g

P, X = datasets.twenty_points(), datasets.two_clusters()
angles = 2 * np.pi * np.arange(12) / 12
DODECAGON = np.column_stack([np.cos(angles), np.sin(angles)])
BINARY = np.random.default_rng(0).integers(0, 2, (40, 2))

# data, γ (None for the linear kernel), C, R², cost, (inside, on, outside)
CASES = [
    (P, None, 1, 0.343913066, 0.343913066, (18, 2, 0)),
    (X, 0.5, 0.2, 0.798831418, 0.798831418, (107, 13, 0)),
    (X, 0.5, 0.1, 0.784985215, 0.796720770, (106, 8, 6)),
    (X, 0.5, 0.05, 0.739964399, 0.776698524, (96, 9, 15)),
    (X, 0.5, 0.02, 0.653448752, 0.725001747, (66, 10, 44)),
    (X, 0.5, 0.01, 0.528771883, 0.655078525, (19, 2, 99)),
    (X, 0.5, 1 / 120, 0.449076316, 0.629423561, (0, 1, 119)),
    (X, None, 0.045, 3.25335252, 4.10001038, (97, 2, 21)),
    (g(100), 2, 0.2, 0.934478777, 0.934478777, (55, 45, 0)),
    (g(100), 0.5, 0.1, 0.827045735, 0.832310088, (83, 14, 3)),
    (g(100)[::-1], 0.5, 0.1, 0.827045735, 0.832310088, (83, 14, 3)),
    (g(100) + 1.7e9, 0.5, 0.1, 0.827045736, 0.832310088, (83, 14, 3)),
    (g(200), 0.5, 5000, 0.874959093, 0.874959093, (175, 25, 0)),
    (g(40), None, 0.15, 3.19718987, 4.77814887, (32, 2, 6)),
    (g(40), 2.0**-20, 0.15, 6.09813322e-6, 9.11353206e-6, (32, 2, 6)),
    (g(40), 2.0**10, 0.15, 0.974977127, 0.974977127, (0, 40, 0)),
    ([[0, 0], [3, 4]], 1, 1, 0.5, 0.5, (0, 2, 0)),
    (np.vstack([np.zeros((36, 2)), g(4)]), 1, 0.05, 0.0122918926, 0.152046589, (0, 36, 4)),
    (BINARY, 1, 0.25, 0.532226459, 0.532226459, (0, 40, 0)),
    ([[-3], [-1], [1], [3]], None, 0.5, 5, 9, (2, 0, 2)),
    (DODECAGON, None, 0.15, 1, 1, (0, 12, 0)),
]


@pytest.mark.parametrize("solver", ["auto", "cvxopt"])
@pytest.mark.parametrize(("data", "gamma", "C", "radius2", "cost", "classes"), CASES)
def test_right_values(data, gamma, C, radius2, cost, classes, solver):
    model = SVDD(C=C, kernel="rbf" if gamma else "linear", gamma=gamma, solver=solver).fit(data)
    slack = np.maximum(model.anomaly_score(data), 0)
    assert model.radius2_ == pytest.approx(radius2, rel=1e-7)
    assert model.radius2_ + C * slack.sum() == pytest.approx(cost, rel=1e-7)
    assert counts(model) == classes
    assert_optimal(model, np.asarray(data, dtype=float))
    if gamma:
        assert counts(OCSVM(C=C, gamma=gamma, solver=solver).fit(data)) == classes


def test_the_twenty_points():
    model = SVDD(kernel="linear", C=1).fit(P)
    np.testing.assert_allclose(model.center_, [0.44289439, 0.50365818], rtol=1e-7)
    assert model.support_.tolist() == [10, 13]


def test_the_two_clusters():
    np.testing.assert_allclose(X[0], [-0.38861213, -1.28998282], rtol=1e-7)
    model = SVDD().fit(X)
    assert (model.gamma_, model.sigma_, model.nu_) == pytest.approx((0.5, 1, 0.05))
    assert not hasattr(model, "center_")


def test_the_interval_of_optimal_radii():
    line = [[-3], [-1], [1], [3]]
    assert SVDD(kernel="linear", C=0.5).fit(line).radius2_interval_ == pytest.approx((1, 9))
    assert SVDD(kernel="linear", C=0.4).fit(line).radius2_interval_ == pytest.approx((1, 1))
    assert SVDD(kernel="linear", nu=1).fit(line).radius2_interval_ == pytest.approx((0, 1))


@pytest.mark.parametrize("N", [49, 98, 103, 107, 20_000])
def test_the_smallest_C_survives_rounding(N):
    model = SVDD(kernel="linear", C=1 / N).fit(g(N))
    np.testing.assert_allclose(model.center_, g(N).mean(axis=0), atol=1e-12)
    assert counts(model) == (0, 1, N - 1)


def test_zero_weights_leave_rows_out():
    data = g(30)
    model = SVDD(nu=0.3).fit(data, sample_weight=np.arange(30) >= 10)
    alone = SVDD(nu=0.3).fit(data[10:])
    np.testing.assert_array_equal(model.anomaly_score(data), alone.anomaly_score(data))
    np.testing.assert_array_equal(model.support_, alone.support_ + 10)
    assert_optimal(model, data, np.arange(30) >= 10)


@pytest.mark.parametrize("N", [100, 2500])
@pytest.mark.parametrize(
    "change", [lambda A: np.tile(A, (10, 1)), lambda A: A + [1e4, -77], lambda A: A * 1024]
)
def test_repeats_shifts_and_units_keep_the_default_scores(change, N):
    scores = SVDD().fit(change(g(N))).anomaly_score(change(g(N))[:N])
    np.testing.assert_allclose(scores, SVDD().fit(g(N)).anomaly_score(g(N)), atol=1e-9)


@pytest.mark.parametrize("Model", [SVDD, OCSVM])
def test_a_cubic_kernel_on_large_values(Model):
    if Model is OCSVM and np.finfo(np.longdouble).eps == np.finfo(float).eps:
        pytest.skip("needs floats of more than 64 bits; test_solver.py tries the refusal")
    assert_optimal(Model(kernel="poly").fit(g(40) * 1000), g(40) * 1000)


@pytest.mark.parametrize(
    "data",
    [
        (10 * g(50)).astype(int),
        g(50) > 0,
        g(50).astype(np.float32),
        g(50).tolist(),
        np.asfortranarray(g(50)),
        pd.DataFrame(g(50), columns=["a", "b"]),
    ],
)
def test_any_numeric_input_is_read_as_float64(data):
    before = np.array(data, dtype=float)
    scores = SVDD(nu=0.2).fit(data).anomaly_score(data)
    np.testing.assert_array_equal(scores, SVDD(nu=0.2).fit(before).anomaly_score(before))
    np.testing.assert_array_equal(data, before)


@pytest.mark.parametrize("solver", ["auto", "cvxopt"])
@pytest.mark.parametrize("kernel", ["rbf", "linear", "poly"])
@pytest.mark.parametrize("N", [1, 7])
def test_equal_rows_are_a_sphere_of_radius_zero(N, kernel, solver):
    model = SVDD(kernel=kernel, solver=solver).fit([[0.1, 7.3]] * N)
    assert (model.radius2_, counts(model), model.duality_gap_) == (0, (0, N, 0), 0)
    assert model.predict([[0.1, 7.3], [0.1, 7.4]]).tolist() == [1, -1]


def test_a_second_fit_leaves_no_trace_of_the_first():
    model = SVDD(kernel="linear").fit(pd.DataFrame(X, columns=["a", "b"]))
    model.set_params(kernel="rbf")
    parameters = model.get_params()
    model.fit(g(30)[:, :1])
    assert model.get_params() == parameters
    np.testing.assert_equal(vars(model), vars(SVDD().fit(g(30)[:, :1])))
