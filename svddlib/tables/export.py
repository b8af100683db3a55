"""A ranked table as a file for a spreadsheet."""

import re
from typing import Any

import pandas as pd


def as_csv(table: pd.DataFrame) -> bytes:
    """CSV for Excel: UTF-8 with a BOM, no live formulas, and the marks of the file it came from."""

    def inert(cell: Any) -> Any:
        return f"'{cell}" if isinstance(cell, str) and re.match(r"\s*[=+\-@]", cell) else cell

    safe = table.rename(columns=inert)
    for name in (name for name in safe if safe[name].dtype.kind == "O"):
        safe[name] = safe[name].map(inert)
    decimal = table.attrs.get("decimal", ".")
    separator = ";" if decimal == "," or table.attrs.get("delimiter") == ";" else ","
    text = safe.to_csv(index=False, sep=separator, decimal=decimal, lineterminator="\r\n")
    return text.encode("utf-8-sig")
