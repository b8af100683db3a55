"""The sliders for C, σ and ν, with ranges that suit the data and leave no position infeasible."""

from typing import Any

from .controls import set_span, slider

LIVE_ROWS = 2000  # a model of more rows than this cannot keep up with the hand
LABELS = {"C": "C", "sigma": "σ", "nu": "ν"}


def sliders(N: int, nu: float, sigma: float) -> dict[str, Any]:
    """The three sliders by name, for N rows, at this ν and with this σ in the middle."""
    spans = _spans(N, nu) | {"sigma": (sigma, sigma / 16, sigma * 16)}
    return {name: slider(label, *spans[name], log=True) for name, label in LABELS.items()}


def refit(sliders: dict[str, Any], N: int) -> None:
    """Suit C and ν to a new number of rows. ν stays."""
    for name, span in _spans(N, sliders["nu"].value).items():
        set_span(sliders[name], *span)


def link(sliders: dict[str, Any], moved: str, N: int) -> None:
    """If C or ν was moved, move the other: ν = 1/(NC), and C = 1/(Nν)."""
    if moved in ("C", "nu"):
        sliders["nu" if moved == "C" else "C"].value = 1 / (N * sliders[moved].value)


def _spans(N: int, nu: float) -> dict[str, tuple[float, float, float]]:
    nu = max(nu, 1 / N)
    return {"C": (1 / (N * nu), 1 / N, 1), "nu": (nu, 1 / N, 1)}
