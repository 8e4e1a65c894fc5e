"""One variable's readings, and which of them counts at each moment.

Saved models rely on what each name and summary means here: to read a variable another way, give
that reading a new name in `derived`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from icu_models.clinical.chart import Chart
from icu_models.clinical.series import Points, Series
from icu_models.clinical.spans import Spans
from icu_models.clinical.worst import per_stay
from icu_models.sepsis.model.derived import DERIVED
from icu_models.sepsis.model.feature import Feature, Summary
from icu_models.variables.variable import tidy

# The ratio of the two pressures' means in the PhysioNet 2019 stays, 124 and 82 mmHg.
SYSTOLIC_PER_MEAN = 1.5
MEAN_ALONE_HOURS = 2
SMALLEST_LOGGED = 0.01

_SUMMARIES: dict[Summary, Callable[[Any, Series], np.ndarray]] = {
    Summary.LATEST: lambda _, now: now.value,
    Summary.SUSTAINED: lambda past, now: np.maximum(
        now.value, past.latest(Points(now.stay, now.hours - 0.75), valid_hours=12)
    ),
    Summary.MEAN_6: lambda past, now: past.mean(now.at.preceding(6)),
    Summary.MEAN_24: lambda past, now: past.mean(now.at.preceding(24)),
    Summary.HIGHEST_1: lambda past, now: past.highest(now.at.preceding(1)),
    Summary.HIGHEST_6: lambda past, now: past.highest(now.at.preceding(6)),
    Summary.HIGHEST_24: lambda past, now: past.highest(now.at.preceding(24)),
    Summary.FROM_MEAN_24: lambda past, now: now.value - past.mean(now.at.preceding(24)),
    Summary.FROM_LOWEST_48: lambda past, now: now.value - past.lowest(now.at.preceding(48)),
    Summary.SHARE_OF_HIGHEST_48: lambda past, now: (
        now.value / np.maximum(past.highest(now.at.preceding(48)), SMALLEST_LOGGED)
    ),
}
# Worked out once for each chart, and forgotten with it.
_HISTORIES: WeakKeyDictionary[Chart, dict[str, Series | Spans]] = WeakKeyDictionary()
_LONGEST_STRETCH = 1e5


@dataclass(frozen=True, eq=False)
class Current:
    """The reading of one variable that counts at each of some points."""

    history: Series | Spans
    readings: Series  # those that some point uses
    row: np.ndarray  # into `readings`; one past the end where none counts
    freshness: np.ndarray  # 1 while the reading is valid, and falling to 0 as it fades

    @classmethod
    def of(cls, chart: Chart, feature: Feature, points: Points) -> "Current":
        history = _history(chart, feature.variable, points)
        if isinstance(history, Spans):
            now = Series(points.stay, points.hours, history.at(points))
            return cls(history, now, np.arange(len(points)), np.ones(len(points)))
        if not len(history):
            return cls(history, history, np.zeros(len(points), np.intp), np.zeros(len(points)))
        position, age = history.last_before(points)
        derived = DERIVED.get(feature.variable)
        if derived and derived.paused_by:
            paused, taken = chart.spans(derived.paused_by), history.at.where(position)
            age = tidy(age - _hours_in(paused, points) + _hours_in(paused, taken))
        overdue = age - (feature.valid_hours or np.inf)
        if feature.fade_hours:
            freshness = np.fmax(np.minimum(1 - overdue / feature.fade_hours, 1), 0)
        else:
            freshness = 1.0 * (overdue <= 0)
        position = np.where(freshness > 0, position, len(history))
        used = np.zeros(len(history) + 1, bool)
        used[position] = used[-1] = True
        return cls(history, history.where(used[:-1]), (np.cumsum(used) - 1)[position], freshness)

    @property
    def valid(self) -> np.ndarray:
        return self.freshness == 1

    @cached_property
    def fading(self) -> np.ndarray:
        """The places of the points whose reading counts only in part."""
        return np.flatnonzero((self.freshness > 0) & (self.freshness < 1))

    def signal(self, summary: Summary) -> np.ndarray:
        """One value per reading."""
        return tidy(_SUMMARIES[summary](self.history, self.readings))

    def spread(self, per_reading: np.ndarray) -> np.ndarray:
        """One value per point, NaN where no reading counts."""
        return np.append(per_reading, np.nan)[self.row]


def _hours_in(spans: Spans, points: Points) -> np.ndarray:
    """A clock that runs only within the spans."""
    lengths = np.minimum(spans.end - spans.start, _LONGEST_STRETCH)
    starts = Points(spans.stay, spans.start).key
    begun = np.searchsorted(starts, points.key, side="right")
    to_run = np.append(-np.inf, starts + 3600 * lengths)[begun] - points.key
    return np.append(0, lengths.cumsum())[begun] - np.maximum(to_run, 0) / 3600


def _history(chart: Chart, name: str, points: Points) -> Series | Spans:
    """The readings of the stays that `points` span."""

    def nearby(series: Series) -> Series:
        span = [points.stay.min(), points.stay.max() + 1] if len(points) else [0, 0]
        return series.where(slice(*np.searchsorted(series.stay, span))).one_per_time

    if name in DERIVED:
        histories = _HISTORIES.setdefault(chart, {})
        if name not in histories:
            histories[name] = DERIVED[name].history(chart)
        history = histories[name]
        return nearby(history) if isinstance(history, Series) else history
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
