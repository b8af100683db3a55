"""From a table to the array that a model needs, and from its scores back to the table."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..estimators import CLASSES
from ..kernels import Array
from .header import distinct
from .roles import has_own_index, numeric_columns, row_names

ADDED = ["rank", "score", "flagged", "class", "why"]


class Rows:
    """A table with the chosen columns as the array X. Rows with an empty cell are not in X."""

    def __init__(self, table: pd.DataFrame, columns: Sequence[str]) -> None:
        lacking = [
            name for name in columns if name not in table or table[name].dtype.kind not in "iufb"
        ]
        if lacking:
            raise ValueError(
                f"The table has no numbers under {lacking}. Its columns of numbers are "
                f"{numeric_columns(table)!r:.200}. A second table needs the same columns as the "
                "first."
            )
        values = table[list(columns)].to_numpy(float, na_value=np.nan)
        self.table, self.complete = table, np.isfinite(values).all(axis=1)
        self.X: Array = values[self.complete]
        self._names = row_names(table)
        self.names = self._names[self.complete]

    def results(self, scores: Array, why: Sequence[str]) -> pd.DataFrame:
        """Every row of the table, most anomalous first, with our five columns after its own."""
        side = np.sign(scores).astype(int) + 1
        judged = {
            "score": scores,
            "flagged": np.array(["no", "no", "yes"], dtype=object)[side],
            "class": CLASSES.astype(object)[side],
            "why": why,
        }
        added = pd.DataFrame(judged, np.flatnonzero(self.complete)).reindex(range(len(self.table)))
        added["class"] = added["class"].fillna("not scored: empty cell")
        added.insert(
            0, "rank", added["score"].rank(method="first", ascending=False).astype("Int64")
        )
        own = self.table.reset_index(drop=True)
        if has_own_index(self.table) or self.names.name not in own:
            own.insert(0, self.names.name, self._names, allow_duplicates=True)
        both = pd.concat([own, added], axis=1).loc[added["rank"].sort_values(kind="stable").index]
        both.columns = distinct([str(name) for name in both.columns])
        both.attrs = self.table.attrs
        return both
