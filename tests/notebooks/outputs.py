"""Compare what a cell prints here with what it printed on another processor."""

import re
from decimal import Decimal

NUMBER = re.compile(r"([-−+]?\d+(?:,\d{3})*(?:\.\d*)?(?:e[-+]?\d+)?)")
NOISE = Decimal("1e-9")  # a certified fit's gap may be anything below this
STEPS = Decimal("0.1")  # rounding breaks SMO's ties, so its path is longer or shorter by a share


def text(cell):
    return "".join(
        output.get("text") or output.data.get("text/plain", "")
        for output in cell.get("outputs", [])
    )


def differences(stored, fresh):
    """The words and numbers that differ by more than rounding can explain, in pairs."""
    old, new = NUMBER.split(stored), NUMBER.split(fresh)
    words = [["".join(part.split()) for part in parts[::2]] for parts in (old, new)]
    if words[0] != words[1]:
        return [(stored, fresh)]
    numbers = zip(old[1::2], new[1::2], words[0][1:], strict=True)
    return [(a, b) for a, b, unit in numbers if not agree(a, b, unit)]


def agree(first, second, unit):
    """Counts are equal, except of steps. Other numbers may differ by one in the last digit."""
    a, b = (Decimal(number.replace("−", "-").replace(",", "")) for number in (first, second))
    if unit.startswith("steps"):
        return abs(a - b) <= STEPS * a
    rounded = re.search(r"\.\d|e", f"{first} {second}")
    last_digit = Decimal(10) ** min(a.as_tuple().exponent, b.as_tuple().exponent) if rounded else 0
    return abs(a - b) <= max(last_digit, NOISE * max(1, abs(a)))
