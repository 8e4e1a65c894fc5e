"""A model, and the stays that it is judged on."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from icu_models.clinical.series import Points
from icu_models.metrics.estimate import Estimate
from icu_models.sepsis.model.severity import SeverityModel
from icu_models.sepsis.training.cohort import Cohort
from icu_models.variables.dictionary import VARIABLES

Json = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Trial:
    """None of the cohort's patients took part in fitting or tuning the model."""

    model: SeverityModel
    cohort: Cohort
    label: str

    @cached_property
    def scores(self) -> pd.DataFrame:
        return self.model.scores(self.cohort.chart, self.cohort.grid)

    @cached_property
    def systolic(self) -> np.ndarray:
        valid_hours = VARIABLES["systolic_bp"].valid_hours or 0
        return self.cohort.chart.series("systolic_bp").latest(self.cohort.grid, valid_hours)

    def patients(self, points: Points) -> np.ndarray:
        return self.cohort.patient[points.stay]

    def describe(self) -> Json:
        return {
            "label": self.label,
            "stays": len(self.cohort.patient),
            "patients": len(np.unique(self.cohort.patient)),
            "mostly_presumed": bool(self.cohort.staging.presumed.mean() > 0.5),
        }


def as_json(estimate: Estimate | np.ndarray) -> Json:
    return dict(zip(Estimate._fields, rounded(np.array(estimate)), strict=True))


def rounded(values: np.ndarray) -> list[float]:
    return np.round(values, 4).tolist()
