import numpy as np

from svddlib import datasets, labs
from tests.labs import hands
from tests.oracle import assert_optimal


def test_add_drag_mark_and_delete():
    X = datasets.banana(40)
    lab = labs.point_editor(X)
    hands.drag(lab, lab.axes, (0, 2.5), (0.2, 1))
    np.testing.assert_allclose(lab.X[-1], [0.2, 1])
    assert lab.model.predict([[0.2, 1]]) == 1

    lab.sliders["sigma"].value = 3
    lab.controls["mark"].click()
    np.testing.assert_allclose(lab.negatives, [[0.2, 1]])
    assert lab.model.negative_alpha_[0] < 0
    assert_optimal(lab.model, lab.X, negatives=lab.negatives)

    lab.controls["delete"].click()
    hands.drag(lab, lab.axes, X[0], (0, 0))
    assert lab.negatives.shape == (0, 2) and len(lab.X) == 40
    np.testing.assert_array_equal(X, datasets.banana(40))


def test_every_point_can_go_and_come_back_by_keyboard():
    lab = labs.point_editor([[0, 0], [1, 1]])
    for _ in range(2):
        hands.key(lab, " ")
        lab.controls["delete"].click()
    assert lab.error is None and "no normal points" in lab.readout.value
    lab.controls["add"].click()
    assert lab.X.tolist() == [[0.5, 0.5]] and lab.model.radius2_ == 0


def test_an_empty_start_the_delete_key_and_clear():
    for empty in [], np.empty((0, 2)):
        lab = labs.point_editor(empty)
        assert lab.error is None and lab.X.shape == (0, 2)
    for place in (0, 0), (1, 1), (-1, 1):
        hands.drag(lab, lab.axes, place, place)
    hands.key(lab, "Delete")
    hands.key(lab, "Delete")  # nothing is selected now
    np.testing.assert_allclose(lab.X, [[0, 0], [1, 1]], atol=1e-9)
    lab.controls["clear"].click()
    assert len(lab.X) == 0 and lab.controls["clear"].description == "Undo clear"
    lab.controls["clear"].click()
    assert len(lab.X) == 2 and lab.error is None
