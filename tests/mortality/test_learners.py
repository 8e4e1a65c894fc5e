"""The shape-constrained learners, and those for incomplete matrices."""

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit

from icu_models.learners.dropout_network import DropoutNetwork
from icu_models.learners.incomplete import BrokenLineRidge, RandomCutBoosting
from icu_models.learners.monotone import MonotoneAdditive, MonotoneBoosting, MonotoneNetwork
from icu_models.predictors.ramps import ramp_model, ramps

RANDOM = np.random.default_rng(0)
PRIOR = [np.full(3, 0.3), np.full(2, 0.3), np.array([1.2])]
# The first column harms, the second protects against the prior, and the third never occurs.
X = np.column_stack([RANDOM.uniform(0, 3, 3000), RANDOM.uniform(0, 2, 3000), np.zeros(3000)])
Y = RANDOM.random(3000) < expit(X[:, 0] - X[:, 1] - 1)


@pytest.mark.parametrize("kind", [MonotoneAdditive, MonotoneBoosting, MonotoneNetwork])
def test_data_can_raise_an_effect_above_its_prior_but_never_reverse_or_erase_it(kind):
    margin = kind(PRIOR).fit(X, Y).to_predictor().margin

    def rise(column, top):
        rows = np.repeat(X[:50], 31, axis=0)
        rows[:, column] = np.tile(np.linspace(0, top, 31), 50)
        paths = margin(rows).reshape(50, 31)
        assert np.diff(paths).min() > 0
        return (paths[:, -1] - paths[:, 0]).mean()

    assert rise(0, 3) == pytest.approx(2.8, abs=0.6)
    assert rise(1, 2) == pytest.approx(0.6 / 3, abs=0.02)
    assert rise(2, 1) == pytest.approx(1.2, abs=0.02)


def test_the_additive_fit_is_the_bounded_optimum_that_scipy_finds():
    fit = MonotoneAdditive(PRIOR, spread=100).fit(X, Y).coefficients_
    design = np.column_stack([np.ones(len(X)), ramps(X, [3, 2, 1])])[:, :-1]
    best = minimize(
        lambda beta: np.mean(np.logaddexp(0, design @ beta) - Y * (design @ beta)),
        np.zeros(6),
        bounds=[(None, None)] + [(0.1, None)] * 5,
        tol=1e-12,
    )
    np.testing.assert_allclose(fit[:-1], best.x, atol=2e-3)


def test_refits_resample_patients_and_not_rows():
    def spread(x, y, groups):
        return MonotoneAdditive(PRIOR).fit(x, y).refits(x, y, groups, 60, seed=0)[:, 0].std()

    x, y = np.repeat(X[:400], 9, axis=0), np.repeat(Y[:400], 9)
    assert spread(x, y, np.arange(3600) // 9) > 1.8 * spread(x, y, np.arange(3600))


def test_a_ramp_model_is_the_weighted_sum_of_ramps():
    rises, x = np.arange(1.0, 7), X[:20] * 1.5
    np.testing.assert_allclose(ramp_model([3, 2, 1], rises).predict(x), ramps(x, [3, 2, 1]) @ rises)


@pytest.mark.parametrize(
    "learner",
    [BrokenLineRidge(5), DropoutNetwork(random_state=0), RandomCutBoosting(300, 8, 0.1, 0)],
)
def test_incomplete_columns_are_learnt_from_and_an_empty_one_is_harmless(learner):
    x = np.column_stack([X, np.full(len(X), np.nan)])
    x[::3, 1] = np.nan
    truth = expit(X[:, 0] - np.nan_to_num(x[:, 1], nan=1) - 1)
    risk = learner.fit(x[:2000], Y[:2000]).predict_proba(x[2000:])[:, 1]
    assert np.abs(risk - truth[2000:]).mean() < 0.06
