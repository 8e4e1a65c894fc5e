"""One feature of a severity score, and how a model file describes it."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np

from icu_models.predictors.base import require
from icu_models.sepsis.model.derived import DERIVED, SIRS_INPUTS, SIRS_SIGNS
from icu_models.variables.dictionary import VARIABLES
from icu_models.variables.variable import Kind

VITAL_SIGNS = ("heart_rate", "systolic_bp", "respiratory_rate", "temperature")
MOST_FEATURES = 256
LARGEST = 1e6
# Files of 0.1.0 do not say how long a reading counts. These were its times, and never change.
_FIRST_VALID_HOURS = {
    **dict.fromkeys(("heart_rate", "respiratory_rate", "systolic_bp", "spo2"), 4),
    **{"mean_arterial_pressure": 4, "temperature": 8, "gcs": 24, "bilirubin": 72, "ast": 72},
    **dict.fromkeys(("paco2", "pao2_fio2", "ph"), 12),
    **dict.fromkeys(("bicarbonate", "lactate", "creatinine", "bun", "sodium", "potassium"), 26),
    **dict.fromkeys(("glucose", "inr", "platelets", "wbc", "hematocrit"), 26),
}


class Summary(StrEnum):
    """What is made of a variable's readings. Every window ends at the latest reading.

    A drug or a state is read afresh at every moment.

    Model files hold these words: add new ones, and never change one or what it computes.
    """

    LATEST = "latest reading"
    SUSTAINED = "higher of the latest reading and the one in force 45 min before it"
    MEAN_6 = "mean over 6 h"
    MEAN_24 = "mean over 24 h"
    HIGHEST_1 = "highest in 1 h"
    HIGHEST_6 = "highest in 6 h"
    HIGHEST_24 = "highest in 24 h"
    FROM_MEAN_24 = "latest less the mean over 24 h"
    FROM_LOWEST_48 = "latest less the lowest in 48 h"
    SHARE_OF_HIGHEST_48 = "latest as a share of the highest in 48 h"


OF_A_STRETCH = (Summary.LATEST, Summary.HIGHEST_1, Summary.HIGHEST_24)


@dataclass(frozen=True)
class Feature:
    """0 up to `start`, ½ at `half`, and ever closer to 1 beyond, in the variable's default unit."""

    variable: str
    meaning: str
    start: float
    half: float
    summary: Summary = Summary.LATEST
    valid_hours: float | None = None  # how long a reading counts; age, drugs and states never lapse
    fade_hours: float = 0  # how long its points then take to fade away

    @property
    def is_support(self) -> bool:
        return self.variable in DERIVED and DERIVED[self.variable].support

    def grade(self, signal: np.ndarray) -> np.ndarray:
        # A hinge that flattens, so that one wild value cannot outweigh every other organ.
        distance = np.maximum((signal - self.start) / (self.half - self.start), 0)
        return distance / (1 + distance)


def read_features(rows: Any) -> tuple[Feature, ...]:
    """From a model file's header, in which each feature is a list of its fields."""
    require(isinstance(rows, list) and len(rows) <= MOST_FEATURES, "wrong list of features")
    features = tuple(map(_read_feature, rows))
    lapses = {(one.variable, (one.valid_hours, one.fade_hours)) for one in features}
    require(len(lapses) == len(dict(lapses)), "a variable's features lapse at different times")
    require(set(VITAL_SIGNS) <= set(dict(lapses)), "its features lack a vital sign")
    countable = SIRS_SIGNS not in dict(lapses) or set(SIRS_INPUTS) <= set(dict(lapses))
    require(countable, "its features lack a sign of SIRS")
    return features


def _read_feature(row: Any) -> Feature:
    require(isinstance(row, list) and len(row) in (5, 6, 7), "wrong form of a feature")
    name, meaning, start, half, summary = row[:5]
    words = all(isinstance(text, str) and 0 < len(text) <= 100 for text in (name, meaning, summary))
    require(words and meaning.isprintable(), "wrong words in a feature")
    measured = name in VARIABLES and VARIABLES[name].kind is Kind.MEASUREMENT
    measured = bool(DERIVED[name].valid_hours) if name in DERIVED else measured
    plain = [Summary.LATEST] if name in ("age", SIRS_SIGNS) else []
    lasting = OF_A_STRETCH if name in DERIVED else plain
    require(
        summary in (list(Summary) if measured else lasting),
        "it has a feature that this icu-models cannot compute, and a newer one may",
    )
    hinged = _is_number(start) and _is_number(half) and abs(half - start) > 1 / LARGEST
    require(hinged, "wrong start or half-way value of a feature")
    hours: Any = row[5] if len(row) > 5 else _FIRST_VALID_HOURS.get(name)
    lapses = _is_number(hours) and hours > 0
    require(lapses if measured else hours is None, "wrong valid hours of a feature")
    fade = row[6] if len(row) > 6 else 0
    require(_is_number(fade) and fade >= 0, "wrong fading hours of a feature")
    return Feature(name, meaning, start, half, Summary(summary), hours, fade)


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < LARGEST
