"""Numbers as people write them: 1.234,5 and (1.5) and ▲1.5 and 90%."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice
from numbers import Real

import numpy as np
import pandas as pd

MISSING = {"", "na", "n/a", "n.a.", "n.a", "nan", "null", "none", "nil", "missing", "nd", "n.d."}
MISSING |= {"-", "--", "---", "–", "—", ".", "?", "<na>", "#n/a", "#na", "欠損", "欠測"}
MISSING |= {"#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
SIGNS = re.compile(r"\s*[%$€£¥]\s*")
NEGATIVE = re.compile(r"^(?:[−–▲△]\s*(.+)|\((.*\d.*)\)|([\d.,]+)-)$")
SAMPLE = 50  # cells of a column that decide whether it holds numbers, and with which mark
MOST_DIGITS = 15  # a longer whole number is a serial number, and a float would round it

# A number with this decimal mark: its thousands may be grouped by the other mark or by spaces.
NUMBER = {
    mark: re.compile(
        rf"[+-]?(([1-9]\d{{0,2}}([{group} '’]\d{{3}})+|\d+)([{mark}]\d*)?|[{mark}]\d+)(e[+-]?\d+)?"
        r"|[+-]?inf(inity)?"
    )
    for mark, group in (".,", ",.")
}


@lru_cache(4096)
def tidy(cell: str) -> str:
    """A cell with plain digits, spaces and minus sign, and without a per cent or currency sign."""
    if not cell.isascii() and not set(cell) & set("⁰¹²³⁴⁵⁶⁷⁸⁹"):  # 10² is not 102
        cell = unicodedata.normalize("NFKC", cell)
    cell = cell.strip().lower()
    return NEGATIVE.sub(r"-\1\2\3", SIGNS.sub("", cell) or cell)


def marks_of(cell: str) -> set[str]:
    """The decimal marks under which a cell is a number: both for 12 or 1,234, and none for text."""
    cell = tidy(cell)
    return {mark for mark, pattern in NUMBER.items() if pattern.fullmatch(cell)}


def is_number(cell: object) -> bool:
    if isinstance(cell, str):
        return bool(marks_of(cell))
    return isinstance(cell, Real) and not isinstance(cell, bool) and cell == cell  # NaN is not


def is_missing(cell: object) -> bool:
    return tidy(cell) in MISSING if isinstance(cell, str) else bool(pd.isna(cell))


def holds_numbers(cells: Iterable[object]) -> bool:
    """Whether at least a third of the cells are numbers, and those are not codes such as 007."""
    said = [cell for cell in cells if not is_missing(cell)]
    numbers = [str(cell).strip() for cell in said if is_number(cell)]
    codes = all(map(str.isdigit, numbers)) and any(
        len(cell) > MOST_DIGITS or (cell[0] == "0" and len(cell) > 1) for cell in numbers
    )
    return 3 * len(numbers) >= len(said) and not codes


def proven_mark(cells: Iterable[object]) -> str | None:
    """The decimal mark that more of the text cells need, if any needs one."""
    marked = (cell for cell in cells if isinstance(cell, str) and ("." in cell or "," in cell))
    readings = [*map(marks_of, islice(marked, 10 * SAMPLE))]
    point, comma = readings.count({"."}), readings.count({","})
    return None if point == comma else "." if point > comma else ","


def as_numbers(cells: pd.Series, mark: str) -> pd.Series:
    """The cells as floats, with NaN for any that is not a number. A typed number stays as it is."""
    plain = str.maketrans(dict.fromkeys(".,' ’") | {mark: "."})

    def value(cell: object) -> object:
        if not isinstance(cell, str):
            return cell if is_number(cell) else np.nan
        return cell.translate(plain) if NUMBER[mark].fullmatch(cell := tidy(cell)) else np.nan

    places, distinct = pd.factorize(cells, use_na_sentinel=False)
    return pd.Series(np.array([*map(value, distinct)], dtype=float)[places], cells.index)
