"""The features that a new model is trained on. A trained one carries its own.

Each is one signal's graded distance from normal. None is a treatment, an infection flag, an
outcome, a time, or a sign that a test was ordered.
"""

from dataclasses import replace

from icu_models.sepsis.model.feature import Feature, Summary
from icu_models.variables.dictionary import VARIABLES

_HINGES = (
    Feature("heart_rate", "high", 87, 93),
    Feature("heart_rate", "low", 55, 35),
    Feature("heart_rate", "high over 24 h", 85, 115, Summary.MEAN_24),
    Feature("heart_rate", "rising", 5, 35, Summary.FROM_MEAN_24),
    Feature("respiratory_rate", "high", 19, 22),
    Feature("respiratory_rate", "low", 10, 4),
    Feature("respiratory_rate", "high over 24 h", 19, 27, Summary.MEAN_24),
    Feature("systolic_bp", "low", 92, 86),
    Feature("systolic_bp", "below its usual range", 115, 75),
    Feature("systolic_bp", "staying low", 100, 88, Summary.SUSTAINED),
    Feature("systolic_bp", "low over 6 h", 110, 80, Summary.MEAN_6),
    Feature("systolic_bp", "falling", -5, -40, Summary.FROM_MEAN_24),
    Feature("systolic_bp", "high", 160, 210),
    Feature("mean_arterial_pressure", "low", 70, 55),
    Feature("temperature", "high", 37.7, 38.2),
    Feature("temperature", "low", 36.2, 35.7),
    Feature("temperature", "fever within 24 h", 37.7, 39, Summary.HIGHEST_24),
    Feature("spo2", "low", 94, 84),
    Feature("gcs", "low", 15, 9),
    Feature("paco2", "low", 34, 31),
    Feature("paco2", "high", 45, 70),
    Feature("pao2_fio2", "low", 300, 200),
    Feature("ph", "low", 7.35, 7.2),
    Feature("bicarbonate", "low", 22, 14),
    Feature("lactate", "high", 1.8, 2.6),
    Feature("lactate", "rising", 0.5, 3.5, Summary.FROM_LOWEST_48),
    Feature("creatinine", "high", 1.7, 2.5),
    Feature("creatinine", "rising", 0.2, 1, Summary.FROM_LOWEST_48),
    Feature("bun", "high", 20, 50),
    Feature("sodium", "low", 135, 123),
    Feature("sodium", "high", 145, 157),
    Feature("potassium", "high", 5, 6.5),
    Feature("glucose", "high", 140, 300),
    Feature("glucose", "low", 70, 40),
    Feature("bilirubin", "high", 1.7, 2.7),
    Feature("ast", "high", 80, 500),
    Feature("inr", "high", 1.3, 2),
    Feature("platelets", "low", 110, 85),
    Feature("platelets", "falling", 0.85, 0.5, Summary.SHARE_OF_HIGHEST_48),
    Feature("wbc", "high", 11, 13),
    Feature("wbc", "low", 4.5, 3.5),
    Feature("hematocrit", "low", 30, 20),
    Feature("age", "older", 65, 95),
)
FEATURES = tuple(replace(one, valid_hours=VARIABLES[one.variable].valid_hours) for one in _HINGES)

SKEWED = frozenset({"lactate", "creatinine", "bun", "glucose", "bilirubin", "ast", "inr", "wbc"})
"""Averaged on the log scale: the plain mean would make every untested patient jaundiced."""
