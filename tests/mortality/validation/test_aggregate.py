import json

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2
from sklearn.metrics import roc_auc_score

from icu_models.mortality.validation.aggregate import aggregate
from icu_models.mortality.validation.verdict import judgement, on_the_lead
from icu_models.predictors.base import logistic


def said_of(result):
    lead = {"lead": "sicula_risk", "own": {}, "lacking": {}}
    return " ".join([*on_the_lead(result | lead), *judgement(result["models"]["sicula_risk"])])


def simulated(size=4000, shift=0.0, stretch=1.0):
    """SICULA's log odds are the true ones, moved by `shift` and `stretch`. SAPS II is noisier."""
    random = np.random.default_rng(1)
    log_odds = random.normal(-2, 1.6, size)
    died = random.random(size) < logistic(log_odds)
    noisy = log_odds + random.normal(1, 1.5, size)
    risks = {"sicula_risk": logistic(shift + stretch * log_odds), "saps2_risk": logistic(noisy)}
    return died, pd.DataFrame(risks)


def test_a_model_is_judged_on_all_it_scores_and_a_pair_on_what_both_score():
    died, risks = simulated()
    risks.loc[:999, "sicula_risk"] = np.nan
    risks.loc[3500:, "saps2_risk"] = np.nan
    result = aggregate(died, risks)
    (pair,) = result["comparisons"]
    sicula, saps2 = (roc_auc_score(died[1000:3500], risks[name][1000:3500]) for name in risks)
    assert [model["n"] for model in result["models"].values()] == [3000, 3500]
    assert result["models"]["saps2_risk"]["auroc"]["value"] == pytest.approx(
        roc_auc_score(died[:3500], risks["saps2_risk"][:3500])
    )
    assert (pair["n"], np.sum(pair["table"])) == (2500, 2500)
    assert pair["auroc_difference"]["value"] == pytest.approx(sicula - saps2)


def test_a_model_that_scores_few_does_not_shrink_the_decision_curves():
    died, risks = simulated()
    risks["extended_risk"] = risks["sicula_risk"][:500]
    decision = aggregate(died, risks)["decision"]
    assert (decision["n"], list(decision["models"])) == (4000, ["sicula_risk", "saps2_risk"])


def test_the_order_of_the_rows_changes_nothing_but_rounding():
    died, risks = simulated(600)
    order, risks = np.random.default_rng(0).permutation(600), risks.round(1).clip(0.05, 0.95)
    straight, shuffled = (
        json.loads(json.dumps(result, allow_nan=False), parse_float=lambda x: round(float(x), 7))
        for result in (aggregate(died, risks), aggregate(died[order], risks.iloc[order]))
    )
    assert straight == shuffled


@pytest.mark.parametrize(
    ("deaths", "reason"),
    [(0, "no deaths"), (4, "fewer than 5 deaths"), (50, "no survivors")],
)
def test_too_few_of_an_outcome_gives_a_reason_and_no_figure(deaths, reason):
    result = aggregate(np.arange(50) < deaths, simulated(50)[1])
    assert result["models"]["sicula_risk"]["reason"] == reason
    assert "auroc" not in json.dumps(result)
    assert reason in said_of(result)


def test_a_tiny_subgroup_gets_an_exact_smr_and_no_auroc():
    died, risks = simulated()
    groups = pd.DataFrame({"Unit": np.where(np.arange(4000) < 30, "tiny", "large")})
    large, tiny = (
        g["models"]["sicula_risk"] for g in aggregate(died, risks, groups)["subgroups"]["Unit"]
    )
    assert large["observed_expected"]["value"] == pytest.approx(
        died[30:].sum() / risks["sicula_risk"][30:].sum()
    )
    deaths, expected = died[:30].sum(), risks["sicula_risk"][:30].sum()
    exact = chi2.ppf([0.025, 0.975], [2 * deaths, 2 * deaths + 2]) / 2 / expected
    assert (tiny["deaths"], tiny["expected"]) == (deaths, pytest.approx(expected))
    assert list(tiny["observed_expected"].values()) == pytest.approx([deaths / expected, *exact])
    assert tiny["reason"] == "fewer than 10 deaths" and "auroc" not in tiny


def test_an_unknown_outcome_is_never_taken_for_a_death():
    with pytest.raises(ValueError, match="known outcome"):
        aggregate([np.nan, 1, 0], simulated(3)[1])


@pytest.mark.parametrize(
    ("cohort", "words"),
    [
        ({}, ["well", "about the right number", "better than that of SAPS II", "enough to tell"]),
        ({"shift": 0.8}, ["over-predicts", "no proof of good care"]),
        ({"shift": -0.8}, [") under-predicts"]),
        ({"size": 80}, ["does not clearly over- or under-predict", "too few deaths"]),
        ({"stretch": -1}, ["worse than chance", "worse than that of SAPS II"]),
        ({"stretch": 2, "shift": 1}, ["spread too widely"]),
        ({"stretch": 0.5}, ["spread too narrowly"]),
    ],
)
def test_the_verdict_says_what_was_simulated(cohort, words):
    text = said_of(aggregate(*simulated(**cohort)))
    assert [phrase for phrase in words if phrase not in text] == []
