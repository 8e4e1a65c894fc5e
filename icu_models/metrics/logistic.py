"""Logistic regression on a column or two, without the start-up time of scikit-learn."""

from typing import NamedTuple

import numpy as np

from icu_models.metrics.estimate import Estimate, Undefined

# A probability of exactly 0 or 1 has no logit.
SMALLEST_PROBABILITY = 1e-9
MOST_STEPS = 200
TOLERANCE = 1e-9


class Fit(NamedTuple):
    coefficients: list[Estimate]
    deviance: float


def logit(probability: np.ndarray) -> np.ndarray:
    inside = np.clip(probability, SMALLEST_PROBABILITY, 1 - SMALLEST_PROBABILITY)
    return np.log(inside / (1 - inside))


def expit(log_odds: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


def deviance(y: np.ndarray, log_odds: np.ndarray) -> float:
    softplus = np.log1p(np.exp(-np.abs(log_odds))) + np.maximum(log_odds, 0)
    return float(2 * (softplus.sum() - log_odds[y].sum()))


def fit(y: np.ndarray, *columns: np.ndarray, offset: np.ndarray | float = 0.0) -> Fit:
    """Maximum likelihood by Newton's method. The intercept is the first coefficient."""
    design = np.stack([np.ones(len(y)), *columns])
    coefficients = np.zeros(len(design))
    for _ in range(MOST_STEPS):
        log_odds = coefficients @ design + offset
        fitted = expit(log_odds)
        covariance = np.linalg.inv((design * (fitted * (1 - fitted))) @ design.T)
        step = covariance @ (design @ (y - fitted))
        length = np.abs(step).max()
        if length < TOLERANCE:
            estimates = map(Estimate.normal, coefficients, np.sqrt(np.diag(covariance)))
            return Fit(list(estimates), deviance(y, log_odds))
        # Far from the optimum a full step overshoots.
        coefficients += step / max(1, length)
    raise Undefined("the fit does not converge")
