"""Penalised logistic regression by Newton's method, for the learners that refit it many times.

scikit-learn's solvers take neither a penalty per coefficient nor a start from a smaller model,
and do not return the information matrix that stepwise tests need.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numba import njit
from scipy.special import expit

from icu_models.predictors import Basis, Linear

# On standardised columns: too small to matter, but keeps collinear or separated fits finite.
RIDGE = 1e-4
MAX_STEPS = 50
MAX_HALVINGS = 30


@dataclass(frozen=True)
class Standardised:
    """Columns centred and scaled, after a first column of ones. A constant column becomes 0."""

    design: np.ndarray
    centre: np.ndarray
    scale: np.ndarray

    @classmethod
    def of(cls, x: np.ndarray) -> "Standardised":
        constant = (x == x[0]).all(axis=0)
        centre, scale = x.mean(axis=0), np.where(constant, np.inf, x.std(axis=0))
        design = np.ones((len(x), x.shape[1] + 1), order="F")
        design[:, 1:] = (x - centre) / scale
        return cls(design, centre, scale)

    def to_linear(self, coefficients: np.ndarray, basis: Basis | None = None) -> Linear:
        """The logistic model on the original columns, which `basis` made if there is one."""
        slopes = coefficients[1:] / self.scale
        intercept = float(coefficients[0] - self.centre @ slopes)
        if basis is None:
            return Linear.on_columns(slopes, intercept, "logit")
        return Linear(basis, slopes, intercept, "logit")


class Fit(NamedTuple):
    coefficients: np.ndarray
    deviance: float
    risk: np.ndarray
    information: np.ndarray
    """With the penalty, as it was before the last step."""


def deviance(margin: np.ndarray, y: np.ndarray) -> float:
    softplus = np.log(1 + np.exp(-np.abs(margin))) + np.maximum(margin, 0)
    return 2 * float(softplus.sum() - y @ margin)


def newton(
    design: np.ndarray,
    y: np.ndarray,
    ridge: float | np.ndarray = RIDGE,
    start: np.ndarray | None = None,
    lasso: float = 0.0,
    tolerance: float = 1e-3,
) -> Fit:
    """Minimise deviance + Σ ridge·β² + 2·lasso·Σ|β|. The lasso spares the first coefficient."""

    def evaluate(beta: np.ndarray) -> tuple[np.ndarray, float, float]:
        margin = design @ beta
        misfit = deviance(margin, y)
        return margin, misfit, misfit + np.sum(ridge * beta**2) + 2 * lasso * np.abs(beta[1:]).sum()

    beta = np.zeros(design.shape[1]) if start is None else start
    margin, misfit, loss = evaluate(beta)
    risk = expit(margin)
    for _ in range(MAX_STEPS):
        weighted = design * np.sqrt(risk * (1 - risk))[:, None]
        information = weighted.T @ weighted + np.eye(len(beta)) * ridge
        gradient = (y - risk) @ design - ridge * beta
        if lasso:
            step = lasso_step(information, gradient, beta, lasso)
        else:
            step = np.linalg.solve(information, gradient)
        before = loss
        for _ in range(MAX_HALVINGS):
            margin, misfit, loss = evaluate(beta + step)
            if loss <= before + 1e-9:
                break
            step = step / 2
        beta, risk = beta + step, expit(margin)
        if before - loss < tolerance:
            break
    return Fit(beta, misfit, risk, information)


@njit(cache=True, nogil=True)
def lasso_step(
    information: np.ndarray, gradient: np.ndarray, beta: np.ndarray, lasso: float
) -> np.ndarray:
    """Coordinate descent on the quadratic approximation (Friedman, Hastie and Tibshirani 2010)."""
    moved, slope = beta.copy(), gradient.copy()
    for _ in range(1000):
        largest = 0.0
        for j in range(len(beta)):
            pull = slope[j] + information[j, j] * moved[j]
            shrunk = max(abs(pull) - (lasso if j else 0.0), 0.0) * (1.0 if pull > 0 else -1.0)
            change = shrunk / information[j, j] - moved[j]
            moved[j] += change
            for k in range(len(beta)):
                slope[k] -= information[j, k] * change
            largest = max(largest, information[j, j] * change**2)
        if largest < 1e-9:
            break
    return moved - beta


def gains_from_adding(fit: Fit, design: np.ndarray, y: np.ndarray, new: np.ndarray) -> np.ndarray:
    """Rao's score statistic for each column of `new`: about the deviance that it would remove."""
    weights = fit.risk * (1 - fit.risk)
    weighted = design * weights[:, None]
    inverse = np.linalg.inv(weighted.T @ design + RIDGE * np.eye(design.shape[1]))
    shared = weighted.T @ new
    explained = inverse @ shared
    total = np.einsum("i,ij,ij->j", weights, new, new)
    unexplained = total - (shared * explained).sum(axis=0)
    score = (y - fit.risk) @ new - (y - fit.risk) @ design @ explained
    return np.where(unexplained > 1e-5 * total, score**2 / (np.abs(unexplained) + RIDGE), 0.0)


def costs_of_dropping(fit: Fit) -> np.ndarray:
    """Wald's statistic for each coefficient: about the deviance that its removal would add."""
    return fit.coefficients**2 / np.diag(np.linalg.inv(fit.information))


def without(fit: Fit, position: int) -> np.ndarray:
    """Where to start the fit that lacks one column: the others make up for it."""
    covariance = np.linalg.inv(fit.information)[position]
    moved = fit.coefficients - covariance * fit.coefficients[position] / covariance[position]
    return np.delete(moved, position)
