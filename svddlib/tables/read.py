"""`read_table`: CSV, TSV and xlsx files, as people save them."""

import unicodedata
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import pandas as pd

from .aside import not_data
from .layout import InFile, InFrame
from .notation import SAMPLE, as_numbers, holds_numbers, is_number, proven_mark
from .questions import Ambiguous, check_cells
from .roles import IDENTIFIER

RowList = Collection[int | str]


def read_table(
    source: Any,
    *,
    header_row: int | Sequence[int] | None = None,
    text: Collection[str] = (),
    decimal: str | None = None,
    delimiter: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    unnamed: str | None = None,
    set_aside: Collection[int | str] = (),
    keep: Collection[int | str] = (),
) -> pd.DataFrame:
    """Read a table, with its numbers as numbers. Where it is ambiguous, say what would settle it.

    Rows that are not data, such as units, notes and totals, are set aside, and listed with their
    reasons in `attrs["set aside"]`. An unnamed first column becomes the index. A cell that is not
    a number, in a column of numbers, is an error.

    Parameters
    ----------
    source : path, binary file, bytes, DataFrame or array
        CSV, TSV or xlsx, up to 250 MB. Of a DataFrame, only the text cells are read again.
    header_row : int or list of int, optional
        The row or rows of the column names, numbered from 1 as in a spreadsheet. 0 means none.
    text : list of str
        Columns to keep as text.
    decimal : {".", ","}, optional
    delimiter, encoding, sheet : str, optional
    unnamed : {"first", "last"}, optional
        Which column has no name, if the rows have one cell more than the header.
    set_aside, keep : list of int or str
        Rows to set aside, and rows to take as data after all: by number, or by a cell's text.

    Examples
    --------
    >>> read_table(b"Oven 3\\nlot;mass\\nA;1,5\\nB;2,25\\n")
      lot  mass
    0   A  1.50
    1   B  2.25
    """
    return Table(**locals()).data


class Table:
    """`data` is what `read_table` returns, and `rows` gives the file's row for each of its rows.

    The decimal mark of a table that was read `beside` this one settles doubtful cells.
    """

    def __init__(
        self,
        source: Any,
        beside: "Table | None" = None,
        text: Collection[str] = (),
        decimal: str | None = None,
        set_aside: RowList = (),
        keep: RowList = (),
        **layout: Any,
    ) -> None:
        if decimal not in (None, ".", ","):
            raise ValueError(f'decimal must be "." or ",", but it is {decimal!r}.')
        if isinstance(source, np.ndarray):
            source = pd.DataFrame(source).rename(columns=lambda n: f"column {n + 1}")
        text, set_aside, self._alone = _listed(text), _listed(set_aside), beside is None
        frame = isinstance(source, pd.DataFrame)
        self.place = place = InFrame(source) if frame else InFile(source, text, decimal, **layout)
        cells = place.cells
        if self._alone and (unknown := [name for name in text if name not in cells]):
            cause = f"text= names {unknown}, but the columns are {list(cells)!r:.300}."
            raise Ambiguous(cause, {"without it": {"text": [n for n in text if n in cells]}})
        text += place.attrs.get("text", [])

        # Only text is parsed. Each column goes by its own decimal mark, or else by the file's.
        words = {name: _sample(cells[name]) for name in cells.select_dtypes(["object", "string"])}
        parsed = [name for name in words if name not in text and _is_numeric(name, words[name])]
        marks = {name: decimal or proven_mark(cells[name]) for name in parsed}
        proven = {place.mark, *marks.values()} - {None}
        self.mark: str | None = (
            proven.pop() if len(proven) == 1 else beside.mark if beside else None
        )
        values = cells[[] if frame else cells.columns.drop(list(words))].copy()
        for name in parsed:
            values[name] = as_numbers(cells[name], marks[name] or self.mark or ".")

        self.found = {} if place.head is None else not_data(cells, values, place.head)
        aside, kept = dict.fromkeys(self._find(set_aside), "on request"), self._find(keep)
        aside |= {row: why for row, why in self.found.items() if row not in kept}
        self.aside = dict(sorted(aside.items()))
        data, values = cells.drop(list(self.aside)), values.drop(list(self.aside))
        for name in parsed:
            mark, options = marks[name] or self.mark, {"text": text, "set_aside": set_aside}
            check_cells(data[name], values[name], mark, place.attrs.get("delimiter"), options)
        read = {name: [*map(_plain, data[name])] for name in words if name not in values}
        read |= {name: _narrowed(column.to_numpy()) for name, column in values.items()}
        data = pd.DataFrame(dict(data.items()) | read, data.index)

        self.rows, self.data = data.index, place.finished(data)
        self.data.attrs = (
            place.attrs | {"text": text} | ({"decimal": self.mark} if self.mark else {})
        )
        if self.aside or not frame:
            firsts = {row: next(iter(cells.loc[row].dropna()), "") for row in self.aside}
            listed = [f"{row} ({first!s:.20})" for row, first in firsts.items()]
            self.data.attrs |= {"set aside": self.aside, "left out": listed}

    def _find(self, wanted: RowList) -> list[int]:
        cells, rows = self.place.cells, []
        for entry in _listed(wanted):
            found = cells.eq(entry).any(axis=1) if isinstance(entry, str) else cells.index == entry
            if self._alone and not found.any():
                raise ValueError(f"No row below the names has the number, or a cell, {entry!r}.")
            rows += cells.index[found].tolist()
        return rows


def _listed(given: Any) -> list[Any]:
    return [given] if np.isscalar(given) else list(given)


def _sample(column: pd.Series) -> list[Any]:
    filled = column.dropna()
    return filled.iloc[:: len(filled) // SAMPLE + 1].tolist()


def _is_numeric(name: str, sample: list[Any]) -> bool:
    """A12 among the numbers of a column named ID is no typing error."""
    return holds_numbers(sample) and (all(map(is_number, sample)) or not IDENTIFIER.search(name))


def _narrowed(values: np.ndarray) -> np.ndarray:
    whole = np.all((values == values.round()) & (np.abs(values) < 2**53))
    return values.astype("int64") if whole else values


def _plain(cell: Any) -> str | None:
    """A cell of text. Only an empty one is missing: NA may be a name."""
    text = "" if pd.isna(cell) else unicodedata.normalize("NFC", str(cell))
    return text.replace("\xa0", " ").strip() or None
