"""A sum of binary trees."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from icu_models.predictors.base import Link, Predictor, in_blocks, require, require_numbers

LEAF = -1
# Rows × trees beyond which loading the compiled code pays for itself.
COMPILED_FROM = 1_000_000
# A few small trees are swept as fast as the compiled code runs, which takes a second to load.
SWEPT_UP_TO = 5_000  # nodes in all
SWEPT_ROWS = 65_536


@dataclass(frozen=True, eq=False)
class Trees(Predictor):
    """Trees one after another, the nodes of each in breadth-first order.

    That order fixes where every child is, so no pointers are stored: a tree's k-th split
    (from 0) has nodes 2k+1 and 2k+2 as children. A row goes left if its value is at most the
    threshold.
    """

    width: int
    sizes: np.ndarray
    """The number of nodes in each tree."""
    column: np.ndarray
    """The column that a node splits on, or LEAF."""
    number: np.ndarray
    """A split's threshold, or a leaf's value."""
    missing_left: np.ndarray
    intercept: float = 0.0
    link: Link = "identity"

    @classmethod
    def from_nodes(
        cls,
        width: int,
        roots: np.ndarray,
        *,
        left: np.ndarray,
        right: np.ndarray,
        column: np.ndarray,
        number: np.ndarray,
        missing_left: np.ndarray | None = None,
        intercept: float = 0.0,
        link: Link = "identity",
    ) -> "Trees":
        """From nodes in any order that point to their children; a leaf's `left` is negative."""
        order, tree = _breadth_first(np.asarray(roots), left, right)
        splits = left[order] >= 0
        return cls(
            int(width),
            np.bincount(tree).astype(np.int32),
            np.where(splits, column[order], LEAF).astype(np.int32),
            number[order].astype(np.float64),
            splits & (False if missing_left is None else missing_left[order].astype(bool)),
            float(intercept),
            link,
        )

    @property
    def n_columns(self) -> int:
        return self.width

    @cached_property
    def roots(self) -> np.ndarray:
        return np.cumsum(self.sizes, dtype=np.int64) - self.sizes

    @cached_property
    def left(self) -> np.ndarray:
        """Each split's left child, whose next node is the right one. A leaf points to itself."""
        splits = self.column != LEAF
        earlier = np.cumsum(splits) - splits
        first_child = np.repeat(self.roots + 1 - 2 * earlier[self.roots], self.sizes) + 2 * earlier
        return np.where(splits, first_child, np.arange(len(splits)))

    def _check(self) -> None:
        nodes = len(self.column)
        require(isinstance(self.width, int) and self.width > 0, "wrong number of columns")
        require_numbers(self.sizes, (len(self.sizes),), "tree sizes", "i")
        require_numbers(self.column, (nodes,), "split columns", "i")
        require_numbers(self.number, (nodes,), "thresholds and leaves")
        require_numbers(self.missing_left, (nodes,), "routes for missing values", "b")
        require(nodes and ((self.sizes > 0) & (self.sizes <= nodes)).all(), "wrong tree sizes")
        require(self.sizes.sum() == nodes, "wrong tree sizes")
        require(
            LEAF <= self.column.min() <= self.column.max() < self.width, "a split has no column"
        )
        splits = self.column != LEAF
        counts = np.add.reduceat(splits, self.roots, dtype=np.int64)
        require((self.sizes == 2 * counts + 1).all(), "a tree points outside itself")
        require(((self.left > np.arange(nodes)) == splits).all(), "a tree has a cycle")

    def _sum(self, x: np.ndarray) -> np.ndarray:
        if len(x) * len(self.sizes) < COMPILED_FROM:
            return in_blocks(self._walk, x)
        if len(self.column) <= SWEPT_UP_TO and self.sizes.max() <= np.iinfo(np.uint8).max:
            blocks = (x[start : start + SWEPT_ROWS] for start in range(0, len(x), SWEPT_ROWS))
            return np.concatenate(list(map(self._sweep, blocks)))
        from icu_models.predictors.compiled_trees import sum_trees

        return sum_trees(x, self.roots, self.column, self.number, self.left, self.missing_left)

    def _sweep(self, x: np.ndarray) -> np.ndarray:
        """Test each split on all rows at once, and work out each row's leaf from the bottom up."""
        columns, total = np.asfortranarray(x).T, np.zeros(len(x))

        @cache
        def goes_right(column: int, threshold: float, missing_left: bool) -> np.ndarray:
            values = columns[column]
            return (values > threshold if missing_left else ~(values <= threshold)).view(np.uint8)

        for root, size in zip(self.roots.tolist(), self.sizes.tolist(), strict=True):
            leaves = {root + n: np.array([n], np.uint8) for n in range(size)}
            for node in (root + np.flatnonzero(self.column[root : root + size] != LEAF))[::-1]:
                left, right = leaves.pop(self.left[node]), leaves.pop(self.left[node] + 1)
                chosen = goes_right(self.column[node], self.number[node], self.missing_left[node])
                leaves[node] = left ^ chosen * (left ^ right)
            total += self.number[root:].take(leaves[root])
        return total

    def _walk(self, x: np.ndarray) -> np.ndarray:
        """Take every row down every tree together, a level a step."""
        node = np.repeat(self.roots, len(x))
        moving = np.flatnonzero(self.column[node] != LEAF)
        while len(moving):
            at = node[moving]
            value = x[moving % len(x), self.column[at]]
            goes_right = np.where(np.isnan(value), ~self.missing_left[at], value > self.number[at])
            node[moving] = at = self.left[at] + goes_right
            moving = moving[self.column[at] != LEAF]
        # A running total adds in the compiled code's order, so the two agree to the last bit.
        return self.number[node].reshape(len(self.sizes), len(x)).cumsum(axis=0)[-1]


def _breadth_first(
    roots: np.ndarray, left: np.ndarray, right: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The nodes that the roots reach, in storage order, and the tree that each belongs to."""
    levels, owners, reached = [roots], [np.arange(len(roots))], len(roots)
    while (splits := left[levels[-1]] >= 0).any():
        parents = levels[-1][splits]
        children = np.column_stack([left[parents], right[parents]]).ravel()
        reached += len(children)
        require(children.min() >= 0 and children.max() < len(left), "a tree points outside itself")
        require(reached <= len(left), "a tree has a cycle")
        levels.append(children)
        owners.append(np.repeat(owners[-1][splits], 2))
    tree = np.concatenate(owners)
    order = np.argsort(tree, kind="stable")
    return np.concatenate(levels)[order], tree[order]
