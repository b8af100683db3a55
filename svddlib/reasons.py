"""Why a row is odd, in words such as "pH high (+17 SD); mass low (−3 SD)"."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from .kernels import Array
from .whitening import Whitening

NOTABLE = 3  # standard deviations
MOST_REASONS = 3
PARTNER = 0.7  # of the largest residual: a broken correlation shows in both of its columns


def blame(X: Array, normal: Whitening) -> Array:
    """How far out each cell is: in its column or given the rest of its row, whichever is more."""
    return np.maximum(np.abs(normal.scaling(X)), np.abs(normal.residuals(X)))


def reasons(X: Array, normal: Whitening, names: Sequence[str]) -> list[str]:
    """For each row, the column that is most to blame, and then any others that stand out.

    A cell is measured from its column's median. One that is ordinary in its column, but does not
    fit the rest of its row, is measured from what that rest predicts.
    """
    scaling, size, residuals = normal.scaling, blame(X, normal), normal.residuals(X)
    rows, first = np.arange(len(X)), size.argmax(axis=1)
    spread = np.where(scaling.constant, 1, scaling.deviation)
    alone = np.where(scaling.constant, scaling(X), (X - scaling.median) / spread)
    extreme = np.abs(alone) >= NOTABLE
    misfit = ~extreme & (np.abs(residuals) > np.abs(alone) + 1)
    amount = np.where(misfit, residuals, alone).round(1)

    @cache
    def phrase(column: int, sd: float, given_the_rest: bool) -> str:
        name, side, sign = names[column], *(("high", "+") if sd >= 0 else ("low", "−"))
        if scaling.constant[column]:
            return f"{name} {side if sd else 'unchanged'} (was always {scaling.median[column]:g})"
        digits = ".1f" if abs(sd) < NOTABLE else ",.0f" if abs(sd) < 1e6 else ".0e"
        return f"{name} {side} ({sign}{abs(sd):{digits}} SD{', given the rest' * given_the_rest})"

    leading = first.tolist(), amount[rows, first].tolist(), misfit[rows, first].tolist()
    why = list(map(phrase, *leading))

    # An extreme cell spoils every prediction from its row, so then only extremes are named.
    partner = misfit & (size >= np.maximum(PARTNER * size[rows, first, None], NOTABLE))
    others = extreme | (partner & ~extreme[rows, first, None])
    others[rows, first] = False
    for n in np.flatnonzero(others.any(axis=1)):
        further = np.argsort(-size[n] * others[n])[: min(others[n].sum(), MOST_REASONS - 1)]
        why[n] += "".join(f"; {phrase(j, amount[n, j], bool(misfit[n, j]))}" for j in further)
    return why
