"""R's answers on a made-up cohort; r_answers/make.R made both."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from icu_models.learners.library import paper_library
from icu_models.learners.terms import LassoPenalty, Standardised
from icu_models.learners.weights import convex_weights
from icu_models.predictors.newton import newton


def answers(name):
    return pd.read_csv(Path(__file__).parent / "r_answers" / f"{name}.csv")


X = answers("cohort").drop(columns="y").to_numpy()
Y = answers("cohort")["y"].to_numpy()


@pytest.mark.parametrize(
    ("name", "tolerance"),
    [("logistic", 1e-4), ("stepwise_aic", 1e-3), ("bayesian_logistic", 2e-3), ("additive", 0.02)],
)
def test_a_learner_without_chance_in_it_gives_every_patient_the_risk_that_r_does(name, tolerance):
    risk = dict(paper_library())[name].fit(X, Y).predict_proba(X)[:, 1]
    np.testing.assert_allclose(risk, answers("fitted")[name], atol=tolerance)


def test_the_lasso_at_one_penalty_is_glmnets():
    fit = newton(Standardised.of(X).design, Y, penalty=LassoPenalty(0.02 * len(Y)))
    np.testing.assert_allclose(fit.risk, answers("fitted")["lasso_at_0.02"], atol=2e-4)


def test_the_lasso_chooses_about_the_penalty_that_glmnet_does():
    lasso = dict(paper_library())["lasso"].set_params(random_state=0).fit(X, Y)
    assert np.abs(lasso.predict_proba(X)[:, 1] - answers("fitted")["lasso"]).mean() < 0.01


def test_the_weights_are_those_of_method_cc_ls():
    expected = answers("weights")["weight"]
    assert 1 < (expected > 0).sum() < len(expected)
    np.testing.assert_allclose(convex_weights(answers("cross_validated"), Y), expected, atol=1e-6)
