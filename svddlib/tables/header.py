"""Find the column names among the titles, station details and units at the top of a table."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from .notation import SAMPLE, as_numbers, is_missing, is_number
from .questions import Ambiguous

WIDE = 100  # columns that are looked at
UNIT = re.compile(r"[\[(].*[\])]|\S{0,4}[°%/µ]\S{0,4}|[kmMchG]?(g|m|s|L|Pa|V|A|W|Hz|N|K|bar)|min|h")
MISTYPED = re.compile(r"[^a-zA-Z]?\d.*\d|\D*\d*[.,]\d+$|\d+\D?$")


def find_header(top: pd.DataFrame) -> list[int]:
    """The rows that hold the column names, which may be none."""
    rows = (n for n, row in enumerate(top.values) if not str(row[0]).startswith("# "))
    start = next((n for n in rows if any(map(is_number, top.values[n, :WIDE]))), 0)
    top = top.iloc[: start + SAMPLE, :WIDE]
    number = top.map(is_number)
    number[top.iloc[:, 0].astype(str).str.startswith("# ")] = False  # a comment is never data
    word = ~number & ~top.map(is_missing)
    counts, filled = number.sum(axis=1), top.count(axis=1)
    if not counts.any():
        return [filled.idxmax()]
    # The data is the kind of row that holds most of the numbers. It tells which columns there are.
    typical = counts == counts.groupby(counts).sum()[::-1].idxmax()
    used, numeric = top[typical].notna().any(), number[typical].mean() > 0.5
    numbers, words = number.loc[:, numeric].sum(axis=1), word.loc[:, numeric].sum(axis=1)
    wide = 2 * filled > filled[typical].median()
    data = wide & (2 * numbers > numeric.sum())
    first = int(data.idxmax())

    def merit(row: int) -> tuple[int, bool, int]:
        """Most names that are not units, and none beyond the data. Then, nearest to the data."""
        names = {str(cell).strip() for cell in top.loc[row, word.loc[row] & used]}
        count = sum(not UNIT.fullmatch(name) for name in names) - word.loc[row, ~used].sum()
        return count, row < first, -abs(row - first)

    # Names may follow a line of station details that has numbers, but not three rows of data.
    wordy = top.index[wide & (words > numbers) & (data.cumsum() < 3)]
    named = [r for r in wordy if not mistyped(top.loc[r, numeric]) and (r < first or words[r] > 1)]
    if _is_scale(top.loc[data, numeric]) and all(filled[row] < used.sum() for row in named):
        if numeric.sum() < 5 and filled[first] == used.sum():
            choices = {"names": {"header_row": first}, "data": {"header_row": 0}}
            raise Ambiguous(f"Row {first} may hold column names or data.", choices)
        return [first]
    if not named:
        return []
    best = max(named, key=merit)
    groups = filled.get(best - 1, 0) > 1 and not top.loc[best].dropna().is_unique
    return [best - 1, best] if groups else [best]


def column_names(header: pd.DataFrame) -> list[str]:
    """The names in the header's fullest row or, if that has repeats, in all its rows together."""
    rows = [row for _, row in header.astype("string").iterrows()]
    fullest = max(rows, key=lambda row: (row.count(), row.nunique()))
    if len(rows) == 1 or fullest.dropna().is_unique:
        rows = [fullest]
    else:
        rows[0] = rows[0].ffill()  # a merged cell fills only its first column
    parts = zip(*(row.fillna("") for row in rows), strict=True)
    return [" ".join(" ".join(words).split()) for words in parts]


def distinct(names: Sequence[str]) -> list[str]:
    """The names, with a number for each that is missing and a suffix for each repeat."""
    result: dict[str, None] = {}
    seen: Counter[str] = Counter()
    for number, given in enumerate(names, start=1):
        name = given = given or f"column {number}"
        while name in result:
            seen[given] += 1
            name = f"{given} ({seen[given] + 1})"
        result[name] = None
    return list(result)


def mistyped(cells: pd.Series) -> bool:
    """Whether these cells are all readings, such as <0.01 or 1.5x, and not names or units."""
    return all(MISTYPED.match(str(cell).strip()) for cell in cells if not is_missing(cell))


def _is_scale(rows: pd.DataFrame) -> bool:
    """Whether the first row alone runs in even steps, as wavelengths over a spectrum do."""

    def even(row: pd.Series) -> bool:
        steps = np.diff(as_numbers(row, ".").fillna(as_numbers(row, ",")).dropna())
        slack = 0.5 if len(steps) > 9 else 1e-9
        return bool(len(steps) and steps[0] and np.allclose(steps, steps[0], rtol=slack))

    return (
        len(rows) > 1
        and even(rows.iloc[0])
        and not all(even(row) for _, row in rows[1:4].iterrows())
    )
