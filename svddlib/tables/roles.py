"""What each column of a table is, and so which ones a model should start with."""

import re

import numpy as np
import pandas as pd

IDENTIFIER = re.compile(
    r"(?i:(^|[\W_])(id|code|zip|serial|date|timestamp)$|^(no\.?|nr\.?|#|row|index|lot|batch|sample)$"
    r"|(lot|batch|sample|serial|part|run|user|patient|customer|order)[\W_]*(id|no\.?|nr\.?|number)$)"
    r"|[\W_]([Nn][or]\.?|#)$|[a-z]I[Dd]$|番号|日付"
)
CLOCK = re.compile(r"(?i:time|elapsed|zeit|時[間刻]|^t\W+(m?s|sec|min|h)\b)|^ts?$")
LABEL = re.compile(
    r"(?i:(^|[\W_]|^is)(anomaly|anomalous|abnormal|outlier|label|class|target|fault|faulty"
    r"|failure|failed|defect|defective|fraud|attack|flag|flagged))$|異常|ラベル"
)
MOST_CLASSES = 25


def column_roles(table: pd.DataFrame) -> dict[str, str]:
    """What each column is: a "measurement", or else the reason to leave it out."""
    return {name: _role(name, column) for name, column in table.items()}


def _role(name: str, column: pd.Series) -> str:
    values = column.dropna()
    if values.empty:
        return "empty"
    if column.dtype.kind not in "iuf":
        dates = (
            values.head(20).astype(str).str.match(r"\d{1,4}[-/. 年]\w{1,3}[-/. 月]\d{1,4}|\d+:\d\d")
        )
        if column.dtype.kind in "mM" or dates.all():
            return "date"
        return "identifier" if 2 * len(values) > len(column) and values.is_unique else "text"
    numbers = values.to_numpy(float)
    low, high, whole = numbers.min(), numbers.max(), np.array_equal(numbers, numbers.round())
    if whole and IDENTIFIER.search(name):
        return "identifier"
    named_label = LABEL.search(name) or (name == "y" and high <= 1)
    if named_label and whole and low >= -1 and high <= MOST_CLASSES:
        return "label"
    if 2 * len(values) < len(column):
        return "mostly empty"
    if low == high:
        return "constant"
    counts_up = len(values) > 2 and high - low == len(values) - 1
    if whole and (counts_up or name.endswith("ID")) and values.is_unique:
        return "identifier"
    if len(values) >= 10 and values.is_monotonic_increasing and CLOCK.search(name):
        return "clock"
    return "measurement"


def has_own_index(table: pd.DataFrame) -> bool:
    """Whether the index says more than 0, 1, 2, …"""
    return bool(table.index.name) or not table.index.equals(pd.RangeIndex(len(table)))


def row_names(table: pd.DataFrame) -> pd.Series:
    """What to call each row: its index, its first identifier, date or clock, or its number."""
    if has_own_index(table):
        return pd.Series(table.index.to_flat_index(), name=table.index.name or "row")
    roles = column_roles(table)
    for wanted in "identifier", "date", "clock":
        for name in (name for name, role in roles.items() if role == wanted):
            if table[name].nunique() > 1:
                return table[name].reset_index(drop=True)
    return pd.Series(np.arange(1, len(table) + 1), name="row")


def numeric_columns(table: pd.DataFrame) -> list[str]:
    """The columns that a model could use."""
    return [n for n, column in table.items() if column.dtype.kind in "iuf" and column.notna().any()]


def default_columns(table: pd.DataFrame, new: pd.DataFrame | None = None) -> list[str]:
    """The measurements, and any constant that the new rows could depart from."""
    watched = [] if new is None else numeric_columns(new)
    roles = column_roles(table)
    if "measurement" not in roles.values():
        raise ValueError(
            f"No column of numbers can serve as a measurement: {roles!r:.200}. If the columns "
            'have run together, name the separator, such as delimiter=":".'
        )
    return [
        name
        for name, role in roles.items()
        if role == "measurement" or (role == "constant" and name in watched)
    ]
