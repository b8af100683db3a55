import numpy as np
import pytest
from sklearn.metrics import pairwise

from svddlib import kernels
from svddlib.kernels import Gaussian, Laplacian, Linear, Polynomial

A, B = np.random.default_rng(0).normal(size=(2, 1500, 3))


@pytest.mark.parametrize(
    ("kernel", "plain", "expected"),
    [
        (Linear(), kernels.linear(A, B), pairwise.linear_kernel(A, B)),
        (Gaussian(2), kernels.gaussian(A, B, sigma=0.5), pairwise.rbf_kernel(A, B, 2)),
        (Gaussian(40), kernels.gaussian(A, B, gamma=40), pairwise.rbf_kernel(A, B, 40)),
        (Polynomial(2, 1), kernels.polynomial(A, B, 1, 2), 1 + 2 * A @ B.T),
        (Polynomial(0.3, 4), kernels.polynomial(A, B, 4, 0.3), (1 + 0.3 * A @ B.T) ** 4),
        (
            Polynomial(0.3, 3, 2.5),
            kernels.polynomial(A, B, 3, 0.3, 2.5),
            (2.5 + 0.3 * A @ B.T) ** 3,
        ),
        (
            Laplacian(2),
            np.exp(-2 * np.abs(A[:, None] - B).sum(2)),
            pairwise.laplacian_kernel(A, B, 2),
        ),
    ],
)
def test_every_form_of_a_kernel_agrees(kernel, plain, expected):
    np.testing.assert_allclose(plain, expected, rtol=1e-13, atol=1e-12)
    np.testing.assert_allclose(kernel(A, B) + kernel.constant, expected, rtol=1e-13, atol=1e-12)
    np.testing.assert_allclose(kernel.diagonal(A), kernel(A, A).diagonal(), 1e-13, atol=1e-12)
    alpha = B[:, 0]
    np.testing.assert_allclose(kernel.gram(B, alpha), kernel(B, B), rtol=1e-13, atol=1e-12)
    found = kernel.weighted_sum(A, B, alpha)
    np.testing.assert_allclose(found, kernel(A, B) @ alpha, rtol=1e-13, atol=1e-10)


def test_a_gaussian_keeps_its_digits_when_wide_and_when_far_from_the_origin():
    pair = np.array([[0.0], [1.0]])
    assert Gaussian(1e-30)(pair, pair)[0, 1] == pytest.approx(-1e-30, rel=1e-14, abs=0)
    assert Gaussian(1)(pair + 1e9, pair + 1e9)[0, 1] == pytest.approx(np.exp(-1) - 1, rel=1e-14)


@pytest.mark.parametrize("width", [{}, {"sigma": 1, "gamma": 1}])
def test_a_gaussian_takes_exactly_one_width(width):
    with pytest.raises(ValueError, match="either sigma or gamma"):
        kernels.gaussian(A, B, **width)


@pytest.mark.parametrize("gamma", [1e-12, 1e-3, 0.1, 1, 30, 1e6])
@pytest.mark.parametrize("outlier", [0, 1e7])
def test_gaussian_sums_keep_their_digits_at_every_width(gamma, outlier):
    rows = np.random.default_rng(0).normal(size=(200, 3))
    rows[0] += outlier
    alpha = np.append(1e-9, np.full(199, 1 / 199))
    exact = np.expm1(-gamma * ((rows[:, None] - rows) ** 2).sum(axis=2)) @ alpha
    found = Gaussian(gamma).weighted_sum(rows, rows, alpha)
    np.testing.assert_allclose(found, exact, rtol=1e-14)
    np.testing.assert_allclose(Gaussian(gamma).gram(rows, alpha) @ alpha, exact, rtol=1e-14)


def test_rows_whose_exponent_overflows_are_simply_far_apart():
    rows, alpha = np.array([[0.0, 0], [1e100, 0]]), np.array([0.25, 0.75])
    with np.errstate(over="ignore", invalid="ignore"):
        sums = Gaussian(1e150).weighted_sum(rows, rows, alpha)
        grid = Gaussian(1e150).on_grid(rows[:, 0], np.zeros(1), rows, alpha)
    assert sums.tolist() == grid[0].tolist() == [-0.75, -0.25]
