"""The checks that fail the site's build. tests/browser/test_site.py builds the site itself."""

import re

import pytest

from docs import build


def test_links_between_folders_become_links_between_neighbours():
    text = (
        "[a](../notebooks/02-slack.ipynb#recap) [b](../docs/api.md) [c](../README.md) [d](../x.py)"
    )
    expected = "[a](02-slack.ipynb#recap) [b](api.md) [c](index.md) [d](../x.py)"
    assert build.side_by_side(text) == expected


@pytest.mark.parametrize(
    ("html", "faults"),
    [
        ('<a href="b.html#here"></a><a href="#"></a><a href="https://example.org"></a>', 0),
        ('<a href="c.html"></a>', 1),
        ('<a href="b.html#there"></a>', 1),
        ('<img src="missing.png">', 1),
        ('<script src="https://example.org/x.js"></script>', 1),
    ],
)
def test_broken_links_and_foreign_files_are_found(tmp_path, html, faults):
    (tmp_path / "a.html").write_text(html)
    (tmp_path / "b.html").write_text('<p id="here"></p>')
    assert len(build.broken_links(tmp_path)) == faults


def test_the_examples_of_the_library_page_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # one of them saves a detector
    page = (build.DOCS / "library.md").read_text(encoding="utf-8")
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), names)
    assert names["detector"].predict(names["new"]).tolist() == [1, -1]
    assert names["model"][-1].negative_alpha_[0] < 0
    assert names["lab"].model.nu_ == pytest.approx(1 / (120 * 0.05))


def test_a_warning_fails_the_build(tmp_path, capfd):
    (tmp_path / "index.md").write_text("# Title\n\n[lost](nowhere.md)\n")
    assert build.sphinx(tmp_path, tmp_path / "html") != 0
    assert "nowhere.md" in capfd.readouterr().err
