"""From a file to a grid of cells, whose index is the row numbers that a spreadsheet would show."""

import io
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import chardet
import numpy as np
import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from ..inputs import check_size
from .dialect import find_delimiter, quoting
from .notation import MISSING
from .questions import Ambiguous

# grid(after, most, typed, mark) gives the rows after a row number. A text file's cells are text,
# but a `typed` column comes as numbers if all its cells are plain ones, which is ten times faster.
Grid = Callable[..., pd.DataFrame]

MOST_BYTES = 250_000_000
TOP = 300  # rows that are looked at to find the separator and the column names
MISSING_AS_TYPED = ["NaN", *MISSING, *map(str.upper, MISSING), *map(str.title, MISSING)]
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-8-sig": "UTF-8 with a BOM",
    "utf-16": "UTF-16",
    "cp1252": "Western",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp932": "Japanese",
    "gb18030": "Chinese",
    "cp949": "Korean",
}


def read_bytes(source: Any) -> bytes:
    """The content of a path, of a binary file or of bytes, if it is not too large."""
    if hasattr(source, "read"):
        source = source.read(MOST_BYTES + 1)
        source = source.encode() if isinstance(source, str) else source
    if isinstance(source, bytes | memoryview):
        check_bytes(len(source))
        return bytes(source)
    path = Path(source).expanduser()
    if not path.is_file():
        raise FileNotFoundError(f"There is no file {path}. Check the path, from {Path.cwd()}.")
    check_bytes(path.stat().st_size)
    return path.read_bytes()


def check_bytes(size: int) -> None:
    if size > MOST_BYTES:
        raise ValueError(
            f"The file holds {size / 1e6:,.0f} MB, and the limit is {MOST_BYTES / 1e6:.0f} MB. "
            "Save fewer rows or columns."
        )


def text_grid(data: bytes, encoding: str | None, delimiter: str | None) -> tuple[Grid, str]:
    """The cells of a CSV or TSV file, and its separator."""
    # Among thousands of numbers, the few lines that tell the encoding would be drowned out.
    lines = [] if data.isascii() else data.splitlines()
    telling = b"\n".join(line for line in lines if not line.isascii())
    encoding = encoding or chardet.detect(telling, include_encodings=ENCODINGS)["encoding"]
    try:
        text = io.TextIOWrapper(io.BytesIO(data), str(encoding)).read()
    except (UnicodeError, LookupError):
        choices = {words: {"encoding": name} for name, words in ENCODINGS.items()}
        raise Ambiguous("The file is not text in a known encoding.", choices) from None
    text = text.rstrip("\n").replace("\0", "␀")  # pandas would end the cell at a NUL
    top = text.split("\n", TOP)[:TOP]
    delimiter = delimiter or find_delimiter(top)
    columns = range(1 + max(line.count(delimiter) for line in top))
    check_size(np.broadcast_to(0, (max(text.count("\n") - TOP, 0), len(columns))))
    utf8 = text.encode()
    dialect = {
        "sep": delimiter,
        "quoting": quoting(text.split("\n") if '"' in text else top, delimiter),
        "skipinitialspace": True,
        "skip_blank_lines": False,
        "keep_default_na": False,
        "low_memory": False,
    }

    def grid(after: int, most: int | None = None, typed: Any = (), mark: str = ".") -> pd.DataFrame:
        types = {n: object for n in columns if n not in typed}
        empty = {n: MISSING_AS_TYPED if n in typed else [""] for n in columns}
        part = {"names": columns, "skiprows": after, "nrows": most, "decimal": mark}
        try:
            cells = pd.read_csv(io.BytesIO(utf8), dtype=types, na_values=empty, **part, **dialect)
        except pd.errors.ParserError as error:
            raise ValueError(f"Correct the row with a stray quote or separator. {error}") from None
        return cells.set_axis(cells.index + after + 1)

    return grid, delimiter


def sheet_grid(data: bytes, sheet: str | None) -> Grid:
    """The typed cells of a workbook's named sheet, or of its only visible one with numbers."""
    try:
        if data.startswith(b"PK"):  # the sheets are compressed, about fivefold
            check_bytes(sum(p.file_size for p in zipfile.ZipFile(io.BytesIO(data)).filelist) // 5)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        if sheet is not None and sheet not in book.sheet_names:
            raise Ambiguous(f"There is no sheet {sheet!r}.", {n: {"sheet": n} for n in visible})
        names = visible if sheet is None else [sheet]
        opened = {n: book.get_sheet_by_name(n, load_merged_cells=False) for n in names}
        sheets = {n: opened[n].to_python(skip_empty_area=False) for n in names}
    except (CalamineError, zipfile.BadZipFile) as error:
        raise ValueError(
            f"The workbook cannot be opened ({error}). Save it again as xlsx, with no password."
        ) from None
    tables = [n for n in names if sum(float in map(type, row) for row in sheets[n][:TOP]) > 2]
    if len(tables) > 1:
        raise Ambiguous("Several sheets hold a table.", {n: {"sheet": n} for n in tables})
    rows = sheets[tables[0]] if tables else max(sheets.values(), key=len, default=[])
    check_size(rows[TOP:])
    cells = pd.DataFrame([[*map(_typed, row)] for row in rows], range(1, len(rows) + 1), dtype="O")
    return lambda after, most=None, *_: cells.iloc[after:].iloc[:most]


def _typed(cell: Any) -> Any:
    whole = isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53
    return int(cell) if whole else cell if str(cell).strip() else None
