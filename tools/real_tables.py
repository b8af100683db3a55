"""`python -m tools.real_tables FOLDER` measures the defaults on labelled public data.

FOLDER holds `labelled/*.npz`, each with rows `X` and labels `y` (1 for an anomaly), and
`plant/tennessee-eastman.npz`, with `train`, `normal` and `faults`. See docs/accuracy.md.
"""

import argparse
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.ensemble import IsolationForest
from sklearn.metrics import average_precision_score, roc_auc_score

from svddlib import CalibratedDetector, rank_rows
from svddlib.calibration import GrossFaultWarning
from svddlib.kernels import Array

RATE = 0.01
SEEDS = range(5)
FAULT_STARTS = 160  # the first faulty row in each of the plant's runs
PLANTED = 6  # standard deviations


def labelled_table(X: Array, y: Array) -> dict[str, float]:
    ours = rank_rows(X)["score"].sort_index()
    forests = [-IsolationForest(random_state=seed).fit(X).score_samples(X) for seed in SEEDS]
    alarms, named = np.mean([held_out_trial(X[y == 0], seed) for seed in SEEDS], axis=0)
    return {
        "ROC AUC": roc_auc_score(y, ours),
        "forest's AUC": np.mean([roc_auc_score(y, score) for score in forests]),
        "precision": average_precision_score(y, ours),
        "forest's precision": np.mean([average_precision_score(y, score) for score in forests]),
        "false alarms": alarms,
        "why right": named,
    }


def held_out_trial(normal: Array, seed: int) -> tuple[float, float]:
    """On a third of the normal rows: false alarms, and how often `why` names a planted fault."""
    random = np.random.default_rng(seed)
    reference, new = np.split(random.permutation(normal), [max(2 * len(normal) // 3, 99)])
    alarms = np.mean(CalibratedDetector(rate=RATE).fit(reference).predict(new) == -1)
    spread = reference.std(axis=0)
    planted = random.choice(np.flatnonzero(spread), len(new))
    new[np.arange(len(new)), planted] += (
        PLANTED * spread[planted] * random.choice([-1, 1], len(new))
    )
    why = rank_rows(reference, new)["why"].sort_index()
    return alarms, np.mean(why.str.split().str[1].astype(int) == planted + 1)  # "column 7 high"


def plant(train: Array, normal: Array, faults: Array) -> dict[str, float]:
    faulty = faults[:, FAULT_STARTS:].reshape(-1, train.shape[1])
    detector = CalibratedDetector(rate=RATE).fit(train)
    alarms = np.sum(detector.predict(normal) == -1)

    def t2(X: Array) -> Array:
        centred = X - train.mean(axis=0)
        return np.sum(centred * np.linalg.solve(np.cov(train.T), centred.T).T, axis=1)

    limit = np.sort(t2(normal))[-alarms - 1]  # the lowest that gives no more false alarms
    return {
        "false alarms": alarms / len(normal),
        "detection": np.mean(detector.predict(faulty) == -1),
        "T²'s detection": np.mean(t2(faulty) > limit),
    }


def show(rows: dict[str, dict[str, float]]) -> None:
    table = pd.DataFrame(rows).T
    if len(table) > 1:
        table.loc["**mean**"] = table.mean()
    print("\n| data |", " | ".join(table), "|\n| --- |" + " --: |" * table.shape[1])
    for name, row in table.iterrows():
        print(f"| {name} |", " | ".join(f"{value:.3f}" for value in row), "|")


def load(path: Path) -> dict[str, Array]:
    with np.load(path) as file:
        return {name: values.astype(float) for name, values in file.items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    warnings.simplefilter("ignore", GrossFaultWarning)
    show({p.stem: labelled_table(**load(p)) for p in sorted(folder.glob("labelled/*.npz"))})
    show({"Tennessee Eastman": plant(**load(folder / "plant/tennessee-eastman.npz"))})
