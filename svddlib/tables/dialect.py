"""What separates a text file's cells, and whether its quotes enclose them."""

import csv
from statistics import mode

from .notation import is_number
from .questions import Ambiguous

LAST = 30  # of the first lines, these are past any title


def find_delimiter(lines: list[str]) -> str:
    """The separator that leaves most digits in cells that are numbers. One column gets a tab."""
    lines = [line[:2000].strip(" ") for line in lines if line.strip()]
    single = [line for line in lines if is_number(line)]
    if 2 * len(single) > len(lines):
        return _within_a_number(single, lines[: lines.index(single[0])][-1:])

    def digits(delimiter: str) -> tuple[float, int]:
        rows = (_split(line, delimiter) for line in lines[-LAST:])
        cells = [cell for row in rows if len(row) > 1 for cell in row]
        return sum(len(cell) for cell in cells if is_number(cell)), len(cells)

    best = max("\t;,|", key=digits)
    mostly_digits = 3 * digits(" ")[0] > len("".join(lines[-LAST:]))
    return " " if mostly_digits and not digits(best)[0] else best


def quoting(lines: list[str], delimiter: str) -> int:
    """Quotes are only text, such as ditto marks, if each line with an odd one is a whole row."""
    usual = mode(line.count(delimiter) for line in lines)
    odd = {line.count(delimiter) for line in lines if line.count('"') % 2}
    return csv.QUOTE_NONE if odd == {usual} else csv.QUOTE_MINIMAL


def _within_a_number(lines: list[str], above: list[str]) -> str:
    """10,5 and 106 564 are each one number or two. The line of names may tell which."""
    for delimiter, enough in (",", any), (" ", all):
        names = _split(above[0], delimiter) if above else []
        if len(names) != 1 and enough(delimiter in line for line in lines):
            if delimiter == "," and names and ", " not in above[0]:  # "mass, g" may be one name
                return delimiter
            choices = {"several": {"delimiter": delimiter}, "one": {"delimiter": "\t"}}
            raise Ambiguous(f"The line {lines[0]!r} may hold one number or several.", choices)
    return "\t"


def _split(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
