"""One classification tree, pruned by cost and complexity (Breiman et al. 1984, chapter 3)."""

from typing import Any

import numpy as np
from sklearn.tree import DecisionTreeRegressor

from icu_models.learners.base import Learner, draw_seed
from icu_models.learners.export import from_sklearn_trees
from icu_models.learners.folds import assign_folds
from icu_models.predictors import Trees

# The share of the root's error that a split must remove, largest first so ties prune more.
COMPLEXITIES = np.geomspace(1, 0.001, 60)


class PrunedTree(Learner):
    """Pruned to the size with least cross-validated squared error (R's rpart and prune)."""

    def __init__(self, leaves: int = 48, folds: int = 10, random_state: Any = None) -> None:
        self.leaves = leaves
        self.folds = folds
        self.random_state = random_state

    def _fit(self, x: np.ndarray, y: np.ndarray) -> Trees:
        seed = draw_seed(self.random_state)
        # On a 0/1 outcome, squared error picks the same splits as the Gini index.
        tree = DecisionTreeRegressor(
            min_samples_split=20,
            min_samples_leaf=5,
            max_depth=20,
            max_leaf_nodes=self.leaves,
            random_state=seed,
        )
        prices = COMPLEXITIES * y.var()
        fold = assign_folds(y, None, self.folds, seed)
        errors = np.zeros(len(prices))
        for test in fold == np.unique(fold)[:, None]:
            errors += errors_after_pruning(tree.fit(x[~test], y[~test]), prices, x[test], y[test])
        return from_sklearn_trees(tree.set_params(ccp_alpha=prices[errors.argmin()]).fit(x, y))


def errors_after_pruning(
    fitted: DecisionTreeRegressor, prices: np.ndarray, x: np.ndarray, y: np.ndarray
) -> np.ndarray:
    """The squared error on (x, y) at every `ccp_alpha` in `prices`, without a refit for each."""
    tree = fitted.tree_
    rows, nodes = fitted.decision_path(x).nonzero()
    as_leaf = np.bincount(nodes, (y[rows] - tree.value[nodes, 0, 0]) ** 2, tree.node_count)
    error = np.tile(as_leaf[:, None], len(prices))
    cost = (tree.impurity * tree.n_node_samples / tree.n_node_samples[0])[:, None] + prices
    # Children come after their parents, so going backwards settles them first.
    for node in np.flatnonzero(tree.children_left >= 0)[::-1]:
        left, right = tree.children_left[node], tree.children_right[node]
        split = cost[left] + cost[right] < cost[node]
        cost[node, split] = (cost[left] + cost[right])[split]
        error[node, split] = (error[left] + error[right])[split]
    return error[0]
