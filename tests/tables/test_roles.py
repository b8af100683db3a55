import numpy as np
import pandas as pd
import pytest

from svddlib import labs
from svddlib.tables.roles import column_roles

RANDOM = np.random.default_rng(0)
LOG = pd.DataFrame(
    {
        "Time (s)": np.arange(20) / 2,
        "cure time": RANDOM.normal(60, 5, 20),
        "colour index": RANDOM.integers(70, 90, 20),
        "assay": [7.1, 6.9, 7.3] + [np.nan] * 17,
    }
)


def test_a_clock_and_a_rare_assay_are_not_measurements():
    roles = ["clock", "measurement", "measurement", "mostly empty"]
    assert list(column_roles(LOG).values()) == roles
    lab = labs.table(LOG)
    assert lab.results["score"].notna().all() and lab.ranking.rows.names.name == "Time (s)"
    assert lab.controls["columns"].options == tuple(LOG)


def test_an_occasional_remark_does_not_name_the_rows():
    assert (
        labs.table(LOG.assign(remark=["redo"] + [None] * 19)).ranking.rows.names.name == "Time (s)"
    )


@pytest.mark.parametrize(
    "name, role",
    [
        ("Patient No", "identifier"),
        ("USERID", "identifier"),
        ("DEVICEID", "identifier"),
        ("t (s)", "clock"),
        ("T (K)", "measurement"),
        ("lactic acid", "measurement"),
        ("tail NO", "measurement"),
    ],
)
def test_sorted_whole_numbers_go_by_their_name(name, role):
    assert column_roles(pd.DataFrame({name: 270 + np.arange(20) ** 2})) == {name: role}


@pytest.mark.parametrize("index", [range(101, 121), np.arange(101, 121)])
def test_an_index_of_ids_names_the_rows(index):
    table = LOG[["cure time"]].set_axis(index)
    table.loc[107] = 500
    lab = labs.table(table)
    assert lab.results["row"].iloc[0] == 107 and b"\r\n107,500" in lab.csv()


def test_columns_that_ran_together_name_the_remedy():
    data = LOG.iloc[:, 1:3].set_axis(["a", "b"], axis=1).to_csv(index=False, sep="~").encode()
    with pytest.raises(ValueError, match="delimiter="):
        labs.table(data)
    assert labs.table(data, delimiter="~").ranking.columns == ["a", "b"]


def test_a_table_on_its_side_is_refused():
    with pytest.raises(ValueError, match="one sample in each row"):
        labs.table(LOG.T)
