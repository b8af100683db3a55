import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

from svddlib import rank_rows, read_table
from svddlib.tables import files

CLEAN = pd.DataFrame(
    {
        "lot": ["A", "B", "C", "D"],
        "mass": [1.5, -2.25, 1234.5, 0.125],
        "count": [3, 14, 15, 92],
        "pH": [7.0, 6.5, 7.25, 8.0],
    }
)
HEAD, BODY = CLEAN.to_csv(index=False, lineterminator="\n").split("\n", 1)
TEXT = f"{HEAD}\n{BODY}"
GERMAN = TEXT.replace(",", ";").replace(".", ",")
SAME = {
    "plain": TEXT,
    "semicolons": TEXT.replace(",", ";"),
    "tabs": TEXT.replace(",", "\t"),
    "decimal commas": GERMAN,
    "decimal commas and tabs": GERMAN.replace(";", "\t"),
    "quoted decimal commas": CLEAN.to_csv(index=False, decimal=","),
    "thousands points": GERMAN.replace("1234", "1.234"),
    "thousands spaces": GERMAN.replace("1234", "1\xa0234"),
    "thousands commas": TEXT.replace("1234.5", '"1,234.5"'),
    "all quoted": CLEAN.to_csv(index=False, quoting=1),
    "spaces": TEXT.replace(",", " , "),
    "spaces and quotes": CLEAN.to_csv(index=False, quoting=1).replace(",", ", "),
    "CRLF": TEXT.replace("\n", "\r\n"),
    "CR": TEXT.replace("\n", "\r"),
    "title": "Oven 3\n" + TEXT,
    "padded title": "Oven 3,,,\n,,,\n" + TEXT,
    "title with a comma": "Oven 3, week 12\n" + GERMAN,
    "export details": "Instrument,XR-2\nRun,12\n\n" + TEXT,
    "separator line": "sep=;\n" + GERMAN,
    "units": f"{HEAD}\n,g,1/min,-\n{BODY}",
    "no units": f"{HEAD}\n,-,-,-\n{BODY}",
    "groups": ",weighed,,probe\n" + TEXT,
    "title, groups and units": f"Oven 3\n\n,weighed,weighed,probe\n{HEAD}\n,[g],[n],[-]\n{BODY}",
    "unnamed index": CLEAN.to_csv(),
    "bars": TEXT.replace(",", "|"),
    "aligned with spaces": CLEAN.to_string(index=False),
    "empty rows": "\n" + TEXT.replace("\nB", "\n\n  \n,,,\nB") + "\n\n",
    "trailing separators": TEXT.replace("\n", ",\n"),
    "totals": TEXT + "Total,1233.875,124,28.75\n",
    "statistics": TEXT + "Mean,308.5,31,7.2\nStd. Dev.,617,41,0.6\nMax:,1234.5,92,8\n",
    "totals and a footer": TEXT + "Total,1233.875,124,28.75\n\nPage 1 of 1\n",
    "a total on top": f"{HEAD}\nTotal,1233.875,124,28.75\n{BODY}",
    "a total with no label": TEXT + ",1233.875,124,28.75\n",
    "Mean, Std Dev, Count": TEXT + "Mean,308.47,31,7.19\nStd Dev,617.4,41.03,0.625\nCount,4,4,4\n",
    "Moyenne": GERMAN + "Moyenne;308,47;31;7,19\n",
    "平均値 and an unknown statistic": TEXT + "平均値,308.47,31,7.19\n変動係数,2,1.3,0.09\n",
    "station details": "TOA5,Kew,CR1000,Hourly\n" + f"{HEAD}\n,g,1/min,\n,Avg,Tot,Avg\n{BODY}",
    "longer station details": f"TOA5,Kew,CR1000,1234,Std.32,CPU:kew,Hourly\n{TEXT}",
    "station details with numbers": f"Kew,51.48,-0.29,6\n{TEXT}",
    "comments": "".join(f"# note {n}, of many\n" for n in range(70)) + TEXT,
    "comments with numbers": "".join(f"# channel {n}, 5, 7, 9\n" for n in range(70)) + TEXT,
    "names in a comment": "# " + TEXT.replace(",", " "),
    "totals and means in one row": TEXT + "All,1233.875,124,7.19\n",
    "a comment amid the rows": TEXT.replace("\nC", "\n# probe changed, by Ann\nC"),
    "a rule under the names": f"{HEAD}\n-----,-----,-----,-----\n{BODY}",
    "units that are dashes": f"{HEAD}\n-,-,-,-\n{BODY}",
    "joined files with units": f"{HEAD}\n,g,n,-\n{BODY}".replace("\nC", f"\n{HEAD}\n,g,n,-\nC"),
    "padding after a power cut": TEXT + "\0" * 40,
    "brackets": TEXT.replace("-2.25", "(2.25)"),
    "a minus behind": GERMAN.replace("-2,25", "2,25-"),
    "a triangle": TEXT.replace("-", "▲"),
    "a dash": TEXT.replace("-", "–"),
    "repeated header": TEXT.replace("\nC", f"\n{HEAD}\nC"),
    "signs": CLEAN.assign(
        mass=CLEAN["mass"].map("${:,}".format), pH=CLEAN["pH"].map("{} %".format)
    ).to_csv(index=False),
    "wide digits and a true minus": TEXT.replace("14", "１４").replace("-", "−"),
}


@pytest.mark.parametrize("form", SAME)
def test_each_form_gives_the_clean_table(form):
    pd.testing.assert_frame_equal(read_table(SAME[form].encode()), CLEAN)


@pytest.mark.parametrize("copies", [1, 10, 800])
@pytest.mark.parametrize(
    ("names", "legacy"),
    [
        ("試料,温度,個数,ｐＨ", "cp932"),
        ("ID,長さ,n,pH", "cp932"),
        ("lot,T (°C),n,pH", "cp1252"),
        ("Probe,Größe (µm),Höhe,pH", "cp1252"),
        ("lot,Température,prix €,pH", "cp1252"),
        ("партия,масса,число,pH", "cp1251"),
        ("批次,温度,压力,重量", "gb18030"),
        ("로트,온도,압력,무게", "cp949"),
        ("próbka,długość,ciśnienie,pH", "cp1250"),
    ],
)
def test_each_encoding(names, legacy, copies):
    for encoding in "utf-8", "utf-8-sig", "utf-16", legacy:
        table = read_table(f"{names}\n{BODY * copies}".encode(encoding))
        assert (list(table), table.iloc[2, 1]) == (names.split(","), 1234.5), encoding


@pytest.mark.parametrize("text", [BODY, "Oven 3\n" + BODY, GERMAN.split("\n", 1)[1]])
def test_no_header(text):
    names = ["column 1", "column 2", "column 3", "column 4"]
    pd.testing.assert_frame_equal(read_table(text.encode()), CLEAN.set_axis(names, axis=1))


@pytest.mark.parametrize("word", ["", "NA", "n/a", "NaN", "null", "-", "#N/A", "#DIV/0!", "N.D."])
@pytest.mark.parametrize("cell", ["1.5", "0.125"])
def test_missing_values(word, cell):
    table = read_table(TEXT.replace(cell, word).encode())
    pd.testing.assert_frame_equal(table, CLEAN.replace(float(cell), np.nan))


@pytest.mark.parametrize(
    "typo", ["1.5x", "l.5", "1..5", '"1,5"', "<0.01", "about 1.5", "1_5", "10²", "1\x005"]
)
@pytest.mark.parametrize(("cell", "row"), [("1.5", 3), ("0.125", 6)])
@pytest.mark.parametrize("columns", [["lot", "mass"], list(CLEAN)])
def test_a_mistyped_cell_is_reported_with_its_row(typo, cell, row, columns):
    data = ("Oven 3\n" + CLEAN[columns].to_csv(index=False).replace(cell, typo)).encode()
    with pytest.raises(ValueError, match=f"'mass' holds numbers, but also .* in row {row}\\."):
        read_table(data)
    assert len(read_table(data, text=["mass"])) == 4


@pytest.mark.parametrize(
    ("text", "message", "options", "first"),
    [
        ("a;b\n1,234;5\n2,500;6\n", 'decimal=","', {"decimal": ","}, 1.234),
        ("a;b\n1.234;5\n2.500;6\n", 'decimal=","', {"decimal": ","}, 1234),
        ("a\tb\n1.234\t5\n987\t6\n1.050\t2\n", 'decimal=","', {"decimal": ","}, 1234),
        ("x y\n106 564\n98 488\n", 'delimiter=" "', {"delimiter": " "}, 106),
        ("x y\n106 564\n98 488\n", "one number", {"delimiter": "\t"}, 106564),
        ("10,5\n12,25\n9,1\n", "one number", {"delimiter": "\t"}, 10.5),
        ("id,mass\n1,9.9,ok\n2,10.2,ok\n", 'unnamed="last"', {"unnamed": "last"}, 1),
        ("mass,n\n1,9.9,7\n2,10.2,4\n", 'unnamed="first"', {"unnamed": "first"}, 9.9),
        ("a,b\n<0.01,<0.01\n2.5,1\n3.5,7\n", r"set_aside=\[2\]", {"set_aside": [2]}, 2.5),
        ("0,1,2\n5,3,9\n2,8,1\n", "header_row=1", {"header_row": 1}, 5),
        ("0,1,2\n5,3,9\n2,8,1\n", "header_row=0", {"header_row": 0}, 0),
    ],
)
def test_an_ambiguous_file_names_the_argument_that_settles_it(text, message, options, first):
    with pytest.raises(ValueError, match=message):
        read_table(text.encode())
    assert read_table(text.encode(), **options).iloc[0, 0] == first


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("sample,400,410,420,430,440\nA,5,3,9,1,4\nB,2,8,1,7,7\n", "sample 400 410 420 430 440"),
        (",0,1\n0,5.5,3.5\n1,2.5,8.5\n", "0 1"),
        ("in,,out,\nT,p,T,p\n1,7,3,4\n5,2,7,8\n", "in_T in_p out_T out_p"),
        ("x,x,y\n1,7,3\n5,2,7\n", "x x_(2) y"),
        ("mass\n1.5\n2.5\n", "mass"),
    ],
)
def test_unusual_names(text, names):
    table = read_table(text.encode())
    assert (" ".join(name.replace(" ", "_") for name in table), len(table)) == (names, 2)


def test_rows_left_out_below_the_names_are_listed():
    table = read_table(f"Oven 3\n{HEAD}\n,g,1,pH\n{BODY}Mean,308,31,7.2\n".encode())
    assert table.attrs["left out"] == ["3 (g)", "8 (Mean)"]
    assert table.attrs["set aside"] == {3: "units", 8: "the mean of the other rows"}


@pytest.mark.parametrize("word", ["Max", "SD", "Total"])
@pytest.mark.parametrize("lot", "ABD")
def test_a_word_does_not_make_a_summary(word, lot):
    assert word in read_table(TEXT.replace(f"{lot},", f"{word},").encode())["lot"].tolist()


@pytest.mark.parametrize("columns", [1, 2, 6])
def test_an_ordinary_last_row_is_almost_never_taken_for_a_summary(columns):
    random = np.random.default_rng(columns)
    for _ in range(40):
        rows = random.normal(7, 0.3, (random.integers(5, 40), columns)).round(random.integers(3))
        rows[-1] *= random.random() < 0.7  # or else a dead logger's zeros
        table = pd.DataFrame(rows).add_prefix("x")
        assert len(read_table(table.to_csv(index=False).encode())) == len(table)


def test_a_remark_beside_the_highest_rating_is_no_summary():
    text = "lot,rating,remark\n" + "".join(f"L{n},{n % 5 + 1},\n" for n in range(19)) + "L19,5,redo"
    assert len(read_table(text.encode())) == 20


def test_rounded_statistics_under_peoples_names_are_judged_together():
    numbers = np.random.default_rng(1).normal([10, 50], [1, 2], (20, 2)).round(1)
    table = pd.DataFrame(numbers, pd.Index(["Ann", "Bob"] * 10, name="by"), ["mass", "T"])
    text = pd.concat([table, table.agg(["mean", "std", "count"]).round(1)]).to_csv(index_label="by")
    assert list(read_table(text.encode()).attrs["set aside"]) == [22, 23, 24]
    with pytest.raises(ValueError, match="'<0.01' in row 2"):
        read_table(text.replace("T\n", f"T\nA,<0.01,{table['T'].max()}\n").encode())


def test_any_row_can_be_set_aside_or_brought_back():
    data = f"{HEAD}\nUpper limit,2000,99,8\n{BODY}".encode()
    for rows in ["Upper limit"], [2], "Upper limit":
        pd.testing.assert_frame_equal(read_table(data, set_aside=rows), CLEAN)
    assert len(read_table(SAME["totals"].encode(), keep=["Total"])) == 5
    assert read_table(CLEAN, set_aside=["B", 4]).index.tolist() == [0, 2]
    with pytest.raises(ValueError, match="No row .* 'Upper'"):
        read_table(data, set_aside=["Upper"])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Masse\n10,5\n12,25\n9,1\n", {"Masse": [10.5, 12.25, 9.1]}),
        ("x,y\n10,5\n12,25\n9,1\n", {"x": [10, 12, 9], "y": [5, 25, 1]}),
        (
            'n,by,x\n5,Ann,1\n2,",7\n9,",3\n',
            {"n": [5, 2, 9], "by": ["Ann", '"', '"'], "x": [1, 7, 3]},
        ),
        ('n,by\n5,"Ann\nand Bo"\n2,Cy\n', {"n": [5, 2], "by": ["Ann\nand Bo", "Cy"]}),
        ("zip,x\n01234,1\nNA,7\n00501,3\n", {"zip": ["01234", "NA", "00501"], "x": [1, 7, 3]}),
        ("a\nnAn\n1.5\n2.5\n", {"a": pytest.approx([np.nan, 1.5, 2.5], nan_ok=True)}),
        ("a\tb\n1.234\t5\n2.500\t9\n", {"a": [1.234, 2.5], "b": [5, 9]}),
    ],
)
def test_small_files(text, expected):
    assert read_table(text.encode()).to_dict("list") == expected


@pytest.mark.parametrize("delimiter", ";\t")
def test_what_first_appears_far_down_a_file_is_read_as_it_would_be_at_the_top(delimiter):
    top = "a;b\n" + "7;3\n12;5\n" * 400
    table = read_table((top + "1,5;(2)\nNA;NA\n1;1\n").replace(";", delimiter).encode())
    np.testing.assert_array_equal(table.iloc[-3:], [[1.5, -2], [np.nan, np.nan], [1, 1]])
    for last, message in ("1.234;1", "decimal mark"), ("1;x", "'x' in row 802"), ("1;2;3", "802"):
        with pytest.raises(ValueError, match=message):
            read_table((top + last).replace(";", delimiter).encode())


def test_a_second_table_follows_the_first_ones_decimal_mark():
    first = ("a\tb\n" + "".join(f"{900 + n * n}\t{n % 4},5\n" for n in range(20))).encode()
    assert rank_rows(first, b"a\tb\n1.234\t2\n987\t1\n")["a"].max() == 1234


def test_a_misspelt_text_column_is_refused():
    with pytest.raises(ValueError, match=r"text= names \['Lot'\].*'lot'"):
        read_table(TEXT.encode(), text=["Lot"])


def test_an_array_gets_column_names():
    assert read_table(np.eye(2)).to_dict("list") == {"column 1": [1, 0], "column 2": [0, 1]}


def test_identifiers_keep_their_form():
    table = read_table(b",part,ID,mass\nx,007,12,1\ny,012,A13,2\nz,100,14,5\n")
    assert table.index.tolist() == ["x", "y", "z"]
    assert table.iloc[1].tolist() == ["012", "A13", 2]


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_workbooks(tmp_path):
    rows = [["Oven 3"], [], *([None, *row] for row in [list(CLEAN), *CLEAN.values.tolist()])]
    (tmp_path / "a.XLSX").write_bytes(workbook(notes=[["Read me"]], data=rows))
    pd.testing.assert_frame_equal(read_table(tmp_path / "a.XLSX"), CLEAN)
    with pytest.raises(ValueError, match=r'(?s)sheet="a".*sheet="b"'):
        read_table(workbook(a=rows, b=rows))
    pd.testing.assert_frame_equal(read_table(workbook(a=rows, b=rows), sheet="b"), CLEAN)
    pd.testing.assert_frame_equal(read_table(workbook(a=rows, hidden=rows[:-1])), CLEAN)


def test_a_workbooks_numbers_are_not_read_again():
    rows = [["a", "b"], [1.25, 7.5], [2.75, "7,1"], [3.12, 6.25], [1.234, 0.1 + 0.7]]
    expected = {"a": [1.25, 2.75, 3.12, 1.234], "b": [7.5, 7.1, 6.25, 0.1 + 0.7]}
    assert read_table(workbook(data=rows)).to_dict("list") == expected


def test_a_data_frames_text_is_read_again_and_the_original_is_kept():
    frame = CLEAN.astype({"mass": str})
    pd.testing.assert_frame_equal(read_table(frame), CLEAN)
    assert frame["mass"][0] == "1.5"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (HEAD.encode(), "no rows"),
        (TEXT.replace("B,", '"B').encode(), "stray quote"),
        (TEXT.replace("6.5", "6,5").encode(), "Row 3 has more cells"),
        (GERMAN.replace(";", ",").encode(), "Row 2 has more cells"),
        (GERMAN.replace("6,5", "6.5").encode(), "one decimal mark"),
        (TEXT.replace("6.5", "6.5%").encode(), "'6.5%' in row 3"),
        (f"{HEAD}\nZ,OVER,OVER,7.5\n{BODY}".encode(), "'OVER' in row 2"),
        (b"PK\x03\x04 broken", "cannot be opened"),
        (bytes(range(256)) * 9, "not text"),
    ],
)
def test_a_broken_file_names_its_fault(data, message):
    with pytest.raises(ValueError, match=message):
        read_table(data)


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(files.MOST_BYTES + 1)
    with pytest.raises(ValueError, match="the limit is 250 MB"):
        read_table(tmp_path / "huge.csv")


@pytest.mark.parametrize("rule", ["```", "-----", "====="])
def test_a_closing_rule_or_fence_is_not_a_row(rule):
    table = read_table(f"{rule}\nlot,mass\nA,1\nB,2\nC,4\n{rule}\n".encode())
    assert table.to_dict("list") == {"lot": ["A", "B", "C"], "mass": [1, 2, 4]}
