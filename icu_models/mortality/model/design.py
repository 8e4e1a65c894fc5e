"""The design matrices of the first-day models, the same in training and in scoring."""

import numpy as np
import pandas as pd

from icu_models.clinical.scores.score import Score
from icu_models.mortality.model.grades import grades
from icu_models.mortality.model.inputs import (
    ADMISSION_TYPES,
    INPUTS,
    Values,
    completed,
    given_values,
)

BEDSIDE = "sicula_risk"
FIRST_DAY_MODELS = (
    *("sofa_risk", BEDSIDE, "sl1_risk", "sl2_risk"),
    *("saps2_refit_risk", "apache2_refit_risk"),
)


def extended_name(hours: int) -> str:
    return f"extended_{hours}_risk"


def first_day_designs(table: pd.DataFrame, scores: dict[str, Score]) -> dict[str, np.ndarray]:
    """A matrix for each of FIRST_DAY_MODELS."""
    values = given_values(table)
    categories = _points(scores["saps2"])
    emergency = values["admission_type"] == ADMISSION_TYPES.index("unscheduled_surgical")
    return {
        "sofa_risk": scores["sofa"].total[:, None].astype(float),
        BEDSIDE: grades(values),
        "sl1_risk": categories,
        "sl2_risk": raw_values(values),
        "saps2_refit_risk": categories,
        "apache2_refit_risk": np.column_stack([_points(scores["apache2"]), emergency]),
    }


def raw_values(values: Values) -> np.ndarray:
    """SL2's matrix: the 17 variables as measured, with the normal value for the unmeasured."""
    filled = completed(values)
    admission = filled.pop("admission_type")
    for one in INPUTS.values():
        if one.low and one.high:
            # A lone heart rate of 130 is the day's worst, and does not say that it was never lower.
            filled[one.low] = np.minimum(filled[one.low], one.normal)
            filled[one.high] = np.maximum(filled[one.high], one.normal)
    surgical = [admission == kind for kind in range(1, len(ADMISSION_TYPES))]
    return np.column_stack([*filled.values(), *surgical])


def _points(score: Score) -> np.ndarray:
    return np.column_stack([part.points for part in score.components.values()]).astype(float)
