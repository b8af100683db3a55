import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from svddlib import CalibratedDetector, rank_rows
from svddlib.calibration import GrossFaultWarning
from tests.plant import normal_rows

SEEDS = range(4)


def assert_first_and_flagged(ranked, rows, column):
    top = ranked.iloc[: len(rows)]
    assert sorted(top.index) == sorted(rows) and (top["flagged"] == "yes").all()
    assert top["why"].str.startswith(column).all()


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    "faults",
    [[140, 145, 150, 155, 160], [-999] * 10, [677, 95, 35], [0] * 45, [1e30, 6500, 6.5]],
    ids=["a ladder", "a code", "a typo and two faults", "a dead sensor", "wrong units"],
)
def test_gross_faults_come_first_and_are_all_flagged(faults, seed):
    table = normal_rows(300, seed)
    rows = np.random.default_rng(seed).choice(300, len(faults), replace=False)
    table.loc[rows, "temperature"] = faults
    ranked = rank_rows(table)
    assert_first_and_flagged(ranked, rows, "temperature")
    assert (ranked["flagged"] == "yes").sum() <= len(faults) + 3


@pytest.mark.parametrize("seed", SEEDS)
def test_a_broken_correlation_is_flagged_in_one_table_and_in_new_rows(seed):
    table, rows = normal_rows(300, seed), np.arange(0, 300, 30)
    table.loc[rows, ["flow", "pressure"]] = 13.0, 185.0  # each within 1.5 SD
    assert_first_and_flagged(rank_rows(table), rows, ("flow", "pressure"))
    ranked = rank_rows(normal_rows(300, seed + 10), table)
    assert_first_and_flagged(ranked, rows, ("flow", "pressure"))
    assert "given the rest" in ranked["why"].iloc[0]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_typing_error_in_the_reference_is_named_and_blinds_no_column(seed):
    reference, new = normal_rows(150, seed), normal_rows(50, seed + 10)
    reference.loc[40, "pH"], new.loc[7, "pH"] = 7100, 8.5
    with pytest.warns(GrossFaultWarning, match="pH = 7100 in row 41"):
        assert_first_and_flagged(rank_rows(reference, new), [7], "pH high")


@pytest.mark.parametrize("changed, side", [(80, "high"), (64.9, "low")])
def test_a_setpoint_that_never_moved_is_watched(changed, side):
    reference, new = (normal_rows(300, seed).assign(setpoint=65.0) for seed in (0, 1))
    new.loc[[3, 4], "setpoint"] = changed
    assert_first_and_flagged(rank_rows(reference, new), [3, 4], f"setpoint {side} (was always 65)")
    assert_first_and_flagged(rank_rows(new), [3, 4], "setpoint")


def test_a_constant_stored_with_fewer_digits_is_no_fault():
    reference, new = (normal_rows(300, seed).assign(gap=0.1) for seed in (0, 1))
    assert (rank_rows(reference, new.astype("float32"))["flagged"] == "yes").mean() < 0.05


@pytest.mark.parametrize("N, rate, flags", [(300, None, 3), (1500, 0.05, 75), (40, None, 1)])
def test_a_clean_table_is_flagged_at_the_rate(N, rate, flags):
    ranked = rank_rows(normal_rows(N, 0), rate=rate)
    assert ranked["flagged"].tolist() == ["yes"] * flags + ["no"] * (N - flags)
    assert ranked["rank"].tolist() == list(range(1, N + 1))


@pytest.mark.parametrize("draw", ["lognormal", "exponential", "poisson"])
def test_a_long_tail_is_not_a_gross_fault(draw):
    rows = getattr(np.random.default_rng(0), draw)(size=(1000, 6))
    assert (rank_rows(pd.DataFrame(rows))["flagged"] == "yes").mean() <= 0.015


def test_new_rows_get_the_detectors_scores():
    reference, new = normal_rows(300, 0), normal_rows(100, 1)
    expected = CalibratedDetector(rate=0.02).fit(reference).anomaly_score(new)
    np.testing.assert_allclose(rank_rows(reference, new, rate=0.02)["score"].sort_index(), expected)


def test_units_and_the_order_of_columns_change_nothing():
    table = normal_rows(200, 0)
    other = (table * [1e-6, 1, 1e6, 3, 1] + 40).iloc[:, ::-1]
    np.testing.assert_allclose(rank_rows(other)["score"], rank_rows(table)["score"], atol=1e-4)


def test_why_gives_the_size_and_the_side_of_each_fault():
    table = normal_rows(2000, 0)
    table.loc[5, ["pH", "mass"]] = 7 + 17 * 0.2, 5000 - 6 * 40
    assert rank_rows(table)["why"].iloc[0] == "pH high (+17 SD); mass low (−6 SD)"


def test_why_names_a_planted_column():
    new, planted = normal_rows(200, 1), np.arange(200) % 5
    new += 5 * new.std().to_numpy() * np.eye(5)[planted] * np.tile([[1], [-1]], (100, 1))
    named = rank_rows(normal_rows(300, 0), new)["why"].sort_index().str.split().str[0]
    assert np.mean(named == new.columns[planted]) >= 0.95


@pytest.mark.parametrize("shape", [(5, 1), (6, 40), (60, 100), (30, 1200)])
def test_small_and_wide_tables(shape):
    rows = np.random.default_rng(0).normal(size=shape)
    rows[2, 0] = 500
    assert rank_rows(pd.DataFrame(rows)).index[0] == 2


def test_a_table_of_equal_rows_flags_none():
    ranked = rank_rows(pd.DataFrame({"a": [2.5] * 30}), columns="a")
    assert (ranked["flagged"] == "no").all()


@pytest.mark.parametrize(
    "options, message",
    [
        ({"rate": 0.001}, "too few rows.*at least 1/101"),
        ({"rate": 5}, "For 5%, give 0.05"),
        ({"columns": ["ph"]}, r"no numbers under \['ph'\].*'pH'"),
        ({"columns": []}, "at least one column"),
    ],
)
def test_bad_arguments_name_the_remedy(options, message):
    with pytest.raises(ValueError, match=message):
        rank_rows(normal_rows(100, 0), **options)


def test_it_takes_a_path_and_loads_no_widgets(tmp_path):
    normal_rows(50, 0).to_csv(tmp_path / "a.csv")
    program = (
        "import sys; from svddlib import rank_rows; assert len(rank_rows('a.csv', 'a.csv')) == 50;"
        "assert not {'ipywidgets', 'matplotlib'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True)
