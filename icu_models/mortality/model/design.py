"""Runs a model file's description of its inputs, the same in training and in scoring."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from icu_models.clinical.chart import Chart
from icu_models.clinical.scores.registry import score_all
from icu_models.clinical.scores.score import Bands, Score
from icu_models.mortality.model.inputs import Input, Values
from icu_models.mortality.model.summaries import summaries

BEDSIDE = "sicula_risk"
FIRST_DAY_MODELS = (
    *("sofa_risk", BEDSIDE, "sl1_risk", "sl2_risk"),
    *("saps2_refit_risk", "apache2_refit_risk"),
)


def extended_name(hours: int) -> str:
    return f"extended_{hours}_risk"


@dataclass(frozen=True)
class Grade:
    """0 at the harmless end of a column, and one more at each knot. So a model that never falls
    with a grade never falls as a value moves away from normal."""

    name: str
    column: str
    knots: Sequence[float]

    def of(self, values: np.ndarray) -> np.ndarray:
        sign = np.sign(self.knots[-1] - self.knots[0])
        return np.interp(sign * values, sign * np.array(self.knots), np.arange(len(self.knots)))


class Design:
    """Each model's matrix is a list of named columns: see docs/super-learner.md."""

    def __init__(self, description: Mapping[str, Any]) -> None:
        self.description = description
        self.inputs = {one["name"]: Input(**one) for one in description["inputs"]}
        self.grades = {one["name"]: Grade(**one) for one in description["grades"]}
        self.columns: dict[str, list[str]] = {
            model: one["columns"] for one in description["matrices"] for model in one["models"]
        }
        self.steps = [len(self.grades[name].knots) - 1 for name in self.columns[BEDSIDE]]

    def given(self, table: pd.DataFrame) -> Values:
        """The inputs of a first-day table, NaN where not measured."""
        return {name: x for one in self.inputs.values() for name, x in one.given(table).items()}

    def unmeasured(self, values: Values) -> np.ndarray:
        """Stays by inputs: true where the input was not given."""
        return np.column_stack([np.isnan(values[one.columns[0]]) for one in self.inputs.values()])

    def features(self, values: Values) -> Values:
        """The completed inputs, the total of their points, and the grades of both."""
        found = {
            name: x for one in self.inputs.values() for name, x in one.completed(values).items()
        }
        parts: Values = {}
        for line in self.description["points"]:
            points = Bands(line["cuts"], line["points"]).points(found[line["column"]])
            points *= found[line["only_if"]] if line["only_if"] else 1
            parts[line["part"]] = np.maximum(parts.get(line["part"], points), points)
        found["points"] = np.sum(list(parts.values()), axis=0)
        return found | {name: one.of(found[one.column]) for name, one in self.grades.items()}

    def first_day(self, table: pd.DataFrame, scores: dict[str, Score] | None = None) -> Values:
        """The features, and each published score with its components."""
        found = {}
        for name, score in (scores or score_all(table)).items():
            found[name] = score.total
            found |= {f"{name}_{key}_points": one.points for key, one in score.components.items()}
        return found | self.features(self.given(table))

    def window(self, chart: Chart, table: pd.DataFrame, hours: int) -> Values:
        """The first day's columns, and the summaries of the first `hours`."""
        summarised = summaries(chart, table, hours, self.description["readings"])
        return summarised | self.first_day(table)

    def matrix(self, model: str, columns: Values) -> np.ndarray:
        chosen = [columns[name] for name in self.columns[model]]
        return np.column_stack(chosen).astype(float, copy=False)

    def graded(self, values: Values) -> np.ndarray:
        """The bedside model's matrix."""
        return self.matrix(BEDSIDE, self.features(values))
