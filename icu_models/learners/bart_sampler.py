"""BART's Gibbs sampler: Albert and Chib's latent normals, then each tree given the others.

A tree is a heap: node 1 is the root, and node n has children 2n and 2n + 1. Trees have few leaves,
so whole passes over the rows, which the CPU does many at a time, beat lists of each leaf's rows.
"""

import math

import numpy as np

from icu_models.predictors.compiling import compiled

NODES = 64
ABSENT, LEAF, SPLIT = 0, 1, 2
NODE = np.dtype(
    [("state", "i8"), ("column", "i8"), ("cut", "i8"), ("rows", "i8"), ("value", "f8")], align=True
)
# A node at depth d splits with prior probability BASE / (1 + d) ** POWER.
BASE, POWER = 0.95, 2.0
GROW_OR_PRUNE = 0.35  # each; the other proposals change a split
# Residuals are whole multiples of this, so that their sums are the same in any order. With floats,
# the compiler's choice of order sends the chain down another path.
TICK = 2.0**-20


class Chain:
    """`bins` is columns by rows: how many of its column's cuts lie below each value."""

    def __init__(
        self,
        bins: np.ndarray,
        y: np.ndarray,
        offset: float,
        trees: int,
        leaf_variance: float,
        seed: int,
    ) -> None:
        self.forest = np.zeros((trees, NODES), NODE)
        self.forest[:, 1] = (LEAF, 0, 0, len(y), 0.0)
        self.margin = np.full(len(y), offset)
        self._bins, self._leaf_variance = bins, leaf_variance
        self._sign = 2 * y - 1
        self._leaf_of = np.ones((trees, len(y)), np.uint8)
        self._cuts = bins.max(axis=1).astype(np.int64)
        self._rng = np.random.default_rng(seed)

    def advance(self, sweeps: int) -> None:
        for _ in range(sweeps):
            noise = self._sign * normals_above(-self._sign * self.margin, self._rng)
            residual = noise.copy()
            self.update_trees(residual)
            self.margin = self.margin + noise - residual

    def update_trees(self, residual: np.ndarray) -> None:
        """One sweep. `residual`, the latent values less all trees, is kept up to date."""
        # Drawn here because numba compiles and calls a Generator slowly.
        uniforms = self._rng.random((len(self.forest), 5))
        normals = self._rng.standard_normal(self.forest.shape)
        usable = np.flatnonzero(self._cuts) if self._cuts.any() else np.zeros(1, dtype=np.int64)
        columns = usable[(uniforms[:, 3] * len(usable)).astype(int)]
        cuts = (uniforms[:, 4] * self._cuts[columns]).astype(np.int64)
        proposals = columns, cuts, uniforms
        ticks = np.rint(residual / TICK).astype(np.int32)
        _sweep(
            self.forest, self._leaf_of, self._bins, ticks, self._leaf_variance, proposals, normals
        )
        residual[:] = ticks * TICK


@compiled
def normals_above(bounds: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Standard normals above their bounds; in the tail by Robert's (1995) exponential proposal."""
    draws = np.empty_like(bounds)
    for row in range(len(bounds)):
        bound = bounds[row]
        while True:
            if bound < 0:
                draw = rng.standard_normal()
                if draw > bound:
                    break
            else:
                rate = (bound + math.sqrt(bound * bound + 4)) / 2
                draw = bound + rng.standard_exponential() / rate
                if 2 * rng.standard_exponential() > (draw - rate) * (draw - rate):
                    break
        draws[row] = draw
    return draws


@compiled
def _sweep(
    forest: np.ndarray,
    leaf_of: np.ndarray,
    bins: np.ndarray,
    residual: np.ndarray,
    variance: float,
    proposals: tuple[np.ndarray, np.ndarray, np.ndarray],
    normals: np.ndarray,
) -> None:
    columns, cuts, uniforms = proposals
    sums = np.empty(NODES)
    # One leaf of each tree needs no pass: its step is `owed` to every row, and its sum is the rest.
    owed, total = 0, residual.sum()
    for t in range(len(forest)):
        tree, leaves = forest[t], leaf_of[t]
        first = _first_leaf(tree)
        common = _ticks(tree[first].value)
        owed, total, rest = owed + common, total + common * tree[first].rows, 0
        for node in range(first + 1, NODES):
            if tree[node].state == LEAF:
                step, rows = _ticks(tree[node].value), tree[node].rows
                inside = _shift(residual, leaves, node, step - common) + owed * rows
                sums[node], total, rest = inside * TICK, total + step * rows, rest + inside
        sums[first] = (total - rest) * TICK
        rule = columns[t], cuts[t]
        _propose(tree, leaves, sums, bins[rule[0]], rule, residual, owed, variance, uniforms[t])
        first = _first_leaf(tree)
        for node in range(first, NODES):
            if tree[node].state == LEAF:
                precision = tree[node].rows + 1 / variance
                tree[node].value = sums[node] / precision + normals[t, node] / math.sqrt(precision)
                step = _ticks(tree[node].value)
                total -= step * tree[node].rows
                if node == first:
                    common, owed = step, owed - step
                else:
                    _shift(residual, leaves, node, common - step)
    for row in range(len(residual)):
        residual[row] += owed


@compiled
def _ticks(amount: float) -> int:
    return round(amount / TICK)


@compiled
def _first_leaf(tree: np.ndarray) -> int:
    node = 1
    while tree[node].state != LEAF:
        node += 1
    return node


@compiled
def _shift(residual: np.ndarray, leaves: np.ndarray, node: int, ticks: int) -> int:
    """Add `ticks` to the residuals in one leaf, and return their new sum."""
    leaf, step, total = np.uint8(node), np.int32(ticks), 0
    for row in range(len(residual)):
        inside = np.int32(-np.int32(leaves[row] == leaf))  # all ones, or all zeros
        residual[row] += inside & step
        total += int(np.int32(inside & residual[row]))
    return total


@compiled
def _propose(
    tree: np.ndarray,
    leaves: np.ndarray,
    sums: np.ndarray,
    values: np.ndarray,
    rule: tuple[int, int],
    residual: np.ndarray,
    owed: int,
    variance: float,
    uniforms: np.ndarray,
) -> None:
    """One Metropolis-Hastings move: grow a leaf, or prune or change a split of two leaves."""
    grow, prune = uniforms[0] < GROW_OR_PRUNE, uniforms[0] > 1 - GROW_OR_PRUNE
    node, choices = _pick(tree, grow, uniforms[1])
    if node == 0:
        return
    left, right, cut = 2 * node, 2 * node + 1, np.uint8(rule[1])
    rows = tree[node].rows
    total = sums[node] if grow else sums[left] + sums[right]
    whole = _evidence(rows, total, variance)
    now = whole if grow else _pair_evidence(rows, total, tree[left].rows, sums[left], variance)
    if prune:
        growable = _pick(tree, True, 0.0)[1] + (1 if left >= NODES // 2 else -1)
        log_ratio = whole - now - _split_log_odds(node) + math.log(choices / growable)
        if uniforms[2] < math.exp(min(log_ratio, 0.0)):
            tree[node].state, tree[left].state, tree[right].state = LEAF, ABSENT, ABSENT
            sums[node] = total
            for row in range(len(leaves)):
                leaves[row] = node if leaves[row] >> 1 == node else leaves[row]
        return

    first, last = (np.uint8(node), np.uint8(node)) if grow else (np.uint8(left), np.uint8(right))
    left_rows, left_ticks = _left_of(residual, leaves, first, last, values, cut)
    left_sum = (left_ticks + owed * left_rows) * TICK
    if left_rows in (0, rows):
        return
    log_ratio = _pair_evidence(rows, total, left_rows, left_sum, variance) - now
    if grow:
        prunable = _pick(tree, False, 0.0)[1] + (0 if tree[node ^ 1].state == LEAF else 1)
        log_ratio += _split_log_odds(node) + math.log(choices / prunable)
    if uniforms[2] < math.exp(min(log_ratio, 0.0)):
        tree[node].state, tree[left].state, tree[right].state = SPLIT, LEAF, LEAF
        tree[node].column, tree[node].cut = rule
        tree[left].rows, tree[right].rows = left_rows, rows - left_rows
        sums[left], sums[right] = left_sum, total - left_sum
        for row in range(len(leaves)):
            inside = (leaves[row] == first) | (leaves[row] == last)
            leaves[row] = np.uint8(left + (values[row] > cut)) if inside else leaves[row]


@compiled
def _left_of(
    residual: np.ndarray,
    leaves: np.ndarray,
    first: np.uint8,
    last: np.uint8,
    values: np.ndarray,
    cut: np.uint8,
) -> tuple[int, int]:
    """How many rows of two leaves a cut would send left, and the sum of their residuals."""
    rows, total = 0, 0
    for row in range(len(residual)):
        goes = np.int32(((leaves[row] == first) | (leaves[row] == last)) & (values[row] <= cut))
        rows += int(goes)
        total += int(np.int32(np.int32(-goes) & residual[row]))
    return rows, total


@compiled
def _pick(tree: np.ndarray, leaf: bool, uniform: float) -> tuple[int, int]:
    """A leaf with room to grow, or else a split of two leaves (0 if none); and their number."""
    found, count = np.zeros(NODES // 2, np.int64), 0
    for node in range(1, NODES // 2):
        has_two_leaves = tree[2 * node].state == LEAF and tree[2 * node + 1].state == LEAF
        if tree[node].state == LEAF if leaf else has_two_leaves:
            found[count] = node
            count += 1
    return found[int(uniform * count)], count


@compiled
def _evidence(rows: int, total: float, variance: float) -> float:
    """A leaf's log likelihood with its value integrated out, up to a constant."""
    return (total * total / (rows + 1 / variance) - math.log(1 + rows * variance)) / 2


@compiled
def _pair_evidence(rows: int, total: float, left_rows: int, left: float, variance: float) -> float:
    return _evidence(left_rows, left, variance) + _evidence(
        rows - left_rows, total - left, variance
    )


@compiled
def _split_log_odds(node: int) -> float:
    """The prior log odds of a split into two leaves against a leaf."""
    depth = math.floor(math.log2(node + 0.5))
    here = BASE / (1 + depth) ** POWER
    below = BASE / (2 + depth) ** POWER if 2 * node < NODES // 2 else 0.0
    return math.log(here * (1 - below) * (1 - below) / (1 - here))
