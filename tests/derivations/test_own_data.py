"""What chapter 11 says about its labs and its tables, where no cell of it shows the fact."""

import numpy as np
import pandas as pd
import pytest

from svddlib import SVDD, CalibratedDetector, WhitenedSVDD, labs, rank_rows
from svddlib.calibration import GrossFaultWarning, held_out_scores
from svddlib.datasets import standardised
from svddlib.exercises import own_data as check
from svddlib.gaps import beyond_gap
from svddlib.tables import examples
from tests.labs import hands
from tools import course

MEASURED = ["temperature (°C)", "pressure (kPa)", "pH", "yield (%)"]


def flagged(results):
    return set(results["batch"][results["flagged"] == "yes"])


@pytest.fixture(scope="module")
def chapter():
    """The chapter's variables, after all its cells but the labs."""
    variables = {}
    for cell in course.read(*course.chosen(["11"])).cells:
        if cell.cell_type == "code" and "labs." not in cell.source and "editor" not in cell.source:
            exec(cell.source, variables)
    return variables


def test_the_rate_moves_the_threshold_and_not_the_order():
    lab = labs.table()
    before = lab.results
    assert lab["rate"] == 0.01 and flagged(before) > set(examples.PLANTED)
    lab.sliders["rate"].value = 0.1
    assert lab.results["batch"].tolist() == before["batch"].tolist()
    assert flagged(lab.results) > flagged(before)


def test_temperature_and_pressure_show_only_one_of_the_faults():
    lab = labs.table()
    lab.controls["columns"].value = MEASURED[:2]
    assert flagged(lab.results) & set(examples.PLANTED) == {"B-097"}


def test_raw_units_hide_the_wild_ph():
    lab = labs.table()
    assert lab.results["batch"].iloc[0] == "B-042"
    lab.controls["standardise"].value = False
    assert lab.results.set_index("batch")["rank"]["B-042"] > 20


def test_the_written_steps_give_the_scores_of_the_library(chapter):
    both = chapter["both"].dropna()
    assert len(both) == 158
    np.testing.assert_allclose(both["our steps"], both["rank_rows"], atol=1e-3)


def test_each_step_has_a_fault_that_is_missed_without_it(chapter):
    assert list(chapter["counts"].values()) == [
        [0, 131, 0, 0, 0],
        [0, 0, 105, 3, 0],
        [0, 0, 0, 22, 39],
    ]
    for fault in chapter["hard"].values():
        rows = np.vstack([fault, chapter["raw"][~chapter["faulty"]]])
        assert rank_rows(pd.DataFrame(rows, columns=MEASURED)).index[0] < len(fault)


@pytest.mark.parametrize(("count", "ratio"), [(1, 3), (5, 2)])
def test_the_ratios_that_the_gap_rule_asks_for(count, ratio):
    for factor, found in (0.95, 0), (1.05, count):
        distance = np.append(np.linspace(0, 1, 150), [factor * ratio] * count)
        assert beyond_gap(distance).sum() == found


def test_the_count_of_flags_in_the_exercise():
    rows = np.random.default_rng(0).normal(size=(500, 3))
    rows[:7, 0] = -999
    results = rank_rows(pd.DataFrame(rows, columns=list("abc")), rate=0.02)
    assert check.flag_count(np.sum(results["flagged"] == "yes"))


def test_the_contribution_in_the_exercise_is_that_of_the_library():
    def by_the_library(x, y, r):
        white = np.sqrt(2) * np.array([[1, 0], [-1, 0], [0, 1], [0, -1]] * 25)
        rows = white @ np.linalg.cholesky([[1, r], [r, 1]]).T
        return WhitenedSVDD().fit(rows).contributions([[x, y]])[0, 1]

    assert check.contribution(by_the_library)


def test_a_gross_fault_in_the_reference_is_named(chapter):
    with pytest.warns(GrossFaultWarning, match="B-042"):
        rank_rows(chapter["batches"], chapter["new"])


def test_a_detector_checks_the_names_of_its_columns(chapter):
    detector = CalibratedDetector().fit(chapter["reference"][MEASURED])
    with pytest.raises(ValueError, match="same order"):
        detector.predict(chapter["new"][MEASURED[::-1]])


def test_two_faulty_batches_are_ordinary_in_every_single_column():
    table = examples.batches().set_index("batch").select_dtypes("number")
    others = table.drop(list(examples.PLANTED))
    hidden = table.loc[["B-097", "B-131"]]
    assert ((others.min() <= hidden) & (hidden <= others.max())).all(axis=None)


def test_a_fault_that_repeats_fools_held_out_scores_but_not_rank_rows(chapter):
    logged = chapter["logged"]
    stuck = logged[:, 0] == -999
    scores = held_out_scores(SVDD(), standardised(logged))
    assert np.sum(scores[~stuck] > scores[stuck].max()) > 10
    assert stuck[rank_rows(pd.DataFrame(logged, columns=MEASURED)).index[:10]].all()


def test_the_three_things_to_try_in_the_editor():
    lab = labs.point_editor()
    before = lab.model.radius2_
    hands.press(lab, lab.axes, (2.2, -1.8))
    assert lab.model.kkt_class_[-1] == "on"
    lab.sliders["nu"].value = 0.5
    assert lab.model.kkt_class_[-1] == "outside"
    lab.sliders["nu"].value = 0.05
    lab.controls["mark"].click()
    assert (lab.model.negative_alpha_[0], lab.model.radius2_) == (0, pytest.approx(before))

    lab.sliders["sigma"].value = 2
    assert lab.model.predict([[0, 0.8]]) == 1
    hands.press(lab, lab.axes, (0, 0.8))
    lab.controls["mark"].click()
    assert lab.model.negative_alpha_[1] == -lab.model.C_ and "inside: 1 of 2" in lab.readout.value
    lab.sliders["nu"].value = 0.005
    assert lab.model.negative_alpha_[1] < 0 and lab.model.anomaly_score(lab.negatives)[1] == 0
