"""Which stays are over and how they ended, and how old the data of the others is."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from icu_models.clinical.chart import Chart
from icu_models.clinical.series import Points
from icu_models.clinical.vasopressors import EQUIVALENT

DAY = 24
NEAR_DEATH_HOURS = 3 * DAY
LIFE_SUPPORT = (EQUIVALENT, "ventilated")


@dataclass(frozen=True, eq=False)
class Endings:
    """Arrays have one value per stay."""

    chart: Chart
    last_hour: Points

    @cached_property
    def death(self) -> np.ndarray:
        """Its hour, or NaN where that is not known."""
        return self._numbers("died_hours")

    @cached_property
    def died(self) -> np.ndarray:
        return (self._numbers("died") == 1) | ~np.isnan(self.death) | self._has("died_at")

    @cached_property
    def dying(self) -> np.ndarray:
        """Whether the record ends in death, or may."""
        return self.near_death(self.last_hour)

    @cached_property
    def status(self) -> np.ndarray:
        """Empty for a patient who is still in the unit. A database fixes where a record ends."""
        over = [self.died, self._has("discharged_at"), self._has("last_hour")]
        return np.select(over, ["Died", "Discharged", "Ended"], "")

    @cached_property
    def data_age(self) -> np.ndarray:
        """Hours from the last pulse or pressure to the file's newest entry. Without dates, stays
        cannot be lined up, and it is to the stay's own."""
        now = self.chart.extent[1]
        if self._has("hour_zero").any():
            zero = self.chart.stays["hour_zero"]
            offset = (zero - zero.min()).dt.total_seconds().to_numpy(float) / 3600
            now = np.fmax(now, np.nanmax(offset + now, initial=-np.inf) - offset)
        at = Points(self.last_hour.stay, np.nan_to_num(now))
        signs = ("heart_rate", "systolic_bp", "mean_arterial_pressure")
        return np.fmin.reduce([self.chart.series(name).age(at) for name in signs])

    @cached_property
    def withdrawal(self) -> np.ndarray:
        """When vasopressors or ventilation ended for good in the last day of life, or NaN."""
        ends = np.full((len(LIFE_SUPPORT), len(self.last_hour)), np.nan)
        for row, spans in zip(ends, map(self.chart.spans, LIFE_SUPPORT), strict=True):
            np.fmax.at(row, spans.stay, spans.end)
        ends[0, self.chart.lapsed().at(self.last_hour) > 0] = np.nan
        late = (ends <= self.last_hour.hours) & (ends >= self.death - DAY)
        return np.fmin.reduce(np.where(late, ends, np.nan))

    def near_death(self, points: Points) -> np.ndarray:
        """A death at an unknown time may have come at the end of the record."""
        death = np.where(np.isnan(self.death), self.last_hour.hours, self.death)[points.stay]
        return self.died[points.stay] & (death - points.hours <= NEAR_DEATH_HOURS)

    def _numbers(self, name: str) -> np.ndarray:
        return self.chart.stays.reindex(columns=[name])[name].to_numpy(float, na_value=np.nan)

    def _has(self, name: str) -> np.ndarray:
        return self.chart.stays.reindex(columns=[name])[name].notna().to_numpy()
