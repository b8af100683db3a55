"""Things to draw on an `Axes`. Static figures and live labs use the same ones.

None of them moves the view, so set its limits yourself, or with `plane`.
"""

from collections.abc import Callable
from functools import cache
from importlib.metadata import distribution
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.lines import Line2D
from matplotlib.patches import Circle
from numpy.typing import ArrayLike

from ..kernels import Array
from .palette import BOUNDARY, CLASSES, MARKERS, TINT

COLUMNS = ("column 1", "column 2")  # x₁ and x₂ are rows in this course
LONGEST = 32  # characters of an axis label
LABELS = {"on": "on the boundary", "negative": "known anomaly"}
LEGEND_STYLE: dict[str, Any] = {
    "loc": "outside upper center",
    "frameon": False,
    "handletextpad": 0.4,
    "handlelength": 1.5,
    "columnspacing": 1.2,
    "borderpad": 0.1,
}


def plane(ax: Axes, X: ArrayLike, margin: float = 0.15, names: tuple[str, str] = COLUMNS) -> None:
    """Set up a square view around X, with equal scales and labelled axes."""
    low, high = np.min(X, axis=0).astype(float), np.max(X, axis=0).astype(float)
    middle = (low + high) / 2
    half = (1 + margin) * (high - low).max() / 2 or max(np.abs(middle).max(), 1.0)
    ax.set(xlim=middle[0] + [-half, half], ylim=middle[1] + [-half, half], aspect="equal")
    name_axes(ax, *names)
    ax.spines[:].set_visible(True)
    ax.locator_params(nbins=5)


def name_axes(ax: Axes, x: str, y: str) -> None:
    """Label the axes with a user's text, in which $ is a dollar and Japanese is legible."""
    x, y = _shortened(x, y)
    ax.set_xlabel(x, parse_math=False, family=_fonts())
    ax.set_ylabel(y, parse_math=False, family=_fonts())


def _shortened(*names: str) -> list[str]:
    """Names that fit an axis. A long one shows the part in which it differs from the other."""
    whole = [" ".join(name.split()) for name in names]
    differ = (n for n, letters in enumerate(zip(*whole, strict=False)) if len(set(letters)) > 1)
    alike = next(differ, min(map(len, whole)))
    start = alike - LONGEST // 3 if alike > LONGEST - 4 and max(map(len, whole)) > LONGEST else 0
    parts = ["…" + name[start:] if start else name for name in whole]
    return [part if len(part) <= LONGEST else part[: LONGEST - 1] + "…" for part in parts]


@cache
def _fonts() -> list[str]:
    # Importing matplotlib_fontja would change the font of the user's own figures too.
    file = distribution("matplotlib-fontja").locate_file("matplotlib_fontja/fonts/ipaexg.ttf")
    fontManager.addfont(str(file))
    return ["DejaVu Sans", "IPAexGothic"]


def points(
    ax: Axes, X: ArrayLike, kind: ArrayLike = "data", scale: float = 1, **style: Any
) -> None:
    """Draw rows as markers. `kind` is a key of `MARKERS`, or one a row, such as `kkt_class_`."""
    rows, kinds = np.reshape(X, (-1, 2)), np.asarray(kind)
    scale *= np.clip((300 / max(len(rows), 1)) ** 0.25, 0.5, 1)  # smaller in a crowd
    for name in [str(kind)] if kinds.ndim == 0 else np.unique(kinds):
        marker = MARKERS[name] | {"ms": scale * MARKERS[name]["ms"]} | style
        x, y = (rows if kinds.ndim == 0 else rows[kinds == name]).T
        ax.add_artist(Line2D(x, y, linestyle="none", **marker))


def line(ax: Axes, x: ArrayLike, y: ArrayLike, **style: Any) -> None:
    """Draw a line in the style of a boundary."""
    ax.add_artist(Line2D(x, y, **BOUNDARY | style))


def circle(ax: Axes, centre: ArrayLike, radius: float, **style: Any) -> None:
    """Draw a circle in the style of a boundary."""
    angle = np.linspace(0, 2 * np.pi, 241)
    x, y = np.asarray(centre)[:, None] + radius * np.array([np.cos(angle), np.sin(angle)])
    line(ax, x, y, **style)


def filled_circle(ax: Axes, centre: ArrayLike, radius: float) -> None:
    """Draw a boundary circle, and tint its inside."""
    ax.add_artist(Circle(tuple(np.asarray(centre)), radius, zorder=0, **TINT))
    circle(ax, centre, radius)


def kept_in_view(ax: Axes, centre: Array, radius: Callable[[Array], float], home: Array) -> Array:
    """The centre, moved towards `home` until its circle is in view. The circle at `home` is."""
    low, high = ax.viewLim.get_points()

    def fits(b: Array) -> bool:
        return bool(radius(b) <= min(*(b - low), *(high - b)))

    if fits(centre):
        return centre
    for _ in range(20):
        middle = (home + centre) / 2
        home, centre = (middle, centre) if fits(middle) else (home, middle)
    return home


def legend(fig: Figure, *entries: str | Line2D) -> None:
    """A legend above the axes, so never over the data.

    An entry is a key of `MARKERS` or a result of `key`. The default is the three classes.
    """
    handles = [
        key(LABELS.get(entry, entry), entry) if isinstance(entry, str) else entry
        for entry in entries or CLASSES
    ]
    fig.legend(handles=handles, ncols=len(handles), **LEGEND_STYLE)


def key(label: str, kind: str | None = None, **style: Any) -> Line2D:
    """A legend entry: a marker of this kind, or else a line."""
    base = BOUNDARY if kind is None else MARKERS[kind] | {"linestyle": "none"}
    return Line2D([], [], label=label, **base | style)
