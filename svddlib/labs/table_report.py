"""The table lab's read-out: the flagged rows, the picked one's values, and what was left out."""

from functools import cache
from typing import Any

import numpy as np
from markupsafe import Markup, escape

from ..arrays import Rows
from ..calibration import GrossFaultWarning
from ..kernels import Array
from ..live.readout import action, listing
from ..plots.ranking import DRAWN
from ..ranking import Ranking
from ..reasons import blame
from ..tables.read import Table
from ..tables.roles import column_roles

FEWEST, MOST = 6, 2000  # rows in the list
MOST_COLUMNS = 30  # in the picked row's values
USUAL = 0.005, 0.995  # quantiles: the ends of a column's normal range


class Report:
    """`table` is the one whose rows are ranked."""

    def __init__(self, ranking: Ranking, table: Table) -> None:
        self.ranking, self.table = ranking, table
        self.file_rows = table.rows[ranking.rows.complete]
        self.notes = Markup(" ").join(self._notes())
        self._ends = cache(self._name_and_reason)

    def flagged(self, scores: Array, order: Rows) -> Markup:
        """Every flagged row, or the first few rows if that is more."""
        count = int(np.sum(scores > 0))
        lines = []
        for row in order[: np.clip(count, FEWEST, MOST)].tolist():
            (name, why), verdict = self._ends(row), "yes" if scores[row] > 0 else "no"
            lines.append(f"{name}<td>{scores[row]:.3g}</td><td>{verdict}</td>{why}")
        if count > MOST:
            lines.append(f'<tr><td colspan="4">Export CSV has {count - MOST:,} more.</td></tr>')
        return Markup(
            '<div class="svdd-scroll" tabindex="0"><table class="svdd-listing"><tr><th>{}</th>'
            "<th>score</th><th>flagged</th><th>why</th></tr>{}</table></div>"
        ).format(self.ranking.rows.names.name, Markup("".join(lines)))

    def picked(self, row: int) -> Markup:
        """One row's values against the normal range, the most unusual first."""
        ranking, values = self.ranking, self.ranking.rows.X[row]
        order = np.argsort(-blame(values[None], ranking.normal)[0], kind="stable")[:MOST_COLUMNS]
        normal = ranking.reference.X[~ranking.screen.gross][:, order]
        low, high = np.quantile(normal, USUAL, axis=0, method="nearest")
        values = values[order]
        columns: dict[str, Any] = {
            "column": [ranking.columns[n] for n in order],
            "value": [f"{value:.6g}" for value in values],
            "normal range": [f"{a:.6g} to {b:.6g}" for a, b in zip(low, high, strict=True)],
            "": np.select([values > high, values < low], ["▲ above", "▼ below"], "within"),
        }
        return Markup(
            "<div><b>{} {}</b> is row {} of the {}. {}</div>"
            '<div class="svdd-scroll" tabindex="0">{}</div>'
        ).format(
            ranking.rows.names.name,
            ranking.rows.names.iloc[row],
            self.file_rows[row],
            "table" if self.table.place.head is None else "file",
            action("Set it aside", "aside", self.file_rows[row]),
            listing(columns),
        )

    def _name_and_reason(self, row: int) -> tuple[str, str]:
        name = action(str(self.ranking.rows.names.iloc[row]), "pick", row)
        return f"<tr><td>{name}</td>", f"<td>{escape(self.ranking.why[row])}</td></tr>"

    def _notes(self) -> list[str]:
        ranking, notes = self.ranking, list[str]()
        reference, rows = ranking.reference, ranking.rows
        if rows is not reference and ranking.gross_cells:
            notes.append(str(GrossFaultWarning.naming(ranking.gross_cells)))
        labels = self.table.data.attrs.get("left out", [])
        for label, (row, why) in list(zip(labels, self.table.aside.items(), strict=False))[:50]:
            back = action("Bring back", "aside", row)
            notes.append(Markup("Row {} is set aside: {}. {}").format(label, why, back))
        left_out: dict[str, list[str]] = {}
        for name, role in column_roles(reference.table).items():
            if name not in ranking.columns:
                left_out.setdefault("unchosen" if role == "measurement" else role, []).append(name)
        if groups := [
            f"{len(names)} {role} ({', '.join(names)})" for role, names in left_out.items()
        ]:
            notes.append(f"Columns left out: {'; '.join(groups)}.")
        for part, fate in {reference: "not fitted", rows: "not scored, but exported"}.items():
            if gaps := np.sum(~part.complete):
                notes.append(f"Rows with an empty cell: {gaps:,}, {fate}.")
        if ranking.screen.gross.any() or rows is not reference:
            notes.append("A row beyond the view is drawn at its edge.")
        if len(rows.X) > DRAWN:
            notes.append(f"All {len(rows.X):,} rows are scored, and a sample is drawn.")
        return notes
