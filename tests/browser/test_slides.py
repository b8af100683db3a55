"""Each chapter as slides on a 1280 × 720 projector. Set SCREENSHOTS to keep a picture of each."""

import os
from itertools import cycle, pairwise
from pathlib import Path

import pytest

from tools import course
from tools.driver import Notebook

# Step to the last cell of each slide, open what is folded in it, and measure it.
NEXT_SLIDE = """async () => {
    const frames = async n => { while (n--) await new Promise(requestAnimationFrame) };
    const notebook = jupyterapp.shell.currentWidget.content;
    const onScreen = () => notebook.widgets.filter(cell => cell.hasClass("jp-deck-mod-onscreen"));
    const first = onScreen()[0];
    for (let step = 0; window.started && onScreen()[0] === first; step++) {
        if (step > 20) return null;
        await jupyterapp.commands.execute("deck:forward");
        await frames(2);
    }
    window.started = true;
    for (let step = 0; !onScreen().at(-1).hasClass("jp-deck-mod-visible") && step < 20; step++) {
        await jupyterapp.commands.execute("deck:forward");
        await frames(2);
    }
    const nodes = onScreen().map(cell => cell.node);
    nodes.forEach(node => node.querySelectorAll("details").forEach(fold => fold.open = true));
    await frames(4);
    const view = notebook.outerNode.getBoundingClientRect();
    const [top, bottom] = [nodes[0], nodes.at(-1)].map(node => node.getBoundingClientRect());
    const wide = part => part.scrollWidth > part.clientWidth + 2;
    const parts = nodes.flatMap(node => [...node.querySelectorAll(
        ".jp-MarkdownOutput, .jp-OutputArea-output, .cm-scroller, mjx-container[display]")]);
    return {
        cell: notebook.widgets.indexOf(onScreen()[0]),
        text: onScreen()[0].model.sharedModel.source.slice(0, 50),
        height: Math.round(bottom.bottom - top.top),
        fits: top.top >= Math.max(view.top, 0) - 1
            && bottom.bottom <= Math.min(view.bottom, 720) + 1
            && !parts.some(wide),
    };
}"""


@pytest.mark.parametrize("path", course.CHAPTERS, ids=lambda path: path.stem)
def test_every_slide_fits_and_sliders_stay_live(browser, address, path):
    notebook = Notebook(browser, address, path.name, viewport={"width": 1280, "height": 720})
    notebook.run_all()
    labs = notebook.labs(len(course.lab_names(path)))
    notebook.page.evaluate("jupyterapp.shell.currentWidget.content.activeCellIndex = 0")
    notebook.command("deck:start")
    notebook.page.locator(".jp-deck-mod-onscreen").first.wait_for()

    slides, moved = [], False
    while slide := notebook.page.evaluate(NEXT_SLIDE):
        slides.append(slide)
        if folder := os.environ.get("SCREENSHOTS"):
            notebook.page.screenshot(
                path=Path(folder, f"{path.name[:2]}-slide {len(slides):02}.png")
            )
        for lab in labs:
            if not moved and lab.image.is_visible() and lab.labels():
                before = lab.picture()
                lab.slide(lab.labels()[0], 0.63)
                assert lab.picture() != before
                moved = True

    cells = course.read(path).cells
    kinds = [cell.metadata.get("slideshow", {}).get("slide_type") for cell in cells]
    assert [slide["cell"] for slide in slides] == [n for n, k in enumerate(kinds) if k == "slide"]
    overflowing = [slide for slide in slides if not slide["fits"]]
    assert not overflowing, "\n".join(map(str, overflowing))
    assert moved or not any(lab.element.locator(".slider").count() for lab in labs)
    notebook.close()


def test_each_key_press_shows_the_next_step(browser, address):
    path = course.CHAPTERS[2]
    notebook = Notebook(browser, address, path.name, viewport={"width": 1280, "height": 720})
    notebook.run_all()
    page, labs = notebook.page, notebook.labs(len(course.lab_names(path)))
    page.evaluate("jupyterapp.shell.currentWidget.content.scrollToItem(0)")
    page.locator(".jp-Cell h1").first.click()
    page.get_by_role("button", name="Toggle Deck").click()
    page.locator(".jp-deck-mod-onscreen").first.wait_for()

    kinds = [c.metadata.get("slideshow", {}).get("slide_type") for c in course.read(path).cells]
    steps = [n for n, kind in enumerate(kinds) if kind in ("slide", "fragment")]

    def press(key, step):
        page.keyboard.press(key)
        page.wait_for_function(
            """([steps, step]) => step === steps.findLast(n => jupyterapp.shell.currentWidget
                .content.widgets[n].hasClass("jp-deck-mod-visible"))""",
            arg=[steps, step],
            timeout=30_000,
        )

    keys = cycle(["Space", "ArrowRight", "ArrowDown", "PageDown"])
    for before, step in pairwise(steps):
        if labs[0].image.is_visible() and labs[0].labels():
            label = labs[0].labels()[0]
            labs[0].slide(label, 0.3)
            value = labs[0].value(label)
            press("ArrowRight", before)  # the slider has the focus, and keeps its arrows
            notebook.settle()
            assert labs[0].value(label) > value
            press("PageDown", step)
        else:
            press(next(keys), step)
    for key, step in zip(["Shift+Space", "ArrowLeft", "PageUp"], steps[-2::-1], strict=False):
        press(key, step)
    notebook.close()
