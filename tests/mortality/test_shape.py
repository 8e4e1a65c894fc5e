"""The shipped bedside model is never absurd, through the public scoring path."""

import numpy as np
import pandas as pd
import pytest

import icu_models
from icu_models.variables.diagnoses import NONOPERATIVE_WEIGHTS, POSTOPERATIVE_WEIGHTS
from tests.mortality.patients import (
    FLAGS,
    NORMAL,
    OPTIONAL_SIDES,
    SIDES,
    TWO_SIDED,
    random_patients,
)

# The second half have many gaps, and some of the optional inputs.
THIN = random_patients(20, seed=3, gaps=0.6).assign(
    ventilated=["yes", "no", None, None] * 5,
    apache_diagnosis=["sepsis", "drug overdose", None, "COPD", None] * 4,
    lactate=[1, 9] * 10,
)
PATIENTS = pd.concat([random_patients(20), THIN], ignore_index=True)
RISKS = ["sicula_risk", "sl1_risk", "sl2_risk"]


def risks_along(changes, patients=PATIENTS):
    """Changes by patients."""
    scored = icu_models.score(pd.concat([patients.assign(**change) for change in changes]))
    assert not scored["problem"].str.contains("row").any(), "a value was discarded"
    return scored["sicula_risk"].to_numpy().reshape(len(changes), len(patients))


@pytest.mark.parametrize(("name", "edge", "extreme"), SIDES + OPTIONAL_SIDES)
def test_a_value_further_from_normal_never_lowers_the_risk_and_its_extreme_counts(
    name, edge, extreme
):
    values = np.linspace(edge, extreme, 13 if name == "gcs" else 25).round(2)
    risks = risks_along([{name: value} for value in [NORMAL.get(name, edge), *values]])
    assert np.diff(risks[1:], axis=0).min() >= 0
    assert (risks[-1] - risks[0]).mean() >= 0.002
    assert (risks[-1] > risks[0]).all()


@pytest.mark.parametrize(("name", "edge", "extreme"), [s for s in SIDES if s[0] in TWO_SIDED])
def test_nor_does_it_when_the_other_side_is_given_too(name, edge, extreme):
    moving, fixed = ("min", "max") if extreme < edge else ("max", "min")
    _, other_edge, other_extreme = next(s for s in SIDES if s[0] == name and s[1] != edge)
    patients = PATIENTS.drop(columns=name)
    patients[f"{name}_{fixed}"] = np.linspace(other_edge, other_extreme, len(patients)).round(1)
    values = [np.nan, *np.linspace(edge, extreme, 12).round(2)]
    risks = risks_along([{f"{name}_{moving}": value} for value in values], patients)
    assert np.diff(risks, axis=0).min() >= 0


@pytest.mark.parametrize("name", [*FLAGS, "chronic_organ_failure"])
def test_ventilation_and_chronic_disease_raise_the_risk(name):
    without, with_it = risks_along([{name: "no"}, {name: "yes"}])
    assert (with_it > without).all()
    assert (with_it - without).mean() >= 0.002


def test_scheduled_surgery_is_the_lowest_risk():
    kinds = ["scheduled_surgical", "unscheduled_surgical", "medical"]
    scheduled, *others = risks_along([{"admission_type": kind} for kind in kinds])
    assert (np.array(others) > scheduled).all()


def test_a_well_40_year_old_is_under_2_percent_and_a_moribund_90_year_old_over_85():
    well = [NORMAL | {"admission_type": kind} for kind in ("medical", "unscheduled_surgical")]
    failing = {"gcs": 3, "systolic_bp": 60, "heart_rate": 140, "pao2_fio2": 80, "bun": 100}
    moribund = NORMAL | failing | {"age": 90, "ventilated": "yes", "urine_output": 100}
    risk = icu_models.score(pd.DataFrame([*well, moribund | {"bilirubin": 12}]))["sicula_risk"]
    assert risk[:2].max() < 0.02
    assert risk[2] > 0.85


@pytest.mark.parametrize("age", [40, 65, 85])
def test_shock_triples_the_risk_and_a_coma_s_cause_quadruples_it(age):
    patient = pd.DataFrame([NORMAL | {"age": age, "ventilated": "yes"}])
    support = [{"norepinephrine": 1.0, "lactate": 10}, {"norepinephrine": 0, "lactate": 1}]
    shocked, well = risks_along(support, patient)
    assert shocked > 3 * well
    causes = [{"gcs": 3, "apache_diagnosis": name} for name in ("ICH/SDH/SAH", "drug overdose")]
    bleed, overdose = risks_along(causes, patient)
    assert bleed > 4 * overdose


def test_a_diagnosis_with_a_higher_apache_weight_never_has_a_lower_risk():
    for kind, weights in (
        ("medical", NONOPERATIVE_WEIGHTS),
        ("scheduled_surgical", POSTOPERATIVE_WEIGHTS),
    ):
        ranked = [{"apache_diagnosis": name} for name in sorted(weights, key=weights.get)]
        assert np.diff(risks_along(ranked, PATIENTS.assign(admission_type=kind)), axis=0).min() >= 0


def test_the_interval_holds_the_risk_and_a_patient_scores_the_same_alone():
    columns = [*RISKS, "sicula_low", "sicula_high"]
    patients = random_patients(1500, seed=1)
    together = icu_models.score(patients)[columns]
    assert together.gt(0).all(axis=None) and together.lt(1).all(axis=None)
    low, risk, high = (together[f"sicula_{part}"] for part in ("low", "risk", "high"))
    assert ((low < risk) & (risk < high)).all()
    for row in (0, 1023, 1499):
        alone = icu_models.score(patients[row : row + 1])[columns]
        assert alone.iloc[0].tolist() == together.iloc[row].tolist()
