"""The helper library of the course: exact SVDD and one-class SVM, figures and live labs.

`labs` and `plots` load matplotlib and ipywidgets, so they load only when asked for.
"""

from importlib import import_module
from typing import Any

from .calibration import CalibratedDetector
from .estimators import OCSVM, SVDD
from .solver import SolverError
from .whitened import WhitenedSVDD

__all__ = [
    "OCSVM",
    "SVDD",
    "CalibratedDetector",
    "SolverError",
    "WhitenedSVDD",
    "rank_rows",
    "read_table",
]
_ON_FIRST_USE = {"rank_rows": ".ranking", "read_table": ".tables"}  # they load the file readers


def __getattr__(name: str) -> Any:
    if name in _ON_FIRST_USE:
        return getattr(import_module(_ON_FIRST_USE[name], __name__), name)
    if name in ("datasets", "labs", "plots", "tables"):
        return import_module(f".{name}", __name__)
    raise AttributeError(f"module 'svddlib' has no attribute {name!r}")
