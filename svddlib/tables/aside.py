"""Rows that are not data: units, notes, repeats of the header, and summaries."""

import re
from collections.abc import Callable
from functools import cache
from math import prod
from typing import Any

import numpy as np
import pandas as pd

from .header import mistyped
from .notation import SAMPLE, is_number

LONGEST_FOOTER = 12  # rows
COINCIDENCE = 2e-3  # without a label, a summary must be this unlikely to be an ordinary row
STATISTICS: dict[str, Callable[..., Any]] = {
    "total": np.sum,
    "mean": np.mean,
    "total or mean": lambda x: np.array([x.sum(), x.mean()]),
    "count": len,
    "standard deviation": lambda x: np.std(x, ddof=1),
    "population's standard deviation": np.std,
    "variance": lambda x: np.var(x, ddof=1),
    "minimum": np.min,
    "maximum": np.max,
}


def not_data(cells: pd.DataFrame, values: pd.DataFrame, head: pd.DataFrame) -> dict[int, str]:
    """The reason for each row to be set aside. `values` has the columns of numbers, as floats."""
    middle = cells.iloc[len(cells) // 4 : len(cells) // 2 + 1].iloc[:SAMPLE]
    shapes = {name: set(map(_shape, middle[name])) for name in cells if name not in values}

    def unlike(name: str, cell: object) -> bool:
        return _shape(cell) not in shapes[name] if name in shapes else not is_number(cell)

    def labelled(row: int) -> bool:
        """Whether the row begins unlike the others. A remark further along it is no label."""
        first = cells.loc[row].first_valid_index()
        names = {first, *(shapes.keys() & cells.columns[:1])}
        return not _mistyped_after(first, cells.loc[row], values.loc[row]) and any(
            unlike(name, cells.at[row, name]) for name in names
        )

    reasons, readings = {}, values.notna().any(axis=1) | values.columns.empty
    above = {row: _said(head.columns, line) for row, *line in head.itertuples()}
    for row, *line in cells[~readings].itertuples():
        said = above.get(row) or _said(cells.columns, line)
        words = " ".join(map(str, said.values()))
        if words and not any(map(str.isalnum, words)):
            reasons[row] = "a rule"
        elif said.keys() - shapes and any(
            said.items() <= above[n].items() for n in above if n < row
        ):
            reasons[row] = "repeats the header"
        elif words.startswith("# ") or (len(said) == 1 < len(line) and unlike(*said.popitem())):
            reasons[row] = "a note"
    first_reading = np.argmax((values.notna() & (values != 1)).any(axis=1))  # 1 is also a unit
    for row in cells.index[: min(first_reading, LONGEST_FOOTER)]:
        if not mistyped(cells.loc[row, values.columns[values.loc[row].isna()]]):
            reasons[row] = "units"

    body = values[readings & ~values.index.isin(list(reasons))]
    if len(body) and labelled(body.index[0]):
        reasons |= _summaries(body[::-1], labelled)
    return reasons | _summaries(body, labelled)


def _summaries(rows: pd.DataFrame, labelled: Callable[[int], bool]) -> dict[int, str]:
    """The longest run of last rows that are statistics of all the rows above it.

    Its first row must be labelled, or too unlikely to match by chance. Failing that, the whole
    run may be.
    """
    numbers, fallback = np.asfortranarray(rows, float), dict[int, str]()
    for start in range(max(len(rows) - LONGEST_FOOTER, 3), len(rows)):
        found, chances = dict[int, str](), []
        for row, cells in zip(rows.index[start:], numbers[start:], strict=True):
            label = labelled(row)
            name, chance = _statistic(cells, numbers[:start], label or bool(found))
            if not (name or (found and label)):
                break
            found[row] = f"the {name} of the other rows" if name else "part of a summary"
            chances.append(0 if label and name else chance)
        else:
            if chances[0] < COINCIDENCE:
                return found
            fallback = found if prod(chances) < COINCIDENCE else fallback
    return fallback


def _statistic(row: np.ndarray, above: np.ndarray, with_median: bool) -> tuple[str, float]:
    """What this row is of those above, to its last digit, and how likely that is by chance."""
    filled = np.flatnonzero(np.isfinite(row))
    statistics = STATISTICS | ({"median": np.median} if with_median else {})  # it takes a sort
    finite = cache(lambda n: above[:, n][np.isfinite(above[:, n])])
    for name, statistic in statistics.items() if row[filled].any() else ():
        chances = []
        for n in filled:
            column = finite(n)
            decimals = len(np.format_float_positional(row[n]).partition(".")[2])
            slack = min(0.5 * 10.0**-decimals, 0.05 * abs(row[n])) + 1e-9 * abs(row[n])
            if len(column) < 2 or np.abs(statistic(column) - row[n]).min() > slack + 1e-12:
                break
            chances.append(_chance(row[n], slack, column))
        else:
            twins = np.mean((above[:, filled] == row[filled]).all(axis=1))
            return name, max(prod(chances), twins)
    return "", 1.0


def _chance(value: float, slack: float, column: np.ndarray) -> float:
    """Roughly how often an ordinary cell of this column would come as near to the value."""
    evenly = 2 * slack / (np.ptp(np.append(column, value)) or slack or 1)
    beyond = 1 if column.min() <= value <= column.max() else 2 / (len(column) + 1)
    return max(np.mean(np.abs(column - value) <= slack), evenly * beyond)


def _mistyped_after(first: str, cells: pd.Series, values: pd.Series) -> bool:
    unread = values.index[values.isna()].drop(first, errors="ignore")
    return bool(cells[unread].count())


def _said(names: pd.Index, line: list[Any]) -> dict[str, Any]:
    return {name: cell for name, cell in zip(names, line, strict=True) if pd.notna(cell)}


def _shape(cell: object) -> tuple[bool, bool, bool]:
    text = "" if pd.isna(cell) else str(cell)
    return bool(text), bool(re.search(r"\d", text)), len(text) > 1 and not re.search(r"\d", text)
