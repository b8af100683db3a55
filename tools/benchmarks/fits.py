"""Fitting and scoring, beside scikit-learn's `OneClassSVM` and cvxopt, on the same data."""

import multiprocessing
import statistics
import time
import tracemalloc
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
from sklearn.svm import OneClassSVM

from svddlib import OCSVM, SVDD, bandwidth, datasets, plots
from svddlib.kernels import Array, Gaussian
from svddlib.solver import reference
from svddlib.solver.dual import Dual
from tools.benchmarks import Rows
from tools.course import ROOT

SEED = 2027
# shape, columns, ν, kernel. γ is 1/columns throughout.
GRID = [
    ("normal", 2, 0.05, "rbf"),
    ("clustered", 2, 0.003, "rbf"),
    ("heavy-tailed", 3, 0.2, "rbf"),
    ("clustered", 10, 0.05, "rbf"),
    ("heavy-tailed", 12, 0.003, "rbf"),
    ("clustered", 30, 0.5, "rbf"),
    ("normal", 100, 0.05, "rbf"),
    ("off-centre", 10, 0.05, "linear"),
    ("off-centre", 10, 0.05, "poly"),
]


def data(shape: str, rows: int, columns: int) -> Array:
    random = np.random.default_rng([SEED, rows, columns])
    X = random.standard_t(3 if shape == "heavy-tailed" else 1e9, (rows, columns))
    if shape == "clustered":
        X += 3 * random.normal(size=(5, columns))[random.integers(0, 5, rows)]
    return datasets.standardised(X) + 3 * (shape == "off-centre")


def seconds(work: Callable[..., object], *arguments: object) -> float:
    """The median of up to seven runs, or of as many as start within a second."""
    times: list[float] = []
    while len(times) < 7 and sum(times) < 1:
        start = time.perf_counter()
        work(*arguments)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def models(
    X: Array, nu: float, kernel: str = "rbf", gamma: float | None = None, **peer_options: Any
) -> tuple[OCSVM, OneClassSVM]:
    shared: dict[str, Any] = {"nu": nu, "kernel": kernel, "gamma": gamma or 1 / X.shape[1]}
    return OCSVM(**shared), OneClassSVM(coef0=1, **shared, **peer_options)


def fits() -> Rows:
    for N, goal, grid in (5000, 3, GRID), (20_000, 5, GRID), (100_000, 5, [GRID[0], *GRID[3:5]]):
        for shape, columns, nu, kernel in grid:
            X = data(shape, N, columns)
            ours, peer = models(X, nu, kernel)
            name = f"{N:,} × {columns}, {shape}, ν = {nu}, {kernel}"
            peer_time, our_time = seconds(peer.fit, X), seconds(ours.fit, X)
            memory = f" ({peak(ours.fit, X):.0f} MB)" if N > 20_000 else ""
            yield f"fit {name}{memory}", our_time, "scikit-learn", peer_time, goal
            if N == 20_000:
                ours_time, peer_time = (seconds(m.decision_function, X) for m in (ours, peer))
                yield f"score {name}", ours_time, "scikit-learn", peer_time, 10


def drawn_fits() -> Rows:
    """Shapes drawn at random, and never tuned to, at the default width."""
    random = np.random.default_rng(SEED)
    for shape in ["normal", "clustered", "heavy-tailed"] * 4:
        columns = round(2 * 50 ** random.random())
        nu = float(f"{0.003 * (0.5 / 0.003) ** random.random():.1g}")
        X = data(shape, 20_000, columns)
        ours, peer = models(X, nu, gamma=bandwidth.gram_variance_gamma(X))
        name = f"fit 20,000 × {columns}, {shape}, ν = {nu}"
        yield name, seconds(ours.fit, X), "scikit-learn", seconds(peer.fit, X), 5


def peak(work: Callable[..., object], *arguments: object) -> float:
    """The most megabytes that the work holds at once."""
    tracemalloc.start()
    work(*arguments)
    most = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return most / 1e6


def narrow_fits() -> Rows:
    """Thousands of rows on the boundary. scikit-learn is stopped once it has clearly lost."""
    for N, columns, gamma in (3000, 10, 1), (10_000, 2, 20), (20_000, 5, 2), (20_000, 2, 60):
        X = data("normal", N, columns)
        ours, peer = models(X, 0.05, gamma=gamma, tol=1e-8)
        our_time = seconds(ours.fit, X)
        limit = our_time + 45
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            pool.apply(seconds, (int,))  # its imports are not part of its time
            try:
                peer_time, note = pool.apply_async(seconds, (peer.fit, X)).get(limit), ""
            except multiprocessing.TimeoutError:
                peer_time, note = limit, ", stopped unfinished"
        name = f"{N:,} × {columns}, γ = {gamma}"
        yield name, our_time, f"scikit-learn, tol=1e-8{note}", peer_time, 1


def special_fits() -> Rows:
    X = data("clustered", 1000, 10)
    dual = Dual(X, Gaussian(0.1), np.zeros(1000), np.full(1000, 1 / 50))
    our_time = seconds(SVDD(nu=0.05, gamma=0.1).fit, X)
    yield "fit 1,000 × 10", our_time, "cvxopt", seconds(reference.interior_point, dual), 50

    for columns in 2, 10, 100:
        X = data("clustered", 20_000, columns)
        fit = seconds(SVDD(gamma=bandwidth.gram_variance_gamma(X)).fit, X)
        rule = seconds(bandwidth.gamma_for, X, np.ones(len(X)))
        yield f"default width, 20,000 × {columns}", rule, "the fit itself", fit, 4

    for name in datasets.REAL_SETS:
        X = datasets.real(name)[0]
        X = datasets.standardised(X[:, X.std(axis=0) > 0])
        our_time, peer_time = (seconds(model.fit, X) for model in models(X, 0.05))
        yield f"fit {name}, {len(X)} × {X.shape[1]}", our_time, "scikit-learn", peer_time, None


def vanishing_w() -> Rows:
    """The linear one-class SVM of the two clusters, from 300 origins."""
    times: dict[bool, list[float]] = {True: [], False: []}
    for origin in np.random.default_rng(SEED).uniform(-2, 2, (300, 2)):
        model, X = OCSVM(nu=0.1, kernel="linear"), datasets.two_clusters() - origin
        start = time.perf_counter()
        with suppress(ValueError):
            model.fit(X)
        times[hasattr(model, "rho_")].append(time.perf_counter() - start)
    usual = statistics.median(times[True])
    yield "the slowest that has w = 0", max(times[False]), "a usual fit", usual, 1 / 20
    yield "the slowest that has a plane", max(times[True]), "a usual fit", usual, 1 / 20


def scaling() -> Rows:
    """Draws docs/images/fit-time.png."""
    sizes = [100, 300, 1000, 3000, 10_000, 30_000]
    tables = [data("clustered", N, 10) for N in sizes]
    ours, peer = np.array([[seconds(m.fit, X) for m in models(X, 0.05)] for X in tables]).T
    fig, ax = plots.figure("Time to fit against the number of rows.", size=(620, 380))
    lines = ax.loglog(sizes, ours, "o-", color=plots.palette.BLUE, label="svddlib (exact)")
    lines += ax.loglog(sizes, peer, "s--", color=plots.palette.RED, label="scikit-learn")
    ax.set(xlabel="rows (10 columns, clustered, ν = 0.05)", ylabel="seconds to fit")
    plots.legend(fig, *lines)
    fig.savefig(ROOT / "docs/images/fit-time.png", dpi=150)
    yield "fit 100 × 10", ours[0], "scikit-learn", peer[0], None
    yield "fit 1,000 × 10", ours[2], "scikit-learn", peer[2], None
