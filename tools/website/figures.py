"""A wide figure, arranged again for a phone."""

import warnings
from itertools import combinations

from matplotlib.text import Text

from svddlib.live.layout import NARROW, grid_cells, stack_panels
from svddlib.plots import Figure
from svddlib.plots.layers import LEGEND_STYLE

MOST_PANELS = 4
TALLEST = 330  # page pixels, for one of several panels
LEGEND = 60  # page pixels, for the rows that a legend gains


def stack(fig: Figure) -> bool:
    """Make the figure narrow, with its panels one above another, and draw it.

    Returns False, and the figure is then of no use, if its words would collide or be cut off.
    """
    cells = grid_cells(fig)
    if len(cells) > MOST_PANELS or not any(ax.axison for ax in cells):
        return False  # a diagram or a row of images has no axes, and cannot be squeezed
    fig.draw_without_rendering()
    faults, height = _faults(fig), fig.page_size[1]
    height = stack_panels(fig, height, TALLEST) or height
    fig.resize((NARROW, height + LEGEND * len(fig.legends)))
    for legend in list(fig.legends):  # `Figure.legend` takes as many columns as there is room for
        labels = [text.get_text() for text in legend.get_texts()]
        legend.remove()
        fig.legend(legend.legend_handles, labels, ncols=len(labels), **LEGEND_STYLE)

    with warnings.catch_warnings(record=True) as complaints:  # of a layout that has no room
        warnings.simplefilter("always")
        fig.agg.draw()
    return not complaints and _faults(fig) <= faults


def _faults(fig: Figure) -> int:
    """How many texts leave the picture, plus how many pairs of them overlap."""
    texts: list[Text] = [text for legend in fig.legends for text in legend.get_texts()]
    for ax in [*fig.axes, *(child for panel in fig.axes for child in panel.child_axes)]:
        texts += [ax.title, ax.xaxis.label, ax.yaxis.label, *ax.texts]
        texts += legend.get_texts() if (legend := ax.get_legend()) else []
        low, high = sorted(ax.get_xlim())
        if ax.axison:
            texts += [t for t in ax.get_xticklabels() if low <= t.get_position()[0] <= high]
    shown = [text for text in texts if text.get_visible() and text.get_text()]
    boxes = [Text.get_window_extent(text).padded(-1) for text in shown]  # without any arrow
    cut = sum(box.x0 < 0 or box.x1 > fig.bbox.width for box in boxes)
    return cut + sum(one.overlaps(other) for one, other in combinations(boxes, 2))
