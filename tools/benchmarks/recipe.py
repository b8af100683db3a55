"""The explorer's picture, made the usual way: cvxopt, a 60 × 60 grid and a new pyplot figure."""

from typing import Any

import cvxopt
import matplotlib.pyplot as plt
import numpy as np

from svddlib import datasets, kernels

X = datasets.two_clusters()
N = len(X)
XS, YS = np.meshgrid(np.linspace(-3, 3, 60), np.linspace(-3, 3, 60))
GRID = np.column_stack([XS.ravel(), YS.ravel()])


def draw(C: float, ax: Any = None) -> Any:
    K = kernels.gaussian(X, X, sigma=1)
    G, h = np.vstack([np.eye(N), -np.eye(N)]), np.repeat([C, 0.0], N)
    parts = map(cvxopt.matrix, (2 * K, -np.ones(N), G, h, np.ones((1, N)), 1.0))
    alpha = np.ravel(cvxopt.solvers.qp(*parts, options={"show_progress": False})["x"])
    rho = np.sort(K @ alpha)[min(int(1 / C), N - 1)]
    score = 2 * (rho - kernels.gaussian(GRID, X, sigma=1) @ alpha).reshape(XS.shape)
    ax = ax or plt.subplots()[1]
    shading = ax.contourf(XS, YS, score, levels=20, cmap="RdBu_r")
    ax.figure.colorbar(shading, label="anomaly score")
    ax.contour(XS, YS, score, levels=[0], colors="black")
    kinds = (alpha > 1e-6).astype(int) + (alpha > C - 1e-6)
    for kind, (name, marker) in enumerate({"inside": "o", "on": "D", "outside": "X"}.items()):
        ax.scatter(*X[kinds == kind].T, marker=marker, label=name)
    ax.legend(loc="upper left")
    ax.set(title=f"C = {C:.3g}", xlabel="x₁", ylabel="x₂", aspect="equal")
    return ax.figure
