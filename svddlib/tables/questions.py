"""What to ask when a file can be read in more than one way."""

import json
from typing import Any

import pandas as pd

from .notation import SAMPLE, is_missing, is_number, marks_of


class Ambiguous(ValueError):
    """`choices` gives, for each reading in words, the arguments of `read_table` that select it."""

    def __init__(self, cause: str, choices: dict[str, dict[str, Any]]) -> None:
        super().__init__(cause, choices)
        self.cause, self.choices = cause, choices

    def __str__(self) -> str:
        ways = [
            ", ".join(
                f"{name}={json.dumps(value, ensure_ascii=False)}" for name, value in options.items()
            )
            + f" ({words})"
            for words, options in self.choices.items()
        ]
        return f"{self.cause}\nGive " + ",\nor ".join(ways) + "."


def check_cells(
    cells: pd.Series, values: pd.Series, mark: str | None, delimiter: str | None, options: Any
) -> None:
    """Ask about a cell, in a column of numbers, that is two numbers or none."""
    said = cells.dropna().astype(object)
    words = said[said.map(type).eq(str)]
    # 1.234 is taken as a decimal unless semicolons, or whole numbers beside it, cast doubt on that.
    if mark is None and len(words):
        doubt = delimiter == ";" or (delimiter != "," and words.str.isdigit().any())
        for row, cell in words[words.str.contains("[.,]" if doubt else ",")].items():
            if len(marks_of(cell)) == 2:
                raise Ambiguous(
                    f"In column {cells.name!r}, row {row}, the mark in {cell!r} may be a decimal "
                    "mark or may group thousands.",
                    {"decimal commas": {"decimal": ","}, "decimal points": {"decimal": "."}},
                )
    bad = said[[row for row, cell in said[values.isna()].items() if not is_missing(cell)]]
    advice = "Use one decimal mark" if any(map(is_number, bad)) else "Correct or empty such cells"
    per_cent = words[["%" in cell for cell in words]]
    if bad.empty and len(per_cent) < values.count():
        bad, advice = per_cent, "Write a per cent sign in every cell, or in none"
    if len(bad):
        places = ", ".join(f"{cell!r:.40} in row {row}" for row, cell in bad.iloc[:3].items())
        more = f" and {len(bad) - 3} more such cells" * (len(bad) > 3)
        choices: dict[str, Any] = {"the column is text": {"text": [*options["text"], cells.name]}}
        if len(bad) <= 10:
            choices["such rows are not data"] = {"set_aside": options["set_aside"] + [*bad.index]}
        if delimiter and values.loc[: bad.index[0]].count() < SAMPLE:
            choices["that row holds the names"] = {"header_row": int(bad.index[0])}
        cause = f"Column {cells.name!r} holds numbers, but also {places}{more}. {advice}."
        raise Ambiguous(cause, choices)
