"""Record what a release's users hold, for the tests that later versions still serve them.

`python tools/save_release.py FOLDER [NAME …]` saves the notebooks' code and the fitted models, or
only the named ones. Both come from the checkout whose `svddlib` is imported, so PYTHONPATH can
name an earlier one. Run it at the lowest versions: an old scikit-learn need not load a newer's.
"""

import json
import pickle
import re
import sys
from pathlib import Path
from typing import Any

import joblib
import numpy as np
import pandas as pd
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import svddlib
from svddlib import OCSVM, SVDD, CalibratedDetector

RANDOM = np.random.default_rng(0)
X, NEW = 3 + RANDOM.normal(size=(120, 2)), (3 + 2 * RANDOM.normal(size=(10, 2))).round(2)
METHODS = "anomaly_score", "decision_function", "score_samples", "predict"


def fitted_models() -> dict[str, Any]:
    return {
        f"{model.__name__.lower()}-{kernel}": model(nu=0.1, kernel=kernel).fit(X)
        for model in (SVDD, OCSVM)
        for kernel in ("rbf", "linear", "poly")
    } | {
        "svdd-negatives": SVDD(nu=0.1).fit(X, negatives=[[3, 3], [4, 2]]),
        "svdd-dataframe": SVDD(nu=0.1).fit(pd.DataFrame(X, columns=["pH", "mass"])),
        "detector-default": CalibratedDetector().fit(X),
        "detector-pipeline": CalibratedDetector(make_pipeline(StandardScaler(), SVDD())).fit(X),
    }


def save_model(model: Any, stem: Path) -> None:
    """The model in both formats, and beside it its answers for some new rows."""
    stem.with_suffix(".pkl").write_bytes(pickle.dumps(model))
    joblib.dump(model, stem.with_suffix(".joblib"))
    columns = list(getattr(model, "feature_names_in_", []))
    rows = pd.DataFrame(NEW, columns=columns) if columns else NEW
    answers = {method: getattr(model, method)(rows).tolist() for method in METHODS}
    record = {"rows": NEW.tolist(), "columns": columns, "answers": answers}
    stem.with_suffix(".json").write_text(json.dumps(record) + "\n")


def code_of(chapter: Path) -> dict[str, list[str]]:
    """A chapter's code cells, and the code of its printed solutions."""
    code: dict[str, list[str]] = {"cells": [], "solutions": []}
    for cell in json.loads(chapter.read_bytes())["cells"]:
        source = "".join(cell["source"])
        if cell["cell_type"] == "code":
            code["cells"].append(source)
        elif "solution" in cell["metadata"].get("tags", []):
            code["solutions"].append(re.findall(r"```python\n(.*?)```", source, re.DOTALL)[-1])
    return code


if __name__ == "__main__":
    folder, names = Path(sys.argv[1]), sys.argv[2:]
    folder.mkdir(parents=True, exist_ok=True)
    for name, model in fitted_models().items():
        if name in names or not names:
            save_model(model, folder / name)
    if not names:
        chapters = sorted(Path(svddlib.__file__).parents[1].glob("notebooks/*.ipynb"))
        text = json.dumps({c.stem: code_of(c) for c in chapters}, indent=1, ensure_ascii=False)
        (folder / "notebooks.json").write_text(text + "\n", encoding="utf-8")
