"""From a chart to the feature matrix.

A signal is worked out at each reading and carried forward with it, so a score moves only when a
reading arrives or lapses, and never looks ahead. Saved models rely on what each signal means here:
to read a variable another way, give that reading a new name.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from icu_models.clinical.chart import Chart
from icu_models.clinical.series import Points, Series
from icu_models.clinical.worst import per_stay
from icu_models.sepsis.model.feature import VITAL_SIGNS, Feature, Summary
from icu_models.sepsis.model.feature_table import FEATURES, SKEWED
from icu_models.variables.records import Timelines
from icu_models.variables.variable import tidy

TOO_THIN = (
    "An hour is scored when it has a current heart rate and blood pressure, and a current "
    "respiratory rate or temperature."
)
# The ratio of the two pressures' means in the PhysioNet 2019 stays, 124 and 82 mmHg.
SYSTOLIC_PER_MEAN = 1.5
MEAN_ALONE_HOURS = 2
SMALLEST_LOGGED = 0.01

_SUMMARIES: dict[Summary, Callable[[Series, Series], np.ndarray]] = {
    Summary.LATEST: lambda _, now: now.value,
    Summary.SUSTAINED: lambda past, now: np.maximum(
        now.value, past.latest(Points(now.stay, now.hours - 0.75), valid_hours=12)
    ),
    Summary.MEAN_6: lambda past, now: past.mean(now.at.preceding(6)),
    Summary.MEAN_24: lambda past, now: past.mean(now.at.preceding(24)),
    Summary.HIGHEST_24: lambda past, now: past.highest(now.at.preceding(24)),
    Summary.FROM_MEAN_24: lambda past, now: now.value - past.mean(now.at.preceding(24)),
    Summary.FROM_LOWEST_48: lambda past, now: now.value - past.lowest(now.at.preceding(48)),
    Summary.SHARE_OF_HIGHEST_48: lambda past, now: (
        now.value / np.maximum(past.highest(now.at.preceding(48)), SMALLEST_LOGGED)
    ),
}


def as_chart(data: Timelines | Chart) -> Chart:
    return data if isinstance(data, Chart) else Chart(data)


@dataclass(frozen=True, eq=False)
class Current:
    """The reading of one variable that is in force at each of some points."""

    history: Series
    readings: Series  # those that some point uses
    row: np.ndarray  # into `readings`; one past the end where none is in force

    @classmethod
    def of(cls, chart: Chart, feature: Feature, points: Points) -> "Current":
        history = _history(chart, feature.variable, points)
        numbered = Series(history.stay, history.hours, np.arange(len(history)))
        found = numbered.latest(points, feature.valid_hours or np.inf)
        position = np.fmin(found, len(history)).astype(np.intp)
        used = np.zeros(len(history) + 1, bool)
        used[position] = used[-1] = True
        return cls(history, history.where(used[:-1]), (np.cumsum(used) - 1)[position])

    @property
    def known(self) -> np.ndarray:
        return self.row < len(self.readings)

    def signal(self, summary: Summary) -> np.ndarray:
        """One value per reading."""
        return tidy(_SUMMARIES[summary](self.history, self.readings))

    def spread(self, per_reading: np.ndarray) -> np.ndarray:
        """One value per point, NaN where no reading is in force."""
        return np.append(per_reading, np.nan)[self.row]


class Signals:
    """Every variable that some features read, at some points."""

    def __init__(self, chart: Chart, points: Points, table: Sequence[Feature]) -> None:
        self.points, self.table = points, table
        by_variable = {feature.variable: feature for feature in table}
        self.current = {name: Current.of(chart, one, points) for name, one in by_variable.items()}

    def features(self, means: np.ndarray) -> np.ndarray:
        """A row per point and a column per feature. `means` stand in for missing signals."""
        matrix = np.empty((len(self.points), len(self.table)), order="F")
        for column, feature in enumerate(self.table):
            current = self.current[feature.variable]
            signal = np.append(current.signal(feature.summary), np.nan)
            signal[np.isnan(signal)] = means[column]
            matrix[:, column] = feature.grade(signal)[current.row]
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
        pulse, pressure, breathing, temperature = (self.current[name].known for name in VITAL_SIGNS)
        return pulse & pressure & (breathing | temperature)


def has_enough(chart: Chart, points: Points) -> np.ndarray:
    """Whether a new model could score each point."""
    return Signals(chart, points, [one for one in FEATURES if one.variable in VITAL_SIGNS]).enough


def _history(chart: Chart, name: str, points: Points) -> Series:
    """The readings of the stays that `points` span."""

    def nearby(series: Series) -> Series:
        span = [points.stay.min(), points.stay.max() + 1] if len(points) else [0, 0]
        return series.where(slice(*np.searchsorted(series.stay, span))).one_per_time

    if name == "age":
        age = per_stay(chart.stays, "age").to_numpy(float)
        stay = np.flatnonzero(~np.isnan(age))
        return nearby(Series(stay, np.full(len(stay), -np.inf), age[stay]))
    series = nearby(chart.series(name))
    if name != "systolic_bp":
        return series
    # Otherwise a chart of mean pressures alone would hide hypotension from the score.
    mean = nearby(chart.series("mean_arterial_pressure"))
    alone = mean.where(~(series.age(mean.at) <= MEAN_ALONE_HOURS))
    return series.joined(Series(alone.stay, alone.hours, alone.value * SYSTOLIC_PER_MEAN))
