"""The worked examples of docs/numbers.md, scored by the shipped models."""

import pandas as pd

import icu_models
from tools.reference.markdown import table

WOMAN = {
    "age": 72,
    "admission_type": "medical",
    "heart_rate": 125,
    "systolic_bp": 85,
    "temperature": 39.2,
    "ventilated": "yes",
    "pao2_fio2": 180,
    "urine_output": 900,
    "urea (mmol/L)": 14,
    "wbc": 18,
    "potassium": 4.2,
    "sodium": 138,
    "bicarbonate": 19,
    "bilirubin (umol/L)": 12,
    "aids": "no",
    "metastatic_cancer": "no",
    "hematologic_malignancy": "no",
}
PNEUMONIA = {"gcs": 15, "apache_diagnosis": "pneumonia", "lactate": 1.5, "norepinephrine": 0}
SHOCK = PNEUMONIA | {"lactate": 6, "norepinephrine": 0.5}
KNOWN: dict[str, dict] = {
    "Her GCS is not known": {},
    "Her GCS is 15": {"gcs": 15},
    "She also has pneumonia, a lactate of 1.5 and no vasopressor": PNEUMONIA,
    "Instead her lactate is 6, on norepinephrine at 0.5 µg/kg/min": SHOCK,
}

FEVER = {"heart_rate": 110, "respiratory_rate": 26, "temperature": 39, "systolic_bp": 120}
STEP_HOURS = 6
COURSE: dict[str, dict] = {
    "A fever of 39 °C, a pulse of 110 and 26 breaths a minute": {},
    "His systolic pressure falls to 80 and stays there": {"systolic_bp": 80},
    "Norepinephrine at 0.3 µg/kg/min brings it back to 120": {"norepinephrine": 0.3},
}


def risks() -> str:
    scored = icu_models.score(pd.DataFrame([WOMAN | more for more in KNOWN.values()]))
    rows = [
        (
            known,
            f"{row.sicula_risk:.0%}",
            f"{row.sicula_low:.0%} to {row.sicula_high:.0%}",
            f"{row.saps2:.0f} points, {row.saps2_risk:.0%}",
        )
        for known, row in zip(KNOWN, scored.itertuples(), strict=True)
    ]
    return table(("What is known", "SICULA's risk", "95% interval", "SAPS II"), rows)


def severities() -> str:
    hours = [
        FEVER | {"age": 60, "norepinephrine": 0} | change
        for change in COURSE.values()
        for _ in range(STEP_HOURS)
    ]
    course = icu_models.trajectory(pd.DataFrame(hours).rename_axis("time").reset_index())
    ends = course[STEP_HOURS - 1 :: STEP_HOURS].itertuples()
    rows = [
        (state, f"{row.ldss:.1f}", f"{row.ldss_support:z.1f}")
        for state, row in zip(COURSE, ends, strict=True)
    ]
    return table(("A made-up man, every six hours", "L-DSS", "Of which support"), rows)
