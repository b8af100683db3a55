"""Which rows to hold out together, so that a held-out row is as new to a model as next week's."""

from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import GroupKFold, KFold, check_cv

from .arrays import Array, Rows
from .inputs import refuse_sparse

Splits = list[tuple[Rows, Rows]]

EVIDENCE = 3.5  # standard deviations: unordered rows reach it about once in 4,000 tries a column
ONE_WAY = 0.8  # a column whose steps go one way this often was sorted, or is a clock
STRETCH = 5000  # this many rows show a dependence that matters


def make_splits(X: Any, cv: Any, groups: Any = None) -> tuple[Splits, str]:
    """The (training, held-out) rows of each fold, and the kind of folds that they are.

    A number of folds gives "groups" if there are any, else "contiguous" blocks for rows in time
    order, and else "shuffled" folds. A splitter is used as "given".
    """
    refuse_sparse(X)
    kind = "given"
    if isinstance(cv, Integral):
        cv, kind = _splitter(X, int(cv), groups)
    splits = list(check_cv(cv).split(X, groups=groups))
    if np.bincount(np.concatenate([test for _, test in splits])).max() > 1:
        raise ValueError("cv holds some row out more than once. Use KFold, or a single split.")
    return splits, kind


def in_time_order(X: Array) -> bool:
    """Whether rows resemble the next row more than one somewhat later, by a sign test.

    In a table that is only sorted, both rows come from the same part of it, and are equally near.

    >>> noise = np.random.default_rng(0).normal(size=(300, 2))
    >>> in_time_order(noise), in_time_order(np.sort(noise, axis=0)), in_time_order(noise.cumsum(0))
    (False, False, True)
    """
    X = X[:STRETCH]
    lag = max(2, round(np.sqrt(len(X)) / 3))
    steps = np.diff(X, axis=0)
    rises, falls = np.sum(steps > 0, axis=0), np.sum(steps < 0, axis=0)
    X = X[:, np.maximum(rises, falls) < ONE_WAY * (rises + falls)]
    now, following, later = X[:-lag], X[1 : 1 - lag], X[lag:]
    votes = np.sign(np.nan_to_num(np.abs(later - now) - np.abs(following - now)))
    # Each column is tried alone, and so is their majority, which finds a weak but common drift.
    totals = np.append(votes.sum(axis=0), np.sign(votes.sum(axis=1)).sum())
    return bool(totals.max() > EVIDENCE * np.sqrt(len(now)))


def _splitter(X: Any, folds: int, groups: Any) -> tuple[Any, str]:
    if len(X) < 2:
        raise ValueError(f"There are too few rows to hold one out: n_samples={len(X)}.")
    if groups is not None:
        count = pd.Series(np.asarray(groups)).nunique()
        if count < 2:
            raise ValueError("All rows are in one group, so none can be held out. Omit groups.")
        return GroupKFold(min(folds, count)), "groups"
    numbers = pd.DataFrame(X[:STRETCH]).infer_objects().select_dtypes("number")
    with np.errstate(invalid="ignore"):  # a bad cell is for the model to refuse
        if in_time_order(numbers.to_numpy(float, na_value=np.nan)):
            return KFold(min(folds, len(X))), "contiguous"
    return KFold(min(folds, len(X)), shuffle=True, random_state=0), "shuffled"
