import datetime
import io

import numpy as np
import pandas as pd
import pytest

from svddlib import labs, rank_rows, read_table
from svddlib.tables import examples
from tests.oracle import g


def upload(lab, control, content, name="mine.csv"):
    file = {"name": name, "type": "", "size": len(content), "content": memoryview(content)}
    lab.controls[control].value = [file | {"last_modified": datetime.datetime.now()}]


def assert_reproduced(lab, **variables):
    exec(lab.code, variables)
    pd.testing.assert_frame_equal(variables["ranked"], lab.results)


def test_the_example_ranks_its_faulty_batches_first_and_names_what_it_left_out():
    lab = labs.table()
    assert set(lab.results["batch"][:3]) == set(examples.PLANTED)
    assert sorted(lab.results["batch"]) == examples.batches()["batch"].tolist()
    assert lab.results["class"][-2:].tolist() == ["not scored: empty cell"] * 2
    for note in "identifier (batch)", "date (date)", "text (shift)", "1 constant", "empty cell: 2":
        assert note in lab.readout.value
    assert_reproduced(lab)
    pd.testing.assert_frame_equal(lab.results, rank_rows(examples.batches()))


@pytest.mark.parametrize("distance", [8, 1e3, 1e9])
@pytest.mark.parametrize("columns", [1, 2, 6])
def test_a_gross_outlier_comes_first(distance, columns):
    rows = np.random.default_rng(columns).normal(size=(100, columns))
    rows[37, 0] = distance
    first = labs.table(pd.DataFrame(rows)).results.iloc[0]
    assert (first["row"], first["flagged"]) == (38, "yes")


@pytest.mark.parametrize("standardise", [True, False])
@pytest.mark.parametrize("N", [60, 2600])
def test_the_printed_code_gives_the_same_scores(N, standardise, tmp_path):
    pd.DataFrame(g(N) * [1, 5], columns=["a", "it's"]).to_csv(path := tmp_path / "o'k.csv")
    new = pd.DataFrame({"it's": [0, np.nan, 90], "a": [0, 0, 0]})
    for lab in labs.table(path), labs.table(path, new):
        lab.controls["standardise"].value = standardise
        lab.sliders["nu"].value = 0.2
        lab.sliders["rate"].value = 0.1
        assert_reproduced(lab, new_df=new)
    assert lab.results["row"].tolist() == [3, 1, 2]
    assert lab.results["flagged"].iloc[0] == "yes"


def test_a_bad_upload_is_explained_and_loses_nothing():
    lab = labs.table()
    scores = lab.scores
    upload(lab, "upload", b"a,b\n1,2\n3,4x\n5,6\n")
    assert "4x" in lab.readout.value and "row 3" in lab.readout.value
    upload(lab, "second", b"a,b\n1,2\n")
    assert "needs the same columns" in lab.readout.value
    lab.controls["columns"].value = []
    assert "at least one column" in lab.readout.value and len(lab["columns"]) == 4
    lab.controls["path"].value = "nowhere.csv"
    assert "There is no file nowhere.csv" in lab.readout.value
    lab.update()
    assert lab.error is None
    np.testing.assert_array_equal(lab.scores, scores)


def test_an_upload_moves_the_sliders_ranges():
    lab = labs.table()
    lab.controls["standardise"].value = False
    upload(lab, "upload", pd.DataFrame(1e6 * g(900), columns=["a", "b"]).to_csv().encode())
    assert lab.error is None and lab["columns"] == ("a", "b")
    lab.sliders["C"].value = 1e-9
    assert (lab["C"], lab["nu"]) == pytest.approx((1 / 675, 1))  # a quarter of 900 is trimmed
    lab.sliders["rate"].value = 1e-9
    assert lab["rate"] == pytest.approx(1 / 901) and np.sum(lab.scores > 0) == 1


def test_a_users_text_stays_text():
    table = pd.DataFrame(g(30), columns=["温度 $x^$", "=<img src=x>"])
    table.insert(0, "score", ["<b>"] + [f"={n}+1" for n in range(29)])
    lab = labs.table(table)
    assert lab.error is None and "<img" not in lab.readout.value
    assert lab.csv().startswith(b"\xef\xbb\xbf") and b"\r\n" in lab.csv()
    exported = pd.read_csv(io.BytesIO(lab.csv()))
    assert list(exported)[:5] == ["score", "温度 $x^$", "'=<img src=x>", "rank", "score (2)"]
    assert set(exported["score"].str[0]) == {"'", "<"}
    np.testing.assert_allclose(np.sort(exported["温度 $x^$"]), np.sort(g(30)[:, 0]))


def test_the_export_keeps_the_files_decimal_commas(tmp_path):
    examples.batches().to_csv(tmp_path / "a.csv", sep=";", decimal=",", index=False)
    lab = labs.table(tmp_path / "a.csv")
    assert b";9,4;" in lab.csv()
    np.testing.assert_allclose(read_table(lab.csv())["score"], lab.results["score"])


def test_counters_and_named_numbers_are_identifiers():
    table = pd.DataFrame({"n": range(1, 21), "Sample ID": np.arange(20) ** 2, "acid": g(20)[:, 0]})
    assert labs.table(table.set_axis([7] * 20))["columns"] == ("acid",)


def test_the_rate_moves_the_flags_and_not_the_ranks():
    lab = labs.table(pd.DataFrame(g(400)), rate=0.05)
    before = lab.results
    lab.sliders["rate"].value = 0.2
    assert [(table["flagged"] == "yes").sum() for table in (before, lab.results)] == [20, 80]
    assert before.index.equals(lab.results.index)


@pytest.mark.parametrize("new", [None, pd.DataFrame(1.5 * g(300)[100:])])
@pytest.mark.parametrize("rate", [0.01, 0.1, 0.4])
def test_the_boundary_that_is_drawn_decides_the_flags(new, rate):
    lab = labs.table(pd.DataFrame(g(200)), new, rate=rate)
    screen, flagged = lab.ranking.screen, lab.scores > 0
    outside = screen.surface(lab.ranking.rows.X, flagged) > screen.threshold(rate) + 1e-6
    assert flagged.any() and outside[flagged].all() and np.mean(outside != flagged) <= 0.01


def test_columns_can_be_given_and_a_label_starts_unchosen():
    table = pd.DataFrame(g(60), columns=["a", "b"]).assign(anomaly=np.arange(60) // 57)
    lab = labs.table(table)
    assert lab["columns"] == ("a", "b") and "label (anomaly)" in lab.readout.value
    assert labs.table(table, columns=["anomaly", "b"])["columns"] == ("anomaly", "b")


def test_a_second_table_brings_in_the_constants_and_names_the_typing_errors():
    lab = labs.table()
    upload(lab, "second", examples.new_batches().assign(**{"vessel (L)": 600}).to_csv().encode())
    assert (lab.results["flagged"] == "yes").all()
    assert lab.results["why"].str.contains("vessel (L) high (was always 500)", regex=False).all()
    assert "pH = 9.4 in batch B-042" in lab.readout.value
