"""Boosting, bagging and the random forest, grown by LightGBM."""

from typing import Any

import numpy as np

from icu_models.learners.base import Learner, draw_seed, optional_library
from icu_models.learners.export import from_lightgbm
from icu_models.learners.folds import assign_folds
from icu_models.predictors import Predictor

SETTINGS = {
    "verbosity": -1,
    "num_threads": 1,
    "deterministic": True,
    "force_row_wise": True,
    "max_bin": 63,
    "feature_pre_filter": False,
}


class Boosting(Learner):
    """Stochastic gradient boosting, with the number of trees chosen by cross-validation (R's gbm).

    Friedman 2002, doi:10.1016/S0167-9473(01)00065-2.
    """

    def __init__(
        self,
        trees: int = 400,
        splits: int = 2,
        learning_rate: float = 0.06,
        folds: int = 5,
        random_state: Any = None,
    ) -> None:
        self.trees = trees
        self.splits = splits
        self.learning_rate = learning_rate
        self.folds = folds
        self.random_state = random_state

    def _fit(self, x: np.ndarray, y: np.ndarray) -> Predictor:
        lightgbm = optional_library("lightgbm")
        seed = draw_seed(self.random_state)
        settings = SETTINGS | {
            "objective": "binary",
            "num_leaves": self.splits + 1,
            "learning_rate": self.learning_rate,
            "bagging_fraction": 0.5,
            "bagging_freq": 1,
            "min_data_in_leaf": 10,
            "lambda_l2": 1.0,
            "seed": seed,
        }
        data = lightgbm.Dataset(x, y, params=settings).construct()
        fold = assign_folds(y, None, self.folds, seed)
        trials = []
        for one in np.unique(fold):
            trial = lightgbm.Booster(settings, data.subset(np.flatnonzero(fold != one)))
            trials.append(trial.add_valid(data.subset(np.flatnonzero(fold == one)), "held out"))
        booster = lightgbm.train(settings, data, self._best_size(trials))
        return from_lightgbm(booster, "logit")

    def _best_size(self, trials: list[Any], stride: int = 10, patience: int = 4) -> int:
        """Measured every few trees: lightgbm.cv measures after each, at the cost of growing it."""
        losses: list[float] = []
        for _ in range(0, self.trees, stride):
            for trial in trials * stride:
                trial.update()
            losses.append(sum(trial.eval_valid()[0][2] for trial in trials))
            if len(losses) - np.argmin(losses) > patience:
                break
        return min(self.trees, stride * (1 + int(np.argmin(losses))))


class BaggedTrees(Learner):
    """The mean of classification trees, each grown on a bootstrap sample (R's ipredbagg).

    Breiman 1996, doi:10.1007/BF00058655.
    """

    def __init__(
        self, trees: int = 100, leaves: int = 64, leaf_rows: int = 15, random_state: Any = None
    ) -> None:
        self.trees = trees
        self.leaves = leaves
        self.leaf_rows = leaf_rows
        self.random_state = random_state

    def _share_of_columns(self, columns: int) -> float:
        return 1.0

    def _fit(self, x: np.ndarray, y: np.ndarray) -> Predictor:
        lightgbm = optional_library("lightgbm")
        seed = draw_seed(self.random_state)
        settings = SETTINGS | {
            "objective": "none",
            "num_leaves": self.leaves,
            "learning_rate": 1 / self.trees,
            "min_data_in_leaf": 0,
            "lambda_l2": 1e-6,  # keeps a sum of rounded leaves from passing 1
            "min_sum_hessian_in_leaf": self.leaf_rows,
            "feature_fraction_bynode": self._share_of_columns(x.shape[1]),
            "seed": seed,
        }
        rng = np.random.default_rng(seed)

        def bootstrap(*_: Any) -> tuple[np.ndarray, np.ndarray]:
            """Squared error from zero, whatever the earlier trees said.

            LightGBM's own forest mode samples without replacement. On a 0/1 outcome, squared
            error picks the same splits as the Gini index.
            """
            copies = np.bincount(rng.integers(len(y), size=len(y)), minlength=len(y))
            return -copies * y, copies.astype(float)

        booster = lightgbm.Booster(settings, lightgbm.Dataset(x, y, params=settings))
        # LightGBM drops a tree that found no split; such a tree predicts the overall rate.
        unsplit = [booster.update(fobj=bootstrap) for _ in range(self.trees)]
        return from_lightgbm(booster, intercept=y.mean() * np.mean(unsplit))


class RandomForest(BaggedTrees):
    """Bagged trees whose every split chooses among √p random columns (R's randomForest).

    Breiman 2001, doi:10.1023/A:1010933404324.
    """

    def __init__(
        self, trees: int = 200, leaves: int = 128, leaf_rows: int = 10, random_state: Any = None
    ) -> None:
        super().__init__(trees, leaves, leaf_rows, random_state)

    def _share_of_columns(self, columns: int) -> float:
        return int(np.sqrt(columns)) / columns
