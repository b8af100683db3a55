"""A table as the table lab holds it: its data, how it was read, and code that reads it again."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..tables import examples
from ..tables.files import read_bytes
from ..tables.memory import Held
from ..tables.read import Table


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

    def read(self, beside: Table | None = None) -> Table:
        return Table(self.data, beside, **self.options)


def program(sources: list[Source], settings: dict[str, Any]) -> str:
    """Python that ranks these tables with these settings, and shows the result."""

    def listed(options: dict[str, Any]) -> list[str]:
        return [f"{name}={value!r}" for name, value in options.items()]

    shared = all(source.options == sources[0].options for source in sources)
    tables = [
        s.code if shared else f"read_table({', '.join([s.code, *listed(s.options)])})"
        for s in sources
    ]
    arguments = [*tables, *listed(sources[0].options if shared else {}), *listed(settings)]
    lines = ["from svddlib import rank_rows" + ("" if shared else ", read_table")]
    if any(source.held for source in sources):
        lines += ["from svddlib.tables import opened  # to keep this code, give a path instead"]
    if sources[0].code.startswith("examples."):
        lines += ["from svddlib.tables import examples"]
    call = ["ranked = rank_rows(", *(f"    {argument}," for argument in arguments), ")"]
    return "\n".join([*lines, *call, "ranked"])
