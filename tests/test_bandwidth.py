import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import OneClassSVM

from svddlib import SVDD, bandwidth, datasets
from tests.oracle import g


@pytest.mark.parametrize("seed", range(5))
def test_the_curve_is_the_variance_of_the_gram_matrix(seed):
    random = np.random.default_rng(seed)
    X, weight = 7 * random.standard_t(4, (60, seed + 1)), random.integers(0, 4, 60)
    repeated = np.repeat(X, weight, axis=0)
    gammas, variances = bandwidth.gram_variance_curve(X, weight)
    np.testing.assert_allclose(gammas, 2.0 ** np.arange(-20, 11) / repeated.var(axis=0).mean())
    expected = [rbf_kernel(repeated, gamma=gamma).var() for gamma in gammas]
    np.testing.assert_allclose(variances, expected, rtol=1e-7)
    assert bandwidth.gram_variance_gamma(X, weight) == gammas[np.argmax(expected)]
    default = SVDD().fit(X, sample_weight=weight).gamma_
    assert default == pytest.approx(bandwidth.default_gamma(repeated))


def test_the_sample_of_a_large_set_follows_the_whole_and_ignores_its_form():
    X = g(2200)
    gammas, variances = bandwidth.gram_variance_curve(X)
    np.testing.assert_allclose(
        variances[18:23], [rbf_kernel(X, gamma=gamma).var() for gamma in gammas[18:23]], rtol=0.05
    )
    for same in X[::-1], X + 1000, np.tile(X, (3, 1)), 3 * X:
        np.testing.assert_allclose(bandwidth.gram_variance_curve(same)[1], variances, rtol=1e-8)


def test_one_gross_outlier_does_not_set_the_width():
    ratio = bandwidth.gram_variance_gamma(np.vstack([g(100), [1e9, 0]]))
    assert 0.4 < ratio / bandwidth.gram_variance_gamma(g(100)) < 2.5


@pytest.mark.parametrize("N", [2, 4, 6, 100])
def test_the_median_heuristic(N):
    assert bandwidth.median_gamma(g(N)) == pytest.approx(1 / (2 * np.median(pdist(g(N))) ** 2))


@pytest.mark.parametrize(
    "N, d, idle",
    [(300, 3, 0), (300, 3, 0.01), (300, 5, 0.1), (300, 10, 0), (1500, 5, 1e-3), (60, 100, 1)],
)
def test_the_default_width_does_not_collapse(N, d, idle):
    rows = np.random.default_rng(N + d).normal(size=(N + 2000, d))
    rows[::2] *= idle
    X, new = rows[:N], rows[N:]
    ours, published, peer = (
        np.mean(model.fit(X).predict(new) == -1)
        for model in (SVDD(), SVDD(gamma=bandwidth.gram_variance_gamma(X)), OneClassSVM(nu=0.05))
    )
    assert ours <= peer < published


def test_the_default_is_the_published_rule_where_that_works():
    far_apart = 0.1 * g(200) + np.repeat([[0, 0], [9, 0], [0, 9], [9, 9]], 50, axis=0)
    for X in far_apart, *(make() for make in datasets.TOY_SETS.values()):
        assert bandwidth.default_gamma(X) == bandwidth.gram_variance_gamma(X)
