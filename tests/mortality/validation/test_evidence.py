"""The Evidence page's words and tables follow from the stored figures."""

import numpy as np
import pandas as pd
import pytest

from icu_models.mortality.evidence.report import evidence_report
from icu_models.mortality.evidence.summary import caveats, losses, wins
from icu_models.mortality.validation.aggregate import aggregate
from icu_models.predictors.base import logistic


def evidence(noise=0.0, shift=0.0, ensemble_error=0.08, size=3000, smr_with_gaps=1.0):
    """SICULA is the truth, but for `noise` and `shift`. The other models have some noise."""
    random = np.random.default_rng(0)
    log_odds = random.normal(-2, 4, size)
    died = random.random(size) < logistic(log_odds)
    risks = {"sicula_risk": logistic(log_odds + shift + random.normal(0, noise, size))}
    for name in ("sl2_risk", "saps2_risk", "apache4_risk"):
        risks[name] = logistic(log_odds + random.normal(0, 1 + noise / 2, size))
    study = {"method": "Made up.", "aggregate": aggregate(died, pd.DataFrame(risks))}
    learners = [
        {"name": name, "error": error, "error_se": 0.001, "auroc": 0.8, "weight": weight}
        for name, error, weight in (("Forest", 0.09, 1), ("Super Learner", ensemble_error, None))
    ]
    return {
        "data": [{"source": "", "stays": size, "deaths": died.sum()}],
        "flow": [],
        "studies": [study | {"key": key, "title": key} for key in ("at home", "external")],
        "learners": {"sl2_risk": learners},
        "gaps": [
            {
                **{"source": "Ward 9", "condition": "no GCS", "whole_columns": True},
                **{"model": "sicula_risk", "stays": size},
                "auroc": {"value": 0.8, "low": 0.7, "high": 0.9},
                "observed_expected": {"value": smr_with_gaps, "low": 0.5, "high": 2},
            }
        ],
        "contrasts": [{"patient": "A", "label": "B", "risks": [0.3, 0.1], "least_ratio": 2.5}],
        "checks": [],
    }


def test_a_model_that_wins_everywhere_has_no_losses():
    assert losses(evidence()) == []
    said = " ".join(wins(evidence()))
    assert "better than SAPS II" in said and "right number of deaths" in said


def test_a_model_that_loses_claims_no_win():
    assert wins(evidence(noise=8, smr_with_gaps=1.8)) == []


def test_only_the_open_data_is_said_to_have_been_tuned_on():
    own = evidence()
    assert "optimistic" not in " ".join(caveats(own))
    assert "optimistic" in " ".join(caveats(own | {"data": [{"source": "eicu"}]}))


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        (
            {"noise": 8},
            [
                "paper's SL2 gave the first the higher risk 88",
                "paper reports 94",
                "APACHE IVa (by 0.",
                "IDI",
                "too far apart",
            ],
        ),
        ({"shift": 1}, ["external: SICULA predicts too many"]),
        ({"smr_with_gaps": 1.8}, ["Ward 9, with whole columns missing"]),
        ({"ensemble_error": 0.1}, ["Forest, did better alone"]),
    ],
)
def test_every_kind_of_loss_is_found(fault, words):
    found = " ".join(losses(evidence(**fault)))
    assert [phrase for phrase in words if phrase not in found] == []


@pytest.mark.parametrize(("size", "words"), [(3000, b"Paired comparisons"), (8, b"fewer than 5")])
def test_any_cohorts_reproduction_makes_a_report(size, words):
    assert words in evidence_report(evidence(size=size))
