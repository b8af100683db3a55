"""What goes in comes out: every row, and each cell as it was written."""

import csv
import io
import os
import shutil
import subprocess

import numpy as np
import openpyxl
import pandas as pd
import pytest

from svddlib import rank_rows, read_table
from svddlib.tables.export import as_csv
from svddlib.tables.read import Table

WORDS = ["ok", "redo, twice", 'a 5" pipe', "a;b", "Max", "NA", "", "two\nlines", "größer", "0x1F"]
OFFICE = shutil.which("soffice")


def exported(source, **options):
    return as_csv(Table(source, **options), rank_rows(source, **options))


def cells(content):
    text = content.decode("utf-8-sig")
    delimiter = ";" if ";rank;" in text else ","
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))


def random_table(random):
    """The cells of a table, the true values of its column `mass`, and whether it has a total."""
    N, mark = random.choice([6, 25, 400]), random.choice([".", ","])
    mass = random.normal(random.choice([0, 50, 5000]), 20, N).round(2)
    mass[random.integers(1, N)] = np.nan
    grouped, negative = random.choice([",.2f", ".2f"]), random.choice(["-{}", "({})", "{}-", "−{}"])
    missing, swap = (
        random.choice(["", "NA", "-"]),
        str.maketrans(".,", ",." if mark == "," else ".,"),
    )

    def written(value):
        digits = f"{abs(value):{grouped}}".translate(swap)
        return missing if np.isnan(value) else negative.format(digits) if value < 0 else digits

    columns = {
        "mass": [*map(written, mass)],
        "yield": [f"{n}%" for n in random.integers(60, 99, N)],
        "serial": [random.choice(["", f"{10**17 + n}"], p=[0.2, 0.8]) for n in range(N)],
        "zip": [f"{n:05}" for n in random.integers(0, 9999, N)],
        "revision": [f"1{mark}{n}0" for n in random.integers(0, 9, N)],
        "remark": random.choice(WORDS, N).tolist(),
    }
    names = ["lot", *random.permutation(list(columns))[: random.integers(1, 7)]]
    names += ["mass"] * ("mass" not in names)
    columns["lot"] = [f"L{n}" for n in range(N)]
    rows = [[str(columns[name][n]) for name in names] for n in range(N)]
    if random.random() < 0.4:
        rows.append([{"lot": "Σ", "mass": written(np.nansum(mass))}.get(n, "") for n in names])
    return [[*map(str, names)], *rows], mass


@pytest.mark.parametrize("seed", range(60))
def test_random_tables_in_random_dialects_keep_every_cell(seed):
    random = np.random.default_rng(seed)
    (names, *rows), mass = random_table(random)
    writer = csv.writer(
        file := io.StringIO(),
        delimiter=random.choice([",", ";", "\t", "|"]),
        quoting=random.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]).item(),
        lineterminator=random.choice(["\n", "\r\n"]),
    )
    writer.writerows([["Oven 3"], []][: random.integers(3)] + [names, *rows])
    content = file.getvalue().encode(random.choice(["utf-8", "utf-8-sig", "utf-16"]))

    np.testing.assert_allclose(read_table(content)["mass"], mass, rtol=1e-14)
    header, *back = cells(exported(content))
    assert header == [*names, "rank", "score", "flagged", "class", "why"]
    assert sorted(row[:-5] for row in back) == sorted(rows)


def test_rows_that_were_set_aside_come_last_with_their_reasons():
    content = b"x,y\n[g],[m]\n1,2\n3,1\n4,4\n7,\n5,9\n2,6\n22,22\n"
    back = cells(exported(content))
    assert back[0][:3] == ["row", "x", "y"] and back[-3][:3] == ["4", "7", ""]
    assert [row[-2] for row in back[-3:]] == [
        "not scored: empty cell",
        "set aside: units",
        "set aside: the total of the other rows",
    ]


@pytest.mark.skipif(not OFFICE and not os.environ.get("CI"), reason="needs LibreOffice")
def test_libreoffice_saves_what_we_read_and_opens_what_we_export(tmp_path):
    def office(name, content):
        (tmp_path / f"{name}.csv").write_bytes(content)
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        command = [OFFICE, profile, "--headless", "--infilter=CSV:44,34,76", "--convert-to", "xlsx"]
        subprocess.run([*command, f"{name}.csv"], cwd=tmp_path, check=True, timeout=300)
        return tmp_path / f"{name}.xlsx"

    table = pd.DataFrame({"lot": [f"温{n}" for n in range(8)], "mass": np.arange(8) ** 2 / 8 - 1})
    workbook = office("in", (table.to_csv(index=False) + "Total,=SUM(B2:B9)\n").encode())
    pd.testing.assert_frame_equal(read_table(workbook), table)
    assert read_table(workbook).attrs["set aside"] == {10: "the total of the other rows"}

    table["lot"] = table["lot"].replace("温3", "=1+1")
    sheet = openpyxl.load_workbook(office("out", exported(table))).active
    assert not any(cell.data_type == "f" for row in sheet for cell in row)
    back = {row[0]: row[1:4] for row in sheet.iter_rows(min_row=2, values_only=True)}
    for lot, *numbers in rank_rows(table).iloc[:, :4].itertuples(index=False):
        assert back[lot.replace("=", "'=")] == pytest.approx(numbers)
