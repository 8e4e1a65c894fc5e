"""Logistic regression on the columns as given: plain, stepwise, lasso and Bayesian."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn import linear_model

from icu_models.learners.base import Learner, draw_seed
from icu_models.learners.folds import assign_folds
from icu_models.learners.terms import (
    LassoPenalty,
    Standardised,
    costs_of_dropping,
    gains_from_adding,
    without,
)
from icu_models.predictors import Linear
from icu_models.predictors.newton import RIDGE, Fit, deviance, newton


def ridge_logistic(
    columns: Standardised, y: np.ndarray, ridge: float, solver: str, **settings: float
) -> np.ndarray:
    """The intercept and the coefficients, by scikit-learn."""
    model = linear_model.LogisticRegression(solver=solver, **settings)
    # Weights set the penalty, because its own parameter has two names across releases.
    model.fit(columns.design[:, 1:], y, sample_weight=np.full(len(y), 1 / ridge))
    return np.append(model.intercept_, model.coef_)


class LogisticRegression(Learner):
    """Maximum likelihood (R's glm)."""

    def _fit(self, x: np.ndarray, y: np.ndarray) -> Linear:
        columns = Standardised.of(x)
        return columns.to_linear(ridge_logistic(columns, y, RIDGE, "newton-cholesky", tol=1e-8))


class StepwiseAIC(Learner):
    """From no columns, add or drop one at a time while AIC falls (R's MASS::stepAIC).

    `penalty` is the deviance that a coefficient must earn: 2 for AIC, log(rows) for BIC.
    """

    SHORTLIST = 3

    def __init__(self, penalty: float = 2.0, steps: int = 30) -> None:
        self.penalty = penalty
        self.steps = steps

    def _fit(self, x: np.ndarray, y: np.ndarray) -> Linear:
        columns = Standardised.of(x)
        model = [0], newton(columns.design[:, :1], y)
        for _ in range(self.steps):
            best = min([model, *self._moves(columns.design, y, *model)], key=self._criterion)
            if best is model:
                break
            model = best
        coefficients = np.zeros(columns.design.shape[1])
        coefficients[model[0]] = model[1].coefficients
        return columns.to_linear(coefficients)

    def _criterion(self, model: tuple[list[int], Fit]) -> float:
        return model[1].deviance + self.penalty * len(model[0])

    def _moves(
        self, design: np.ndarray, y: np.ndarray, kept: list[int], fit: Fit
    ) -> Iterator[tuple[list[int], Fit]]:
        """Exact fits of the few moves that the score and Wald statistics rank highest."""
        promise = gains_from_adding(fit, design[:, kept], y, design) - self.penalty
        promise[kept] = self.penalty - costs_of_dropping(fit)
        for column in 1 + np.argsort(-promise[1:], kind="stable")[: self.SHORTLIST]:
            if column in kept:
                trial = [one for one in kept if one != column]
                start = without(fit, kept.index(column))
            else:
                trial, start = [*kept, column], np.append(fit.coefficients, 0.0)
            yield trial, newton(design[:, trial], y, start=start, tolerance=0.1)


class Lasso(Learner):
    """The lasso, with the penalty of least cross-validated deviance (R's cv.glmnet)."""

    PENALTIES = 30
    PATIENCE = 4

    def __init__(self, folds: int = 10, random_state: Any = None) -> None:
        self.folds = folds
        self.random_state = random_state

    def _fit(self, x: np.ndarray, y: np.ndarray) -> Linear:
        columns = Standardised.of(x)
        keeps_nothing = np.abs((y - y.mean()) @ columns.design).max() / len(y)
        penalties = keeps_nothing * np.geomspace(1, 1e-3, self.PENALTIES)
        fold = assign_folds(y, None, self.folds, draw_seed(self.random_state))
        paths = [self._path(columns.design, y, fold == one, penalties) for one in np.unique(fold)]
        totals: list[float] = []
        for deviances in zip(*paths, strict=True):
            totals.append(sum(deviances))
            if len(totals) - np.argmin(totals) > self.PATIENCE:
                break
        self.penalty_ = float(penalties[np.argmin(totals)])
        fit = newton(columns.design, y, penalty=LassoPenalty(self.penalty_ * len(y)))
        return columns.to_linear(fit.coefficients)

    @staticmethod
    def _path(
        design: np.ndarray, y: np.ndarray, test: np.ndarray, penalties: np.ndarray
    ) -> Iterator[float]:
        """The held-out deviance at each penalty, each fit starting from the one before."""
        seen, outcome, unseen = np.asfortranarray(design[~test]), y[~test], design[test]
        beta = None
        for penalty in penalties * len(outcome):
            fit = newton(
                seen, outcome, start=beta, penalty=LassoPenalty(penalty), tolerance=len(y) / 500
            )
            beta = fit.coefficients
            yield deviance(unseen @ beta, y[test])


class BayesianLogistic(Learner):
    """Cauchy priors, fitted by approximate EM (R's arm::bayesglm).

    Gelman, Jakulin, Pittau and Su 2008, doi:10.1214/08-AOAS191.
    """

    INTERCEPT_SCALE = 10.0

    def __init__(self, prior_scale: float = 2.5) -> None:
        self.prior_scale = prior_scale

    def _fit(self, x: np.ndarray, y: np.ndarray) -> Linear:
        columns = Standardised.of(x)
        # The prior is on the effect of a binary column's range, or of two standard deviations.
        spans = [np.ptp(one) if len(np.unique(one)) == 2 else 2.0 for one in columns.design.T[1:]]
        scales = np.append(self.INTERCEPT_SCALE, self.prior_scale / np.array(spans))
        fit = newton(columns.design, y, 1 / scales**2)
        for _ in range(100):
            before = fit.coefficients
            variances = (before**2 + np.diag(np.linalg.inv(fit.information)) + scales**2) / 2
            fit = newton(columns.design, y, 1 / variances, start=before)
            if np.abs(fit.coefficients - before).max() < 1e-5:
                break
        return columns.to_linear(fit.coefficients)
