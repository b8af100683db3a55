"""Sliders, menus, switches and buttons, all of them plain ipywidgets."""

from collections.abc import Iterable, Mapping
from math import log10
from typing import Any

import ipywidgets as widgets
from traitlets import CFloat


class _OneWay:
    """A slider that the kernel can move without the browser reporting that as the user's move.

    The browser's slider sends back every value that it is given. In a drag those echoes arrive
    late, and two linked sliders would pull each other back. It stays quiet while
    `continuous_update` is off, so the new value travels in one message with that switch.
    """

    def send_state(self: Any, key: Any = None) -> None:
        keys = [key] if isinstance(key, str) else key or ()
        if {"value", "min", "max"} & set(keys) and self.continuous_update and self.comm:
            state = self.get_state(keys) | {"continuous_update": False}
            self.comm.send({"method": "update", "state": state, "buffer_paths": []})
            key = "continuous_update"
        widgets.Widget.send_state(self, key)


class LogSlider(_OneWay, widgets.FloatLogSlider):
    value = CFloat(1).tag(sync=True, echo_update=False)  # an echo would hold up the picture


class LinearSlider(_OneWay, widgets.FloatSlider):
    value = CFloat().tag(sync=True, echo_update=False)


SLIDERS = (LogSlider, LinearSlider, widgets.IntSlider)


def slider(
    label: str, value: float, low: float, high: float, log: bool = False, format: str = ".3g"
) -> Any:
    """A slider in true units. It counts in whole numbers if `value`, `low` and `high` are `int`.

    Other sliders have no steps, so that a typed or assigned value stays exactly as given.
    """
    shared = {"description": label, "value": value}
    if log:
        return LogSlider(
            min=log10(low), max=log10(high), step=None, readout_format=format, **shared
        )
    if all(isinstance(number, int) for number in (value, low, high)):
        return widgets.IntSlider(min=low, max=high, **shared)
    return LinearSlider(min=low, max=high, step=None, readout_format=format, **shared)


def set_span(log_slider: LogSlider, value: float, low: float, high: float) -> None:
    """Give a logarithmic slider a new value and new ends, in one step."""
    with log_slider.hold_trait_notifications():
        log_slider.min, log_slider.max, log_slider.value = log10(low), log10(high), value


def choice(label: str, options: Iterable[str] | Mapping[str, Any]) -> widgets.Dropdown:
    """A menu of names, or of names that stand for values. The first is chosen."""
    listed = list(options.items() if isinstance(options, Mapping) else options)
    return widgets.Dropdown(description=label, options=listed)


def toggle(label: str, value: bool = False) -> widgets.Checkbox:
    """A switch."""
    return widgets.Checkbox(description=label, value=value, indent=False)


def button(label: str) -> widgets.Button:
    """A button. The lab's `changed` hears of each click."""
    return widgets.Button(description=label)
