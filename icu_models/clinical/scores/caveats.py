"""What a reader of any first-day score should be told about its inputs."""

import numpy as np
import pandas as pd

from icu_models.clinical.formulas import SHORTEST_URINE_COLLECTION
from icu_models.clinical.gcs import GcsRule
from icu_models.variables.dictionary import ADULT_AGE

UNDER_AGE = f"Under {ADULT_AGE}: these scores are for adults"
LONG_GAP = "The vital signs pause for over 24 h: check for a second stay or a mistyped date"

_GCS_NOTES = {
    GcsRule.LOWEST: "GCS is the lowest charted",
    GcsRule.LOWEST_OFF_SEDATION: "GCS is the lowest off sedation",
    GcsRule.LAST_BEFORE_SEDATION: "GCS is the last before sedation",
    GcsRule.LAST_WHEN_VENTILATED: "GCS is the last charted: ventilated, with no record of sedation",
    GcsRule.VERBAL_COUNTED_ONE: "GCS counts the missing verbal score as 1: ventilated",
}
# Each input of the scores, by its name in the dictionary, and its column in a first-day table.
_INPUTS = {
    **{name: name for name in ("age", "admission_type", "gcs", "ventilated")},
    **{
        name: f"{name}_min"
        for name in (
            *("heart_rate", "systolic_bp", "mean_arterial_pressure", "respiratory_rate"),
            *("temperature", "pao2_fio2", "ph", "bun", "creatinine", "bilirubin", "sodium"),
            *("potassium", "bicarbonate", "wbc", "platelets", "hematocrit"),
        )
    },
    "urine_output": "urine_per_day",
    **{name: name for name in ("aids", "metastatic_cancer", "hematologic_malignancy")},
    "chronic_organ_failure": "chronic_organ_failure",
}


def missing_inputs(table: pd.DataFrame) -> dict[str, np.ndarray]:
    return {name: pd.isna(table[column].array) for name, column in _INPUTS.items()}


def refusals(table: pd.DataFrame) -> dict[str, np.ndarray]:
    """Why a whole stay gets no score."""
    age = table["age"].to_numpy(float)
    return {"No usable age": np.isnan(age), UNDER_AGE: age < ADULT_AGE}


def unscored_values(table: pd.DataFrame) -> dict[str, np.ndarray]:
    """Why a value that was given does not count."""

    def absent(column: str) -> np.ndarray:
        return np.isnan(table[column].to_numpy())

    no_oxygenation = absent("pao2_low_oxygen") & absent("aado2_high_oxygen")
    vital_signs = ("heart_rate_min", "systolic_bp_min", "mean_arterial_pressure_min")
    return {
        "The record has no heart rate or blood pressure in its first 24 h": (
            ~absent("hours_observed") & np.all([absent(sign) for sign in vital_signs], axis=0)
        ),
        f"Urine collected for under {SHORTEST_URINE_COLLECTION} h is too short to score": (
            absent("urine_per_day") & ~absent("urine_hours")
        ),
        "GCS was charted only under sedation": (
            table["gcs_rule"].to_numpy() == GcsRule.ONLY_UNDER_SEDATION
        ),
        "PaO2/FiO2 is unknown: no one FiO2 belongs to the PaO2": (
            ~absent("pao2_min") & absent("pao2_fio2_min")
        ),
        "APACHE II's oxygenation needs PaO2, FiO2 and, from FiO2 0.5, PaCO2 of one gas": (
            ~absent("pao2_min") & ~absent("pao2_fio2_min") & no_oxygenation
        ),
    }


def notes(table: pd.DataFrame) -> dict[str, np.ndarray]:
    """Caveats that concern every score."""
    rule, urine_hours = table["gcs_rule"].to_numpy(), table["urine_hours"].to_numpy()
    return {
        "Provisional: under 24 h of data": table["hours_observed"].to_numpy() < 24,
        **{note: rule == used for used, note in _GCS_NOTES.items()},
        "Urine is scaled to 24 h": (urine_hours >= SHORTEST_URINE_COLLECTION) & (urine_hours != 24),
        "On renal replacement: renal points understate the failure": (
            table["renal_replacement"].to_numpy() > 0
        ),
    }
