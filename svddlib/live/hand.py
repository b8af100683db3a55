"""Turn presses, drags and keys on the picture into moves of a lab's handles."""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from ..kernels import Array

if TYPE_CHECKING:
    from .lab import Lab

REACH = 24  # how many page pixels from a handle a press still takes it: about a fingertip
ARROWS = {"ArrowLeft": (-1, 0), "ArrowRight": (1, 0), "ArrowUp": (0, 1), "ArrowDown": (0, -1)}


class Drag(NamedTuple):
    """One handle's move in a straight line, which the static site plays for its reader."""

    words: str
    ax: Axes
    handle: int
    end: ArrayLike


class Hand:
    """Positions arrive as shares of the picture's width and height, from its lower left."""

    def __init__(self, lab: "Lab") -> None:
        self.lab = lab
        self.press_number = 0.0
        self.grip = np.zeros(2)  # from the pointer to the handle, so that it does not jump

    def press(self, number: float, x: float, y: float) -> None:
        lab, pixel = self.lab, self.lab.fig.transFigure.transform((x, y))
        self.press_number, lab.selected, nearest = number, None, REACH * lab.picture.density
        for ax, index, spot in self._spots():
            if (distance := float(np.linalg.norm(spot - pixel))) < nearest:
                lab.selected, nearest, self.grip = (ax, index), distance, spot - pixel
        for ax in lab.handles():
            if lab.selected is None and ax.bbox.contains(*pixel):
                self.grip = np.zeros(2)
                lab.pressed(ax, ax.transData.inverted().transform(pixel))

    def drag(self, number: float, x: float, y: float) -> None:
        if number == self.press_number and self.lab.selected:
            self._move(*self.lab.selected, self.lab.fig.transFigure.transform((x, y)) + self.grip)

    def key(self, key: str, shift: bool) -> None:
        lab, spots = self.lab, self._spots()
        order = [(ax, index) for ax, index, _ in spots]
        if not order:
            return
        if key in ("Delete", "Backspace"):
            if lab.selected in order:
                lab.deleted(*lab.selected)
        elif lab.selected not in order:
            lab.selected = order[0]
        elif key == " ":
            lab.selected = order[(order.index(lab.selected) + (-1 if shift else 1)) % len(order)]
        else:
            ax, index, spot = spots[order.index(lab.selected)]
            self._move(
                ax, index, spot + np.multiply(ax.bbox.size, ARROWS[key]) * (0.05 if shift else 0.01)
            )

    def _spots(self) -> list[tuple[Axes, int, Any]]:
        """Every handle, with its place in pixels."""
        return [
            (ax, index, spot)
            for ax, handles in self.lab.handles().items()
            for index, spot in enumerate(ax.transData.transform(np.reshape(handles, (-1, 2))))
        ]

    def _move(self, ax: Axes, index: int, pixel: Array) -> None:
        within = np.clip(pixel, ax.bbox.min, ax.bbox.max)
        self.lab.dragged(ax, index, ax.transData.inverted().transform(within))
