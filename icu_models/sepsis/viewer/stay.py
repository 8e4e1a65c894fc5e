"""One stay's slice of a ward.

Names, dates and free text reach the page, the charts and the downloads only through this class,
so `hidden` holds everywhere.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from icu_models.clinical.series import Points, Series
from icu_models.clinical.spans import Spans
from icu_models.sepsis.trajectory import Trajectory
from icu_models.sepsis.viewer.clock import Clock
from icu_models.sepsis.viewer.ward import SUPPORT, Ward
from icu_models.variables.dictionary import VARIABLES


@dataclass(frozen=True, eq=False)
class Stay:
    ward: Ward
    row: int
    hidden: bool = False

    @property
    def trajectory(self) -> Trajectory:
        return self.ward.trajectory

    @property
    def name(self) -> str:
        return self.ward.names(self.hidden)[self.row]

    @property
    def problem(self) -> str:
        return self.ward.problem(self.row, self.hidden)

    def fact(self, name: str) -> Any:
        """A per-stay variable, or None."""
        stays = self.trajectory.timelines.stays
        value = stays[name].array[self.row] if name in stays else None
        return None if pd.isna(value) else value

    @cached_property
    def clock(self) -> Clock:
        return Clock(None if self.hidden else self.fact("hour_zero"))

    @cached_property
    def rows(self) -> slice:
        """This stay's part of every hourly array."""
        return self._part(self.trajectory.grid.stay)

    @cached_property
    def grid(self) -> Points:
        return self.trajectory.grid.where(self.rows)

    @property
    def stages(self) -> np.ndarray:
        return self.trajectory.stages.stage[self.rows]

    def scores(self, name: str = "ldss") -> np.ndarray:
        return self.ward.hourly[name][self.rows]

    @property
    def last_scored_hour(self) -> int:
        return int(max(self.ward.last_scored_hour.hours[self.row], self.grid.hours[0]))

    def hour_or_latest(self, hour: int | None) -> int:
        return self.last_scored_hour if hour is None else hour

    @cached_property
    def onsets(self) -> Points:
        return self.ward.onsets.where(self._part(self.ward.onsets.stay))

    @property
    def onset_basis(self) -> str:
        stages = self.trajectory.stages
        if stages.onset_recorded[self.row]:
            return "recorded"
        return "presumed" if stages.presumed[self.row] else "derived"

    @cached_property
    def boluses(self) -> Series:
        return self.ward.boluses.where(self._part(self.ward.boluses.stay))

    @cached_property
    def events(self) -> tuple[np.ndarray, list[str]]:
        """Hours and texts. Free text can name a person or a date, so it is hidden too."""
        frame = self.trajectory.timelines.observations.get("event")
        if frame is None:
            return np.empty(0), []
        part = self._part(frame["stay"].to_numpy())
        hours = frame["hours"].to_numpy(float)[part]
        if self.hidden:
            return hours, [f"Event {number}" for number in range(1, len(hours) + 1)]
        return hours, list(frame["value"].array[part])

    @cached_property
    def support(self) -> dict[str, Spans]:
        """The drugs and machines that this stay had, and when."""
        everyone = {name: self.trajectory.chart.spans(name) for name in SUPPORT}
        own = {name: spans.where(self._part(spans.stay)) for name, spans in everyone.items()}
        return {name: spans for name, spans in own.items() if len(spans)}

    def readings(self, name: str) -> Series:
        """In the unit of the file."""
        series = self.trajectory.chart.series(name)
        series = series.where(self._part(series.stay))
        return Series(series.stay, series.hours, self.ward.units[name].from_default(series.value))

    def carried_forward(self, name: str) -> Series:
        """The hours with no new reading at which the last one still counts."""
        readings = self.readings(name)
        value = readings.latest(self.grid, VARIABLES[name].valid_hours or 0)
        return Series.ordered(self.grid, np.where(readings.age(self.grid) >= 1, value, np.nan))

    def _part(self, stay: np.ndarray) -> slice:
        return slice(*np.searchsorted(stay, np.array([self.row, self.row + 1], stay.dtype)))
