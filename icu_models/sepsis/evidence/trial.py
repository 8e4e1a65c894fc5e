"""A model, and the stays that it is judged on."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from icu_models.clinical.hourly import preceding_day
from icu_models.clinical.scores import apache2, sofa
from icu_models.clinical.scores.score import Score
from icu_models.clinical.series import Points
from icu_models.metrics.estimate import Estimate
from icu_models.sepsis.model.severity import SCORES, SeverityModel
from icu_models.sepsis.training.cohort import Cohort
from icu_models.variables.dictionary import VARIABLES

Json = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Trial:
    """None of the cohort's patients took part in fitting or tuning the model."""

    model: SeverityModel
    cohort: Cohort
    label: str
    plain: SeverityModel | None = None  # by the paper's plain recipe, where `model` is not

    @cached_property
    def scores(self) -> pd.DataFrame:
        return self.model.scores(self.cohort.chart, self.cohort.grid)

    @property
    def rivals(self) -> list[str]:
        return ["plain"] * bool(self.plain) + ["apache2", "sofa"]

    def published(self, rows: np.ndarray) -> dict[str, Score]:
        """APACHE II and SOFA over the 24 hours up to these rows of the grid."""
        points = self.cohort.grid.where(rows)
        day = preceding_day(self.cohort.chart, points, {*apache2.INPUTS, *sofa.INPUTS})
        return {"apache2": apache2.apache2(day), "sofa": sofa.sofa(day)}

    def every_score(
        self, rows: np.ndarray, published: dict[str, Score] | None = None
    ) -> dict[str, np.ndarray]:
        """Ours and the rivals', at these rows of the grid."""
        scores = {name: self.scores[name].to_numpy()[rows] for name in SCORES}
        if self.plain:
            plain = self.plain.scores(self.cohort.chart, self.cohort.grid.where(rows))
            scores["plain"] = plain["ldss"].to_numpy()
        published = published or self.published(rows)
        return scores | {name: np.asarray(one.total, float) for name, one in published.items()}

    @cached_property
    def systolic(self) -> np.ndarray:
        valid_hours = VARIABLES["systolic_bp"].valid_hours or 0
        return self.cohort.chart.series("systolic_bp").latest(self.cohort.grid, valid_hours)

    def patients(self, points: Points) -> np.ndarray:
        return self.cohort.patient[points.stay]

    def describe(self) -> Json:
        return {
            "label": self.label,
            "data": self.cohort.label,
            "stays": len(self.cohort.patient),
            "patients": len(np.unique(self.cohort.patient)),
            "mostly_presumed": bool(self.cohort.staging.presumed.mean() > 0.5),
            "records_drugs": bool(self.cohort.records_drugs.any()),
        }


def as_json(estimate: Estimate | np.ndarray) -> Json:
    return dict(zip(Estimate._fields, rounded(np.array(estimate)), strict=True))


def rounded(values: np.ndarray) -> list[float]:
    return np.round(values, 4).tolist()
