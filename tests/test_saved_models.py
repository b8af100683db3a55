"""Models that earlier versions saved still load, and give the scores that they gave then."""

import json
import pickle
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest

RELEASED = Path(__file__).parent / "released"  # written by tools/save_release.py
LOADERS = {".pkl": lambda path: pickle.loads(path.read_bytes()), ".joblib": joblib.load}
SAVED = sorted(path for path in RELEASED.glob("*/*") if path.suffix in LOADERS)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
@pytest.mark.parametrize("path", SAVED, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_saved_model_gives_the_same_answers(path):
    model, then = LOADERS[path.suffix](path), json.loads(path.with_suffix(".json").read_text())
    rows = pd.DataFrame(then["rows"], columns=then["columns"]) if then["columns"] else then["rows"]
    assert set(then["answers"]["predict"]) == {-1, 1}
    for method, answer in then["answers"].items():
        np.testing.assert_allclose(getattr(model, method)(rows), answer, rtol=1e-10, err_msg=method)
