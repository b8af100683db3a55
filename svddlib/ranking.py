"""`rank_rows`: from a table to its odd rows, with a flag and a reason for each."""

import warnings
from collections.abc import Iterable
from functools import cached_property
from typing import Any

import pandas as pd

from .calibration import GrossFaultWarning
from .kernels import Array
from .reasons import blame, reasons
from .screening import AgainstReference, WithinTable
from .tables.read import Table
from .tables.roles import default_columns
from .tables.rows import Rows
from .whitened import NU, SIGMA
from .whitening import Whitening

RATE = 0.01
FEWEST_ROWS = 5


def rank_rows(
    table: Any,
    new: Any = None,
    *,
    rate: float | None = None,
    columns: Iterable[str] | None = None,
    nu: float = NU,
    sigma: float = SIGMA,
    standardise: bool = True,
    **options: Any,
) -> pd.DataFrame:
    """Every row, most anomalous first, with its `rank`, `score`, `flagged`, `class` and `why`.

    Parameters
    ----------
    table : path or DataFrame
        Alone, a table that may hold faults. With `new`, a table of normal rows.
    new : path or DataFrame, optional
        The rows to rank against those of `table`.
    rate : float, optional
        The share of normal rows to flag. The default is 1%, or the least that a small table
        allows, which is 1/(N + 1). Gross faults are flagged on top of this share, if
        `standardise` is on.
    columns : list of str, optional
        By default the measurements: not text, dates, identifiers, clocks or labels.
    nu, sigma, standardise
        As for `WhitenedSVDD`.
    **options
        Passed to `read_table`, for both tables.

    Examples
    --------
    >>> from svddlib.tables import examples
    >>> rank_rows(examples.batches()).iloc[0][["batch", "flagged", "why"]].tolist()
    ['B-042', 'yes', 'pH high (+12 SD)']
    """
    first = Table(table, **options)
    second = None if new is None else Table(new, beside=first, **options).data
    ranking = Ranking(first.data, second, columns, standardise, nu, sigma)
    results = ranking.results(ranking.default_rate if rate is None else rate)
    if new is not None and ranking.gross_cells:
        warnings.warn(GrossFaultWarning.naming(ranking.gross_cells), stacklevel=2)
    return results


class Ranking:
    """The work behind `rank_rows`, kept so that a lab can change the rate, ν or σ at once."""

    def __init__(
        self,
        table: pd.DataFrame,
        new: pd.DataFrame | None,
        columns: Iterable[str] | None,
        standardise: bool,
        nu: float,
        sigma: float,
    ) -> None:
        if len(table) < FEWEST_ROWS:
            raise ValueError(
                f"The table has only {len(table)} rows, and {FEWEST_ROWS} are needed. Put one "
                "sample in each row, and one measurement in each column."
            )
        columns = default_columns(table, new) if columns is None else columns
        self.columns = (
            [columns] if isinstance(columns, str) else [*dict.fromkeys(map(str, columns))]
        )
        if not self.columns:
            raise ValueError("The model needs at least one column of numbers. Choose one.")
        self.reference = Rows(table, self.columns)
        self.rows = self.reference if new is None else Rows(new, self.columns)
        X = self.reference.X
        if len(X) < FEWEST_ROWS:
            raise ValueError(
                f"Only {len(X)} rows have a number in every chosen column, and {FEWEST_ROWS} are "
                "needed. Leave out the columns that have many empty cells."
            )
        if len(self.rows.X) == 0:
            raise ValueError("No row of the second table has a number in every chosen column.")
        self.least_rate = 1 / (len(X) + 1)
        self.default_rate = max(RATE, self.least_rate)
        self.screen = (
            WithinTable(X, standardise, nu, sigma)
            if new is None
            else AgainstReference(X, self.rows.X, standardise, nu, sigma)
        )

    def scores(self, rate: float) -> Array:
        """Each complete row's score less the threshold, so that a positive one is flagged."""
        return self.screen.scores - self.screen.threshold(rate)

    def results(self, rate: float) -> pd.DataFrame:
        """The table that `rank_rows` returns."""
        return self.rows.results(self.scores(rate), self.why)

    @cached_property
    def why(self) -> list[str]:
        """The reason for each complete row. It does not depend on the rate, ν or σ."""
        return reasons(self.rows.X, self.normal, self.columns)

    @cached_property
    def normal(self) -> Whitening:
        """The medians, spreads and correlations of the first table, without its gross faults."""
        return Whitening(self.reference.X[~self.screen.gross])

    @cached_property
    def gross_cells(self) -> list[str]:
        """The worst cell of each row of the first table that was left out as a gross fault."""
        X, names = self.reference.X[self.screen.gross], self.reference.names[self.screen.gross]
        worst = blame(X, self.normal).argmax(axis=1)
        return [
            f"{self.columns[j]} = {row[j]:g} in {names.name} {name}"
            for row, j, name in zip(X, worst, names, strict=True)
        ]
