"""The point editor: add, drag, mark and delete points, and watch the boundary follow."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from .. import datasets, plots
from ..bandwidth import default_gamma
from ..estimators import SVDD
from ..kernels import Array
from ..live import Lab, button, class_counts, slider
from ..live.tuning import LIVE_ROWS

EMPTY_VIEW = [[-2, -2], [2, 2]]


class PointEditor(Lab):
    """Edit points in the plane. `X` and `negatives` give them back as arrays."""

    alt = "Points that you can add, drag and delete, with the SVDD boundary that follows them."
    model: SVDD | None

    def __init__(self, X: ArrayLike | None = None, negatives: ArrayLike | None = None) -> None:
        rows, self.names = _rows(datasets.banana(40) if X is None else X)
        known = _rows(negatives)[0]
        self.points = np.vstack([rows, known])
        if len(self.points) > LIVE_ROWS:
            raise ValueError(f"The editor takes up to {LIVE_ROWS:,} points. Give it a sample.")
        self.marked = np.arange(len(self.points)) >= len(rows)
        self._cleared = self.points[:0], self.marked[:0]
        sigma = (2 * default_gamma(rows)) ** -0.5 if len(rows) else 1.0
        super().__init__(
            sigma=slider("σ", sigma, sigma / 8, sigma * 8, log=True),
            nu=slider("ν", 0.05, 0.002, 1, log=True),
            add=button("Add at centre"),
            mark=button("Mark / unmark"),
            delete=button("Delete"),
            clear=button("Clear"),
        )

    @property
    def X(self) -> Array:
        return self.points[~self.marked]

    @property
    def negatives(self) -> Array:
        return self.points[self.marked]

    def backdrop(self, fig: plots.Figure, ax: Axes) -> None:
        plots.plane(
            ax, self.points if len(self.points) else EMPTY_VIEW, margin=0.5, names=self.names
        )
        plots.legend(fig, "inside", plots.key("on", "on"), "outside", "negative")

    def handles(self) -> dict[Axes, Array]:
        return {self.axes: self.points}

    def dragged(self, ax: Axes, index: int, position: Array) -> None:
        self.points[index] = position

    def pressed(self, ax: Axes, position: Array) -> None:
        self.points, self.marked = np.vstack([self.points, position]), np.append(self.marked, False)
        self.selected = (ax, len(self.points) - 1)

    def changed(self, name: str) -> None:
        if name == "add":
            self.pressed(self.axes, self.axes.viewLim.get_points().mean(axis=0))
        elif name == "mark" and self.selected:
            self.marked[self.selected[1]] ^= True
        elif name == "delete" and self.selected:
            self.deleted(*self.selected)
        elif name == "clear":  # with no points left, the same button brings them back
            now, self.selected = (self.points, self.marked), None
            self.points, self.marked = (now[0][:0], now[1][:0]) if len(now[0]) else self._cleared
            self._cleared = now

    def deleted(self, ax: Axes, index: int) -> None:
        self.points, self.marked = np.delete(self.points, index, 0), np.delete(self.marked, index)
        self.selected = None

    def draw(self, ax: Axes) -> list[str]:
        self.model = None
        self.controls["mark"].disabled = self.controls["delete"].disabled = not self.selected
        can_undo = len(self.points) == 0 < len(self._cleared[0])
        self.controls["clear"].description = "Undo clear" if can_undo else "Clear"
        plots.points(ax, self.negatives, "negative")
        help_line = (
            "Click an empty spot to add a point. Click a point to select, drag or delete it."
        )
        if len(self.X) == 0:
            return ["There are no normal points, so there is no boundary.", help_line]
        model = SVDD(nu=self["nu"], sigma=self["sigma"]).fit(self.X, negatives=self.negatives)
        self.model = model
        plots.region(ax, model)
        plots.points(ax, self.X, model.kkt_class_)
        lines: list[str] = [class_counts(model.kkt_class_)]
        if len(self.negatives):
            inside = np.sum(model.anomaly_score(self.negatives) < 0)
            lines.append(f"Known anomalies still inside: {inside} of {len(self.negatives)}")
        return [*lines, help_line]


def _rows(X: ArrayLike | None) -> tuple[Array, tuple[str, str]]:
    """As `plots.two_columns`, but there may be no rows."""
    if X is None or not np.size(X):
        return np.empty((0, 2)), plots.layers.COLUMNS
    return plots.two_columns(X)
