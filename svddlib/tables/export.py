"""A ranked table as a file for a spreadsheet."""

import re
from typing import Any

import pandas as pd

from .header import distinct
from .layout import InFrame
from .notation import is_missing, is_number
from .read import Table
from .roles import has_own_index
from .rows import ADDED


def as_csv(table: Table, results: pd.DataFrame) -> bytes:
    """Every row of the table, with each cell as it was written, and the columns of `results`.

    The file is UTF-8 with a BOM, has no live formulas, and keeps a text file's decimal mark.
    """
    delimiter = table.data.attrs.get("delimiter")
    decimal = table.data.attrs["decimal"] if delimiter else "."
    ranked = results.set_axis(table.rows[results.index])
    order = [*ranked.index, *table.aside]

    own = table.place.written().loc[order]
    own = own[[name for name in own if name in table.data or own[name].count()]]
    added = ranked.iloc[:, -len(ADDED) :].set_axis(ADDED, axis=1).reindex(order)
    added.loc[list(table.aside), "class"] = [f"set aside: {why}" for why in table.aside.values()]
    if isinstance(table.place, InFrame) and has_own_index(table.data):
        names = table.place.index.to_flat_index()[own.index - 1]
        own.insert(0, results.columns[0], names, allow_duplicates=True)
    elif results.shape[1] > table.data.shape[1] + len(ADDED) and not has_own_index(table.data):
        own.insert(0, "row", ranked.iloc[:, 0].astype("Int64"), allow_duplicates=True)

    both = pd.concat([own, added], axis=1)
    both.columns = [_inert(name) for name in distinct([*both.columns])]
    for name in both.select_dtypes(["object", "string", "category"]):
        both[name] = pd.Series([*map(_inert, both[name])], both.index, dtype=object)
    separator = ";" if decimal == "," or delimiter == ";" else ","
    text = both.to_csv(index=False, sep=separator, decimal=decimal, lineterminator="\r\n")
    return text.encode("utf-8-sig")


def _inert(cell: Any) -> Any:
    """A spreadsheet would run text that starts like a formula. An apostrophe stops that."""
    formula = isinstance(cell, str) and re.match(r"\s*[=+\-@]", cell)
    return f"'{cell}" if formula and not (is_number(cell) or is_missing(cell)) else cell
