"""NL-DSS: boosted trees on the L-DSS objective."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted, validate_data

from icu_models.learners.base import optional_library
from icu_models.learners.export import from_lightgbm
from icu_models.learners.ranking_loss import (
    check_settings,
    checked_floor,
    checked_pairs,
    checked_steps,
    huber_slope,
)
from icu_models.predictors import Trees


@dataclass(frozen=True)
class RowObjective:
    """The ordering and smoothness terms of equation 3, as a function of each row's score.

    It is scaled so that one ordered pair has weight 1: Σ L_h(1 - margin) + Σ stiffness × change².
    """

    pairs: np.ndarray
    steps: np.ndarray
    stiffness: np.ndarray
    width: float

    def derivatives(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The gradient, and the curvature that sizes each leaf's Newton step."""

        def by_row(pairs: np.ndarray, amounts: np.ndarray, sign: int) -> np.ndarray:
            first, second = (np.bincount(rows, amounts, len(scores)) for rows in pairs.T)
            return first + sign * second

        shortfall = 1 - scores[self.pairs[:, 0]] + scores[self.pairs[:, 1]]
        pull = huber_slope(shortfall, self.width)
        change = scores[self.steps[:, 0]] - scores[self.steps[:, 1]]
        gradient = by_row(self.steps, 2 * self.stiffness * change, -1)
        gradient = gradient - by_row(self.pairs, pull, -1)
        # The loss is straight for badly ordered pairs, where a true Newton step has no bound.
        curvature = by_row(self.pairs, (pull > 0) / (2 * self.width), 1)
        return gradient, curvature + by_row(self.steps, 2 * self.stiffness, 1)


class NLDSS(BaseEstimator):
    """A non-linear severity score. It is fitted as `LDSS` is, and needs LightGBM.

    Trees have no ‖w‖² term, so only the ratio of `lambda_smooth` to `lambda_order` matters; their
    number, size and `leaf_penalty` regularise instead. With `positive`, the score never falls as
    a column rises. The trees add to the linear score whose weights are `floor`, so a column with
    a floor always counts.
    """

    def __init__(
        self,
        lambda_order: float = 1.0,
        lambda_smooth: float = 0.0,
        huber_width: float = 0.5,
        positive: bool = False,
        n_trees: int = 150,
        n_leaves: int = 16,
        learning_rate: float = 0.1,
        min_leaf_rows: int = 20,
        leaf_penalty: float = 10.0,
        column_share: float = 1.0,
        random_state: int = 0,
        floor: ArrayLike = 0.0,
    ) -> None:
        self.lambda_order = lambda_order
        self.lambda_smooth = lambda_smooth
        self.huber_width = huber_width
        self.positive = positive
        self.n_trees = n_trees
        self.n_leaves = n_leaves
        self.learning_rate = learning_rate
        self.min_leaf_rows = min_leaf_rows
        self.leaf_penalty = leaf_penalty
        self.column_share = column_share
        self.random_state = random_state
        self.floor = floor

    def fit(
        self, X: ArrayLike, pairs: ArrayLike, steps: ArrayLike | None = None, gaps: ArrayLike = 1.0
    ) -> Self:
        lightgbm = optional_library("lightgbm")
        x = validate_data(self, X, dtype=float)
        used, objective = self.objective(len(x), pairs, steps, gaps)
        self.floor_ = checked_floor(self.floor, self.positive, x.shape[1])
        least = (x @ self.floor_)[used]
        settings = {
            "objective": lambda scores, _: objective.derivatives(least + scores),
            "num_leaves": self.n_leaves,
            "learning_rate": self.learning_rate,
            "min_data_in_leaf": self.min_leaf_rows,
            "feature_pre_filter": False,
            "lambda_l2": self.leaf_penalty,
            "feature_fraction": self.column_share,
            "monotone_constraints": [int(self.positive)] * x.shape[1],
            "monotone_constraints_method": "intermediate",
            "seed": self.random_state,
            "deterministic": True,
            "force_col_wise": True,
            "num_threads": 1,
            "verbose": -1,
        }
        booster = lightgbm.train(settings, lightgbm.Dataset(x[used]), self.n_trees)
        self.trees_ = from_lightgbm(booster)
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        trees, x = self.to_predictor(), validate_data(self, X, dtype=float, reset=False)
        return trees.predict(x) + x @ self.floor_

    def to_predictor(self) -> Trees:
        """The trees alone, without the floor."""
        check_is_fitted(self)
        return self.trees_

    def objective(
        self, rows: int, pairs: ArrayLike, steps: ArrayLike | None = None, gaps: ArrayLike = 1.0
    ) -> tuple[np.ndarray, RowObjective]:
        """The rows that some pair names, and the function of their scores that `fit` minimises."""
        check_settings(self.lambda_order, self.lambda_smooth, self.huber_width)
        pairs = checked_pairs(pairs, rows)
        steps, gaps = checked_steps(steps if self.lambda_smooth else None, gaps, rows)
        weight = self.lambda_smooth / max(len(steps), 1) / (self.lambda_order / len(pairs))
        used, places = np.unique(np.concatenate([pairs, steps]), return_inverse=True)
        ordered, consecutive = map(np.asfortranarray, np.split(places, [len(pairs)]))
        return used, RowObjective(ordered, consecutive, weight / gaps**2, self.huber_width)
