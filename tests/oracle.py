"""Checks of a fitted model that share no code with svddlib."""

import numpy as np


def g(n):
    return np.random.default_rng(0).normal(size=(n, 2))


def counts(model):
    return tuple(int((model.kkt_class_ == name).sum()) for name in ("inside", "on", "outside"))


def gram(model, X):
    """The kernel matrix less a constant, in the widest floats that the machine has."""
    X = np.asarray(X, dtype=np.longdouble)
    if model.kernel == "rbf":
        return np.expm1(-model.gamma_ * ((X[:, None] - X) ** 2).sum(axis=2))
    if model.kernel == "laplacian":
        return np.expm1(-model.gamma_ * np.abs(X[:, None] - X).sum(axis=2))
    if callable(model.kernel):
        return model.kernel(X, X)
    if model.kernel == "linear":
        X = X - X[0] if hasattr(model, "radius2_") else X
        return X @ X.T
    z, c = model.gamma_ * (X @ X.T), model.coef0
    return z * sum((c + z) ** k * c ** (model.degree - 1 - k) for k in range(model.degree))


def assert_optimal(model, X, weight=None, negatives=None):
    """Feasibility, the KKT conditions and the duality gap, from α and the definitions."""
    weight = np.ones(len(X)) if weight is None else np.asarray(weight, dtype=float)
    Z = np.empty((0, X.shape[1])) if negatives is None else negatives
    bound, alpha, where = model.C_ * weight, model.alpha_, model.kkt_class_
    assert ((alpha >= 0) & (alpha <= bound)).all()
    assert ((model.negative_alpha_ >= -model.C_) & (model.negative_alpha_ <= 0)).all()
    assert (alpha[where == "inside"] == 0).all()
    assert (alpha[where == "outside"] == bound[where == "outside"]).all()
    assert ((model.predict(X) == -1) == (where == "outside")).all()
    assert 0 <= model.duality_gap_ <= 1e-9

    signed = np.concatenate([alpha, model.negative_alpha_]).astype(np.longdouble)
    assert abs(signed.sum() - 1) <= 1e-11 * np.abs(signed).sum()
    signed /= signed.sum()
    K = gram(model, np.concatenate([X, Z]))
    sphere = hasattr(model, "radius2_") or model.kernel in ("rbf", "laplacian")
    p = K.diagonal() * sphere
    score = p - 2 * K @ signed
    norm2 = signed @ K @ signed
    dual = signed @ p - norm2 - (model.kernel == "poly" and not sphere) * model.coef0**model.degree
    # The primal cost is piecewise linear in the threshold, so its least value is at a score.
    over = score[:, None] - score
    slack = bound @ np.maximum(over[: len(X)], 0) + model.C_ * np.maximum(-over[len(X) :], 0).sum(0)
    gap = (score + slack).min() - signed @ score
    assert gap <= 1e-9 * abs(dual)
    if hasattr(model, "radius2_") and model.radius2_ > 0:
        a = np.asarray(score[: len(X)] + norm2 - model.radius2_, dtype=float)
        np.testing.assert_allclose(model.anomaly_score(X), a, rtol=1e-7, atol=1e-5 * float(dual))
