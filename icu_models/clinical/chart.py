"""Timelines as a clinician reads them. The rules hold for every source alike."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from icu_models.clinical import formulas, vitals
from icu_models.clinical.pumps import Pumps, clocked_from, total_rate, treatment_ends
from icu_models.clinical.raw_chart import RawChart
from icu_models.clinical.series import Points, Series, Windows
from icu_models.clinical.spans import Spans
from icu_models.clinical.vasopressors import EQUIVALENT, equivalent_over_time
from icu_models.variables.dictionary import DOSE_UNKNOWN, DRUGS, VARIABLES, VASOPRESSORS
from icu_models.variables.records import Timelines


class Chart(RawChart):
    """Every variable of every stay, built on first use."""

    def __init__(self, timelines: Timelines) -> None:
        super().__init__(timelines)
        self._series: dict[str, Series] = {}
        self._spans: dict[tuple[str, bool], Spans] = {}
        self._pumps: dict[str, Pumps] = {}
        self._vitals: dict[str, vitals.Readings] = {}

    def series(self, name: str) -> Series:
        """A variable's readings. A charted value beats one derived for the same time."""
        if name not in self._series:
            series = self.vital_sign(name).every if name in vitals.MONITORED else self.charted(name)
            if name in _DERIVED:
                series = series.completed_by(_DERIVED[name](self))
            elif name == "gcs":
                series = _with_parts(self, series)
            elif name in ("urine_output", "fluid_input"):
                series = _volumes(series, self.ends(name))
            self._series[name] = series
        return self._series[name]

    def vital_sign(self, name: str) -> vitals.Readings:
        if name not in self._vitals:
            self._vitals[name] = vitals.Readings.of(self, name)
        return self._vitals[name]

    def spans(self, name: str) -> Spans:
        """When a state held, or a drug ran. The norepinephrine equivalent counts as a drug."""
        return self._stretches(name, sustained=False)

    def sustained(self, name: str) -> Spans:
        """The spans that organ scores count: an infusion must have run for an hour."""
        return self._stretches(name, sustained=True)

    def _stretches(self, name: str, *, sustained: bool) -> Spans:
        if (name, sustained) not in self._spans:
            if sustained and not self._has_pushes(name):
                spans = self.spans(name)
            elif name == EQUIVALENT:
                drugs = {drug: self._stretches(drug, sustained=sustained) for drug in VASOPRESSORS}
                spans = equivalent_over_time(drugs)
            elif name in DRUGS:
                spans = total_rate(self._runs(name, sustained))
            else:
                spans = Spans.of_state(self.charted(name), treatment_ends(self, name))
            self._spans[name, sustained] = spans
        return self._spans[name, sustained]

    def _has_pushes(self, name: str) -> bool:
        drugs = VASOPRESSORS if name == EQUIVALENT else {name}.intersection(DRUGS)
        return not all(self.pumps(drug).sustained.all() for drug in drugs)

    def pumps(self, drug: str) -> Pumps:
        if drug not in self._pumps:
            self._pumps[drug] = Pumps.of(self, drug, self._clocked_from)
        return self._pumps[drug]

    @cached_property
    def _clocked_from(self) -> np.ndarray:
        return clocked_from(self)

    def _runs(self, drug: str, sustained: bool) -> Spans:
        pumps = self.pumps(drug)
        return pumps.runs.where(pumps.sustained) if sustained else pumps.runs

    def vasopressor_running(self, points: Points) -> np.ndarray:
        return self.spans(EQUIVALENT).at(points) > 0

    def dose_unknown(self, *drugs: str, sustained: bool = False) -> Spans:
        """While any of these drugs, or else any vasopressor, runs at a dose that cannot be used."""
        runs = Spans.stacked(*(self._runs(drug, sustained) for drug in drugs or VASOPRESSORS))
        return Spans.union(runs.where((runs.value == DOSE_UNKNOWN) & (runs.end > runs.start)))

    def no_stop(self, *drugs: str) -> Spans:
        """While a rate of these drugs, or else of any vasopressor, is held for want of a stop."""
        return Spans.union(*(self.pumps(drug).no_stop for drug in drugs or VASOPRESSORS))

    def lapsed(self, *drugs: str) -> Spans:
        """After such a rate was dropped, until that drug's next entry."""
        return Spans.union(*(self.pumps(drug).lapsed for drug in drugs or VASOPRESSORS))

    def fio2_at(self, points: Points) -> np.ndarray:
        """The setting in force: the last one, unless it has lapsed or has ended."""
        fio2, ends = self._fio2
        setting = fio2.latest(points, VARIABLES["fio2"].valid_hours or 0)
        return np.where(ends.latest(points) <= points.hours, np.nan, setting)

    @cached_property
    def _fio2(self) -> tuple[Series, Series]:
        fio2 = self.charted("fio2")
        return fio2, Series(fio2.stay, fio2.hours, self.ends("fio2"))

    @cached_property
    def miscounted_gcs(self) -> Series:
        """The GCS totals that are not the sum of the three parts beside them."""
        totals = self.charted("gcs")
        return totals.where(np.abs(totals.value - sum(_gcs_parts(self, totals.at))) > 0)


def _volumes(entries: Series, ends: np.ndarray) -> Series:
    """Those of one time add up. One that runs over a stretch of time is known only at its end."""
    if np.isfinite(ends).any():
        entries = Series.ordered(Points(entries.stay, np.fmax(ends, entries.hours)), entries.value)
    return entries.added_per_time()


def _mean_pressure(chart: Chart) -> Series:
    return vitals.mean_of(chart.series("systolic_bp"), chart.series("diastolic_bp"))


def _oxygen_ratio(chart: Chart) -> Series:
    pao2 = chart.series("pao2")
    return Series.ordered(pao2.at, formulas.oxygen_ratio(pao2.value, chart.fio2_at(pao2.at)))


def _alveolar_gradient(chart: Chart) -> Series:
    pao2 = chart.series("pao2")
    paco2 = chart.series("paco2").latest(pao2.at, valid_hours=0)
    gradient = formulas.alveolar_gradient(pao2.value, paco2, chart.fio2_at(pao2.at))
    return Series.ordered(pao2.at, gradient)


def _gcs_parts(chart: Chart, at: Points) -> list[np.ndarray]:
    instant = Windows(at.stay, at.hours, at.hours, includes_start=True)
    return [chart.series(f"gcs_{part}").lowest(instant) for part in ("eye", "verbal", "motor")]


def _with_parts(chart: Chart, totals: Series) -> Series:
    """The parts are what was observed, so their sum replaces a total that differs from it."""
    at = chart.series("gcs_motor").one_per_time.at
    if not len(at):
        return totals
    eye, verbal, motor = _gcs_parts(chart, at)
    summed = formulas.total_gcs(eye, verbal, motor, chart.spans("ventilated").at(at))
    sound = totals.where(chart.miscounted_gcs.age(totals.at) != 0)
    return sound.completed_by(Series.ordered(at, summed))


_DERIVED: dict[str, Callable[[Chart], Series]] = {
    "mean_arterial_pressure": _mean_pressure,
    "pao2_fio2": _oxygen_ratio,
    "aado2": _alveolar_gradient,
}
