import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import OneClassSVM
from sklearn.utils.estimator_checks import parametrize_with_checks

from svddlib import OCSVM, SVDD, datasets
from tests.oracle import assert_optimal, counts, g

X = datasets.two_clusters()
KERNELS = ["rbf", "linear", "poly"]


def drawn(seed):
    """Seeded rows of varied shape, and a ν for them."""
    random = np.random.default_rng(seed)
    rows = random.standard_t(5, (random.integers(20, 150), random.integers(1, 6)))
    return rows, random.choice([0.02, 0.1, 0.25, random.uniform(0.01, 1), 1]), random


@parametrize_with_checks([SVDD(), OCSVM()])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("Model", [SVDD, OCSVM])
def test_kkt_conditions_nu_property_and_row_order(Model, kernel, seed):
    rows, nu, random = drawn(seed)
    rows += 8 * (Model is OCSVM)
    model = Model(nu=nu, kernel=kernel).fit(rows)
    assert_optimal(model, rows)
    assert counts(model)[2] - 1e-9 <= nu * len(rows) <= len(model.support_) + 1e-9
    order = random.permutation(len(rows))
    shuffled = Model(nu=nu, kernel=kernel).fit(rows[order])
    np.testing.assert_array_equal(shuffled.alpha_, model.alpha_[order])
    np.testing.assert_array_equal(shuffled.kkt_class_, model.kkt_class_[order])


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("kernel", ["rbf", "linear"])
def test_a_shift_changes_nothing(kernel, seed):
    rows, nu, random = drawn(seed)
    shift = 1e6 * random.normal(size=rows.shape[1])
    here, there = (SVDD(nu=nu, kernel=kernel).fit(data) for data in (rows, rows + shift))
    np.testing.assert_array_equal(there.kkt_class_, here.kkt_class_)
    np.testing.assert_allclose(
        there.anomaly_score(rows + shift), here.anomaly_score(rows), atol=1e-7
    )


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("kernel", KERNELS)
def test_weights_equal_repeats(kernel, seed):
    rows, nu, random = drawn(seed)
    weight = random.integers(0, 4, len(rows))
    weighted = SVDD(nu=nu, kernel=kernel).fit(rows, sample_weight=weight)
    repeated = SVDD(nu=nu, kernel=kernel).fit(np.repeat(rows, weight, axis=0))
    np.testing.assert_allclose(weighted.anomaly_score(rows), repeated.anomaly_score(rows))
    assert_optimal(weighted, rows, weight)


@pytest.mark.parametrize("seed", range(8))
def test_gaussian_models_agree_with_each_other_and_with_scikit_learn(seed):
    rows, nu, random = drawn(seed)
    nu, new = min(nu, 0.9) + 1e-3, 2 * random.normal(size=rows.shape)  # νN is not whole
    sphere, plane = SVDD(nu=nu).fit(rows), OCSVM(nu=nu).fit(rows)
    np.testing.assert_allclose(sphere.anomaly_score(new), -2 * plane.decision_function(new))
    peer = OneClassSVM(nu=nu, gamma=plane.gamma_, tol=1e-8).fit(rows)
    scale = plane.C_  # LIBSVM's multipliers sum to νN = 1/C
    np.testing.assert_allclose(plane.score_samples(new), scale * peer.score_samples(new), atol=1e-5)
    assert plane.rho_ == pytest.approx(scale * peer.offset_[0], abs=1e-6)


@pytest.mark.parametrize("kernel", ["linear", "poly"])
def test_the_other_one_class_svms_agree_with_scikit_learn(kernel):
    rows = g(60) + 3
    ours = OCSVM(nu=0.22, kernel=kernel, gamma=0.2).fit(rows)
    peer = OneClassSVM(nu=0.22, kernel=kernel, gamma=0.2, coef0=1, tol=1e-8).fit(rows)
    expected = ours.C_ * peer.decision_function(rows)
    np.testing.assert_allclose(ours.decision_function(rows), expected, rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("kernel", KERNELS)
def test_a_row_on_the_sphere_is_normal_in_any_batch(kernel):
    model = pickle.loads(pickle.dumps(SVDD(nu=0.21, kernel=kernel).fit(X)))
    on = X[model.kkt_class_ == "on"]
    assert len(on) > 0
    for batch in [*on[:, None], on[::-1], np.tile(on, (3000, 1))]:
        assert (model.decision_function(batch) == 0).all()
        assert (model.score_samples(batch) == model.offset_).all()
        assert (model.predict(batch) == 1).all()


@pytest.mark.parametrize("Model", [SVDD, OCSVM])
def test_in_a_pipeline(Model):
    pipeline = make_pipeline(StandardScaler(), Model(C=0.05, sigma=1))
    assert (pipeline.fit_predict(X * [1000, 0.01] + 5) == -1).sum() == 15


def test_gross_outliers_do_not_blur_the_other_rows():
    rows = np.vstack([g(100), [[1e8, 0], [-1e8, 0]]])
    wild = SVDD(kernel="linear", C=0.11).fit(rows)
    tame = SVDD(kernel="linear", C=0.11).fit(np.clip(rows, -50, 50))
    np.testing.assert_array_equal(wild.kkt_class_, tame.kkt_class_)
    assert SVDD().fit(rows).predict([[0, 0], [9, 9]]).tolist() == [1, -1]


@pytest.mark.parametrize(
    ("model", "data", "message"),
    [
        (SVDD(C=0.001), X, "smallest C allowed is 1/N = 1/120"),
        (SVDD(C=1, nu=0.1), X, "C or nu, not both"),
        (SVDD(sigma=1, gamma=1), X, "sigma or gamma, not both"),
        (SVDD(sigma=1, kernel="poly"), X, 'sigma is the width of kernel="rbf"'),
        (SVDD(nu=5), X, "at most 1"),
        (SVDD(nu=0), X, "nu must be a finite number above 0"),
        (SVDD(C=np.nan), X, "C must be a finite number"),
        (SVDD(gamma="Scale"), X, 'gamma, if not "scale" or "auto", must be a finite number'),
        (SVDD(kernel="poly", coef0=-1), X, "not positive semi-definite"),
        (SVDD(kernel="precomputed"), X @ X.T, "needs K.x, x. for each new row.*function"),
        (OCSVM(kernel="precomputed"), X, "square matrix"),
        (OCSVM(kernel="precomputed"), -X @ X.T, "not symmetric and positive semi-definite"),
        (SVDD(kernel=lambda A, B: np.tanh(A @ B.T)), X, "not symmetric and positive semi-definite"),
        (SVDD(kernel=lambda A, B: (A @ B.T).sum()), X, "for every row of A"),
        (SVDD(), pd.DataFrame({"x": [1.5], "day": pd.Timestamp(0)}), "dates or times, in day"),
        (SVDD(), pd.DataFrame({"x": [1.5], "day": pd.Timestamp(0).date()}), "text or dates"),
        (SVDD(sigma=1e-200), X, "out of range"),
        (SVDD(kernel="gauss"), X, 'kernel must be "rbf"'),
        (SVDD(solver="smo"), X, 'solver must be "auto"'),
        (SVDD(kernel="poly", degree=2.5), X, "whole number"),
        (SVDD(kernel="poly", degree=9), X * 1e20, "overflow. Standardise"),
        (OCSVM(kernel="linear"), X, "origin lies amid the data"),
        (OCSVM(kernel="linear", solver="cvxopt"), X, "origin lies amid the data"),
        (OCSVM(kernel="linear"), np.zeros((3, 2)), "origin lies amid the data"),
        (SVDD(), [[1, 2], [3, np.nan]], "NaN in row 1, column 1.*Drop such rows"),
        (SVDD(), [[1, -np.inf]], "infinity in row 0, column 1"),
        (SVDD(), [[1e200]], "Rescale"),
        (SVDD(), [[1, "two"]], "holds text.*two.*Leave out"),
        (SVDD(), np.empty((0, 2)), "0 sample"),
        (SVDD(), [1, 2, 3], "Reshape your data"),
    ],
)
def test_bad_input_names_its_cause(model, data, message):
    with pytest.raises(ValueError, match=message):
        model.fit(data)
    assert not hasattr(model, "n_features_in_")


@pytest.mark.parametrize(
    ("weight", "message"),
    [([1, 1], "one weight a row"), (-np.ones(120), "negative"), (np.zeros(120), "is zero")],
)
def test_bad_weights_name_their_cause_and_keep_the_earlier_fit(weight, message):
    model = SVDD(C=0.05).fit(X)
    with pytest.raises(ValueError, match=message):
        model.fit(2 * X, sample_weight=weight)
    assert (model.predict(X) == -1).sum() == 15


def test_scoring_refuses_the_wrong_number_of_columns():
    with pytest.raises(ValueError, match="3 features, but SVDD is expecting 2"):
        SVDD().fit(X).predict([[1, 2, 3]])


def test_importing_the_library_loads_no_graphics():
    code = "import sys, svddlib; print({'matplotlib', 'ipywidgets'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_the_labs_load_when_asked_for():
    subprocess.run([sys.executable, "-c", "import svddlib; svddlib.labs.explorer"], check=True)


def test_a_weight_and_a_repeat_give_the_same_model_to_the_last_digit():
    weight = np.append(2, np.ones(len(X) - 1, dtype=int))
    weighted = SVDD().fit(X, sample_weight=weight)
    repeated = SVDD().fit(np.repeat(X, weight, axis=0))
    np.testing.assert_array_equal(weighted.support_vectors_, repeated.support_vectors_)
    np.testing.assert_array_equal(weighted.dual_coef_, repeated.dual_coef_)
