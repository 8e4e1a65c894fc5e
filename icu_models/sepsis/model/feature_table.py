"""The features that a new model is trained on. A trained one carries its own.

Each is one signal's graded distance from normal, SIRS, or one kind of organ support. None is age,
an infection flag, an outcome, a time, or a sign that a test was ordered.
"""

from dataclasses import replace

import numpy as np

from icu_models.clinical.vasopressors import EQUIVALENT
from icu_models.sepsis.model.derived import DERIVED, SIRS_SIGNS
from icu_models.sepsis.model.feature import Feature, Summary
from icu_models.variables.dictionary import VARIABLES

# Each feature's least weight. Stages ignore some organs, and outcomes hide what is treated well,
# so without a floor a pulse of 20 or dialysis would count for nothing. The vasopressors' floors
# make a dose outweigh the hypotension that it corrects.
_FLOORS = {
    Feature("heart_rate", "high", 89, 92): 0.1,
    Feature("heart_rate", "very high", 125, 165): 1,
    Feature("heart_rate", "low", 48, 30): 4,
    Feature("heart_rate", "high over 6 h", 87, 97, Summary.MEAN_6): 0,
    Feature("heart_rate", "high within 24 h", 110, 140, Summary.HIGHEST_24): 0,
    Feature("respiratory_rate", "high", 20, 21): 0.1,
    Feature("respiratory_rate", "very high", 30, 45): 0.6,
    Feature("respiratory_rate", "low", 8, 4): 1.5,
    Feature("respiratory_rate", "high over 6 h", 19, 23, Summary.MEAN_6): 0,
    Feature("respiratory_rate", "high over 24 h", 19, 27, Summary.MEAN_24): 0,
    Feature("systolic_bp", "low", 92, 86): 0.2,
    Feature("systolic_bp", "very low", 80, 60): 1,
    Feature("systolic_bp", "staying low", 100, 88, Summary.SUSTAINED): 0.1,
    Feature("systolic_bp", "staying very low", 92, 86, Summary.SUSTAINED): 0,
    Feature("systolic_bp", "low over 6 h", 110, 80, Summary.MEAN_6): 0,
    Feature("mean_arterial_pressure", "low", 65, 48): 0.6,
    Feature("temperature", "high", 37.8, 38.2): 0.2,
    Feature("temperature", "low", 36.1, 35.85): 0,
    Feature("temperature", "very low", 35, 32): 1,
    Feature("temperature", "very high", 39.5, 41.5): 0.6,
    Feature("temperature", "low over 6 h", 36.6, 35.8, Summary.MEAN_6): 0,
    Feature("temperature", "low over 24 h", 36.6, 35.8, Summary.MEAN_24): 0,
    Feature("spo2", "low", 91, 76): 2.5,
    Feature("spo2", "low over 6 h", 95, 90, Summary.MEAN_6): 0,
    Feature("gcs_off_sedation", "low", 15, 7): 0.8,
    Feature("gcs_off_sedation", "low for 6 h", 15, 9, Summary.HIGHEST_6): 0,
    Feature("gcs_off_sedation", "coma for 24 h", 9, 4, Summary.HIGHEST_24): 0,
    Feature("gcs_off_sedation", "coma", 9, 4): 0.8,
    Feature("paco2", "low", 35, 30): 0,
    Feature("paco2", "high", 48, 70): 0.5,
    Feature("pao2_fio2", "low", 300, 150): 0.15,
    Feature("pao2_fio2", "very low", 150, 70): 1.1,
    Feature("ph", "low", 7.33, 7.2): 0.6,
    Feature("ph", "very low", 7.22, 7): 2,
    Feature("ph", "high", 7.45, 7.55): 0,
    Feature("bicarbonate", "low", 22, 14): 0.2,
    Feature("bicarbonate", "very low", 14, 6): 1,
    Feature("lactate", "high", 1.8, 2.6): 0.4,
    Feature("lactate", "over 2 mmol/L", 2, 8): 2.2,
    Feature("creatinine", "high", 1.7, 2.5): 0.15,
    Feature("creatinine", "very high", 3, 6): 0.5,
    Feature("creatinine", "rising", 0.3, 1.3, Summary.FROM_LOWEST_48): 0.2,
    Feature("bun", "high", 18, 32): 0,
    Feature("urine_rate", "low", 30, 10): 0.5,
    Feature("urine_rate", "low over 24 h", 70, 30, Summary.MEAN_24): 0,
    Feature("sodium", "low", 135, 125): 0.5,
    Feature("sodium", "high", 144, 153): 0.5,
    Feature("potassium", "high", 5.5, 7): 1.6,
    Feature("potassium", "low", 3, 2): 0.8,
    Feature("glucose", "high", 140, 300): 0,
    Feature("glucose", "high over 24 h", 130, 220, Summary.MEAN_24): 0,
    Feature("glucose", "low", 65, 35): 1,
    Feature("bilirubin", "high", 1.2, 2.4): 0.3,
    Feature("bilirubin", "very high", 4, 15): 0.6,
    Feature("ast", "high", 200, 2000): 0.3,
    Feature("inr", "high", 1.4, 2.2): 0.4,
    Feature("platelets", "low", 105, 90): 0.3,
    Feature("platelets", "very low", 50, 15): 0.6,
    Feature("wbc", "high", 11.5, 12.5): 0.1,
    Feature("wbc", "very high", 20, 40): 0.2,
    Feature("wbc", "low", 4.5, 3.5): 0.3,
    Feature("hematocrit", "low", 22, 14): 0.6,
    Feature(SIRS_SIGNS, "two or more", 1, 1.01): 0,
    Feature(EQUIVALENT, "running", 0, 0.005, Summary.HIGHEST_1): 3,
    Feature(EQUIVALENT, "dose", 0, 0.2, Summary.HIGHEST_1): 1,
    Feature(EQUIVALENT, "high dose", 0.1, 0.4, Summary.HIGHEST_1): 5,
    Feature("dobutamine", "running", 0, 0.01): 0.5,
    Feature("mechanical_circulatory_support", "on", 0, 0.01): 1.5,
    Feature("ecmo", "on", 0, 0.01): 2.5,
    Feature("ventilated", "on", 0, 0.01): 0.3,
    Feature("high_flow_oxygen", "on", 0, 0.01): 0.2,
    Feature("inspired_oxygen", "high", 0.3, 0.8): 0.35,
    Feature("inspired_oxygen", "very high", 0.5, 1): 0.6,
    Feature("renal_replacement", "within 24 h", 0, 0.01, Summary.HIGHEST_24): 0.8,
}
# A value's points fade over this many times its valid hours, so that a lapse is no sudden recovery.
FADE = 2


def _timed(feature: Feature) -> Feature:
    if feature.variable == SIRS_SIGNS:
        return feature
    hours = (DERIVED.get(feature.variable) or VARIABLES[feature.variable]).valid_hours
    return replace(feature, valid_hours=hours, fade_hours=FADE * (hours or 0))


FEATURES = tuple(map(_timed, _FLOORS))
FLOORS = np.array(list(_FLOORS.values()), float)
PHYSIOLOGY = tuple(
    replace(one, fade_hours=0) for one in FEATURES if one.valid_hours and not one.is_support
)
"""As the paper has them: measurements alone, and a value counts in full until it lapses."""

SKEWED = frozenset({"lactate", "creatinine", "bun", "glucose", "bilirubin", "ast", "inr", "wbc"})
"""Averaged on the log scale: the plain mean would make every untested patient jaundiced."""
