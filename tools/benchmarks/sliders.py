"""From a slider's move to the new picture: in Python alone, and in Chromium."""

import io
import statistics
import tempfile
import time
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import matplotlib.pyplot as plt
import nbformat
import numpy as np
from ipywidgets import Dropdown, FloatLogSlider

from svddlib import datasets, labs
from svddlib.live import Lab
from tools import course, driver
from tools.benchmarks import Rows, recipe

SLIDER = "FloatLogSlider(0.1, min=-2, max=0, step=None)"
START = f"""
import sys; sys.path.insert(0, {str(course.ROOT)!r})
import numpy as np, matplotlib.pyplot as plt
from ipywidgets import *
from svddlib import datasets, labs
from tools.benchmarks import recipe
"""
PEERS = {
    "interact": f"interact(lambda C: (recipe.draw(C), plt.show())[1], C={SLIDER});",
    "ipympl": f"""
%matplotlib widget
with plt.ioff():
    fig = plt.figure()
def redraw(C):
    fig.clear()
    recipe.draw(C, fig.add_subplot())
    fig.canvas.draw_idle()
redraw(0.1)
slider = {SLIDER}
slider.observe(lambda e: redraw(e.new), "value")
VBox([slider, fig.canvas])""",
    "a widget that does nothing": f"""
import io, PIL.Image
def dot(shade):
    PIL.Image.new("L", (8, 8), shade).save(file := io.BytesIO(), "png")
    return file.getvalue()
slider, image = {SLIDER}, Image(value=dot(0))
slider.observe(lambda e: setattr(image, "value", dot(int(255 * e.new))), "value")
VBox([slider, image])""",
}

# Move the first slider, and stop the clock when a new image has loaded and been decoded. The wait
# for the screen's next refresh, up to 17 ms whatever the recipe, is left out.
TIME_MOVES = """async (shares) => {
    const area = document.querySelector(".jp-OutputArea:has(.slider)");
    const slider = area.querySelector(".slider").noUiSlider, { min, max } = slider.options.range;
    const times = [];
    for (const share of shares) {
        await new Promise(done => setTimeout(done, 150 + 17 * Math.random()));
        const loaded = new Promise(done => {
            area.addEventListener("load", e => done(e.target), { capture: true, once: true });
            const pen = area.querySelector("canvas")?.getContext("2d");  // ipympl paints on this
            if (pen) pen.drawImage = function (image, ...place) {
                CanvasRenderingContext2D.prototype.drawImage.call(this, image, ...place);
                done(null);
            };
            setTimeout(done, 1000, "unchanged");
        });
        const start = performance.now(), before = slider.get(true);
        slider.set(min + share * (max - min));
        if (slider.get(true) === before) continue;
        const image = await loaded;
        if (image === "unchanged") continue;  // this move left the picture as it was
        if (image) await createImageBitmap(image);
        times.push(performance.now() - start);
    }
    return times;
}"""
SHARES = 0.05 + 0.5 * (np.arange(43) * 0.618 % 1)


def in_browser(cells: dict[str, str], rounds: int = 1) -> dict[str, float]:
    """Median seconds from move to picture, for the lab that each named cell shows."""
    with (
        tempfile.TemporaryDirectory() as home,
        driver.course_server(Path(home)) as address,
        driver.chromium() as browser,
    ):
        moves: dict[str, list[float]] = {name: [] for name in cells}
        for number, (name, source) in enumerate(rounds * list(cells.items())):
            code = [nbformat.v4.new_code_cell(text) for text in (START, source)]
            content = nbformat.v4.new_notebook(cells=code, metadata=course.METADATA)
            nbformat.write(content, Path(home, "notebooks", f"{number}.ipynb"))
            notebook = driver.Notebook(browser, address, f"{number}.ipynb")
            notebook.run_all()
            notebook.page.locator(".slider").first.wait_for()
            notebook.settle()
            moves[name] += notebook.page.evaluate(TIME_MOVES, SHARES.tolist())[3:]
            notebook.close()
    return {name: statistics.median(times) / 1000 for name, times in moves.items()}


def timed(move: Callable[[float], object], values: Iterable[float]) -> list[float]:
    """The seconds that the move to each value takes."""
    times = []
    for value in values:
        start = time.perf_counter()
        move(value)
        times.append(time.perf_counter() - start)
    return times


def in_python(move: Callable[[float], object]) -> float:
    return statistics.median(timed(move, 120 ** (SHARES - 1))[3:])


def frames() -> Rows:
    """The explorer against the usual recipes."""
    plt.switch_backend("agg")

    def usual_frame(C: float) -> None:
        recipe.draw(C).savefig(io.BytesIO(), format="png")
        plt.close()

    usual = in_python(usual_frame)
    for density in 1, 2:
        lab = labs.explorer()
        lab.picture.density = density
        ours = in_python(partial(setattr, lab.sliders["C"], "value"))
        yield f"frame in Python, pixel density {density}", ours, "cvxopt and pyplot", usual, 10
    seconds = in_browser({"explorer": "labs.explorer()"} | PEERS, rounds=3)
    for peer, goal in zip(PEERS, (5, 2.5, 1 / 1.3), strict=True):
        yield "move to picture in Chromium", seconds["explorer"], peer, seconds[peer], goal


def random_frames(lab: Lab, count: int = 300) -> tuple[list[float], list[float]]:
    """The times of the frames, as sliders and handles jump about, and of some choices in menus."""
    random, times, choices = np.random.default_rng(0), [], []
    menus = [c for c in lab.controls.values() if isinstance(c, Dropdown) and c.value is not None]
    for _ in range(count):
        if menus and random.random() < 0.1:
            menu, start = menus[random.integers(len(menus))], time.perf_counter()
            menu.index = int(random.integers(len(menu.options)))
            choices.append(time.perf_counter() - start)
        moves: list[Callable[[], object]] = []
        for slider in lab.sliders.values():
            value = random.uniform(slider.min, slider.max)
            value = slider.base**value if isinstance(slider, FloatLogSlider) else value
            moves += [partial(setattr, slider, "value", value)] * (not slider.disabled)
        for ax, handles in lab.handles().items():
            handle = int(random.integers(np.size(handles) // 2))
            place = random.uniform(*ax.viewLim.get_points())
            moves.append(partial(lab.update, partial(lab.dragged, ax, handle, place)))
        move, start = moves[random.integers(len(moves))], time.perf_counter()
        move()
        times.append(time.perf_counter() - start)
    return times, choices


def worst_frames() -> Rows:
    """Each lab's slowest frame in Python, against the explorer's median."""
    usual = statistics.median(random_frames(labs.explorer())[0])
    for name in labs.__all__:
        lab = getattr(labs, name)()
        for work, times in zip((name, f"{name}, menus"), random_frames(lab), strict=True):
            if times:
                yield work, max(times), "the explorer's median", usual, 1 / 5
        lab.close()
    lab = labs.explorer(datasets.two_clusters(2000))
    times = timed(partial(setattr, lab.sliders["sigma"], "value"), np.geomspace(0.3, 0.1, 20))
    for name, ours in ("median", statistics.median(times)), ("worst", max(times)):
        yield f"2,000 points, σ from 0.3 to 0.1, {name}", ours, "the usual median", usual, 1 / 30


def other_labs() -> Rows:
    """Each lab's first slider against the explorer's, in Chromium."""
    cells = {name: f"labs.{name}()" for name in labs.__all__ if getattr(labs, name)().sliders}
    cells["explorer, 2,000 points"] = "labs.explorer(datasets.two_clusters(2000))"
    seconds = in_browser(cells)
    explorer = seconds.pop("explorer")
    for name, ours in seconds.items():
        yield name, ours, "the explorer", explorer, 0.5


def table_frames() -> Rows:
    """Each slider of the table lab against the explorer's, on their examples."""

    def sweep(lab: Lab, name: str) -> tuple[float, float]:
        slider, shares = lab.sliders[name], np.arange(43) * 0.618 % 1
        start, values = slider.value, 10 ** (slider.min + shares * (slider.max - slider.min))
        times = timed(partial(setattr, slider, "value"), values)
        slider.value = start
        return statistics.median(times[3:]), max(times[3:])

    explorer, table = sweep(labs.explorer(), "nu")[0], labs.table()
    for name in "rate", "sigma", "nu":
        median, worst = sweep(table, name)
        yield f"{name} in Python, median", median, "the explorer", explorer, 0.5
        yield f"{name} in Python, worst", worst, "the explorer's median", explorer, None
    first = (  # the browser moves the first slider
        "lab = labs.table(); panel = lab.widget.children[1]\n"
        "panel.children = sorted(panel.children, key=lambda c: c is not lab.sliders[{!r}]); lab"
    )
    cells = {name: first.format(name) for name in ("rate", "sigma")}
    seconds = in_browser(cells | {"explorer": "labs.explorer()"}, rounds=2)
    for name in cells:
        yield f"{name} in Chromium", seconds[name], "the explorer", seconds["explorer"], 0.5
