"""The tables that the table lab holds: their data, how to read it, and code that does so."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..tables import examples
from ..tables.files import read_bytes
from ..tables.memory import Held
from ..tables.read import Table
from ..tables.roles import column_roles, default_columns, numeric_columns


@dataclass(frozen=True)
class Source:
    """`data` is anything that `read_table` takes, and `options` are its other arguments."""

    data: Any
    name: str
    code: str
    options: dict[str, Any] = field(default_factory=dict)
    held: Held | None = None

    @classmethod
    def of(cls, data: Any, options: dict[str, Any], name: str = "your table") -> "Source":
        if data is None:
            return cls(examples.batches(), "the example", "examples.batches()")
        if isinstance(data, str | Path):
            path = Path(data).expanduser().absolute()
            return cls(path, path.name, repr(str(path)), options)
        data = data.copy() if isinstance(data, pd.DataFrame | np.ndarray) else read_bytes(data)
        held = Held(data, name)
        return cls(data, name, f"opened({held.key!r})", options, held)

    def given(self, **options: Any) -> "Source":
        """The same data, read with these arguments as well. An empty one is taken back."""
        merged = (self.options | options).items()
        return replace(self, options={k: v for k, v in merged if v not in (None, [])})


class Tables:
    """One table, or a table of normal rows and a second to rank. Each is read once."""

    def __init__(self, sources: list[Source]) -> None:
        self.sources, self._read = sources, list[Table]()

    def frames(self) -> tuple[pd.DataFrame, pd.DataFrame | None]:
        for source in self.sources[len(self._read) :]:
            beside = self._read[0] if self._read else None
            self._read.append(Table(source.data, beside, **source.options))
        return self._read[0].data, self._read[1].data if len(self._read) > 1 else None

    @property
    def ranked(self) -> Table:
        return self._read[-1]

    @property
    def latest(self) -> Source:
        """The source that could not be read, or else the last."""
        return self.sources[min(len(self._read), len(self.sources) - 1)]

    def given(self, **options: Any) -> "Tables":
        """These tables read afresh, with more arguments for the latest."""
        return Tables([s.given(**options) if s is self.latest else s for s in self.sources])

    def with_aside(self, rows: list[int | str]) -> "Tables":
        """These tables, with exactly these rows of the ranked one set aside."""
        found = self.ranked.found
        keep = [row for row in found if row not in rows]
        return self.given(set_aside=[row for row in rows if row not in found], keep=keep)

    def columns_after(self, before: "Tables", chosen: list[str]) -> list[str]:
        """The chosen columns stay for as long as the first table and its columns do."""
        (first, new), (old, old_new) = self.frames(), before.frames()
        same_data = self.sources[0].data is before.sources[0].data
        if not same_data or numeric_columns(first) != numeric_columns(old):
            return default_columns(first, new)
        if new is None or old_new is not None:
            return chosen
        # New rows can depart from a constant, so it is now worth watching.
        roles, shared = column_roles(first), numeric_columns(new)
        return chosen + [name for name in shared if roles.get(name) == "constant"]

    def program(self, settings: dict[str, Any]) -> str:
        """Python that ranks these tables with these settings, and shows the result."""
        first, last = self.sources[0], self.sources[-1]
        lines = ["from svddlib import rank_rows"]
        if first.options == last.options:
            arguments = [*(source.code for source in self.sources), *_named(first.options)]
        else:  # each is read by itself, so the first cannot lend its decimal mark
            lines[0] += ", read_table"
            both = first, last.given(decimal=self.ranked.mark)
            arguments = [f"read_table({', '.join([s.code, *_named(s.options)])})" for s in both]
        if first.held or last.held:
            lines += ["from svddlib.tables import opened  # to keep this code, give a path instead"]
        if first.code.startswith("examples."):
            lines += ["from svddlib.tables import examples"]
        arguments = [f"    {argument}," for argument in arguments + _named(settings)]
        return "\n".join([*lines, "ranked = rank_rows(", *arguments, ")", "ranked"])


def _named(options: dict[str, Any]) -> list[str]:
    return [f"{name}={value!r}" for name, value in options.items()]
