"""Whether predicted probabilities match observed frequencies."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from icu_models.metrics import logistic
from icu_models.metrics.estimate import (
    Estimate,
    Undefined,
    checked,
    class_difference,
    mean,
    proportion,
    standard_error,
)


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


def calibration_line(y: ArrayLike, risk: ArrayLike) -> logistic.Fit:
    """The intercept and slope of the observed log odds on the predicted."""
    y, risk = checked(y, risk)
    log_odds = logistic.logit(risk)
    positives, negatives = log_odds[y], log_odds[~y]
    if np.ptp(log_odds) < logistic.TOLERANCE:
        raise Undefined("every prediction is the same")
    if positives.min() >= negatives.max() or positives.max() <= negatives.min():
        raise Undefined("the predictions separate the outcomes completely")
    return logistic.fit(y, log_odds)


def cox_calibration(y: ArrayLike, risk: ArrayLike) -> Cox:
    y, risk = checked(y, risk)
    log_odds = logistic.logit(risk)
    (intercept, slope), deviance = calibration_line(y, risk)
    (shift,), _ = logistic.fit(y, offset=log_odds)
    chi_square = max(logistic.deviance(y, log_odds) - deviance, 0)
    return Cox(intercept, slope, shift, (chi_square - 2) / len(y), math.exp(-chi_square / 2))
