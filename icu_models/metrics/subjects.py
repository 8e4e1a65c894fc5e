"""Means, shares and t-tests of values that are independent only between subjects.

With one value per subject, these are the ordinary t interval, t-test and Wilson interval.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from scipy.special import stdtr, stdtrit

from icu_models.metrics.estimate import Estimate, Undefined, proportion


class Tested(NamedTuple):
    mean: Estimate
    p: float  # one-tailed, that the mean is above zero


def subject_error(influence: np.ndarray, subjects: np.ndarray) -> float:
    """The standard error of a figure that each row moves by its `influence`."""
    totals = np.bincount(np.unique(subjects, return_inverse=True)[1], influence)
    return math.sqrt(len(totals) * totals.var(ddof=1))


def t_interval(value: float, error: float, freedom: int) -> Estimate:
    margin = stdtrit(freedom, 0.975) * error
    return Estimate(*map(float, (value, value - margin, value + margin)))


def mean_test(values: np.ndarray, subjects: np.ndarray) -> Tested:
    freedom = _freedom(subjects)
    return _tested(values.mean(), subject_error(_influence(values), subjects), freedom)


def difference_test(
    values: np.ndarray, subjects: np.ndarray, others: np.ndarray, other_subjects: np.ndarray
) -> Tested:
    """The mean of `values` less that of `others`. A subject may be in both groups."""
    freedom = min(_freedom(subjects), _freedom(other_subjects))
    groups = ((values, subjects), (others, other_subjects))
    # Each group's small-sample correction is its own, as in Welch's test.
    ours, theirs = (_influence(some) * math.sqrt(1 + 1 / _freedom(whose)) for some, whose in groups)
    everyone = np.unique(np.append(subjects, other_subjects), return_inverse=True)[1]
    totals = np.bincount(everyone, np.append(ours, -theirs))
    return _tested(values.mean() - others.mean(), math.sqrt(totals @ totals), freedom)


def share(flags: np.ndarray, subjects: np.ndarray) -> Estimate:
    _freedom(subjects)
    totals = np.bincount(np.unique(subjects, return_inverse=True)[1], _influence(1.0 * flags))
    return share_with_variance(flags.mean(), float(totals @ totals), len(flags))


def share_with_variance(value: float, variance: float, count: int) -> Estimate:
    """Wilson's interval, for as many independent trials as would give that variance."""
    trials: Any = min(count, value * (1 - value) / variance) if variance > 1e-15 else count
    return Estimate(*map(float, proportion(value * trials, trials)))


def _influence(values: np.ndarray) -> np.ndarray:
    return (values - values.mean()) / len(values)


def _freedom(subjects: np.ndarray) -> int:
    if (count := len(np.unique(subjects))) < 2:
        raise Undefined("there are fewer than two patients")
    return count - 1


def _tested(value: float, error: float, freedom: int) -> Tested:
    p = stdtr(freedom, -value / error) if error else value <= 0
    return Tested(t_interval(value, error, freedom), float(p))
