"""Whether predicted probabilities match observed frequencies."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from icu_models.metrics.estimate import (
    Estimate,
    Undefined,
    checked,
    class_difference,
    mean,
    proportion,
    standard_error,
)
from icu_models.predictors.newton import deviance, newton

# A probability of exactly 0 or 1 has no logit.
SMALLEST_PROBABILITY = 1e-9
TOLERANCE = 1e-9


class Line(NamedTuple):
    coefficients: list[Estimate]
    deviance: float


class Cox(NamedTuple):
    """Cox's calibration (Biometrika 1958;45:562). Perfect is intercept 0 and slope 1."""

    intercept: Estimate
    slope: Estimate
    intercept_at_slope_1: Estimate
    u: float
    """Unreliability, (χ² − 2)/n, which can be negative."""
    p: float
    """Of χ² on two degrees of freedom, against perfect calibration."""


class Bin(NamedTuple):
    n: int
    predicted: float
    observed: Estimate


def logit(probability: np.ndarray) -> np.ndarray:
    inside = np.clip(probability, SMALLEST_PROBABILITY, 1 - SMALLEST_PROBABILITY)
    return np.log(inside / (1 - inside))


def brier(y: ArrayLike, risk: ArrayLike) -> Estimate:
    """Mean squared error."""
    y, risk = checked(y, risk)
    return mean((y - risk) ** 2).within(0, 1)


def discrimination_slope(y: ArrayLike, risk: ArrayLike) -> Estimate:
    """Mean risk among positives less mean risk among negatives."""
    return class_difference(*checked(y, risk))


def observed_expected(y: ArrayLike, risk: ArrayLike) -> Estimate:
    """Observed over expected positives, with a delta-method interval on the log scale.

    A Poisson interval would be too wide: these events are not rare.
    """
    y, risk = checked(y, risk)
    if not risk.any():
        raise Undefined("every prediction is zero")
    error = standard_error(y / y.mean() - risk / risk.mean())
    return Estimate(*map(math.exp, Estimate.normal(math.log(y.mean() / risk.mean()), error)))


def calibration_curve(y: ArrayLike, risk: ArrayLike, bins: int) -> list[Bin]:
    """Observed against mean predicted, in at most `bins` groups of about equal size.

    Equal risks stay in one group, so the curve does not depend on the order of the rows.
    """
    y, risk = checked(y, risk)
    _, place, tied = np.unique(risk, return_inverse=True, return_counts=True)
    group = ((tied.cumsum() - tied / 2) * bins / len(y)).astype(int)[place]
    totals = zip(np.bincount(group), np.bincount(group, risk), np.bincount(group, y), strict=True)
    return [
        Bin(int(n), float(expected / n), proportion(int(observed), int(n)))
        for n, expected, observed in totals
        if n
    ]


def calibration_line(y: ArrayLike, risk: ArrayLike) -> Line:
    """The intercept and slope of the observed log odds on the predicted."""
    y, risk = checked(y, risk)
    log_odds = logit(risk)
    positives, negatives = log_odds[y], log_odds[~y]
    if np.ptp(log_odds) < TOLERANCE:
        raise Undefined("every prediction is the same")
    if positives.min() >= negatives.max() or positives.max() <= negatives.min():
        raise Undefined("the predictions separate the outcomes completely")
    return _regress(y, log_odds)


def cox_calibration(y: ArrayLike, risk: ArrayLike) -> Cox:
    y, risk = checked(y, risk)
    log_odds = logit(risk)
    (intercept, slope), misfit = calibration_line(y, risk)
    (shift,), _ = _regress(y, offset=log_odds)
    chi_square = max(deviance(log_odds, y) - misfit, 0)
    return Cox(intercept, slope, shift, (chi_square - 2) / len(y), math.exp(-chi_square / 2))


def _regress(y: np.ndarray, *columns: np.ndarray, offset: np.ndarray | float = 0.0) -> Line:
    """Maximum likelihood. The intercept is the first coefficient."""
    design = np.stack([np.ones(len(y)), *columns]).T
    # From far away, where every risk is near 0 or 1, Newton's first step is astronomical.
    start = np.zeros(design.shape[1])
    start[0] = logit(y.mean()) - np.mean(offset)
    fit = newton(design, y.astype(float), 0, start, tolerance=TOLERANCE, offset=offset)
    if not fit.converged:
        raise Undefined("the fit does not converge")
    covariance = np.linalg.inv(design.T * (fit.risk * (1 - fit.risk)) @ design)
    estimates = map(Estimate.normal, fit.coefficients, np.sqrt(np.diag(covariance)))
    return Line(list(estimates), fit.deviance)
