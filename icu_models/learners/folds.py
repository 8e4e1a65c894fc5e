"""Cross-validation folds, stratified by outcome and grouped by patient."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from icu_models.errors import Refusal


def group_codes(groups: ArrayLike | None, rows: int) -> np.ndarray:
    """Number the groups from 0. A row with no group is a group of its own."""
    if groups is None:
        return np.arange(rows)
    if np.shape(groups) != (rows,):
        raise Refusal(f"There are {rows} rows but {np.size(groups)} groups. Give one for each row.")
    codes, names = pd.factorize(pd.Series(groups), sort=True)
    alone = codes < 0
    codes[alone] = len(names) + np.arange(alone.sum())
    return codes


def assign_folds(
    y: ArrayLike, groups: ArrayLike | None = None, folds: int = 10, seed: int = 0
) -> np.ndarray:
    """Each row's fold, from 0. With fewer groups than folds, each group is a fold.

    Groups are sorted by their events and size, ties in random order, and dealt out like cards.
    scikit-learn's StratifiedGroupKFold takes seconds when nearly every row is its own group.
    """
    if folds < 2:
        raise Refusal("Cross-validation needs at least 2 folds.")
    outcome = np.asarray(y, dtype=float)
    codes = group_codes(groups, len(outcome))
    events, sizes = np.bincount(codes, outcome), np.bincount(codes)
    order = np.lexsort((np.random.default_rng(seed).random(len(sizes)), sizes, events))
    return (np.argsort(order) % folds)[codes]
