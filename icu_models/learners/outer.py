"""Cross-validation of the whole Super Learner procedure (R's CV.SuperLearner)."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import clone

from icu_models.learners.base import draw_seed
from icu_models.learners.folds import assign_folds, group_codes
from icu_models.learners.super_learner import SuperLearner, squared_error
from icu_models.progress import listening, track


@dataclass(frozen=True)
class OuterValidation:
    """Predictions for each row from a Super Learner whose fits and weights never saw it."""

    outcome: np.ndarray
    patients: np.ndarray
    fold: np.ndarray
    ensemble: np.ndarray
    discrete: np.ndarray
    learners: dict[str, np.ndarray]
    """NaN in the folds where a learner failed."""
    weights: pd.DataFrame
    """Folds by learners."""

    def summary(self) -> pd.DataFrame:
        """Mean squared error and its standard error, for both Super Learners and each learner."""
        risks = {"Super Learner": self.ensemble, "Discrete Super Learner": self.discrete}
        errors = {
            name: squared_error(risk, self.outcome, self.patients)
            for name, risk in (risks | self.learners).items()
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
    ensemble, discrete = np.empty(len(labels)), np.empty(len(labels))
    learners: dict[str, np.ndarray] = {}
    weights = []
    for one in track(np.unique(fold), "Cross-validating the Super Learner"):
        test = fold == one
        with listening(None):
            fit = clone(model).fit(x[~test], labels[~test], patients[~test])
        risks = fit.learner_risks(x[test])
        ensemble[test] = fit.predict_proba(x[test])[:, 1]
        discrete[test] = risks[fit.discrete_]
        for name in fit.weights_:
            learners.setdefault(name, np.empty(len(labels)))[test] = risks.get(name, np.nan)
        weights.append(fit.weights_)
    return OuterValidation(
        outcome, patients, fold, ensemble, discrete, learners, pd.DataFrame(weights)
    )
