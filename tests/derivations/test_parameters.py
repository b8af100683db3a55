"""The derivations of chapter 07, and what its prose says that the labs and figures show."""

from fractions import Fraction
from itertools import permutations, product

import numpy as np
import pytest
import sympy
from scipy.stats import beta
from sklearn.model_selection import KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from svddlib import SVDD, CalibratedDetector, datasets, labs
from svddlib.bandwidth import default_gamma, gram_variance_gamma, median_gamma
from svddlib.calibration import alarms_allowed, relative_score, sigma_rule
from svddlib.kernels import gaussian
from tests.plant import drifting_rows

WINES = datasets.standardised(datasets.real("wine")[0])


def test_the_variance_at_both_ends():
    X = datasets.two_clusters()
    assert gaussian(X, X, gamma=1e-9).var() < 1e-15
    assert gaussian(X, X, gamma=1e9).var() == pytest.approx(1 / 120 - 1 / 120**2)


@pytest.mark.parametrize(("k", "tail"), [(1, 0.3173), (2, 0.0455), (3, 0.0027)])
def test_the_normal_tails(k, tail):
    z = sympy.Symbol("z")
    exact = 2 * sympy.integrate(sympy.exp(-(z**2) / 2), (z, k, sympy.oo)) / sympy.sqrt(2 * sympy.pi)
    assert sigma_rule(k) == pytest.approx(float(exact))
    assert round(float(exact), 4) == tail


@pytest.mark.parametrize("nu", [0.003, 0.2, 0.5])
def test_leaving_out_a_row_that_is_no_support_vector_changes_nothing(nu):
    model = SVDD(nu=nu).fit(WINES)
    assert np.any((model.alpha_ > 0) & (model.alpha_ < model.C_))
    for n in np.flatnonzero(model.alpha_ == 0):
        refit = SVDD(C=model.C_, gamma=model.gamma_).fit(np.delete(WINES, n, axis=0))
        assert refit.alpha_ == pytest.approx(np.delete(model.alpha_, n), abs=1e-6)
        assert refit.radius2_ == pytest.approx(model.radius2_)
        assert refit.predict(WINES[[n]]) == 1


def flagged_when_left_out(model, X):
    refit = SVDD(C=model.C_, gamma=model.gamma_)
    return np.array(
        [refit.fit(np.delete(X, n, axis=0)).predict(X[[n]])[0] == -1 for n in range(len(X))]
    )


@pytest.mark.parametrize("nu", [0.003, 0.2, 0.5])
def test_the_rows_flagged_when_left_out_are_the_support_vectors(nu):
    model = SVDD(nu=nu).fit(WINES)
    assert np.array_equal(flagged_when_left_out(model, WINES), model.alpha_ > 0)


def test_a_copy_takes_over_from_a_support_vector_that_is_left_out():
    n = SVDD(nu=0.003).fit(WINES).alpha_.argmax()
    X = np.vstack([WINES, WINES[n]])
    model = SVDD(nu=0.003).fit(X)
    assert model.alpha_[[n, -1]].sum() > 0
    assert not flagged_when_left_out(model, X)[[n, -1]].any()


def test_a_smaller_nu_gives_the_same_hard_sphere():
    first, second = (SVDD(nu=nu).fit(WINES).anomaly_score(1.1 * WINES) for nu in (0.003, 0.0003))
    assert first == pytest.approx(second, abs=1e-8)


def chance_of_alarm(draws, k):
    """The share of these draws whose first score beats the k-th largest of the others."""
    alarms = [new > sorted(held_out)[-k] for new, *held_out in draws]
    return Fraction(sum(alarms), len(alarms))


@pytest.mark.parametrize("k", range(1, 6))
def test_the_chance_is_k_in_n_plus_one_and_ties_only_lower_it(k):
    assert chance_of_alarm(permutations(range(6)), k) == Fraction(k, 6)
    assert chance_of_alarm(product(range(3), repeat=6), k) < Fraction(k, 6)


@pytest.mark.parametrize(("rate", "n"), [(0.05, 19), (0.01, 99), (0.003, 333)])
def test_the_fewest_held_out_rows(rate, n):
    assert alarms_allowed(n, rate) == 1
    with pytest.raises(ValueError, match="too few"):
        alarms_allowed(n - 1, rate)


def test_more_rows_make_a_miss_smaller_but_no_rarer():
    # The share of a continuous law above the k-th largest of n draws is Beta(k, n + 1 − k).
    laws = [beta(k, n + 1 - k) for n in (19, 99, 999) for k in [alarms_allowed(n, 0.05)]]
    assert [law.mean() for law in laws] == pytest.approx([0.05] * 3)
    assert 1 / 3 < laws[0].sf(0.05) < laws[1].sf(0.05) < laws[2].sf(0.05)
    assert laws[0].std() > laws[1].std() > laws[2].std()


def test_the_relative_score_keeps_growing_where_the_anomaly_score_levels_off():
    X, path = datasets.two_clusters(), np.outer([1, 2, 4, 8, 16], [1, 1])
    model = SVDD().fit(X)
    h, rho = gaussian(path, X, gamma=model.gamma_) @ model.alpha_, model.rho()
    assert model.anomaly_score(path) == pytest.approx(2 * (rho - h))
    assert model.anomaly_score(path)[-2:] == pytest.approx([2 * rho] * 2)
    assert relative_score(model, path) == pytest.approx(np.log(rho / h))


def test_in_time_order_a_number_of_folds_is_contiguous_folds_with_k_halved():
    X = drifting_rows(300, 5, np.random.default_rng(0))
    given, chosen, grouped = (
        CalibratedDetector(SVDD(sigma=4), cv=cv).fit(X, groups=groups)
        for cv, groups in [(KFold(5), None), (5, None), (5, np.arange(300) // 30)]
    )
    assert np.array_equal(given.held_out_scores_, chosen.held_out_scores_)
    k = alarms_allowed(300, 0.05)
    for detector, rank in [(given, k), (chosen, k // 2), (grouped, k // 2)]:
        assert detector.threshold_ == np.sort(detector.held_out_scores_)[-rank]


def test_a_pipeline_keeps_the_held_out_rows_out_of_the_model():
    split = [(np.arange(40), np.arange(40, 71))]
    pipeline = make_pipeline(StandardScaler(), SVDD())
    inner = CalibratedDetector(pipeline, cv=split).fit(WINES).estimators_[0]
    alone = pipeline.fit(WINES[:40])
    assert np.array_equal(inner.decision_function(WINES), alone.decision_function(WINES))


def test_a_bare_svdd_takes_its_width_from_held_out_rows_only_with_folds():
    X = datasets.two_clusters()
    everyone, fitting = gram_variance_gamma(X), gram_variance_gamma(X[:60])
    assert fitting > 2 * everyone  # one cluster alone asks for a narrower kernel
    split = CalibratedDetector(SVDD(), cv=[(np.arange(60), np.arange(60, 120))]).fit(X)
    assert split.estimators_[0].gamma_ == pytest.approx(fitting)
    assert {fold.gamma_ for fold in CalibratedDetector(SVDD()).fit(X).estimators_} == {everyone}


def test_what_the_gram_variance_lab_shows():
    lab = labs.gram_variance()
    lab.sliders["gamma"].value = 2.0**8
    assert np.mean(lab.model.kkt_class_ == "on") > 0.9
    ring = datasets.ring()
    for rule, verdict in [(gram_variance_gamma, -1), (median_gamma, 1)]:
        assert SVDD(nu=0.05, gamma=rule(ring)).fit(ring).predict([[0, 0]]) == verdict
    for make in datasets.TOY_SETS.values():
        assert gram_variance_gamma(make()) == pytest.approx(0.5)


def test_both_rules_pass_the_gap_between_the_moons():
    moons, gap = datasets.moons(), [[-0.6, 0.7], [0.6, -0.7]]
    for gamma, verdict in [(median_gamma(moons), 1), (gram_variance_gamma(moons), 1), (4, -1)]:
        assert np.all(SVDD(gamma=gamma).fit(moons).predict(gap) == verdict)


def test_what_the_false_alarms_lab_shows():
    lab = labs.false_alarms()

    def shares(nu, sigma):
        lab.sliders["nu"].value, lab.sliders["sigma"].value = nu, sigma
        return tuple(lab.shares.values())

    assert shares(0.3, 1)[1] > shares(0.003, 1)[1] == shares(0.008, 1)[1] > 0.03
    outside, flagged, support = np.transpose([shares(0.003, s) for s in np.geomspace(0.1, 5, 9)])
    assert not outside.any()
    assert np.abs(flagged - support).max() < 0.1
    assert flagged[0] > 0.5 and flagged[-1] < 0.05


@pytest.mark.parametrize("sigma", [1, 5])
def test_over_many_samples_false_alarms_match_the_support_vectors(sigma):
    pool, gaps = datasets.two_clusters(1120), []
    for seed in range(60):
        X, new = np.split(np.random.default_rng(seed).permutation(pool), [120])
        model = SVDD(nu=0.003, sigma=sigma).fit(X)
        gaps.append(np.mean(model.predict(new) == -1) - np.mean(model.alpha_ > 0))
    assert abs(np.mean(gaps)) < 0.01


def test_on_a_wide_table_the_rule_chooses_the_identity():
    wide = datasets.standardised(np.random.default_rng(0).normal(size=(60, 100)))
    K = gaussian(wide, wide, gamma=gram_variance_gamma(wide))
    assert np.abs(K - np.eye(60)).max() < 1e-9
    assert np.median(gaussian(wide, wide, gamma=median_gamma(wide))) > 0.5


@pytest.mark.parametrize("noise", [0, 0.01])
def test_on_an_idle_machine_the_rule_flags_the_running_rows_and_the_default_does_not(noise):
    rows = np.random.default_rng(0).normal(size=(1200, 3))
    rows[::2] *= noise
    X, new = np.split(StandardScaler().fit(rows[:200]).transform(rows), [200])
    flagged = SVDD(gamma=gram_variance_gamma(X)).fit(X).predict(new) == -1
    assert flagged[1::2].mean() > 0.95 and flagged[::2].mean() < 0.01
    assert np.mean(SVDD(gamma=default_gamma(X)).fit(X).predict(new) == -1) < 0.15
    if not noise:
        p = (100**2 + 100) / 200**2  # the pairs of idle rows, and the rest of the diagonal
        assert gaussian(X, X, gamma=1e6).var() == pytest.approx(p - p**2)
