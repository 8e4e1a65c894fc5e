"""From a chart to the feature matrix.

A signal is worked out at each reading and carried forward with it, so a score never looks ahead,
but for the five minutes that it takes to tell a flush from an infusion.
"""

from collections.abc import Sequence

import numpy as np

from icu_models.clinical.chart import Chart
from icu_models.clinical.series import Points
from icu_models.sepsis.model.current import SMALLEST_LOGGED, Current
from icu_models.sepsis.model.derived import SIRS_SIGNS
from icu_models.sepsis.model.feature import VITAL_SIGNS, Feature, Summary
from icu_models.sepsis.model.feature_table import FEATURES, SKEWED
from icu_models.sepsis.model.sirs_signs import sirs_signs
from icu_models.variables.records import Timelines

TOO_THIN = (
    "An hour is scored when it has a current heart rate and blood pressure, and a current "
    "respiratory rate or temperature."
)


def as_chart(data: Timelines | Chart) -> Chart:
    return data if isinstance(data, Chart) else Chart(data)


class Signals:
    """Every variable that some features read, at some points."""

    def __init__(self, chart: Chart, points: Points, table: Sequence[Feature]) -> None:
        self.points, self.table = points, table
        by_variable = {feature.variable: feature for feature in table}
        counts_signs = by_variable.pop(SIRS_SIGNS, None)
        self.current = {name: Current.of(chart, one, points) for name, one in by_variable.items()}
        if counts_signs:
            self.current[SIRS_SIGNS] = sirs_signs(self.current, points)

    def features(self, means: np.ndarray) -> np.ndarray:
        """A row per point and a column per feature. `means` stand in for missing signals."""
        matrix = np.empty((len(self.points), len(self.table)), order="F")
        for column, feature in enumerate(self.table):
            current = self.current[feature.variable]
            signal = np.append(current.signal(feature.summary), np.nan)
            signal[np.isnan(signal)] = means[column]
            grades = feature.grade(signal)
            graded, fading = grades.take(current.row, out=matrix[:, column]), current.fading
            graded[fading] += (1 - current.freshness[fading]) * (grades[-1] - graded[fading])
        return matrix

    def population_means(self) -> np.ndarray:
        """Each feature's mean signal over these points; neutral for one that is never measured."""
        means = np.array([feature.start for feature in self.table], dtype=float)
        for column, feature in enumerate(self.table):
            current = self.current[feature.variable]
            signal = current.spread(current.signal(feature.summary))
            if not len(signal := signal[~np.isnan(signal)]):
                continue
            if feature.variable in SKEWED and feature.summary is Summary.LATEST:
                means[column] = np.exp(np.log(np.maximum(signal, SMALLEST_LOGGED)).mean())
            else:
                means[column] = signal.mean()
        return means

    @property
    def enough(self) -> np.ndarray:
        """Whether each point can be scored, by the rule that TOO_THIN states."""
        pulse, pressure, breathing, temperature = (self.current[name].valid for name in VITAL_SIGNS)
        return pulse & pressure & (breathing | temperature)


def has_enough(chart: Chart, points: Points) -> np.ndarray:
    """Whether a new model could score each point."""
    return Signals(chart, points, [one for one in FEATURES if one.variable in VITAL_SIGNS]).enough
