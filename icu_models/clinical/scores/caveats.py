"""What a reader of any first-day score should be told about its inputs."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from icu_models.clinical import infusions
from icu_models.clinical.formulas import SHORTEST_URINE_COLLECTION
from icu_models.clinical.gcs import GcsRule
from icu_models.clinical.scores.registry import SCORES
from icu_models.clinical.scores.score import Published, Rules
from icu_models.variables.dictionary import ADULT_AGE, ARREST_SIGNS

MISCOUNTED = "A GCS total is not the sum of its parts, and their sum was used"
UNDER_AGE = f"Under {ADULT_AGE}: these scores are for adults"
LONG_GAP = "The vital signs pause for over 24 h: check for a second stay or a mistyped date"
# In mmHg. A ratio in mmHg that is given as kPa lands above this, and would pass as healthy.
HIGHEST_LIKELY_RATIO = 750
RATIO_TOO_HIGH = "PaO2/FiO2 is more than lungs give: check the unit"
UNANSWERED_VENTILATION = "Ventilation was not answered, and counts as no"

_GCS_NOTES = {
    GcsRule.LOWEST: "GCS is the lowest charted",
    GcsRule.LOWEST_OFF_SEDATION: "GCS is the lowest off sedation",
    GcsRule.LAST_BEFORE_SEDATION: "GCS is the last before sedation",
    GcsRule.LAST_WHEN_VENTILATED: "GCS is the last charted: ventilated, with no record of sedation",
    GcsRule.VERBAL_COUNTED_ONE: "GCS counts the missing verbal score as 1: ventilated",
}
# The order in which missing variables are listed. Any other that a score takes follows them.
_ORDER = (
    *("age", "admission_type", "gcs", "ventilated", "heart_rate", "systolic_bp"),
    *("mean_arterial_pressure", "respiratory_rate", "temperature", "pao2_fio2", "ph", "bun"),
    *("creatinine", "bilirubin", "sodium", "potassium", "bicarbonate", "wbc", "platelets"),
    *("hematocrit", "urine_output", "aids", "metastatic_cancer", "hematologic_malignancy"),
)


def columns_of(name: str) -> tuple[str, ...]:
    """Where a first-day table may hold a variable."""
    return ("urine_per_day",) if name == "urine_output" else (name, f"{name}_min", f"{name}_max")


def missing_inputs(table: pd.DataFrame, scores: Iterable[Published] = SCORES.values()) -> Rules:
    taken = [name for published in scores for name in published.variables]
    return {
        name: pd.isna(table[next(column for column in columns_of(name) if column in table)].array)
        for name in dict.fromkeys((*_ORDER, *taken))
        if name in taken
    }


def doubts(table: pd.DataFrame) -> Rules:
    """What was scored as given, but may not be what was meant."""
    ratio = table["pao2_fio2_min"].to_numpy()
    return {
        UNANSWERED_VENTILATION: (~np.isnan(ratio) & table["ventilated"].isna().to_numpy()),
        RATIO_TOO_HIGH: ratio > HIGHEST_LIKELY_RATIO,
    }


def refusals(table: pd.DataFrame) -> Rules:
    """Why a whole stay gets no score."""
    age = table["age"].to_numpy(float)
    return {"No usable age": np.isnan(age), UNDER_AGE: age < ADULT_AGE}


def unscored_values(table: pd.DataFrame) -> Rules:
    """Why a value that was given does not count."""

    def absent(column: str) -> np.ndarray:
        return np.isnan(table[column].to_numpy())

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
        MISCOUNTED: table["gcs_miscounted"].to_numpy(bool),
        "PaO2/FiO2 is unknown: no one FiO2 belongs to the PaO2": (
            ~absent("pao2_min") & absent("pao2_fio2_min")
        ),
    }


def notes(table: pd.DataFrame) -> Rules:
    """Caveats that concern every score."""
    rule, urine_hours = table["gcs_rule"].to_numpy(), table["urine_hours"].to_numpy()
    return {
        "Provisional: under 24 h of data": table["hours_observed"].to_numpy() < 24,
        **{note: rule == used for used, note in _GCS_NOTES.items()},
        "Urine is scaled to 24 h": (urine_hours >= SHORTEST_URINE_COLLECTION) & (urine_hours != 24),
        "A 0 counts as an arrest, in the lowest band": np.any(
            [table[f"{sign}_min"].to_numpy() == 0 for sign in ARREST_SIGNS],
            axis=0,
        ),
        "A monitor's readings count as their hourly median": table["monitor_feed"].to_numpy(bool),
        **{note: table[name].to_numpy(bool) for name, note in infusions.NOTES.items()},
        "On renal replacement: renal points understate the failure": (
            table["renal_replacement"].to_numpy() > 0
        ),
    }
