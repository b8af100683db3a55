"""Chapter 11: from a file as a spreadsheet saved it, to the exported ranking."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from tools.driver import Notebook


def upload(lab, path):
    with lab.page.expect_file_chooser() as chooser:
        lab.element.get_by_text("Open a table").click()
    chooser.value.set_files(path)


def run_below(notebook, code):
    """Run code in a new last cell, and return that cell's output."""
    notebook.page.evaluate(
        """code => {
            const book = jupyterapp.shell.currentWidget.content;
            book.model.sharedModel.addCell({cell_type: "code", source: code});
            book.activeCellIndex = book.widgets.length - 1;
        }""",
        code,
    )
    notebook.command("notebook:run-cell")
    notebook.page.evaluate("jupyterapp.shell.currentWidget.content.scrollToItem(1e3)")
    notebook.settle()
    return notebook.page.locator(".jp-Cell.jp-mod-active .jp-OutputArea")


def test_upload_move_export_and_run_the_printed_code(browser, address, tmp_path):
    rows = np.random.default_rng(3).normal([20, 5, 100], [2, 0.1, 9], (150, 3)).round(3)
    rows[[11, 70, 123], [0, 1, 2]] = 45, 3.9, 200
    table = pd.DataFrame(rows, columns=["温度", "pH", "<b>mass</b>"])
    table.insert(0, "lot", [f"L{n}" for n in range(150)])
    table["remark"] = "x" * 80_000  # 12 MB, which is more than Jupyter takes in one message
    text = "Line 4, week 12\r\n" + table.to_csv(sep=";", decimal=",", index=False)
    (tmp_path / "mine.csv").write_text(text, encoding="utf-8")

    notebook = Notebook(browser, address, "11-your-own-data.ipynb")
    notebook.run_all()
    lab = notebook.labs(2)[0]
    lab.show()
    upload(lab, tmp_path / "mine.csv")
    expect(lab.readout).to_contain_text("mine.csv")
    before = lab.picture()
    lab.slide("rate", 0.6)
    assert lab.picture() != before and lab.value("rate") > 0.05
    with notebook.page.expect_download() as download:
        lab.element.get_by_text("Export CSV").click()

    assert download.value.suggested_filename == "mine-scores.csv"
    exported = pd.read_csv(download.value.path(), sep=";", decimal=",")
    assert len(exported) == 150 and set(exported["lot"][:3]) == {"L11", "L70", "L123"}
    assert lab.readout.locator("td").first.inner_text() == exported["lot"][0]
    shown = run_below(notebook, lab.readout.locator("pre").inner_text())
    expect(shown.locator("tbody tr").first).to_contain_text(exported["lot"][0])
    notebook.close()


def test_answer_a_question_pick_a_row_and_export_once(browser, address, tmp_path):
    lines = [f"L{n};1.{200 + n * n % 97};{n % 5}" for n in range(40)] + ["limit;9.000;70"]
    (tmp_path / "doubt.csv").write_text("\n".join(["lot;a;b", *lines]))
    notebook = Notebook(browser, address, "11-your-own-data.ipynb")
    notebook.run_all()
    lab, page = notebook.labs(2)[0], notebook.page
    lab.show()
    upload(lab, tmp_path / "doubt.csv")
    expect(lab.readout).to_contain_text("may group thousands")
    lab.element.get_by_label("read it as").select_option(label="decimal commas")
    expect(lab.readout).to_contain_text("of 41")

    before = lab.picture()
    lab.readout.locator("tr", has_text="limit").locator("td").last.click()
    expect(lab.element).to_contain_text("lot limit is row 42 of the file")
    assert lab.picture() != before
    lab.element.get_by_text("Set it aside").click()
    expect(lab.readout).to_contain_text("of 40")
    lab.element.get_by_text("Bring back").click()
    expect(lab.readout).to_contain_text("of 41")

    again, downloads = run_below(notebook, "lab"), []
    page.on("download", lambda download: downloads.append(download))
    with page.expect_download():
        again.get_by_text("Export CSV").click()
    notebook.settle()
    assert len(downloads) == 1
    notebook.close()


def test_points_follow_the_mouse_a_finger_and_the_keys(browser, address):
    notebook = Notebook(browser, address, "11-your-own-data.ipynb", has_touch=True)
    notebook.run_all()
    lab, page = notebook.labs(2)[1], notebook.page

    def total():
        notebook.settle()
        return sum(map(int, lab.readout.locator("b").all_inner_texts()))

    lab.drag((0.3, 0.2), (0.8, 0.2))  # adds a point, and carries it
    assert total() == 41
    before, touch = lab.picture(), page.context.new_cdp_session(page)
    for kind, place in ("Start", [(0.8, 0.2)]), ("Move", [(0.55, 0.85)]), ("End", []):
        fingers = [dict(zip("xy", lab.spot(*spot), strict=True)) for spot in place]
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": fingers})
    assert total() == 41 and lab.picture() != before

    before = lab.picture()
    lab.image.focus()
    page.keyboard.press("Shift+ArrowDown")
    assert total() == 41 and lab.picture() != before
    page.mouse.click(*lab.spot(0.55, 0.82))
    lab.element.get_by_text("Delete", exact=True).click()
    assert total() == 40
    page.mouse.click(*lab.spot(0.8, 0.2))
    assert total() == 41
    page.keyboard.press("Delete")
    assert total() == 40
    notebook.close()
