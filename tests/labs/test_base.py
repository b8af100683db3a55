import gc
import io
import weakref
from itertools import pairwise
from types import SimpleNamespace

import matplotlib.style
import numpy as np
import pytest
from PIL import Image

from svddlib import SVDD, datasets, labs, plots
from svddlib.live import Lab, button, facts, notebook, slider
from tests.labs import hands
from tests.labs.sample import Sample


class Dots(Lab):
    alt = "Two dots."

    def __init__(self):
        self.X, self.clicks = np.array([[0.0, 0.0], [1.0, 1.0]]), 0
        super().__init__(size=slider("size", 1.0, 0, 3), more=button("more"))

    def backdrop(self, fig, ax):
        plots.plane(ax, self.X, margin=1)

    def draw(self, ax):
        plots.points(ax, self.X, scale=self["size"])
        if self["size"] > 2:
            raise ValueError("<b>Too large.</b>")
        return ["<i>", facts({"<u>": self.clicks})]

    def changed(self, name):
        self.clicks += name == "more"

    def handles(self):
        return {self.axes: self.X}

    def dragged(self, ax, index, position):
        self.X[index] = position


def test_an_error_replaces_the_picture_and_the_next_move_works():
    lab = Dots()
    good, artists = lab.picture.value, len(lab.axes.get_children())
    lab.sliders["size"].value = 3
    assert "&lt;b&gt;Too large." in lab.readout.value and lab.picture.value != good
    lab.sliders["size"].value = 1
    assert (lab.error, lab.picture.value, len(lab.axes.get_children())) == (None, good, artists)


def test_buttons_and_escaping():
    lab = Dots()
    lab.controls["more"].click()
    assert "&lt;i&gt;" in lab.readout.value and "&lt;u&gt; = <b>1</b>" in lab.readout.value


@pytest.mark.parametrize("density", [1, 1.5, 2])
def test_dragging_keeps_the_grip_and_stays_in_view(density):
    lab = Dots()
    lab.picture.density = density
    assert Image.open(io.BytesIO(lab.picture.value)).width == density * lab.size[0]
    hands.drag(lab, lab.axes, (1.05, 1), (0.55, 1.2))
    np.testing.assert_allclose(lab.X, [[0, 0], [0.5, 1.2]])
    hands.drag(lab, lab.axes, (0, 0), (-9, 0))
    np.testing.assert_allclose(lab.X[0], [-0.5, 0], atol=1e-12)
    hands.drag(lab, lab.axes, (1.3, -0.3), (1, 0))
    assert lab.selected is None


def test_the_keyboard_picks_and_moves_handles():
    lab = Dots()
    for name in " ", " ", "ArrowRight", "ArrowDown", "ArrowDown":
        hands.key(lab, name)
    np.testing.assert_allclose(lab.X, [[0, 0], [1.02, 0.96]])


def test_rerunning_a_cell_frees_its_earlier_labs(monkeypatch):
    def run(cell, number):
        request = {"metadata": {"cellId": cell}, "header": {"msg_id": number}}
        monkeypatch.setattr(notebook, "get_ipython", lambda: SimpleNamespace(parent_header=request))
        return weakref.ref(Dots())

    made = [run("a", 1), run("a", 1), run("b", 2), run("a", 3), run("a", 3)]
    gc.collect()
    assert [lab() is not None for lab in made] == [False, False, True, True, True]


def test_a_closed_lab_keeps_its_data_and_frees_its_figure():
    lab = Dots()
    figure = weakref.ref(lab.fig)
    lab.close()
    lab.sliders["size"].value = 2
    assert figure() is None and lab.X.shape == (2, 2)


def test_a_new_backdrop_frees_the_old_figure_at_once():
    lab = Dots()
    figure = weakref.ref(lab.fig)
    lab.rebuild()
    assert figure() is None


def typed(lab, label, text):
    lab._on_message(lab.picture, {"typed": text, "label": label}, None)
    return "svdd-remark" in lab.readout.value


@pytest.mark.parametrize(
    ("text", "value"),
    {
        "0.25": 0.25,
        " .5\xa0": 0.5,
        "0,05": 0.05,
        "0,125": 0.125,
        "5%": 0.05,
        "2,5 %": 0.025,
        "1/3": 1 / 3,
        "−1 / 4": -0.25,
        "1e-3": 0.001,
        "０．２５": 0.25,
        "-5": -5,
    }.items(),
)
def test_a_typed_number_is_the_one_meant(text, value):
    lab = Sample()
    assert not typed(lab, "shift", text) and lab["shift"] == value


@pytest.mark.parametrize(
    "text",
    ["", "0.10.25", "1,000", "1/0", "1/1,000", "1 2", "1½", "2²", "1_0", "nan", "1e999", "<b>1"],
)
def test_a_doubtful_number_is_refused(text):
    lab = Sample()
    assert typed(lab, "shift", text) and lab["shift"] == 0
    assert "shift has not changed" in lab.readout.value and "<b>" not in lab.readout.value
    assert not typed(lab, "shift", "1")


def test_typing_respects_each_kind_of_slider():
    lab = Sample()
    assert not typed(lab, "coverage %", "40%") and lab["coverage"] == 40
    assert typed(lab, "coverage %", "2.5") and lab["coverage"] == 40
    assert not typed(lab, "C", "0.01") and lab["C"] == pytest.approx(0.01)
    assert typed(lab, "C", "7") and lab["C"] == 1 and "its end, 1." in lab.readout.value
    assert typed(lab, "C", "-7") and lab["C"] == pytest.approx(0.01)


def test_a_typed_value_moves_the_linked_slider():
    lab = labs.explorer()
    typed(lab, "C", "1/30")
    assert lab["nu"] == pytest.approx(30 / len(lab.X))


def test_stacking_keeps_the_state_and_the_grip():
    lab = Sample()
    hands.press(lab, lab.axes[1], (0.5, 0.5))
    wide = lab.picture.value
    lab.picture.room = 400
    assert lab.selected == (lab.axes[1], 0)
    assert list(Image.open(io.BytesIO(lab.picture.value)).size) == lab.picture.size == [420, 620]
    lab.picture.room = 700
    assert (lab.picture.value, lab.picture.size) == (wide, [820, 360])
    lab.arrange(400)
    hands.drag(lab, lab.axes[1], (0.5, 0.5), (0.9, 0.1))
    np.testing.assert_allclose(lab.X, [[0.2, 0.2], [0.9, 0.1]])


@pytest.mark.parametrize("name", labs.__all__)
def test_every_lab_fits_a_phone(name):
    lab = getattr(labs, name)()
    lab.arrange(360)
    assert lab.error is None and lab.picture.size[0] <= 420
    boxes = sorted((ax.bbox for ax in lab.fig.axes), key=lambda box: -box.y0)
    assert all(upper.y0 >= lower.y1 for upper, lower in pairwise(boxes))
    assert all(box.width > 140 and box.height > 25 for box in boxes)
    for legend in lab.fig.legends:
        box = legend.get_window_extent()
        assert box.x0 >= 0 and box.x1 <= lab.fig.bbox.x1 and box.y0 >= boxes[0].y1


@pytest.mark.parametrize("style", ["dark_background", "fivethirtyeight"])
def test_a_users_style_changes_no_picture_and_is_left_alone(style):
    def pictures():
        lab, X, file = Sample(), datasets.two_clusters(), io.BytesIO()
        lab.picture.density = 1.5
        figures = plots.boundary(SVDD(nu=0.1).fit(X), X), plots.digit_grid(np.eye(64)[:2], [0, 1])
        figures[0].savefig(file, format="rgba")
        figures[1].agg.draw()
        return lab.picture.value, file.getvalue(), figures[1].pixels().tobytes()

    designed = pictures()
    with matplotlib.style.context([style, {"savefig.facecolor": "black"}]):
        theirs = matplotlib.rcParams.copy()
        assert pictures() == designed
        assert dict.items(matplotlib.rcParams) == dict.items(theirs)
