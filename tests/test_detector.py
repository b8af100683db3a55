"""The default `CalibratedDetector`, on raw columns."""

import io

import joblib
import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.datasets import load_wine
from sklearn.model_selection import GroupKFold
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from svddlib import OCSVM, SVDD, CalibratedDetector, WhitenedSVDD
from svddlib.calibration import GrossFaultWarning
from svddlib.folds import in_time_order
from tests.plant import drifting_rows, normal_rows

T = normal_rows(300, 0)


def flagged(detector, X):
    return np.mean(detector.predict(X) == -1)


def test_unordered_rows_keep_the_rate():
    fits = [CalibratedDetector(rate=0.02).fit(normal_rows(300, seed)) for seed in range(12)]
    assert 0.01 < np.mean([flagged(fit, normal_rows(2000, 99)) for fit in fits]) < 0.025


@pytest.mark.parametrize("N, d", [(300, 5), (500, 10)])
def test_rows_in_time_order_keep_the_rate(N, d):
    random = np.random.default_rng(0)
    fits = [CalibratedDetector(rate=0.01).fit(drifting_rows(N, d, random)) for _ in range(10)]
    assert np.mean([flagged(fit, drifting_rows(2000, d, random)) for fit in fits]) <= 0.02
    assert {fit.folds_ for fit in fits} == {"contiguous"}


@pytest.mark.parametrize("order", ["class", "temperature", "flow", ["class", "pH"]])
def test_a_sorted_table_keeps_its_sensitivity(order):
    table = normal_rows(400, 0).assign(**{"class": np.arange(400) % 5})
    table["mass"] += 400 * table["class"]
    detector = CalibratedDetector(rate=0.01).fit(table.sort_values(order).drop(columns="class"))
    faults = table.drop(columns="class").assign(temperature=85)
    assert detector.folds_ == "shuffled" and flagged(detector, faults) > 0.95


def test_time_order_is_seen_beside_a_clock_and_not_in_classes():
    rows = np.column_stack([np.arange(300), drifting_rows(300, 1, np.random.default_rng(0)), T])
    assert in_time_order(rows) and not in_time_order(np.delete(rows, 1, axis=1))
    assert not in_time_order(load_wine().data)


def test_repeats_of_one_sample_are_held_out_together():
    random = np.random.default_rng(0)
    groups = random.permutation(np.repeat(np.arange(100), 4))
    rows = random.normal(size=(100, 6))[groups] + 0.01 * random.normal(size=(400, 6))
    new = random.normal(size=(2000, 6))
    assert flagged(CalibratedDetector().fit(rows), new) > 0.3
    for cv in 5, GroupKFold(4):
        assert flagged(CalibratedDetector(cv=cv).fit(rows, groups=groups), new) < 0.08
    with pytest.raises(ValueError, match="one group"):
        CalibratedDetector().fit(rows, groups=["a"] * 400)


def test_a_pipeline_routes_groups_and_negatives():
    known = T.iloc[:1] + [9, 0, 0, 0, 0]
    with sklearn.config_context(enable_metadata_routing=True):
        pipeline = Pipeline([("same", FunctionTransformer()), ("detector", CalibratedDetector())])
        detector = pipeline.fit(T, groups=np.arange(300) // 10, negatives=known)[-1]
        assert detector.folds_ == "groups"
        assert len(detector.estimators_[0].svdd_.negative_alpha_) == 1
        renamed = CalibratedDetector(SVDD().set_fit_request(negatives="known"))
        assert len(renamed.fit(T, known=known).estimators_[0].negative_alpha_) == 1


def test_typing_errors_are_named_and_do_not_set_the_threshold():
    table = T.copy()
    table.loc[[10, 20, 30, 40], "temperature"] = 650, 6.5, -999, 65000
    with pytest.warns(GrossFaultWarning, match=r"\(4\): 650 in row 10 .*column temperature"):
        detector = CalibratedDetector(rate=0.01).fit(table)
    assert np.flatnonzero(detector.gross_).tolist() == [10, 20, 30, 40]
    assert flagged(detector, T.assign(temperature=83)) == 1
    assert flagged(detector, normal_rows(2000, 1)) < 0.03


def test_a_large_group_in_the_normal_rows_is_a_normal_state():
    table = T.copy()
    table.loc[::5, "mass"] = 0.0  # the machine is empty
    detector = CalibratedDetector(rate=0.01).fit(table)
    assert flagged(detector, normal_rows(500, 1).assign(mass=0.0)) < 0.15
    assert flagged(detector, T.assign(mass=5400.0)) == 1


@pytest.mark.parametrize("estimator", [None, SVDD(), make_pipeline(StandardScaler(), SVDD())])
@pytest.mark.parametrize("row", [1, 217, 299])
def test_an_error_names_the_row_of_the_table(estimator, row):
    table = T.copy()
    table.loc[row, "pH"] = np.nan
    with pytest.raises(ValueError, match=f"NaN in row {row}, column 3"):
        CalibratedDetector(estimator).fit(table)


def test_column_names_are_kept_and_checked_after_saving():
    joblib.dump(CalibratedDetector().fit(T), file := io.BytesIO())
    detector = joblib.load(io.BytesIO(file.getvalue()))
    assert detector.feature_names_in_.tolist() == list(T)
    with pytest.raises(ValueError, match="feature names"):
        detector.predict(T.iloc[:, ::-1])
    assert not hasattr(detector.fit(T.to_numpy()), "feature_names_in_")


def test_a_contribution_is_a_squared_standardised_regression_residual():
    X, new = T.to_numpy(), normal_rows(20, 1).to_numpy()
    values = WhitenedSVDD().fit(X).contributions(new)
    for column in range(5):
        rest, new_rest = (np.insert(np.delete(A, column, 1), 0, 1, axis=1) for A in (X, new))
        slopes, (squares,), *_ = np.linalg.lstsq(rest, X[:, column])
        expected = (new[:, column] - new_rest @ slopes) ** 2 / (squares / 300)
        np.testing.assert_allclose(values[:, column], expected, rtol=1e-3, atol=1e-6)


def test_contributions_keep_a_tables_labels():
    new = normal_rows(3, 1).set_axis(["a", "b", "c"]).assign(pH=9.0)
    values = CalibratedDetector().fit(T).contributions(new)
    pd.testing.assert_series_equal(values.idxmax(axis=1), pd.Series("pH", new.index))
    with pytest.raises(TypeError, match="no estimator"):
        CalibratedDetector(SVDD()).fit(T).contributions(new)


def test_whitened_rows_vary_equally_in_every_direction():
    U = WhitenedSVDD().fit(T).whitening_(T.to_numpy())
    np.testing.assert_allclose(np.cov(U.T, bias=True), np.eye(5) / 10, atol=1e-6)


def test_without_its_own_term_a_row_scores_as_if_left_out():
    model = WhitenedSVDD(nu=1).fit(T)  # at ν = 1 the other multipliers stay in proportion
    U = model.whitening_(T.to_numpy())
    sums = [OCSVM(nu=1, sigma=0.2).fit(np.delete(U, n, 0)).score_samples(U[[n]]) for n in range(5)]
    expected = np.log(model.svdd_.rho() / (np.ravel(sums) * 299 / 300))
    np.testing.assert_allclose(model.own_scores()[:5], expected, atol=1e-6)
