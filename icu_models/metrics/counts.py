"""Observed against expected counts: exact intervals and funnel limits, on the Poisson model.

Over-dispersion follows Spiegelhalter, Stat Med 2005;24:1185. His upper limit is one count lower,
which would draw a small unit outside the funnel more often than the funnel says.
"""

import math
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from icu_models.metrics.estimate import Estimate, Undefined

WINSORISED = 0.1


class Dispersion(NamedTuple):
    phi: float
    """The mean squared z-score, which chance alone makes about 1."""
    between: float
    """τ², the variance of the groups' true ratios."""


def exact_ratio(observed: int, expected: float) -> Estimate:
    """Observed over expected, with Garwood's exact 95% interval.

    >>> [round(bound, 3) for bound in exact_ratio(0, 2.0)]
    [0.0, 0.0, 1.844]
    """
    if expected <= 0:
        raise Undefined("every prediction is zero")
    low = _mean_at(observed - 1, 0.975) if observed else 0.0
    return Estimate(observed / expected, low / expected, _mean_at(observed, 0.025) / expected)


def funnel_limits(expected: ArrayLike, coverage: float, between: float = 0.0) -> np.ndarray:
    """The lower and upper limit of the ratio, for each expected count.

    A count lies beyond a limit just when an exact one-sided test rejects it. A `between` widens
    them by the factor by which it widens a ratio's standard deviation.
    """
    means = np.asarray(expected, dtype=float)
    tails = np.array([1 - coverage, 1 + coverage]) / 2
    # The chance of a count or more is one less the chance of the count before it or fewer.
    exact = np.array([(_quantiles(mean, tails) + np.array([0, 1])) / mean for mean in means]).T
    return np.maximum(1 + (exact - 1) * np.sqrt(1 + between * means), 0)


def outside(observed: ArrayLike, expected: ArrayLike, limits: np.ndarray) -> np.ndarray:
    """1 above the limits, −1 below them, and 0 within."""
    counts, (low, high) = np.asarray(observed), limits * np.asarray(expected)
    return (counts > high).astype(int) - (counts < low)


def dispersion(observed: ArrayLike, expected: ArrayLike, trim: float = WINSORISED) -> Dispersion:
    """The additive random-effects model, with the most extreme z-scores pulled in to `trim`."""
    weights = np.asarray(expected, dtype=float)
    z = (np.asarray(observed) - weights) / np.sqrt(weights)
    phi = np.mean(z.clip(*np.quantile(z, [trim, 1 - trim])) ** 2)
    excess = len(z) * phi - (len(z) - 1)
    spread = weights.sum() - np.sum(weights**2) / weights.sum()
    return Dispersion(float(phi), max(float(excess / spread), 0.0))


def _distribution(mean: float) -> tuple[np.ndarray, np.ndarray]:
    """Every count that is at all likely, and the chance of it or fewer.

    SciPy has this, but importing it would take longer than the whole audit.
    """
    reach = 8 * math.sqrt(mean) + 20
    counts = np.arange(max(int(mean - reach), 0), int(mean + reach))
    steps = np.log(mean / counts[1:])
    chances = np.exp(np.append(0, steps.cumsum()) - steps[steps > 0].sum())
    return counts, chances.cumsum() / chances.sum()


def _quantiles(mean: float, chances: np.ndarray) -> np.ndarray:
    """Interpolated between whole counts."""
    counts, cumulative = _distribution(mean)
    return np.interp(chances, np.append(0, cumulative), np.append(counts[0] - 1, counts))


@cache
def _mean_at(count: int, chance: float) -> float:
    """The mean under which `count` or fewer has this chance."""
    low, high = 0.0, 2.0 * count + 10
    for _ in range(45):
        middle = (low + high) / 2
        if np.interp(count, *_distribution(middle)) > chance:
            low = middle
        else:
            high = middle
    return float(low)
