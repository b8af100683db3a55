import tomllib

import yaml

from tools.course import ROOT


def test_the_conda_environment_lists_the_same_packages():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    conda = yaml.safe_load((ROOT / "environment.yml").read_text())
    python, *packages, pip, from_pypi = conda["dependencies"]
    *others, ourselves = from_pypi["pip"]
    expected = project["dependencies"]
    assert sorted(name.replace("-base", "") for name in packages + others) == sorted(expected)
    assert python == "python=3.12"  # Binder reads only an exact pin
    assert (pip, ourselves) == ("pip", "-e .")
