"""Sums of trees for many rows. Importing this module imports numba."""

import numpy as np

from icu_models.predictors.compiling import compiled

BLOCK_ROWS = 1024
# Up to this size, testing every split on many rows at once beats following each row's path.
SWEPT_NODES = 512


def sum_trees(
    x: np.ndarray,
    roots: np.ndarray,
    column: np.ndarray,
    number: np.ndarray,
    left: np.ndarray,
    missing_left: np.ndarray,
) -> np.ndarray:
    ranks, lane, cut = _ranked(x, column, number, missing_left)
    return _sum_ranked(ranks, np.append(roots, len(column)), lane, cut, left, number)


def _ranked(
    x: np.ndarray, column: np.ndarray, number: np.ndarray, missing_left: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Swap values and thresholds for small integers that compare alike, many to an instruction.

    A lane is a column with its NaN ranked either first or last, so the loops never test for NaN.
    """
    used = np.unique(column[column >= 0])
    splits = [np.flatnonzero(column == one) for one in used]
    thresholds = [np.unique(number[nodes]) for nodes in splits]
    fits_short = max(map(len, thresholds), default=0) < np.iinfo(np.int16).max
    cut = np.zeros(len(column), dtype=np.int16 if fits_short else np.int32)
    lane = np.full(len(column), -1, dtype=np.int64)
    ranks = np.empty((2 * len(used), len(x)), dtype=cut.dtype)
    for slot, (one, nodes, levels) in enumerate(zip(used, splits, thresholds, strict=True)):
        values = np.ascontiguousarray(x[:, one])
        ranks[2 * slot] = np.searchsorted(levels, values)  # NaN sorts last
        ranks[2 * slot + 1] = ranks[2 * slot] * ~np.isnan(values)
        cut[nodes] = np.searchsorted(levels, number[nodes])
        lane[nodes] = 2 * slot + missing_left[nodes]
    return ranks, lane, cut


@compiled
def _sum_ranked(
    ranks: np.ndarray,
    bounds: np.ndarray,
    lane: np.ndarray,
    cut: np.ndarray,
    left: np.ndarray,
    number: np.ndarray,
) -> np.ndarray:
    total = np.zeros(ranks.shape[1])
    place = np.empty(BLOCK_ROWS, dtype=np.uint16)
    for start in range(0, len(total), BLOCK_ROWS):
        sums = total[start : start + BLOCK_ROWS]
        for tree in range(len(bounds) - 1):
            root, end = bounds[tree], bounds[tree + 1]
            if end - root > SWEPT_NODES:
                for row in range(len(sums)):
                    node = root
                    while lane[node] >= 0:
                        node = left[node] + (ranks[lane[node], start + row] > cut[node])
                    sums[row] += number[node]
                continue
            if end - root in (3, 5):
                _add_small_tree(sums, ranks, start, root, lane, cut, left, number)
                continue
            place[:] = 0
            for node in range(root, end):
                if lane[node] >= 0:
                    values = ranks[lane[node], start : start + BLOCK_ROWS]
                    here, child = np.uint16(node - root), np.uint16(left[node] - root)
                    threshold = cut[node]
                    for row in range(len(values)):
                        below = np.uint16(child + np.uint16(values[row] > threshold))
                        place[row] = below if place[row] == here else place[row]
            leaves = number[root:end]
            for row in range(len(sums)):
                sums[row] += leaves[place[row]]
    return total


@compiled
def _add_small_tree(
    sums: np.ndarray,
    ranks: np.ndarray,
    start: int,
    root: int,
    lane: np.ndarray,
    cut: np.ndarray,
    left: np.ndarray,
    number: np.ndarray,
) -> None:
    """One or two splits, as in most of BART's trees: choosing a leaf beats looking it up."""
    goes_on_right = lane[root + 2] >= 0
    other, leaf = (root + 2, root + 1) if goes_on_right else (root + 1, root + 2)
    second = other if lane[other] >= 0 else root
    low, high = number[left[other]], number[left[other] + (lane[other] >= 0)]
    firsts, seconds = ranks[lane[root], start:], ranks[lane[second], start:]
    first_cut, second_cut, alone = cut[root], cut[second], number[leaf]
    for row in range(len(sums)):
        below = high if seconds[row] > second_cut else low
        sums[row] += below if (firsts[row] > first_cut) == goes_on_right else alone
