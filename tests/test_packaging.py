import subprocess
import tomllib
import zipfile

import yaml
from uv import find_uv_bin

from tools.course import CHAPTERS, ROOT


def test_the_conda_environment_lists_the_same_packages():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    conda = yaml.safe_load((ROOT / "environment.yml").read_text())
    *packages, pip, from_pypi = conda["dependencies"]
    *others, ourselves = from_pypi["pip"]
    expected = ["python" + project["requires-python"], *project["dependencies"]]
    assert sorted(name.replace("-base", "") for name in packages + others) == sorted(expected)
    assert (pip, ourselves) == ("pip", "-e .")


def test_the_wheel_carries_the_course(tmp_path):
    subprocess.run([find_uv_bin(), "build", "--quiet", "--out-dir", tmp_path, ROOT], check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        names = set(wheel.namelist())
    notebooks = {name for name in names if name.endswith(".ipynb")}
    assert notebooks == {f"svddlib/notebooks/{path.name}" for path in CHAPTERS}
    assert {"svddlib/live/picture.js", "svddlib/live/lab.css"} <= names
