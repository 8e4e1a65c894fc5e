import numpy as np
import pytest

from icu_models.errors import Refusal
from icu_models.metrics.calibration import logit
from icu_models.mortality.model.sicula import SiculaModel
from icu_models.mortality.validation.recalibration import fit_recalibration, recalibrate
from icu_models.mortality.validation.summary import summary
from icu_models.mortality.validation.verdict import on_the_lead
from icu_models.predictors.base import logistic
from tests.mortality.validation.made_up import made_up_cohort


def fitted(size, intercept, slope, seed=0):
    random = np.random.default_rng(seed)
    log_odds = random.normal(-2, 1.4, size)
    died = random.random(size) < logistic(intercept + slope * log_odds)
    return fit_recalibration(died, logistic(log_odds), np.arange(size))


@pytest.mark.parametrize(("intercept", "slope"), [(-0.7, 1.0), (0.5, 0.6), (0.3, 1.5)])
def test_a_known_intercept_and_slope_are_recovered(intercept, slope):
    result = fitted(30_000, intercept, slope)
    assert result["intercept"]["value"] == pytest.approx(intercept, abs=0.07)
    assert result["slope"]["value"] == pytest.approx(slope, abs=0.05)
    assert result["brier_gain"]["low"] > 0


def test_cross_validation_shows_that_a_calibrated_model_only_loses():
    """Judged on the stays of its own fit, a recalibration would gain on average."""
    gains = [fitted(400, 0, 1, seed)["brier_gain"]["value"] for seed in range(40)]
    assert np.mean(gains) < 0


@pytest.mark.parametrize(
    ("size", "slope", "message"),
    [(60, 1, "at least 20 deaths"), (2000, -0.5, "right way round"), (2000, 0, "right way round")],
)
def test_too_few_deaths_or_no_positive_slope_is_refused(size, slope, message):
    with pytest.raises(Refusal, match=message):
        fitted(size, -1, slope)


def test_the_file_gives_the_recalibrated_risks_and_names_the_icu(cohort, validated):
    before = validated(cohort)
    recalibration = recalibrate(before, "St Elsewhere")
    model = SiculaModel.load(recalibration.model.to_bytes())
    old, new = before.scored.table, validated(cohort, model=model).scored.table
    intercept, slope = (recalibration.result[name]["value"] for name in ("intercept", "slope"))
    expected = logistic(intercept + slope * logit(old["sicula_risk"]))
    np.testing.assert_allclose(new["sicula_risk"], expected, atol=1e-6)
    assert new["sicula_risk"].sum() == pytest.approx((cohort["died"] == "yes").sum(), abs=1e-3)
    assert "St Elsewhere, 600 stays" in model.name


@pytest.mark.parametrize("columns", [slice(None), ["patient_id", "age", "gcs", "died"]])
def test_a_model_is_not_validated_on_the_stays_of_its_recalibration(cohort, validated, columns):
    cohort = cohort.loc[:, columns]
    again = validated(cohort, model=recalibrate(validated(cohort)).model)
    basis = summary(again.result).set_index("model")["basis"]
    assert basis.pop("sicula_risk").startswith("APPARENT") and set(basis) == {"validation"}
    assert "not a validation" in on_the_lead(again.result)[0]
    with pytest.raises(Refusal, match="already"):
        recalibrate(again)


def test_with_some_stays_seen_only_the_others_judge_the_model(validated):
    cohort = made_up_cohort(900, seed=2, baseline=-2).assign(readmission="no").dropna()
    model = recalibrate(validated(cohort[:200])).model
    whole, unseen = (validated(stays, model=model).result for stays in (cohort, cohort[200:]))
    assert whole["models"]["sicula_risk"] == unseen["models"]["sicula_risk"]
    assert whole["models"]["saps2_risk"]["n"] == len(cohort)
    assert whole["doubts"][0].startswith(f"200 of these {len(cohort)} stays")
