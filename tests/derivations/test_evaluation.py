"""The derivations of chapter 09, and what its prose says that the labs will show."""

import ast

import numpy as np
import pytest
import sympy as sp
from scipy.optimize import minimize
from scipy.stats import multivariate_normal, spearmanr
from sklearn.metrics import roc_auc_score

from svddlib import SVDD, WhitenedSVDD, datasets, labs
from svddlib.whitening import whitening_matrix
from tools import course

NEGATIVES = np.array([[-0.5, 1.2], [0.1, -1.3]])


def written(name):
    """A function as the chapter writes it."""
    scope = {"np": np}
    for cell in course.read(*course.chosen(["09"])).cells:
        if cell.cell_type == "code" and f"def {name}(" in cell.source:
            body = ast.parse(cell.source).body
            kept = [node for node in body if isinstance(node, ast.FunctionDef | ast.ImportFrom)]
            exec(compile(ast.Module(kept, []), name, "exec"), scope)
    return scope[name]


def test_the_area_is_the_share_of_pairs_with_ties_as_halves():
    random = np.random.default_rng(0)
    y = random.random(60) < 0.3
    score = random.integers(0, 6, 60) + y
    f, r = written("roc")(score, y)
    pairs = (1 + np.sign(score[y, None] - score[~y])) / 2
    assert np.sum(np.diff(f) * (r[1:] + r[:-1]) / 2) == pytest.approx(pairs.mean())
    assert roc_auc_score(y, score) == pytest.approx(pairs.mean())


def test_the_affordable_false_alarm_rate():
    p, r, f = sp.symbols("p r f", positive=True)
    (rate,) = sp.solve(p * r / (p * r + (1 - p) * f) - sp.Rational(1, 2), f)
    assert sp.simplify(rate - p * r / (1 - p)) == 0


def test_the_kernel_density_ranks_as_a_mixture_of_the_likeliest_width():
    train, test = np.split(datasets.two_clusters()[::2], [45])

    def bumps(rows, h):
        return np.array([multivariate_normal(x, h**2).pdf(rows) for x in train])

    widths = np.sqrt(train.var(axis=0).mean()) * np.geomspace(1 / 16, 2, 11)
    likelihood = [np.log((bumps(train, h) * (1 - np.eye(45))).sum(axis=0)).sum() for h in widths]
    density = bumps(test, widths[np.argmax(likelihood)]).mean(axis=0)
    assert spearmanr(written("kernel_density")(train, test), -density)[0] == pytest.approx(1)


def test_the_two_diagonals_are_the_eigenvectors_of_two_standardised_columns():
    r = sp.symbols("r")
    covariance = sp.Matrix([[1, r], [r, 1]])
    for sign in (1, -1):
        v = sp.Matrix([1, sign]) / sp.sqrt(2)
        assert sp.simplify(covariance * v - (1 + sign * r) * v).is_zero_matrix
        assert sp.simplify((v.T * covariance * v)[0] - (1 + sign * r)) == 0


def test_whitening_gives_unit_variance_and_the_mahalanobis_distance():
    random = np.random.default_rng(0)
    Z = datasets.standardised(random.normal(size=(300, 4)) @ random.normal(size=(4, 4)))
    covariance, v = Z.T @ Z / len(Z), random.normal(size=4)
    W = written("inverse_root")(covariance)
    assert np.var(Z @ v) == pytest.approx(v @ covariance @ v)
    np.testing.assert_allclose(W, whitening_matrix(Z), rtol=1e-4)
    np.testing.assert_allclose(np.cov((Z @ W).T, bias=True), np.eye(4), atol=1e-9)
    np.testing.assert_allclose(W, W.T)
    assert np.sum((v @ W) ** 2) == pytest.approx(v @ np.linalg.inv(covariance) @ v)


@pytest.mark.parametrize("rows", [20, 32, 60])
def test_the_ridge_is_the_one_that_the_chapter_states(rows):
    Z = np.random.default_rng(0).normal(size=(rows, 30))
    ridged = np.cov(Z.T, bias=True) + min(30 / rows, 1) ** 8 * np.eye(30)
    np.testing.assert_allclose(written("inverse_root")(ridged), whitening_matrix(Z), atol=1e-9)


def test_the_whitened_model_scores_scaled_and_raw_columns_alike():
    normal, anomalies = datasets.real("wine")
    mean, spread = normal.mean(axis=0), normal.std(axis=0)
    raw = WhitenedSVDD().fit(normal).anomaly_score(anomalies)
    scaled = WhitenedSVDD().fit((normal - mean) / spread).anomaly_score((anomalies - mean) / spread)
    np.testing.assert_allclose(raw, scaled, rtol=1e-6)


def test_a_large_nu_unmasks_faults_for_the_whitened_model_in_two_columns():
    faults, sixth = np.split(np.random.default_rng(0).normal([2, -2], 0.1, size=(6, 2)), [5])
    X = np.vstack([datasets.two_clusters(), faults])

    def normal_rows_above(nu):
        model = WhitenedSVDD(nu=nu).fit(X)
        return np.mean(model.anomaly_score(X[:-5]) > model.anomaly_score(sixth))

    assert normal_rows_above(0.5) < normal_rows_above(0.05) / 2


def test_in_thirty_columns_no_multiplier_of_the_whitened_model_reaches_its_bound():
    benign, malignant = datasets.real("breast cancer")
    model = WhitenedSVDD().fit(np.vstack([benign[:238], malignant[:40]])).svdd_
    assert model.alpha_.max() < model.C_


def test_the_change_of_variable_makes_the_constraints_linear():
    x, b = sp.Matrix(sp.symbols("x:2")), sp.Matrix(sp.symbols("b:2"))
    t = sp.symbols("t")
    excess = (x - b).dot(x - b) - (t + b.dot(b))
    assert sp.expand(excess - (x.dot(x) - 2 * b.dot(x) - t)) == 0
    assert sp.hessian(excess, [t, *b]).is_zero_matrix


def test_the_lagrangian_with_negatives_gives_the_same_dual():
    y, (R2, C, b) = [1, 1, -1], sp.symbols("R2 C b")
    x, u, mu, beta = (sp.symbols(f"{name}:3") for name in ("x", "u", "mu", "beta"))
    rows = range(3)
    L = R2 + sum(
        C * u[n] + mu[n] * (y[n] * ((x[n] - b) ** 2 - R2) - u[n]) - beta[n] * u[n] for n in rows
    )
    alpha = [y[n] * mu[n] for n in rows]
    collected = R2 * (1 - sum(alpha)) + sum(
        (C - mu[n] - beta[n]) * u[n] + alpha[n] * (x[n] - b) ** 2 for n in rows
    )
    assert sp.expand(L - collected) == 0

    centre = sum(alpha[n] * x[n] for n in rows)
    stationary = [(b, centre), *[(beta[n], C - mu[n]) for n in rows], (mu[0], 1 - mu[1] + mu[2])]
    for variable in (R2, b, *u):
        assert sp.expand(L.diff(variable).subs(stationary)) == 0
    dual = sum(alpha[n] * x[n] ** 2 for n in rows) - centre**2
    assert sp.expand((L - dual).subs(stationary)) == 0


def test_the_primal_with_linear_constraints_meets_the_dual():
    X, Z, C = datasets.twenty_points(), np.array([[0.8, 0.8], [0.2, 0.3]]), 0.3
    pooled, y = np.vstack([X, Z]), np.repeat([1, -1], [20, 2])

    def room(v):  # v = (t, b, u), and d² − R² = ‖x‖² − 2 b·x − t
        return v[3:] - y * ((pooled**2).sum(axis=1) - 2 * pooled @ v[1:3] - v[0])

    primal = minimize(
        lambda v: v[0] + v[1:3] @ v[1:3] + C * v[3:].sum(),
        np.ones(25),
        bounds=[(None, None)] * 3 + [(0, None)] * 22,
        constraints={"type": "ineq", "fun": room},
        tol=1e-12,
    )
    model = SVDD(C=C, kernel="linear").fit(X, negatives=Z)
    alpha, K = np.append(model.alpha_, model.negative_alpha_), pooled @ pooled.T
    assert primal.fun == pytest.approx(alpha @ np.diag(K) - alpha @ K @ alpha, rel=1e-6)
    assert np.mean(model.kkt_class_ == "outside") > model.nu_


def test_negatives_on_the_sphere_far_outside_it_and_amid_the_rows():
    X = datasets.two_clusters()

    def fit(*more):
        return SVDD(C=0.2, gamma=0.5).fit(X, negatives=np.vstack([NEGATIVES, *more]))

    told, far, amid = fit(), fit([2, -2]), fit([-0.9, -0.8])
    assert np.all(SVDD(C=0.2, gamma=0.5).fit(X).anomaly_score(NEGATIVES) < 0)
    assert np.all((told.negative_alpha_ > -0.2) & (told.negative_alpha_ < 0))
    np.testing.assert_allclose(told.anomaly_score(NEGATIVES), 0, atol=1e-8)
    assert far.negative_alpha_[-1] == 0
    np.testing.assert_allclose(far.anomaly_score(X), told.anomaly_score(X), atol=1e-8)
    assert amid.negative_alpha_[-1] == -0.2 and amid.anomaly_score([[-0.9, -0.8]]) < 0


def test_what_the_threshold_lab_shows():
    lab = labs.roc_threshold()
    rates = lab.recall, lab.false_alarms
    lab.sliders["share"].value = 0.01
    assert (lab.recall, lab.false_alarms) == rates and round(lab.precision, 1) == 0.1
    lab.sliders["threshold"].value = lab.score[lab.is_anomaly].min() - 1e-9
    assert lab.recall == 1 and lab.false_alarms > 0.5


def test_what_the_digits_lab_shows():
    lab = labs.ranked_digits()
    impostors = lab.labels[(lab.score <= 0) & (lab.labels != 8)]
    assert set(impostors) == {1, 3, 9} and np.mean(impostors == 1) > 0.5
    assert np.any(lab.labels[:12] != 8)
    assert np.flatnonzero(lab.labels == 8)[-1] / len(lab.labels) == pytest.approx(0.5, abs=0.05)
    lab.controls["digit"].value = 0
    zeros = lab.labels == 0
    assert roc_auc_score(~zeros, lab.score) == 1 and np.any(lab.score[zeros] > 0)
