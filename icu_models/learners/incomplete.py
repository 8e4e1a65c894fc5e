"""Learners for wide matrices with many missing values."""

from typing import Any

import numpy as np
import pandas as pd

from icu_models.learners.base import Learner, draw_seed, optional_library
from icu_models.learners.export import from_lightgbm
from icu_models.learners.logistic import ridge_logistic
from icu_models.learners.terms import Standardised
from icu_models.learners.tree_ensembles import SETTINGS
from icu_models.predictors import Basis, Factor, Predictor, Shape

SUBSAMPLED = SETTINGS | {
    "objective": "binary",
    "force_row_wise": False,
    "force_col_wise": True,
    "bagging_fraction": 0.7,
    "bagging_freq": 1,
}


class RandomCutBoosting(Learner):
    """Boosted trees that each see a few of the columns, and learn where a missing value goes.

    A split tries one random threshold per column, which smooths the fit.
    """

    accepts_nan = True

    def __init__(
        self,
        trees: int = 900,
        leaves: int = 32,
        learning_rate: float = 0.04,
        random_state: Any = None,
    ) -> None:
        self.trees = trees
        self.leaves = leaves
        self.learning_rate = learning_rate
        self.random_state = random_state

    def _fit(self, x: np.ndarray, y: np.ndarray) -> Predictor:
        lightgbm = optional_library("lightgbm")
        settings = SUBSAMPLED | {
            "num_leaves": self.leaves,
            "learning_rate": self.learning_rate,
            "extra_trees": True,
            "feature_fraction": 0.15,
            "max_bin": 31,
            "min_data_in_leaf": 15,
            "lambda_l2": 40,
            "seed": draw_seed(self.random_state),
        }
        return from_lightgbm(lightgbm.train(settings, lightgbm.Dataset(x, y), self.trees), "logit")


class BrokenLineRidge(Learner):
    """Ridge logistic regression on two slopes per column, which meet at its median.

    A missing value counts as the median, plus a term of its own.
    """

    accepts_nan = True

    def __init__(self, ridge: float = 500.0) -> None:
        self.ridge = ridge

    def _fit(self, x: np.ndarray, y: np.ndarray) -> Predictor:
        medians = pd.DataFrame(x).median().fillna(0.0).to_numpy()
        terms = [
            [Factor(column, shape, median)]
            for column, median in enumerate(medians)
            for shape in (Shape.BELOW, Shape.ABOVE, Shape.MISSING)
        ]
        basis = Basis.of(x.shape[1], terms, medians)
        columns = Standardised.of(basis.expand(x))
        fitted = ridge_logistic(columns, y, self.ridge, "lbfgs", tol=1e-3, max_iter=500)
        return columns.to_linear(fitted, basis)
