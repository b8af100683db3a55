"""The table lab: from a spreadsheet to a ranked list of its suspicious rows."""

from pathlib import Path
from typing import Any

import ipywidgets as widgets
import numpy as np
import pandas as pd
from markupsafe import Markup

from .. import plots
from ..calibration import GrossFaultWarning
from ..live import Lab, button, facts, slider, toggle, tuning
from ..live.controls import set_span
from ..live.readout import listing
from ..plots import ranking as panels
from ..ranking import Ranking
from ..tables import examples, read_table
from ..tables.export import as_csv
from ..tables.roles import column_roles, default_columns, numeric_columns
from ..whitened import NU, SIGMA

HIGHEST_RATE = 0.5
FILES = ".csv,.tsv,.txt,.xlsx,.xls"


class Source:
    """A table, what to call it, and how the printed code reads it."""

    def __init__(
        self, data: Any, options: dict[str, Any], name: str = "", variable: str = "df"
    ) -> None:
        self.table = read_table(data, **options)
        if isinstance(data, str | Path):
            name = str(data)
        self.name = Path(name).name or "your table"
        self.code = repr(name) if name else variable


class Table(Lab):
    """Rank the rows of a table by how anomalous they are. This is `rank_rows`, with sliders.

    `data` and `new` are each a path or a DataFrame. The rows of `new` are scored against those
    of `data`. `rate` and `columns` are as for `rank_rows`. Other arguments go to `read_table`.

    Attributes
    ----------
    model : SVDD
        The model now shown. It is fitted to whitened rows.
    results : DataFrame
        Every row with its rank, score, flag, class and reason, most anomalous first.
    code : str
        Python that gives the same results.
    """

    alt = "A table's rows, flagged or passed, beside a histogram of their scores and the threshold."
    main = "rate"
    size = (820, 300)
    panels = {"columns": 2}

    def __init__(
        self,
        data: Any = None,
        new: Any = None,
        *,
        rate: float | None = None,
        columns: Any = None,
        **options: Any,
    ) -> None:
        self.options = options
        source = _example() if data is None else Source(data, options)
        second = None if new is None else Source(new, options, variable="new_df")
        self._prepare(source, second, columns, True, NU, SIGMA)
        rate = self.ranking.default_rate if rate is None else rate
        self.ranking.scores(rate)  # refuses a rate that this table cannot give
        highest = max(HIGHEST_RATE, rate)
        super().__init__(
            upload=widgets.FileUpload(description="Open a table", accept=FILES),
            second=widgets.FileUpload(description="Score a second", accept=FILES),
            export=button("Export CSV"),
            standardise=toggle("standardise", True),
            path=widgets.Text(placeholder="or type a path", continuous_update=False),
            rate=slider("rate", rate, self.ranking.least_rate, highest, log=True),
            **tuning.sliders(self.fitted_rows, NU, SIGMA),
            columns=widgets.SelectMultiple(
                description="columns",
                options=self._choices(),
                value=self.ranking.columns,
                rows=9,
            ),
        )

        widths = {"path": "1 1 60px", "columns": "0 1 175px"}
        for name, width in (widths | dict.fromkeys(self.sliders, "1 1 45%")).items():
            self.controls[name].layout.flex = width
        self.readout.layout.flex = "1 1 600px"

    def _prepare(self, source: Source, second: Source | None, *choices: Any) -> None:
        """Take up these tables and choices, or raise and leave the lab as it was."""
        self.ranking = ranking = Ranking(source.table, second.table if second else None, *choices)
        self.source, self.second = source, second
        self.fitted_rows = len(ranking.screen.model.fitted_)
        self.view = panels.View(ranking)
        self.notes = _notes(ranking)

    def _choices(self) -> list[str]:
        return list(dict.fromkeys(numeric_columns(self.source.table) + self.ranking.columns))

    def backdrop(self, fig: plots.Figure, axes: Any) -> None:
        self.view.set_up(axes[0])
        panels.score_axes(axes[1])
        panels.legend(fig)

    def changed(self, name: str) -> None:
        tuning.link(self.sliders, name, self.fitted_rows)
        if name == "export":
            self.download(f"{Path((self.second or self.source).name).stem}-scores.csv", self.csv())
        elif name not in self.sliders and (self[name] or name in ("columns", "standardise")):
            try:
                self._take(name)
            finally:  # the controls show what is in use, also after a refusal
                self.controls["columns"].options = self._choices()
                self.controls["columns"].value = self.ranking.columns
                self.controls["upload"].value = self.controls["second"].value = ()

    def _take(self, name: str) -> None:
        source, second, columns = self.source, self.second, self["columns"]
        if name in ("upload", "second"):
            file = Source(self[name][0]["content"], self.options, self[name][0]["name"])
            source, second = (file, None) if name == "upload" else (source, file)
        elif name == "path":
            source, second = Source(self["path"].strip(" \"'"), self.options), None
        old = self.ranking
        if source is not self.source:
            columns = None
        elif name == "second":  # a constant can now be departed from, so it is worth watching
            roles = column_roles(source.table)
            usual = default_columns(source.table, file.table)
            columns = [*columns, *(column for column in usual if roles[column] == "constant")]
        self._prepare(source, second, columns, self["standardise"], self["nu"], self["sigma"])
        tuning.refit(self.sliders, self.fitted_rows)
        rate = self.ranking.default_rate if self["rate"] == old.default_rate else self["rate"]
        least = self.ranking.least_rate
        set_span(self.sliders["rate"], max(rate, least), least, max(HIGHEST_RATE, rate))
        self.rebuild()

    def draw(self, axes: Any) -> list[str]:
        ranking = self.ranking
        ranking.screen.tune(self["nu"], self["sigma"])
        self.model, self.scores = ranking.screen.model.svdd_, ranking.scores(self["rate"])
        order = np.argsort(-self.scores, kind="stable")
        self.view.draw(axes[0], self["rate"], order)
        panels.score_histogram(axes[1], self.scores)

        top = order[:6]
        listed = {
            str(ranking.rows.names.name): ranking.rows.names.array[top],
            "score ": [f"{score:.3g}" for score in self.scores[top]],
            "flagged ": np.where(self.scores[top] > 0, "yes", "no"),
            "why ": [ranking.why[row] for row in top],
        }
        title = (
            f"{self.second.name} against {self.source.name}" if self.second else self.source.name
        )
        numbers = {"flagged": f"{np.sum(self.scores > 0):,} of {len(self.scores):,}"}
        if not self.second:
            numbers["gross faults"] = f"{np.sum(ranking.screen.gross & (self.scores > 0)):,}"
        side = Markup("<p>{}</p><pre tabindex='0' aria-label='Python'>{}</pre>").format(
            self.notes, self.code
        )
        return [
            Markup("<b>{}</b>: {}").format(title, facts(numbers)),
            Markup('<div class="svdd-pair">{}<div>{}</div></div>').format(listing(listed), side),
        ]

    @property
    def results(self) -> pd.DataFrame:
        return self.ranking.results(self["rate"])

    @property
    def code(self) -> str:
        settings = {"columns": self.ranking.columns, "rate": self["rate"]}
        for name, default in {"nu": NU, "sigma": SIGMA, "standardise": True}.items():
            if self[name] != default:
                settings[name] = self[name]
        arguments = [source.code for source in (self.source, self.second) if source]
        arguments += [f"{name}={value!r}" for name, value in (settings | self.options).items()]
        lines = ["from svddlib import rank_rows"]
        if self.source.code.startswith("examples."):
            lines.append("from svddlib.tables import examples")
        return "\n".join([*lines, f"ranked = rank_rows({', '.join(arguments)})"])

    def csv(self) -> bytes:
        """`results` as the file that the export button downloads."""
        if self.error:
            raise ValueError(
                "The last change failed, so nothing was exported. Move a slider first."
            )
        return as_csv(self.results)


def _example() -> Source:
    source = Source(examples.batches(), {}, variable="examples.batches()")
    source.name = "the example"
    return source


def _notes(ranking: Ranking) -> str:
    """What was left out, and why."""
    reference, rows = ranking.reference, ranking.rows
    left_out: dict[str, list[str]] = {}
    for name, role in column_roles(reference.table).items():
        if name not in ranking.columns:
            left_out.setdefault("unchosen" if role == "measurement" else role, []).append(name)
    groups = [f"{len(names)} {role} ({', '.join(names)})" for role, names in left_out.items()]
    notes = [f"Columns left out: {'; '.join(groups)}."] if groups else []
    if rows is not reference and ranking.gross_cells:
        notes.insert(0, str(GrossFaultWarning.naming(ranking.gross_cells)))
    if skipped := rows.table.attrs.get("left out"):
        notes.append(
            f"Rows of the file left out: {', '.join(skipped[:8])}{'…' * (len(skipped) > 8)}."
        )
    for part, fate in {reference: "not fitted", rows: "not scored, but exported"}.items():
        if gaps := np.sum(~part.complete):
            notes.append(f"Rows with an empty cell: {gaps:,}, {fate}.")
    if len(rows.X) > panels.DRAWN:
        notes.append(f"All {len(rows.X):,} rows are scored, and a sample is drawn.")
    return " ".join(notes)
