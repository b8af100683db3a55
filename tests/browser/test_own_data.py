"""Chapter 11: from a file as a spreadsheet saved it, to the exported ranking."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from tests.browser.driver import Notebook


def test_upload_move_export_and_run_the_printed_code(browser, address, tmp_path, monkeypatch):
    rows = np.random.default_rng(3).normal([20, 5, 100], [2, 0.1, 9], (150, 3)).round(3)
    rows[[11, 70, 123], [0, 1, 2]] = 45, 3.9, 200
    table = pd.DataFrame(rows, columns=["温度", "pH", "<b>mass</b>"])
    table.insert(0, "lot", [f"L{n}" for n in range(150)])
    table["remark"] = "x" * 80_000  # 12 MB, which is more than Jupyter takes by default
    text = "Line 4, week 12\r\n" + table.to_csv(sep=";", decimal=",", index=False)
    (tmp_path / "mine.csv").write_text(text, encoding="utf-8")

    notebook = Notebook(browser, address, "11-your-own-data.ipynb")
    notebook.run_all()
    lab = notebook.labs(2)[0]
    lab.show()
    with notebook.page.expect_file_chooser() as chooser:
        lab.element.get_by_text("Open a table").click()
    chooser.value.set_files(tmp_path / "mine.csv")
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
    monkeypatch.chdir(tmp_path)
    exec(lab.readout.locator("pre").inner_text(), variables := {})
    np.testing.assert_allclose(variables["ranked"]["score"], exported["score"], atol=1e-8)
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
    lab.element.get_by_text("Delete").click()
    assert total() == 40
    notebook.close()
