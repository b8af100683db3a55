"""What an installer gets. These tests ask the package index."""

import subprocess
import zipfile

import pytest
from uv import find_uv_bin

from tools.course import CHAPTERS, ROOT

PLATFORMS = [
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
    "x86_64-pc-windows-msvc",
    "x86_64-apple-darwin",
    "aarch64-apple-darwin",
]


def uv(*arguments):
    command = [find_uv_bin(), "--no-python-downloads", *arguments]
    return subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout


@pytest.fixture(scope="module")
def learners_packages(tmp_path_factory):
    """The versions that `uv run svdd-course` picks, on any platform."""
    file = tmp_path_factory.mktemp("install") / "requirements.txt"
    file.write_text(uv("export", "--quiet", "--no-hashes", "--no-emit-project", "--no-annotate"))
    return file


@pytest.mark.parametrize("python", ["3.11", "3.12"])  # those of .python-versions
@pytest.mark.parametrize("platform", PLATFORMS)
def test_a_learner_needs_no_compiler(learners_packages, platform, python):
    target = ["--python-platform", platform, "--python-version", python]
    assert "cvxopt==" in uv("pip", "compile", learners_packages, "--only-binary=:all:", *target)


def test_a_learner_gets_no_tools_of_ours(learners_packages):
    names = {line.partition("==")[0] for line in learners_packages.read_text().splitlines()}
    assert "jupyterlab" in names and names.isdisjoint({"playwright", "pytest", "sphinx", "mypy"})


def test_the_wheel_carries_the_course(tmp_path):
    uv("build", "--quiet", "--out-dir", tmp_path)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        names = set(wheel.namelist())
    notebooks = {name for name in names if name.endswith(".ipynb")}
    assert notebooks == {f"svddlib/notebooks/{path.name}" for path in CHAPTERS}
    assert {"svddlib/live/picture.js", "svddlib/live/lab.css"} <= names
