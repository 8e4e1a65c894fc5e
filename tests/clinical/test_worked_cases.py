"""Patients whose scores other people have worked out."""

import json

import numpy as np
import pandas as pd
import pytest

from icu_models.clinical.scores.apache2 import apache2_risk
from icu_models.clinical.scores.saps2 import saps2_risk
from icu_models.clinical.scores.sepsis_stage import sirs_criteria

# fmt: off
HEADERS = {
    "hr": "heart_rate", "sbp": "systolic_bp", "dbp": "diastolic_bp", "rr": "respiratory_rate",
    "map_mmhg": "mean_arterial_pressure", "temp_c": "temperature", "k": "potassium",
    "urine_ml_day": "urine_output", "pf_ratio": "pao2_fio2 (mmHg)", "na": "sodium",
    "urea_mmol_l": "urea (mmol/L)", "wbc_10e9_l": "wbc", "hco3": "bicarbonate",
    "hct_pct": "hematocrit", "bilirubin_mg_dl": "bilirubin (mg/dL)", "pao2_mmhg": "pao2 (mmHg)",
    "creatinine_mg_dl": "creatinine (mg/dL)", "creatinine_umol_l": "creatinine (umol/L)",
    "paco2_mmhg": "paco2", "aado2_mmhg": "aado2", "platelets_10e9_l": "platelets",
    "chronic_health": "chronic_organ_failure",
    **{name: name for name in ("age", "gcs", "ph", "fio2", "acute_renal_failure", "dopamine",
                               "dobutamine", "epinephrine", "norepinephrine")},
}
COMPONENTS = {
    "hr": "heart_rate", "sbp": "systolic_bp", "temp": "temperature", "pf": "pao2_fio2",
    "urine": "urine_output", "urea": "bun", "k": "potassium", "na": "sodium", "hco3": "bicarbonate",
    "bili": "bilirubin", "adm": "admission_type", "map": "mean_arterial_pressure",
    "rr": "respiratory_rate", "oxy": "oxygenation", "creat": "creatinine", "hct": "hematocrit",
    "resp": "respiratory", "coag": "coagulation", "cv": "cardiovascular", "cns": "neurological",
}
ADMISSIONS = {
    "medical": "medical", "nonoperative": "medical", "scheduled": "scheduled_surgical",
    "unscheduled": "unscheduled_surgical", "emergency": "unscheduled_surgical",
}
# fmt: on


def cases(shared, name):
    found = json.loads((shared / "cases" / f"{name}.json").read_text())["cases"]
    assert found
    return found


def cells(inputs):
    return {
        **{header: inputs[key] for key, header in HEADERS.items() if inputs.get(key) is not None},
        "admission_type": ADMISSIONS[inputs.get("admission", "medical")],
        "ventilated": any(inputs.get(key) for key in ("vent_or_cpap", "mech_vent", "cpap")),
        "aids": inputs.get("chronic") == "aids",
        "metastatic_cancer": inputs.get("chronic") == "metastatic",
    }


@pytest.mark.parametrize(
    ("name", "file", "chronic"),
    [
        ("saps2", "saps2", "chronic_disease"),
        ("apache2", "apache2_peers", "chronic_health"),
        ("apache2", "medcalcbench_apache2", "chronic_health"),
        ("sofa", "sofa_gdl", None),
        ("sofa", "medcalcbench_sofa", None),
    ],
)
def test_totals_and_components_match(shared, admit, name, file, chronic):
    keys = COMPONENTS | {"chronic": chronic}
    for case in cases(shared, file):
        score = admit(cells(case["inputs"])).scores[name]
        expected = {keys.get(key, key): n for key, n in case["expected_components"].items()}
        assert score.points.iloc[0].to_dict() == expected, case["id"]
        assert score.total[0] == case["expected"], case["id"]


def test_sirs_criteria_match(shared):
    for case in cases(shared, "medcalcbench_sirs"):
        keys = ("temp_c", "hr", "rr", "paco2_mmhg", "wbc_10e9_l")
        now = {HEADERS[key]: np.array([case["inputs"].get(key, np.nan)]) for key in keys}
        met = [int(criterion[0]) for criterion in sirs_criteria(now).values()]
        assert met == list(case["expected_components"].values()), case["id"]


def test_published_equations_match(shared, admit):
    table = admit().first_day
    for row in pd.read_csv(shared / "cases/score_to_mortality.csv").itertuples():
        total = np.array([row.score])
        risk = saps2_risk(total) if row.score_name == "saps2" else apache2_risk(total, table)
        assert 100 * risk[0] == pytest.approx(row.mortality_pct, abs=0.051)


def test_every_diagnosis_moves_the_risk_by_its_weight(shared, admit):
    for row in pd.read_csv(shared / "cases/apache2_diagnostic_weights.csv").itertuples():
        admission = "medical" if row.setting == "nonoperative" else "scheduled_surgical"
        table = admit(admission_type=admission, apache_diagnosis=row.category).first_day
        (risk,) = apache2_risk(np.array([0]), table)
        assert np.log(risk / (1 - risk)) == pytest.approx(-3.517 + row.weight), row.category


@pytest.mark.parametrize(
    ("admission", "diagnosis", "percent"),
    [
        ("medical", None, 35.5),
        ("medical", "sepsis", 38.1),
        ("medical", "drug overdose", 1.9),
        ("scheduled_surgical", "sepsis", 38.1),
        ("unscheduled_surgical", None, 50.1),
        ("medical", "heart valve surgery", 35.5),
    ],
)
def test_apache_risk_at_twenty_points(admit, admission, diagnosis, percent):
    table = admit(admission_type=admission, apache_diagnosis=diagnosis).first_day
    assert 100 * apache2_risk(np.array([20]), table)[0] == pytest.approx(percent, abs=0.051)


def test_the_patients_of_table_four_score_50_48_and_33(admit):
    headers = "age hr sbp gcs temp_c urine_ml_day pf_ratio urea_mmol_l wbc_10e9_l k na hco3"
    patients = [
        ([40, 120, 95, 8, 35.5, 700, 300, 7, 9, 4, 142, 18], "unscheduled", "none"),
        ([80, 100, 85, 14, 38, 700, 200, 10, 19, 4.8, 142, 18], "medical", "none"),
        ([80, 100, 100, 15, 35, 1200, 300, 7, 14, 4, 142, 22], "scheduled", "metastatic"),
    ]
    totals = []
    for values, admission, chronic in patients:
        inputs = dict(zip(headers.split(), values, strict=True))
        inputs |= {"admission": admission, "chronic": chronic, "vent_or_cpap": True}
        totals.append(admit(cells(inputs)).scores["saps2"].total[0])
    assert totals == [50, 48, 33]
