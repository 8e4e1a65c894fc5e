"""Timelines as a clinician reads them: with mean pressure, gas ratios and total GCS worked out."""

from functools import cached_property

import numpy as np

from icu_models.clinical import formulas
from icu_models.clinical.series import Points, Series, Windows
from icu_models.clinical.spans import Spans
from icu_models.clinical.vasopressors import EQUIVALENT, equivalent_over_time
from icu_models.variables.dictionary import DOSE_UNKNOWN, VARIABLES, VASOPRESSORS
from icu_models.variables.records import Timelines
from icu_models.variables.variable import Kind


class Chart:
    """Every variable of every stay, built on first use."""

    def __init__(self, timelines: Timelines) -> None:
        self.timelines = timelines
        self.stays = timelines.stays
        self._series: dict[str, Series] = {}
        self._spans: dict[str, Spans] = {}

    def charted(self, name: str) -> Series:
        """The entries as they were read, with nothing derived."""
        frame = self.timelines.observations.get(name)
        if frame is None:
            return Series.empty()
        hours, value = (frame[column].to_numpy(float) for column in ("hours", "value"))
        return Series(frame["stay"].to_numpy(), hours, value)

    def ends(self, name: str) -> np.ndarray:
        """Each charted entry's own end, or NaN."""
        frame = self.timelines.observations.get(name)
        if frame is None:
            return np.empty(0)
        return frame["end"].to_numpy(float) if "end" in frame else np.full(len(frame), np.nan)

    def series(self, name: str) -> Series:
        """A variable's readings. A charted value beats one derived for the same time."""
        if name not in self._series:
            series = self.charted(name)
            if name in _DERIVED:
                series = series.completed_by(_DERIVED[name](self))
            elif name in ("urine_output", "fluid_input") and np.isfinite(self.ends(name)).any():
                # A volume that runs over a stretch of time is known only at its end.
                finished = Points(series.stay, np.fmax(self.ends(name), series.hours))
                series = Series.ordered(finished, series.value)
            self._series[name] = series
        return self._series[name]

    def spans(self, name: str) -> Spans:
        """When a state held, or a drug ran. The norepinephrine equivalent counts as a drug."""
        if name == EQUIVALENT and name not in self._spans:
            self._spans[name] = equivalent_over_time({d: self.spans(d) for d in VASOPRESSORS})
        if name not in self._spans:
            variable, entries, ends = VARIABLES[name], self.charted(name), self.ends(name)
            self._spans[name] = (
                Spans.of_state(entries, ends)
                if variable.kind is Kind.STATE
                else Spans.of_infusion(entries, ends, variable.valid_hours or 0)
            )
        return self._spans[name]

    def recorded(self, *names: str) -> np.ndarray:
        """For each stay, whether any of these variables has an entry, even a no or a zero."""
        found = np.zeros(len(self.stays), bool)
        for name in names:
            found[self.charted(name).stay] = True
        return found

    def vasopressor_running(self, points: Points) -> np.ndarray:
        return self.spans(EQUIVALENT).at(points) > 0

    def dose_unknown(self, *drugs: str) -> Spans:
        """While any of these drugs, or else any vasopressor, runs at a dose that cannot be used."""
        running = [self.spans(drug) for drug in drugs or VASOPRESSORS]
        return Spans.added(*(s.where(s.value == DOSE_UNKNOWN).valued(1) for s in running)).valued(1)

    def fio2_at(self, points: Points) -> np.ndarray:
        """The setting in force: the last one, unless it has lapsed or has ended."""
        fio2 = self.charted("fio2")
        ends = Series(fio2.stay, fio2.hours, self.ends("fio2"))
        setting = fio2.latest(points, VARIABLES["fio2"].valid_hours or 0)
        return np.where(ends.latest(points) <= points.hours, np.nan, setting)

    @cached_property
    def extent(self) -> tuple[np.ndarray, np.ndarray]:
        """The hours of each stay's first and last entries, NaN where it has none."""
        first, last = np.full((2, len(self.stays)), np.nan)
        for frame in self.timelines.observations.values():
            stay, hours = frame["stay"].to_numpy(), frame["hours"].to_numpy()
            opens = np.flatnonzero(np.diff(stay, prepend=-1))
            closes = np.flatnonzero(np.diff(stay, append=-1))
            first[stay[opens]] = np.fmin(first[stay[opens]], hours[opens])
            last[stay[closes]] = np.fmax(last[stay[closes]], hours[closes])
        return first, last


def _mean_pressure(chart: Chart) -> Series:
    systolic = chart.series("systolic_bp").one_per_time
    diastolic = chart.series("diastolic_bp").latest(systolic.at, valid_hours=0)
    return Series.ordered(systolic.at, formulas.mean_pressure(systolic.value, diastolic))


def _oxygen_ratio(chart: Chart) -> Series:
    pao2 = chart.series("pao2")
    return Series.ordered(pao2.at, formulas.oxygen_ratio(pao2.value, chart.fio2_at(pao2.at)))


def _alveolar_gradient(chart: Chart) -> Series:
    pao2 = chart.series("pao2")
    paco2 = chart.series("paco2").latest(pao2.at, valid_hours=0)
    gradient = formulas.alveolar_gradient(pao2.value, paco2, chart.fio2_at(pao2.at))
    return Series.ordered(pao2.at, gradient)


def _total_gcs(chart: Chart) -> Series:
    at = chart.series("gcs_motor").one_per_time.at
    instant = Windows(at.stay, at.hours, at.hours, includes_start=True)
    eye, verbal, motor = (
        chart.series(f"gcs_{part}").lowest(instant) for part in ("eye", "verbal", "motor")
    )
    ventilated = chart.spans("ventilated").at(at)
    return Series.ordered(at, formulas.total_gcs(eye, verbal, motor, ventilated))


_DERIVED = {
    "mean_arterial_pressure": _mean_pressure,
    "pao2_fio2": _oxygen_ratio,
    "aado2": _alveolar_gradient,
    "gcs": _total_gcs,
}
