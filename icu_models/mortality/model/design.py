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
    """Each model's matrix is a list of named columns: see docs/reference/model-files.md."""

    def __init__(self, description: Mapping[str, Any]) -> None:
        self.description = description
        self.inputs = {one["name"]: Input(**one) for one in description["inputs"]}
        self.grades = {one["name"]: Grade(**one) for one in description["grades"]}
        self.columns: dict[str, list[str]] = {
            model: one["columns"] for one in description["matrices"] for model in one["models"]
        }
        self.optional = tuple(name for name, one in self.inputs.items() if one.optional)
        bedside = [self.grades[name] for name in self.columns[BEDSIDE]]
        self.steps = [len(grade.knots) - 1 for grade in bedside]
        self.sources = [self.source_of(grade) for grade in bedside]

    def source_of(self, grade: Grade) -> Input | None:
        """The input that a grade is made from; None for the total of their points."""
        weighted = {one["name"]: one["column"] for one in self.description["weights"]}
        column = weighted.get(grade.column, grade.column.partition("=")[0])
        return next((one for one in self.inputs.values() if column in one.columns), None)

    def given(self, table: pd.DataFrame) -> Values:
        """The inputs of a first-day table, NaN where not measured."""
        return {name: x for one in self.inputs.values() for name, x in one.given(table).items()}

    def unknown(self, table: pd.DataFrame) -> pd.DataFrame:
        """Stays by inputs: true where the bedside risk is averaged over that input."""
        values = self.given(table)
        gaps = {name: one.unknown(values) for name, one in self.inputs.items()}
        return pd.DataFrame(gaps, table.index)

    def lacks_physiology(self, table: pd.DataFrame) -> np.ndarray:
        """The stays whose risk would say nothing of how ill they are."""
        measured = [one for one in self.inputs.values() if one.is_physiology]
        return np.all([table[name].isna() for one in measured for name in one.columns], axis=0)

    def features(self, values: Values) -> Values:
        """The completed inputs, their weights and total points, and the grades of all these."""
        found = {
            name: x for one in self.inputs.values() for name, x in one.completed(values).items()
        }
        parts: Values = {}
        for line in self.description["points"]:
            points = Bands(line["cuts"], line["points"]).points(found[line["column"]])
            points *= found[line["only_if"]] if line["only_if"] else 1
            parts[line["part"]] = np.maximum(parts.get(line["part"], points), points)
        found["points"] = np.sum(list(parts.values()), axis=0)
        for line in self.description["weights"]:
            choice = found[line["column"]].astype(int)
            lists = (np.array(line[kind])[choice] for kind in ("medical", "surgical"))
            found[line["name"]] = np.where(found["admission_type=medical"], *lists)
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
        return np.array([columns[name] for name in self.columns[model]], float).T

    def graded(self, values: Values, features: Values | None = None) -> np.ndarray:
        """The bedside model's matrix, with NaN for each grade of an unknown input."""
        graded = self.matrix(BEDSIDE, features or self.features(values))
        for place, source in enumerate(self.sources):
            if source:
                graded[source.unknown(values), place] = np.nan
        return graded
