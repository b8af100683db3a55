"""The base of every lab: controls in, one picture and one read-out out."""

import gc
import threading
from collections.abc import Callable, Iterator
from functools import partial
from math import isclose
from typing import Any

import ipywidgets as widgets
from matplotlib.axes import Axes

from ..kernels import Array
from ..parallel import one_blas_thread
from ..plots import Figure, points
from ..plots.canvas import DENSITY
from ..plots.style import own_style
from . import layout, notebook
from .controls import SLIDERS
from .hand import Drag, Hand
from .picture import Painter, Picture
from .readout import as_html, error_line, facts, remark
from .typed import enter


class Lab:
    """A live picture. A lab sets `alt`, passes its controls by name, and writes two methods.

    `backdrop` sets up what stays: limits, labels and legends. `draw` adds what moves, with
    ordinary matplotlib calls, and is called afresh for each frame. `lab["C"]` is the value of
    the control named C.

    Attributes
    ----------
    controls, sliders : dict
        The widgets by name. Setting one's `value` draws exactly one frame before it returns.
    picture, readout : widget
        Their `value` is the JPEG and the HTML now shown. `picture.size` is in page pixels.
    error : exception or None
        Why there is no picture, if there is none.
    selected : (Axes, int) or None
        The handle that was last picked.
    """

    alt: str
    size = (520, 480)  # page pixels; up to 540 wide, the controls fit beside the picture
    main = ""  # the slider with the finest steps on the static site, if not the first
    panels: dict[str, Any] = {}  # options for `plots.figure`, such as {"columns": 2}

    def __init__(self, **controls: Any) -> None:
        self.controls = controls
        self.sliders = {name: c for name, c in controls.items() if isinstance(c, SLIDERS)}
        self.error: BaseException | None = None
        self.selected: tuple[Axes, int] | None = None
        self._lock = threading.RLock()  # a widget's callback may run beside the cell's own code
        self._updating = False
        self._narrow = False
        self._remarks: list[str] = []  # for the next frame's read-out only
        self._hand = Hand(self)
        interactive = type(self).handles is not Lab.handles
        self.picture = Picture(alt=self.alt, size=list(self.size), interactive=interactive)
        self.rebuild()
        self.readout = widgets.HTML(_dom_classes=["svdd-readout"])
        panel = widgets.Box([*controls.values(), self.readout], _dom_classes=["svdd-panel"])
        self.widget = widgets.Box([self.picture.view, panel], _dom_classes=["svdd-lab"])

        for name, control in controls.items():
            if isinstance(control, widgets.Button):
                control.on_click(lambda _, name=name: self.update(partial(self.changed, name)))
            elif control.has_trait("value"):
                control.observe(partial(self._on_control, name), "value")
        self.picture.on_msg(self._on_message)
        self.picture.observe(lambda e: self.update(partial(self._hand.drag, *e.new)), "pointer")
        self.picture.observe(lambda _: self.update(self._match_screen), "density")
        self.picture.observe(lambda event: self.arrange(event.new), "room")
        notebook.close_with_cell(self.close)
        self.update()

    # What a lab writes

    def backdrop(self, fig: Figure, axes: Any) -> None:
        """Set up the axes. What is drawn here lies under everything that `draw` adds."""
        raise NotImplementedError

    def draw(self, axes: Any) -> list[str]:
        """Add one frame to the axes, and return the lines of its read-out."""
        raise NotImplementedError

    def changed(self, name: str) -> None:
        """React to one control before the frame. Setting other controls here draws nothing."""

    def handles(self) -> dict[Axes, Array]:
        """The positions that a mouse, a finger or the keyboard can pick, for each panel."""
        return {}

    def dragged(self, ax: Axes, index: int, position: Array) -> None:
        """Move the handle with this index. The position is always within the view."""

    def deleted(self, ax: Axes, index: int) -> None:
        """React to the Delete key, on the handle with this index."""

    def pressed(self, ax: Axes, position: Array) -> None:
        """React to a press away from every handle."""

    def acted(self, action: str, row: int) -> None:
        """React to a click on a `readout.action`."""

    def tour(self) -> Iterator[Drag]:
        """The drags that the static site's slider steps along, if the lab has no slider."""
        yield from ()

    # What a lab uses

    def __getitem__(self, name: str) -> Any:
        return self.controls[name].value

    def rebuild(self) -> None:
        """Make the backdrop again, for new limits or labels. This takes many frames' time."""
        make = layout.narrow if self._narrow else layout.wide
        with own_style():
            fig, axes = make(self.alt, self.size, self.panels, self.backdrop)
        self._painter = Painter(fig, self.picture.density)
        replacing = hasattr(self, "fig")
        self.fig, self.axes, self.selected = fig, axes, None
        if replacing:
            gc.collect()  # the old figure, now: later, Python would pause a drag to do it

    def arrange(self, room: float = layout.UNLIMITED) -> None:
        """Suit the picture to a page this many pixels wide, and keep the lab's state.

        With too little room the panels stand one above another. The browser calls this itself.
        """
        with self._lock:
            if (narrow := layout.is_narrow(self.size, room)) != self._narrow:
                self._narrow = narrow
                self.update(self._rearrange)

    def update(self, change: Callable[[], None] = lambda: None) -> None:
        """Make a change and draw one frame. An error takes the picture's place, in words."""
        followers = [self.readout, *self.sliders.values()]
        with self._lock, one_blas_thread(), own_style(), notebook.after_the_picture(followers):
            if self._updating:
                return
            self._updating = True
            try:
                change()
                with self._painter.frame():
                    lines = self.draw(self.axes)
                    if self.selected:
                        ax, index = self.selected
                        points(ax, self.handles()[ax][index], "selected")
                self.error = None
            except (Exception, KeyboardInterrupt) as error:
                self._painter.clear()
                self.error, lines = error, [error_line(error)]
            finally:
                self._updating = False
            self.picture.size, self.picture.value = list(self.fig.page_size), self._painter.jpeg()
            self.readout.value, self._remarks = as_html([*self._remarks, *lines]), []

    def download(self, name: str, content: bytes) -> None:
        """Offer a file through the browser, which overwrites nothing."""
        self.picture.send({"download": name}, [content])

    def close(self) -> None:
        """Free the widgets and the figure. The lab's data and its still picture remain."""
        with self._lock:
            notebook.close_all(self.widget)
            self.picture.close()
            # IPython keeps every cell's last value in `Out`, so the lab itself will not go away.
            self._updating, self.selected = True, None  # no further frame is drawn
            for name in "_painter", "fig", "axes":
                vars(self).pop(name, None)
        gc.collect()  # a figure refers to itself, and holds megabytes that Python does not count

    def _match_screen(self) -> None:
        self._painter = Painter(self.fig, self.picture.density)

    def _rearrange(self) -> None:
        panels, selected = self.fig.axes, self.selected
        self.rebuild()
        if selected:
            self.selected = (self.fig.axes[panels.index(selected[0])], selected[1])

    def _typed(self, label: str, text: str) -> None:
        """Give a slider the number that was typed beside it, or say why not."""
        for name, slider in self.sliders.items():
            if slider.description == label and not slider.disabled:
                before = slider.value
                if words := enter(slider, text):
                    self._remarks = [remark(words)]
                if slider.value != before:
                    self.changed(name)

    def _on_control(self, name: str, event: Any) -> None:
        # On first showing a slider, the browser sends its value back with the last digit changed.
        if not (name in self.sliders and isclose(event.old, event.new, rel_tol=1e-14)):
            self.update(partial(self.changed, name))

    def _on_message(self, _: Picture, message: dict[str, Any], buffers: object) -> None:
        if "press" in message:
            self.update(partial(self._hand.press, *message["press"]))
        elif "typed" in message:
            self.update(partial(self._typed, message["label"], message["typed"]))
        elif "action" in message:
            self.update(partial(self.acted, message["action"], message["row"]))
        else:
            self.update(partial(self._hand.key, message["key"], message["shift"]))

    def _ipython_display_(self) -> None:
        self.picture.density = DENSITY  # for the still; the browser then asks for its own
        settings = facts({slider.description: slider.value for slider in self.sliders.values()})
        caption = as_html([settings] if settings else []) + self.readout.value
        with self._lock:
            notebook.show(self.fig.pixels(), self.alt, self.picture.size[0], caption, self.widget)
