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


def test_the_lab_names_the_rows_that_it_left_out():
    data = (LOG.assign(lot="A").iloc[:, ::-1].to_csv(index=False) + "Mean,7,80,60,5\n").encode()
    assert "22 (Mean)" in labs.table(data).notes


@pytest.mark.parametrize("separator", [" ", "|"])
def test_columns_that_ran_together_name_the_remedy(separator):
    data = LOG.iloc[:, 1:3].set_axis(["a", "b"], axis=1).to_csv(index=False, sep=separator).encode()
    with pytest.raises(ValueError, match="delimiter="):
        labs.table(data)
    assert labs.table(data, delimiter=separator).ranking.columns == ["a", "b"]


def test_a_table_on_its_side_is_refused():
    with pytest.raises(ValueError, match="one sample in each row"):
        labs.table(LOG.T)
