"""Check what the caller passed, and say what to do when it cannot be used."""

import re
from numbers import Real
from typing import Any, cast

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.sparse import issparse
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_array, validate_data

from .arrays import Array, Rows

MOST_ROWS = {"auto": 1_000_000, "cvxopt": 5_000}  # cvxopt holds several N × N matrices
MOST_COLUMNS = 20_000
MOST_VALUES = 200_000_000
LARGEST = 1e100  # the square of a value, and sums of such squares, must not overflow


class BadCell(ValueError):
    """A cell that no model can use. Whoever passed on a part of a table can renumber its row."""

    def __init__(self, name: str, value: float, row: int, column: int) -> None:
        super().__init__(name, value, row, column)
        self.name, self.value, self.row, self.column = name, value, row, column

    def __str__(self) -> str:
        place = f"in row {self.row}, column {self.column} (counting from 0)"
        if np.isfinite(self.value):
            return f"{self.name} holds {self.value:g} {place}. Rescale it to below {LARGEST:g}."
        return (
            f"{self.name} holds {'NaN' if np.isnan(self.value) else 'infinity'} {place}. "
            "Drop such rows, or fill them in (sklearn.impute.SimpleImputer)."
        )


def check_size(*tables: Any, solver: str = "auto") -> None:
    """Refuse too much data from its shape alone, before any of it is copied."""
    rows = columns = 0
    for table in tables:
        shape: Any = getattr(table, "shape", ())
        if isinstance(table, list | tuple) and table:
            shape = (len(table), np.size(table[0]))
        if len(shape) == 2:
            rows, columns = rows + shape[0], max(columns, shape[1])
    if rows > MOST_ROWS[solver]:
        other = ' Or use solver="auto".' if solver == "cvxopt" else ""
        raise ValueError(
            f"There are {rows:,} rows, and the limit is {MOST_ROWS[solver]:,}. Fit a sample: "
            f"the model can then score any number of rows.{other}"
        )
    if columns > MOST_COLUMNS or rows * columns > MOST_VALUES:
        raise ValueError(
            f"There are {rows:,} rows of {columns:,} columns, and the limits are {MOST_COLUMNS:,} "
            f"columns and {MOST_VALUES:,} values. Choose fewer columns, or fit a sample."
        )


def checked_rows(
    X: ArrayLike,
    model: BaseEstimator | None = None,
    reset: bool = False,
    name: str = "X",
    sparse: bool = False,
) -> Array:
    """X as a table of finite float64. A `model` records (`reset`) or compares its columns."""
    types = X.dtypes.items() if isinstance(X, pd.DataFrame) else [(name, getattr(X, "dtype", None))]
    if dates := [str(column) for column, kind in types if getattr(kind, "kind", "") in ("m", "M")]:
        raise ValueError(
            f"{name} holds dates or times, in {', '.join(dates)}. They are not measurements: leave "
            "them out, or make them the index."
        )
    if issparse(X):
        refuse_sparse(X, unless=sparse)
        X = cast(Any, X).toarray()
    options: dict[str, Any] = {"dtype": np.float64, "order": "C", "ensure_all_finite": False}
    try:
        if model is None:
            rows = check_array(X, **options)
        else:
            rows = validate_data(model, X, reset=reset, **options)
    except (ValueError, TypeError) as error:
        if not re.search("could not convert|not '(datetime|Timestamp)", str(error)):
            raise
        raise ValueError(
            f"{name} holds text or dates ({error}). Leave out such columns, or encode them."
        ) from None
    if not -LARGEST <= rows.min() <= rows.max() <= LARGEST:
        row, column = np.argwhere(~(np.abs(rows) <= LARGEST))[0]
        raise BadCell(name, rows[row, column], row, column)
    return rows


def refuse_sparse(X: Any, unless: bool = False) -> None:
    """For the parts of the library that need dense rows."""
    if issparse(X) and not unless:
        raise TypeError("X is a sparse matrix, which only SVDD and OCSVM take. Give X.toarray().")


def checked_weights(sample_weight: ArrayLike | None, N: int) -> Array:
    """One finite, non-negative weight for each of N rows."""
    if sample_weight is None:
        return np.ones(N)
    weight = np.asarray(sample_weight, dtype=float)
    if weight.ndim == 0:
        weight = np.full(N, weight)
    if weight.shape != (N,):
        raise ValueError(f"sample_weight has shape {weight.shape}. Give one weight a row: ({N},).")
    if not (np.isfinite(weight) & (weight >= 0)).all():
        raise ValueError(
            "sample_weight holds a negative value, NaN or infinity. Use 0 to leave a row out, and "
            "fit(X, negatives=…) for known anomalies."
        )
    if not weight.any():
        raise ValueError("Every sample weight is zero. Give at least one row a positive weight.")
    return weight


def positive(name: str, value: Any) -> float:
    """A parameter that must be a finite number above 0."""
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 < float(value) < np.inf:
        raise ValueError(f"{name} must be a finite number above 0, but it is {value!r}.")
    return float(value)


def merge_repeats(X: Array, weight: Array) -> tuple[Array, Array, Rows]:
    """The distinct rows of positive weight, their total weights, and which one each came from.

    They come back sorted, so nothing later can depend on the order of X, or on whether a row
    was repeated or weighted.
    """
    if not weight.all():
        X, weight = X[weight > 0], weight[weight > 0]
    order, group = X[:, 0].argsort(), np.arange(len(X))
    if not np.diff(X[order, 0]).all():  # only rows that start alike can be equal
        as_bytes = (X + 0.0).view(f"V{8 * X.shape[1]}").ravel()  # adding 0.0 turns −0.0 into 0.0
        distinct, group = np.unique(as_bytes, return_inverse=True)
        X = distinct.view(float).reshape(-1, X.shape[1])
        weight = np.asarray(np.bincount(group, weight), dtype=float)
        order = X[:, 0].argsort(kind="stable")
    place = np.empty_like(order)
    place[order] = np.arange(len(X))
    return X.take(order, axis=0), weight[order], place[group]
