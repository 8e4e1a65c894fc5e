"""A figure with its 95% interval, and the usual ways to get one."""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

Z_95 = NormalDist().inv_cdf(0.975)


class Undefined(ValueError):
    """The data does not determine the figure. The message says why."""


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    @classmethod
    def normal(cls, value: float, standard_error: float) -> "Estimate":
        margin = Z_95 * standard_error
        return cls(float(value), float(value - margin), float(value + margin))

    def within(self, lowest: float, highest: float) -> "Estimate":
        """The same, with its interval cut to the values that the figure can take."""
        return Estimate(self.value, max(self.low, lowest), min(self.high, highest))


def checked(y: ArrayLike, *scores: ArrayLike) -> tuple[np.ndarray, ...]:
    """Labels as booleans and scores as floats. A NaN would sort as the highest score."""
    labels = np.asarray(y)
    values = [np.asarray(score, dtype=float) for score in scores]
    if labels.dtype != bool and not np.isin(labels, (0, 1)).all():
        raise ValueError("labels must be 0 or 1")
    if any(value.shape != labels.shape or not np.isfinite(value).all() for value in values):
        raise ValueError("each label needs one finite score")
    labels = labels.astype(bool, copy=False)
    if not 2 <= np.count_nonzero(labels) <= len(labels) - 2:
        raise Undefined("there are fewer than two cases of one class")
    return labels, *values


def standard_error(*samples: np.ndarray) -> float:
    """Of a sum or difference of the means of independent samples."""
    return math.sqrt(sum(sample.var(ddof=1) / len(sample) for sample in samples))


def mean(values: np.ndarray) -> Estimate:
    return Estimate.normal(values.mean(), standard_error(values))


def class_difference(y: np.ndarray, values: np.ndarray) -> Estimate:
    """The mean among positives less the mean among negatives."""
    positives, negatives = values[y], values[~y]
    return Estimate.normal(
        positives.mean() - negatives.mean(), standard_error(positives, negatives)
    )


def proportion(successes: int, trials: int) -> Estimate:
    """With Wilson's score interval, which holds near 0 and 1."""
    share = successes / trials
    padded = trials + Z_95**2
    centre = (successes + Z_95**2 / 2) / padded
    margin = Z_95 * math.sqrt(trials * share * (1 - share) + Z_95**2 / 4) / padded
    return Estimate(share, centre - margin, centre + margin).within(0, 1)
