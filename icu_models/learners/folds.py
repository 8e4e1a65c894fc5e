"""Cross-validation folds, stratified by outcome and grouped by patient."""

import heapq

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

    Groups with events go, most first, to the fold with the fewest events so far; the others,
    largest first, to the fold with the fewest rows. Ties are in random order.
    scikit-learn's StratifiedGroupKFold takes seconds when nearly every row is its own group.
    """
    if folds < 2:
        raise Refusal("Cross-validation needs at least 2 folds.")
    outcome = np.asarray(y, dtype=float)
    codes = group_codes(groups, len(outcome))
    events, sizes = np.bincount(codes, outcome), np.bincount(codes)
    order = np.lexsort((np.random.default_rng(seed).random(len(sizes)), sizes, events))
    fold = np.empty(len(sizes), dtype=int)
    order = order[::-1]
    with_events, others = order[events[order] > 0], order[events[order] == 0]
    fold[with_events] = _share_out(events[with_events], np.zeros(folds))
    rows_so_far = np.bincount(fold[with_events], sizes[with_events], folds)
    fold[others] = _share_out(sizes[others], rows_so_far)
    return fold[codes]


def _share_out(amounts: np.ndarray, loads: np.ndarray) -> list[int]:
    """Give each amount in turn to the fold with the least load."""
    heap = sorted((load, fold) for fold, load in enumerate(loads.tolist()))
    chosen = []
    for amount in amounts.tolist():
        load, fold = heap[0]
        heapq.heapreplace(heap, (load + amount, fold))
        chosen.append(fold)
    return chosen
