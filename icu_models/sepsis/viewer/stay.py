"""One stay's slice of a ward.

Names, dates and free text reach the page, the charts and the downloads only through this class,
so `hidden` holds everywhere.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from icu_models.clinical.infection import given
from icu_models.clinical.series import Points, Series
from icu_models.sepsis.trajectory import Trajectory
from icu_models.sepsis.viewer import words
from icu_models.sepsis.viewer.clock import Clock
from icu_models.sepsis.viewer.endings import DAY
from icu_models.sepsis.viewer.support import Treatment, part_of
from icu_models.sepsis.viewer.ward import Ward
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
        if self.hidden:
            return Clock(None)
        if (
            self.fact("hour_zero") is None
            and (seconds := self.fact("zero_time_of_day")) is not None
        ):
            return Clock.undated(seconds)
        return Clock(self.fact("hour_zero"))

    @cached_property
    def latest(self) -> dict[str, Any]:
        return {name: values[self.row] for name, values in self.ward.latest.items()}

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

    def at(self, *hours: float) -> Points:
        return Points(np.full(len(hours), self.row), np.array(hours, float))

    def row_of(self, hour: int) -> int:
        """An hour's place in the ward's hourly arrays."""
        return self.rows.start + hour - int(self.grid.hours[0])

    @cached_property
    def extent(self) -> tuple[float, float]:
        """From admission or any earlier entry, to the last entry or a death at the record's end."""
        first, last = (hours[self.row] for hours in self.trajectory.chart.extent)
        death, end = self.ward.endings.death[self.row], self.grid.hours[-1]
        return np.fmin(first, self.grid.hours[0]), np.nanmax([last, end, death * (death < end + 2)])

    @property
    def began_before_admission(self) -> bool:
        return self.extent[0] <= -0.5

    @cached_property
    def shown_hours(self) -> tuple[float, float]:
        """The time axis as it opens, with room for a whole marker at each end. Only a ward's
        antibiotics and cultures from long before, which would crowd out the ICU, lie outside."""
        last = self.extent[1]
        marked = np.concatenate(
            [[self.grid.hours[0]], *(hours for hours, _ in self.marks.values())]
        )
        first = np.fmin(
            self.ward.first_charted[self.row], marked[marked >= -max(DAY, last / 5)].min()
        )
        margin = max(0.01 * (last - first), 0.25)
        return first - margin, last + margin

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
    def marks(self) -> dict[str, tuple[np.ndarray, list[str]]]:
        """The hours and texts of each kind of `styles.EVENTS` that this stay has."""
        marks = {"event": self.events}
        for name in ("culture", "antibiotic"):
            hours = np.unique(self._own(given(self.trajectory.chart, name)).hours)
            marks[name] = hours, [VARIABLES[name].label] * len(hours)
        marks["fluid_bolus"] = (
            self.boluses.hours,
            [f"{ml:,.0f} mL bolus" for ml in self.boluses.value],
        )
        basis = "2012 definition" if self.onset_basis == "derived" else self.onset_basis
        marks["shock_onset"] = self.onsets.hours, [f"Shock onset ({basis})"] * len(self.onsets)
        return {name: found for name, found in marks.items() if found[1]}

    @cached_property
    def treatments(self) -> list[Treatment]:
        own = (treatment.of_stay(self.row) for treatment in self.ward.support.treatments)
        return [treatment for treatment in own if len(treatment.running)]

    def readings(self, name: str) -> Series:
        """In the unit of the file."""
        series = self._own(self.trajectory.chart.series(name))
        return Series(series.stay, series.hours, self.ward.units[name].from_default(series.value))

    def worded(self, name: str, value: float, with_unit: bool = True) -> str:
        """A value of the default unit, in the unit of the file."""
        unit = self.ward.units[name]
        number = words.reading(name, float(unit.from_default(value)))
        return words.with_unit(number, unit.name if with_unit else "")

    def valid_hours(self, name: str) -> float:
        """How long a reading counts. A model file has its own times."""
        own = (one.valid_hours for one in self.trajectory.model.features if one.variable == name)
        return next(own, VARIABLES[name].valid_hours) or 0

    def _own(self, series: Series) -> Series:
        return series.where(self._part(series.stay))

    def _part(self, stays: np.ndarray) -> slice:
        return part_of(stays, self.row)
