"""What a user of scikit-learn's `OneClassSVM` expects to find."""

import numpy as np
import pytest
from scipy.sparse import coo_matrix, csr_array
from sklearn.metrics.pairwise import laplacian_kernel, rbf_kernel
from sklearn.svm import OneClassSVM

from svddlib import OCSVM, SVDD, CalibratedDetector, datasets
from svddlib.calibration import held_out_scores, relative_score
from tests.oracle import assert_optimal, g

X, NEW = datasets.two_clusters() * [1, 3] + 4, 2 * g(50) + 4


def tanimoto(A, B):
    both = A @ B.T
    return both / (A.sum(axis=1)[:, None] + B.sum(axis=1) - both)


def assert_like_scikit_learn(ours, rows, new, **options):
    peer = OneClassSVM(nu=ours.nu, tol=1e-9, **options).fit(rows)
    expected = ours.C_ * peer.decision_function(new)
    np.testing.assert_allclose(ours.decision_function(new), expected, rtol=1e-4, atol=1e-5)


@pytest.mark.parametrize(
    "options",
    [
        {"gamma": "scale"},
        {"gamma": "auto"},
        {"kernel": "poly", "gamma": "scale", "coef0": 0},
        {"kernel": "poly", "gamma": 0.1, "coef0": 2.5, "degree": 2},
        {"kernel": laplacian_kernel},
    ],
)
def test_the_same_arguments_give_scikit_learns_model(options):
    ours = OCSVM(nu=0.22, **options).fit(X)
    assert_optimal(ours, X)
    assert_like_scikit_learn(ours, X, NEW, **options)


@pytest.mark.parametrize("Model", [SVDD, OCSVM])
@pytest.mark.parametrize("N", [120, 900])
def test_the_laplacian_kernel(Model, N):
    model = Model(nu=0.223, kernel="laplacian").fit(g(N))
    assert_optimal(model, g(N))
    plane = OCSVM(nu=0.223, kernel=lambda A, B: laplacian_kernel(A, B, model.gamma_)).fit(g(N))
    expected = np.log(plane.rho_ / (laplacian_kernel(9 * NEW, g(N), model.gamma_) @ plane.alpha_))
    np.testing.assert_allclose(relative_score(model, 9 * NEW), expected, rtol=1e-8)


@pytest.mark.parametrize("Model", [SVDD, OCSVM])
def test_tanimotos_kernel_on_sets(Model):
    random = np.random.default_rng(0)
    sets = 1.0 * (random.random((600, 60)) < np.repeat([0.5, 0.02], 30))
    model = Model(nu=0.1, kernel=tanimoto).fit(sets)
    assert_optimal(model, sets)
    assert (model.predict(sets[:20, ::-1]) == -1).all()


def test_a_precomputed_matrix():
    K, new = rbf_kernel(X, gamma=0.2), rbf_kernel(NEW, X, gamma=0.2)
    weight = np.arange(len(X)) % 3
    ours = OCSVM(nu=0.22, kernel="precomputed").fit(K, sample_weight=weight)
    same = OCSVM(nu=0.22, gamma=0.2).fit(X, sample_weight=weight)
    np.testing.assert_allclose(ours.decision_function(new), same.decision_function(NEW), atol=1e-9)
    np.testing.assert_array_equal(ours.kkt_class_, same.kkt_class_)
    assert_like_scikit_learn(ours.fit(K), K, new, kernel="precomputed")
    with pytest.raises(ValueError, match="cannot be split"):
        held_out_scores(ours, K)


@pytest.mark.parametrize("sparse", [csr_array, coo_matrix])
def test_sparse_rows_give_the_dense_model(sparse):
    rows = np.maximum(np.random.default_rng(0).normal(-1, 1, (200, 9)), 0)
    model, dense = SVDD().fit(sparse(rows)), SVDD().fit(rows)
    np.testing.assert_array_equal(model.alpha_, dense.alpha_)
    np.testing.assert_allclose(
        relative_score(model, sparse(9 * rows)), relative_score(dense, 9 * rows)
    )
    for estimator in None, SVDD():
        with pytest.raises(TypeError, match=r"Give X.toarray\(\)"):
            CalibratedDetector(estimator).fit(sparse(rows))
