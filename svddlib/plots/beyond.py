"""The figures of chapter 13: sets of parts, landmarks, and a network's features."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.lines import Line2D

from ..arrays import Array
from ..estimators import SVDD
from .canvas import Figure, figure
from .layers import key, legend, plane, points
from .palette import BLUE, DASHED, FAINT, GREEN, GREY, INK, ORANGE, PURPLE, RED, SKY
from .scores import contour, on_grid, shaded

Score = Callable[[Array], Array]  # rows ↦ their anomaly scores

LANDMARK: dict[str, Any] = {"marker": "s", "ms": 5.5, "color": GREEN, "mec": INK, "mew": 0.8}
EXACT: dict[str, Any] = DASHED | {"color": PURPLE, "linewidth": 2, "zorder": 2.5}
FAULT: dict[str, Any] = {"ms": 6, "mew": 0.5}  # the triangle of a known anomaly, in a crowd
MARGIN = 0.6  # around the two clusters, to show what happens far from every landmark
LINES = [(INK, "o"), (BLUE, "s"), (ORANGE, "D"), (GREEN, "^"), (RED, "v")]


def three_routes() -> Figure:
    """The three parts of the chapter, as three ways from a row to the same sphere."""
    alt = (
        "Three routes lead from a row to a sphere in feature space: a kernel that you write, a "
        "few landmarks, and a neural network."
    )
    fig, ax = figure(alt, size=(820, 250))
    ax.set(xlim=(0, 10), ylim=(0, 3), aspect="equal")
    ax.set_axis_off()
    routes = [
        "1 · The rows are not points:\nwrite a kernel",
        "2 · The rows are too many:\nkeep a few landmarks",
        "3 · No kernel fits the rows:\ntrain a neural network",
    ]
    box = {"boxstyle": "round,pad=0.45", "facecolor": "white", "edgecolor": GREY}
    arrow = {"arrowstyle": "->", "color": GREY, "linewidth": 1.3}
    for y, words in zip((2.5, 1.5, 0.5), routes, strict=True):
        near = 1.5 + (y - 1.5) / 4
        ax.text(4.5, y, words, ha="center", va="center", bbox=box)
        ax.annotate("", (2.9, y), (1.2, near), arrowprops=arrow)
        ax.annotate("", (7.6, near), (6.1, y), arrowprops=arrow)
    ax.text(0.6, 1.5, "a row x", ha="center", va="center")
    angle = np.linspace(0, 2 * np.pi, 100)
    ax.fill(8.7 + np.cos(angle), 1.5 + np.sin(angle), facecolor=(SKY, 0.18), edgecolor=INK, lw=1.6)
    ax.text(8.7, 1.5, "the same\nsphere", ha="center", va="center")
    return fig


def orders(normal: Array, faulty: Array) -> Figure:
    """Rows of 0s and 1s as a chart, with the faulty rows under the normal ones."""
    alt = (
        "Orders as rows of filled and empty squares. Small orders fill mostly the first ten "
        "columns, and large ones the next forty. Faulty orders have more gaps and stray squares."
    )
    fig, axes = figure(alt, rows=2, size=(760, 290), sharex=True)
    for ax, rows, name, colour in zip(
        axes, (normal, faulty), ("normal", "faulty"), (BLUE, PURPLE), strict=True
    ):
        ax.pcolormesh(rows, cmap=ListedColormap(["#F1F3F5", colour]), edgecolor="white", lw=0.6)
        ax.set(ylim=(len(rows), 0), ylabel=name)
        ax.set_yticks([len(rows) / 4, 3 * len(rows) / 4], ["small", "large"])
        ax.spines[:].set_visible(False)
        ax.tick_params(length=0)
    axes[1].set_xlabel("part number in the catalogue")
    return fig


def order_scores(scores: Mapping[str, Array]) -> Figure:
    """Each kernel's scores of four equal groups: small and large normal orders, then faulty."""
    alt = f"The scores of small and large orders, normal and faulty, for {' and '.join(scores)}."
    fig, axes = figure(alt, columns=len(scores), size=(820, 290), sharey=True)
    for ax, (name, score) in zip(axes, scores.items(), strict=True):
        for group, part in enumerate(np.split(score, 4)):
            height = 1 - group % 2 + np.random.default_rng(group).uniform(-0.35, 0.35, len(part))
            style = FAULT if group >= 2 else {}
            points(ax, np.column_stack([part, height]), "negative" if style else "data", **style)
        margin = 0.05 * np.ptp(score)
        ax.set(xlim=(score.min() - margin, score.max() + margin), ylim=(-0.5, 1.5))
        ax.set(xlabel="anomaly score", title=name, yticks=[1, 0], yticklabels=["small", "large"])
        ax.axhline(0.5, color=FAINT, linewidth=1)
    legend(fig, key("normal order", "data"), key("faulty order", "negative", **FAULT))
    return fig


def landmark_view(ax: Axes, X: Array, landmarks: Array, score: Array, exact: Array) -> None:
    """The rows and landmarks over a grid of scores, with the boundary of the exact scores."""
    shaded(ax, score)
    contour(ax, exact, **EXACT)
    points(ax, X, scale=0.8)
    points(ax, landmarks, **LANDMARK)


def landmark_keys() -> list[Line2D]:
    """The legend of a boundary from landmarks."""
    return [key("landmark", "data", **LANDMARK), key("boundary"), key("exact", **EXACT)]


def landmark_scores(X: Array, landmarks: Array, exact: SVDD, scores: Mapping[str, Score]) -> Figure:
    """Scores that were built on landmarks, each beside the exact boundary."""
    alt = f"Two clusters, {len(landmarks)} landmarks, the exact boundary, and the score of: "
    size = (520, 420) if len(scores) == 1 else (760, 400)
    fig, axes = figure(alt + "; ".join(scores) + ".", len(scores), size=size, squeeze=False)
    for ax, (name, score) in zip(axes[0], scores.items(), strict=True):
        plane(ax, X, MARGIN)
        landmark_view(ax, X, landmarks, on_grid(ax, score), on_grid(ax, exact.anomaly_score))
        ax.set_title(name)
    legend(fig, *landmark_keys())
    return fig


def times(sizes: Sequence[int], seconds: Mapping[str, Sequence[tuple[float, float]]]) -> Figure:
    """For each model and each number of training rows, the seconds to fit and to score."""
    alt = f"Seconds to fit and to score, against the training rows, for: {'; '.join(seconds)}."
    fig, axes = figure(alt, columns=2, size=(860, 350), sharey=True)
    for column, (ax, job) in enumerate(zip(axes, ("fit", "score the new rows"), strict=True)):
        for pairs, (colour, marker) in zip(seconds.values(), LINES, strict=False):
            ax.loglog(sizes, np.array(pairs)[:, column], color=colour, marker=marker)
        ax.set(xlabel="training rows N", ylabel=f"seconds to {job}")
        ax.set_xticks(sizes, [f"{size:,}" for size in sizes])
        ax.set_xticks([], minor=True)
        ax.yaxis.set_major_formatter("{x:g}")
        ax.yaxis.set_minor_formatter("")
        ax.tick_params(labelleft=True)
        ax.grid(axis="y", color=FAINT)
    styles = zip(seconds, LINES, strict=False)
    legend(fig, *(key(name, color=colour, marker=marker) for name, (colour, marker) in styles))
    return fig


def network_scores(X: Array, scores: Mapping[str, Score]) -> Figure:
    """The boundary of each network, in the plane of the rows."""
    alt = f"A ring of points, and the boundary of a network: {'; '.join(scores)}."
    fig, axes = figure(alt, columns=len(scores), size=(720, 360))
    for ax, (name, score) in zip(axes, scores.items(), strict=True):
        plane(ax, X, margin=0.5)
        shaded(ax, on_grid(ax, score))
        points(ax, X)
        ax.set_title(name)
    return fig


def digit_aucs(aucs: Mapping[str, Sequence[float]]) -> Figure:
    """Each detector's AUC, with each digit in turn as the normal one."""
    alt = f"The AUC with each digit as the normal one, for: {'; '.join(aucs)}."
    fig, ax = figure(alt, size=(820, 320))
    keys = []
    for place, (name, (colour, marker)) in enumerate(zip(aucs, LINES, strict=False)):
        style: dict[str, Any] = {"color": colour, "marker": marker, "linestyle": "none"}
        ax.plot(np.arange(10) + 0.16 * (place - (len(aucs) - 1) / 2), aucs[name], **style)
        keys.append(key(name, **style))
    for digit in range(1, 10, 2):
        ax.axvspan(digit - 0.5, digit + 0.5, color=FAINT, alpha=0.35, linewidth=0)
    ax.set(xlabel="the normal digit", ylabel="AUC", xticks=range(10), xlim=(-0.5, 9.5))
    legend(fig, *keys)
    return fig
