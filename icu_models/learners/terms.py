"""What the logistic learners share: standard columns, the lasso, and stepwise tests."""

from dataclasses import dataclass

import numpy as np

from icu_models.predictors import Basis, Linear
from icu_models.predictors.compiling import compiled
from icu_models.predictors.newton import RIDGE, Fit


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


@dataclass(frozen=True)
class LassoPenalty:
    """2·strength·Σ|β|, which spares the first coefficient."""

    strength: float

    def cost(self, beta: np.ndarray) -> float:
        return 2 * self.strength * np.abs(beta[1:]).sum()

    def step(self, information: np.ndarray, gradient: np.ndarray, beta: np.ndarray) -> np.ndarray:
        return _lasso_step(information, gradient, beta, self.strength)


@compiled
def _lasso_step(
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
