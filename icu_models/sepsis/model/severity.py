"""The fitted L-DSS and NL-DSS, and their model file."""

from collections.abc import Mapping
from dataclasses import astuple, dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from icu_models.clinical.chart import Chart
from icu_models.clinical.scores.sepsis_stage import STAGES
from icu_models.clinical.series import Points
from icu_models.clinical.vasopressors import EQUIVALENT
from icu_models.predictors import ModelFile, Predictor
from icu_models.predictors.base import require, require_numbers
from icu_models.progress import track
from icu_models.sepsis.model.derived import described
from icu_models.sepsis.model.feature import Feature, read_features
from icu_models.sepsis.model.signals import Signals, as_chart
from icu_models.variables.records import Timelines
from icu_models.variables.variable import tidy

KIND = "ldss"
SCORES = ("ldss", "nldss")
COLUMNS = ("ldss", "ldss_support", "nldss")
SHIPPED = Path(__file__).parents[2] / "trained" / "ldss.icumodel"
SHIPPED_EVIDENCE = SHIPPED.with_name("ldss-evidence.json")
BLOCK_HOURS = 65_536


@dataclass(frozen=True, eq=False)
class SeverityModel:
    """Both scores are 0 when no feature is abnormal."""

    header: Mapping[str, Any]
    features: tuple[Feature, ...]
    means: np.ndarray  # of each feature's signal, standing in where it is missing
    weights: np.ndarray
    trees: Predictor
    floors: np.ndarray  # the least weights; NL-DSS is their score plus the trees'

    def __post_init__(self) -> None:
        require(isinstance(self.header.get("name"), str), "it has no name")
        require_numbers(self.means, (len(self.features),), "population means")
        require_numbers(self.weights, (len(self.features),), "weights")
        require_numbers(self.floors, (len(self.features),), "floors")
        require(self.trees.n_columns == len(self.features), "wrong number of features")
        require(_are_ranges(self.stage_ranges), "wrong ranges of the stages")

    @classmethod
    def load(cls, source: Path | bytes | None = None) -> "SeverityModel":
        """The model in a file, or with no `source` the one that ships."""
        if source is None:
            return _shipped()
        file = ModelFile.load(source, KIND)
        features = read_features(file.header.get("features"))
        complete = {"means", "weights"} <= set(file.arrays) and "nldss" in file.predictors
        require(complete, "a part is missing")
        means, weights = file.arrays["means"], file.arrays["weights"]
        floors = file.arrays.get("floors", np.zeros(len(features)))
        return cls(file.header, features, means, weights, file.predictors["nldss"], floors)

    def to_bytes(self) -> bytes:
        header = {**self.header, "features": [list(astuple(one)) for one in self.features]}
        arrays = {"means": self.means, "weights": self.weights, "floors": self.floors}
        return ModelFile(KIND, header, {"nldss": self.trees}, arrays).to_bytes()

    @property
    def name(self) -> str:
        return self.header["name"]

    @property
    def stage_ranges(self) -> dict[str, dict[str, list[float]]]:
        """Each score's quartiles by stage; empty for a model learned from comparisons."""
        return self.header.get("stage_ranges", {})

    @cached_property
    def columns(self) -> dict[str, list[int]]:
        """Each variable's places in `features`."""
        names = [feature.variable for feature in self.features]
        return {name: [n for n, other in enumerate(names) if other == name] for name in names}

    @cached_property
    def variables(self) -> list[str]:
        """The variables that can move L-DSS."""
        return [name for name, columns in self.columns.items() if self.weights[columns].any()]

    @cached_property
    def support_weights(self) -> np.ndarray:
        return self.weights * [feature.is_support for feature in self.features]

    @property
    def sees_support(self) -> bool:
        """Whether vasopressors count. They do not in a model learned from charts without drugs."""
        return EQUIVALENT in self.variables

    @property
    def unweighted(self) -> list[str]:
        """The labels of those that cannot: the training data lacked them, or gave no weight."""
        return [described(name)[0] for name in self.columns if name not in self.variables]

    def scores(self, data: Timelines | Chart, grid: Points) -> pd.DataFrame:
        """`ldss`, its part from support, and `nldss` at each point; NaN where data is too thin."""
        chart, scores = as_chart(data), np.empty((len(grid), len(COLUMNS)), order="F")
        for start in track(range(0, len(grid), BLOCK_HOURS), "Scoring severity"):
            block = slice(start, start + BLOCK_HOURS)
            signals = Signals(chart, grid.where(block), self.features)
            features, enough = signals.features(self.means), signals.enough
            linear, support, least = (
                _weighted(features, weights)
                for weights in (self.weights, self.support_weights, self.floors)
            )
            for column, score in enumerate([linear, support, least + self.trees.predict(features)]):
                scores[block, column] = np.where(enough, tidy(score), np.nan)
        return pd.DataFrame(scores, columns=list(COLUMNS), copy=False)


def _weighted(features: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Unlike a matrix product, this adds up every row in one order, wherever it lies."""
    return sum((features[:, n] * weights[n] for n in weights.nonzero()[0]), np.zeros(len(features)))


@cache
def _shipped() -> SeverityModel:
    return SeverityModel.load(SHIPPED)


def _are_ranges(ranges: Any) -> bool:
    def are_quartiles(numbers: Any) -> bool:
        three = isinstance(numbers, list) and len(numbers) == 3
        return three and all(isinstance(number, float) for number in numbers)

    return ranges == {} or (
        isinstance(ranges, dict)
        and set(ranges) == set(SCORES)
        and all(isinstance(stages, dict) for stages in ranges.values())
        and all(set(stages) <= set(STAGES) for stages in ranges.values())
        and all(are_quartiles(one) for stages in ranges.values() for one in stages.values())
    )
