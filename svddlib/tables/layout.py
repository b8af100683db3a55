"""Where a table lies in a file or a DataFrame: its column names, and the cells below them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from . import files
from .header import column_names, distinct, find_header
from .notation import SAMPLE, holds_numbers, proven_mark
from .questions import Ambiguous


class InFile:
    """A file's `cells`, under their names and by row number, and the `head` above them."""

    def __init__(
        self,
        source: Any,
        text: list[str],
        decimal: str | None,
        header_row: int | Sequence[int] | None = None,
        delimiter: str | None = None,
        encoding: str | None = None,
        sheet: str | None = None,
        unnamed: str | None = None,
    ) -> None:
        data = files.read_bytes(source)
        if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):  # xlsx, and the older xls
            self._grid, delimiter = files.sheet_grid(data, sheet), None
        else:
            self._grid, delimiter = files.text_grid(data, encoding, delimiter)
        self.attrs: dict[Any, Any] = {"delimiter": delimiter, "decimal": "."}
        top = self._grid(0, files.TOP + int(np.max(header_row or 0))).dropna(how="all")
        if top.empty:
            raise ValueError("The file is empty. Save it again, with the table in it.")
        given = [row for row in np.ravel(header_row or []) if row in top.index]
        if header_row and not given:
            raise ValueError(f"header_row={header_row} is empty. Rows are numbered from 1.")
        header = find_header(top) if header_row is None else given
        names = column_names(top.loc[header]) if header else [""] * top.shape[1]
        if (
            names[0] == "#"
            and delimiter == " "
            and top.iloc[-1].count() < len([*filter(None, names)])
        ):
            names = [*names[1:], ""]  # the names are a comment, as numpy writes them
        if unnamed == "first":  # R's write.table leaves out the cell above its row names
            names = ["", *names[:-1]]
        self._after, self._names = max(header, default=0), distinct(names)
        self._given, self._extra = dict(zip(self._names, names, strict=True)), unnamed

        sample = top.loc[self._after + 1 :].iloc[:SAMPLE]
        if sample.empty:
            raise ValueError("The file has column names but no rows. If not, give header_row=0.")
        typed = [n for n in top if self._names[n] not in text and holds_numbers(sample[n])]
        self.mark = decimal or proven_mark(sample[typed].to_numpy().ravel())
        # With no mark known, one that never occurs leaves every cell that has one as text.
        cells = self._grid(self._after, None, typed, self.mark or "\1")
        if cells.isna().all(axis=1).any():  # a row of NAs stays, and only an empty one goes
            cells = cells.loc[self.written().dropna(how="all").index]
        self.cells = cells.set_axis(self._names, axis=1)
        self.head = top.loc[: self._after + 3].set_axis(self._names, axis=1)

    def written(self) -> pd.DataFrame:
        """The rows below the names, with each cell as it was written."""
        return self._grid(self._after).set_axis(self._names, axis=1)

    def finished(self, data: pd.DataFrame) -> pd.DataFrame:
        """Without the empty columns that have no name, and with an unnamed first one as index."""
        if data.empty:
            raise ValueError("Every row is set aside. Bring some back with keep=.")
        data = data[[name for name in data if self._given[name] or data[name].count()]]
        first, last = data.columns[[0, -1]]
        named = any(self._given.values())
        if named and not self._given[last] and self._extra != "last":
            raise Ambiguous(
                f"Row {data[last].first_valid_index()} has more cells than there are column names. "
                "Look for a stray separator, such as a decimal comma.",
                {f"the {end} column has no name": {"unnamed": end} for end in ("last", "first")},
            )
        data = data.reset_index(drop=True)
        if named and not self._given[first]:
            index = pd.Index(data.pop(first)).rename(None)
            data.index = data.index if index.equals(data.index + 1) else index
        return data


class InFrame:
    """The same for a DataFrame, whose rows are numbered from 1 and are all taken as data."""

    head = mark = None

    def __init__(self, frame: pd.DataFrame) -> None:
        self.attrs, self.index = frame.attrs, frame.index
        self.cells = frame.set_axis(distinct([*map(str, frame.columns)]), axis=1)
        self.cells.index = pd.RangeIndex(1, len(frame) + 1)

    def written(self) -> pd.DataFrame:
        return self.cells

    def finished(self, data: pd.DataFrame) -> pd.DataFrame:
        return data.set_axis(self.index[data.index - 1])
