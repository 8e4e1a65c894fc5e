"""Cross-validation of the whole Super Learner procedure (R's CV.SuperLearner)."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import clone

from icu_models.learners.base import draw_seed
from icu_models.learners.folds import assign_folds, group_codes
from icu_models.learners.super_learner import SuperLearner, squared_error
from icu_models.progress import listening, track

ENSEMBLE = "Super Learner"
DISCRETE = "Discrete Super Learner"


class OuterValidation:
    """Predictions for each row from a Super Learner whose fits and weights never saw it.

    NaN is a row that was not held out, or one in whose fold that learner failed.
    """

    def __init__(self, outcome: np.ndarray, patients: np.ndarray) -> None:
        self.outcome, self.patients = outcome, patients
        self.fold = np.full(len(outcome), -1)
        self.ensemble, self.discrete = np.full((2, len(outcome)), np.nan)
        self.learners: dict[str, np.ndarray] = {}
        self._weights: list[dict[str, float]] = []

    def add_fold(self, fit: SuperLearner, x: Any, rows: np.ndarray) -> None:
        """Score `x`, the values of `rows`, with a model that was fitted without them."""
        self.fold[rows] = len(self._weights)
        self._weights.append(fit.weights_)
        if len(x):
            risks = fit.learner_risks(x)
            self.ensemble[rows] = fit.predict_proba(x)[:, 1]
            self.discrete[rows] = risks[fit.discrete_]
            for name in fit.weights_:
                column = self.learners.setdefault(name, np.full(len(self.fold), np.nan))
                column[rows] = risks.get(name, np.nan)

    @property
    def weights(self) -> pd.DataFrame:
        """Folds by learners."""
        return pd.DataFrame(self._weights)

    @property
    def risks(self) -> dict[str, np.ndarray]:
        return {ENSEMBLE: self.ensemble, DISCRETE: self.discrete, **self.learners}

    def summary(self, rows: np.ndarray | slice = slice(None)) -> pd.DataFrame:
        """Mean squared error and its standard error, for both Super Learners and each learner."""
        outcome, patients = self.outcome[rows], pd.factorize(self.patients[rows])[0]
        errors = {
            name: squared_error(risk[rows], outcome, patients) for name, risk in self.risks.items()
        }
        return pd.DataFrame.from_dict(errors, orient="index", columns=["mse", "mse_se"])


def cross_validate(
    model: SuperLearner, X: Any, y: ArrayLike, groups: ArrayLike | None = None, folds: int = 10
) -> OuterValidation:
    """Refit `model` without each fold in turn. Its `random_state` seeds the folds."""
    x = X if isinstance(X, pd.DataFrame) else np.asarray(X)
    labels = np.asarray(y)
    outcome = (labels == np.unique(labels)[-1]).astype(float)
    patients = group_codes(groups, len(labels))
    fold = assign_folds(outcome, patients, folds, draw_seed(model.random_state))
    validation = OuterValidation(outcome, patients)
    for one in track(np.unique(fold), "Cross-validating the Super Learner"):
        test = fold == one
        with listening(None):
            fit = clone(model).fit(x[~test], labels[~test], patients[~test])
        validation.add_fold(fit, x[test], test)
    return validation
