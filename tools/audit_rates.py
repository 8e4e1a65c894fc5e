"""How often made-up units signal: the table in docs/methods/audit.md."""

from collections.abc import Iterator

import numpy as np

from icu_models.metrics import counts, cusum
from icu_models.mortality.validation.audit import COVERAGES, FALSE_ALARM, ODDS_RATIOS
from icu_models.predictors.base import logistic

STAYS = (100, 250, 1000, 10_000)
UNITS = 4000


def made_up_risks(stays: int) -> np.ndarray:
    """About 15% of such patients die."""
    return logistic(np.random.default_rng(stays).normal(-2.3, 1.4, stays))


def signal_rates(risk: np.ndarray, odds_ratio: float, units: int) -> list[float]:
    """The shares of units with a CUSUM signal of more deaths, and of fewer."""
    ratios = list(ODDS_RATIOS.values())
    charts = list(zip(ratios, cusum.limits(risk, ratios, FALSE_ALARM), strict=True))
    signalled = [
        [bool(cusum.cusum(cusum.weights(died, risk, ratio), limit)[1]) for ratio, limit in charts]
        for died in _outcomes(risk, odds_ratio, units)
    ]
    return np.mean(signalled, axis=0).tolist()


def funnel_rates(risk: np.ndarray, odds_ratio: float, units: int) -> list[float]:
    """The shares of units outside the 95% limits, and outside the 99.8% limits."""
    deaths, expected = [died.sum() for died in _outcomes(risk, odds_ratio, units)], [risk.sum()]
    limits = (counts.funnel_limits(expected, coverage) for coverage in COVERAGES.values())
    return [float(np.mean(counts.outside(deaths, expected, each) != 0)) for each in limits]


def _outcomes(risk: np.ndarray, odds_ratio: float, units: int) -> Iterator[np.ndarray]:
    random, true = np.random.default_rng(1), odds_ratio * risk / (1 + (odds_ratio - 1) * risk)
    return (random.random(len(risk)) < true for _ in range(units))


if __name__ == "__main__":
    print("stays, expected, odds ratio, CUSUM more, CUSUM fewer, outside 95%, outside 99.8%")
    for size in STAYS:
        risks = made_up_risks(size)
        for odds in (1, 2):
            rates = [*signal_rates(risks, odds, UNITS), *funnel_rates(risks, odds, UNITS)]
            print(size, f"{risks.sum():.0f}", odds, *(f"{rate:.1%}" for rate in rates), sep=", ")
