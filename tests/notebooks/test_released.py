"""Learners keep their copies across upgrades, so released chapters must run on today's library."""

import json

import nbformat
import pytest

from tests.notebooks.outputs import text
from tools import course

RELEASED = {
    f"{path.parent.name}/{name}": code
    for path in sorted(course.ROOT.glob("tests/released/*/notebooks.json"))
    for name, code in json.loads(path.read_bytes()).items()
}


@pytest.mark.parametrize("name", RELEASED)
def test_it_still_runs_and_its_solutions_still_pass(name):
    code, solutions = RELEASED[name]["cells"], RELEASED[name]["solutions"]
    cells = [nbformat.v4.new_code_cell(source) for source in code + solutions]
    cells = course.run(nbformat.v4.new_notebook(cells=cells, metadata=course.METADATA)).cells
    for cell in cells:
        assert all(output.get("name") != "stderr" for output in cell.outputs), text(cell)
        assert "There is no picture to show" not in text(cell), cell.source
    for cell in cells[len(code) :]:
        assert "✓ Right" in text(cell), text(cell)
