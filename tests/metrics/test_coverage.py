"""On simulated cohorts, 95% intervals hold the truth about 95% of the time."""

import numpy as np
import pytest

from icu_models.metrics import calibration, ranking, reclassification
from icu_models.predictors.base import logistic

INTERCEPT, SLOPE = -0.4, 0.8
COHORTS, SIZE = 1000, 800


def simulate(random, size):
    log_odds = random.normal(-1.8, 1.4, size)
    y = random.random(size) < logistic(INTERCEPT + SLOPE * log_odds)
    return y, logistic(log_odds), logistic(log_odds + random.normal(0.5, 1, size))


def estimates(y, risk, rival):
    cox = calibration.cox_calibration(y, risk)
    return {
        "auroc": ranking.auroc(y, risk),
        "auroc_difference": ranking.auroc_difference(y, risk, rival)[0],
        "brier": calibration.brier(y, risk),
        "discrimination_slope": calibration.discrimination_slope(y, risk),
        "observed_expected": calibration.observed_expected(y, risk),
        "top_bin": calibration.calibration_curve(y, risk, 10)[-1].observed,
        "intercept": cox.intercept,
        "slope": cox.slope,
        "nri": reclassification.continuous_nri(y, rival, risk),
        "idi": reclassification.idi(y, rival, risk),
    }


def test_intervals_cover_the_truth():
    random = np.random.default_rng(0)
    population = estimates(*simulate(random, 500_000))
    truth = {name: estimate.value for name, estimate in population.items()}
    truth |= {"intercept": INTERCEPT, "slope": SLOPE}
    samples = [estimates(*simulate(random, SIZE)) for _ in range(COHORTS)]
    coverage = {
        name: np.mean([sample[name].low <= value <= sample[name].high for sample in samples])
        for name, value in truth.items()
    }
    # Three standard errors of a share of 1,000.
    assert coverage == pytest.approx(dict.fromkeys(truth, 0.95), abs=0.021)
