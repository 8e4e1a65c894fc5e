"""The drugs and machines of every stay, and which way each went over six hours."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from icu_models.clinical.chart import Chart
from icu_models.clinical.series import Points, Series
from icu_models.clinical.spans import Spans
from icu_models.clinical.vasopressors import EQUIVALENT
from icu_models.sepsis.model.explain import CHANGE_HOURS
from icu_models.variables.dictionary import DOSE_UNKNOWN, DRUGS, VARIABLES
from icu_models.variables.variable import tidy

MACHINES = {
    "ventilated": "Ventilation",
    "high_flow_oxygen": "High-flow oxygen",
    "renal_replacement": "Dialysis",
    "ecmo": "ECMO",
    "mechanical_circulatory_support": "Mechanical circulatory support",
}
SUPPORT = (*DRUGS, *MACHINES)
REBOUND = 1.25  # times a dose's lowest in the six hours; less is ordinary titration
SILENT_HOURS = 2  # a rate charted since then is simply current
FIO2_STEP = 0.1
_BRITISH = {"norepinephrine": "Noradrenaline", "epinephrine": "Adrenaline"}


@dataclass(frozen=True, eq=False)
class Treatment:
    """One drug or machine. A rate that cannot be converted keeps the unit of the file."""

    name: str
    label: str
    running: Spans
    rates: dict[str, Spans]  # by unit
    held: Spans  # while its last rate is taken to go on, with no stop recorded
    lapsed: Spans  # after such a rate was dropped

    def of_stay(self, stay: int) -> "Treatment":
        def own(spans: Spans) -> Spans:
            return spans.where(part_of(spans.stay, stay))

        rates = {unit: own(spans) for unit, spans in self.rates.items()}
        rates = {unit: spans for unit, spans in rates.items() if len(spans)}
        running, held, lapsed = map(own, (self.running, self.held, self.lapsed))
        return Treatment(self.name, self.label, running, rates, held, lapsed)

    def rising(self, points: Points) -> np.ndarray:
        """Started, above its rate of six hours before, or well above its lowest since."""
        window = points.preceding(CHANGE_HOURS)
        found = (self.running.at(points) > 0) & (self.running.at(window.opening) == 0)
        for rates in self.rates.values():
            now, then = rates.at(points), rates.at(window.opening)
            lowest = -rates.valued(-rates.value).highest(window)
            found |= ((tidy(now - then) > 0) & (then > 0)) | (now > REBOUND * lowest)
        return found

    def eased(self, points: Points) -> np.ndarray:
        """Stopped, or below its highest of the six hours."""
        window = points.preceding(CHANGE_HOURS)
        levels = (self.running, *self.rates.values())
        return np.any([each.at(points) < each.highest(window) for each in levels], axis=0)

    def lapsed_within(self, points: Points, hours: float) -> np.ndarray:
        return (self.lapsed.at(points) > 0) & (self.running.highest(points.preceding(hours)) > 0)


@dataclass(frozen=True, eq=False)
class Support:
    chart: Chart

    @cached_property
    def treatments(self) -> list[Treatment]:
        """Those that any stay had."""
        return [self._treatment(name) for name in SUPPORT if len(self.chart.spans(name))]

    @cached_property
    def undosed(self) -> Spans:
        return self.chart.dose_unknown()

    def running(self, points: Points) -> np.ndarray:
        return _any(points, [one.running.at(points) > 0 for one in self.treatments])

    def rising(self, points: Points) -> np.ndarray:
        then, now = self.fio2(points)
        more_oxygen = tidy(now - then) >= FIO2_STEP
        return _any(points, [more_oxygen, *(one.rising(points) for one in self.treatments)])

    def eased(self, points: Points) -> np.ndarray:
        return _any(points, [one.eased(points) for one in self.treatments])

    def silence(self, drug: Treatment, points: Points) -> np.ndarray:
        """The hours for which its last rate has been held with no stop recorded, or 0."""
        age = self.chart.charted(drug.name).age(points)
        return np.where((drug.held.at(points) > 0) & (age >= SILENT_HOURS), age, 0)

    def paused(self, points: Points) -> np.ndarray:
        """Between two vasopressor infusions, as in a theatre whose drugs are charted elsewhere."""
        spans, later = (
            self.chart.spans(EQUIVALENT),
            Points(points.stay, points.hours + CHANGE_HOURS),
        )
        before, after = (spans.highest(at.preceding(CHANGE_HOURS)) for at in (points, later))
        return (spans.at(points) == 0) & (before > 0) & (after > 0)

    def lapsed(self, points: Points, hours: float = CHANGE_HOURS) -> np.ndarray:
        return _any(points, [one.lapsed_within(points, hours) for one in self.treatments])

    def fio2(self, points: Points) -> tuple[np.ndarray, np.ndarray]:
        """Six hours before each point, and at it."""
        return self.chart.fio2_at(points.preceding(CHANGE_HOURS).opening), self.chart.fio2_at(
            points
        )

    def _treatment(self, name: str) -> Treatment:
        chart, running = self.chart, self.chart.spans(name)
        if name in MACHINES:
            never = running.where(slice(0))
            return Treatment(name, MACHINES[name], running, {}, never, never)
        rates = {VARIABLES[name].unit: running.where(running.value > DOSE_UNKNOWN)}
        rates |= self._unconverted(name, running.where(running.value <= DOSE_UNKNOWN))
        label = self._label(name)
        return Treatment(name, label, running, rates, chart.no_stop(name), chart.lapsed(name))

    def _unconverted(self, name: str, unknown: Spans) -> dict[str, Spans]:
        """The file's own numbers, for as long as each was the drug's latest entry."""
        frame, entries = self.chart.timelines.observations[name], self.chart.charted(name)
        if "given" not in frame:
            return {}
        edges = Series(unknown.stay, unknown.start, unknown.value)
        edges = edges.joined(Series(unknown.stay, unknown.end, unknown.value)).joined(entries)
        at, rates = edges.one_per_time.at, {}
        for unit in frame["given_unit"][frame["given"].notna()].unique():
            given = frame["given"].where(frame["given_unit"] == unit).fillna(0).to_numpy(float)
            rate = Series(entries.stay, entries.hours, given).latest(at) * (unknown.at(at) > 0)
            rates[unit] = Spans(at.stay, at.hours, np.roll(at.hours, -1), rate).where(rate > 0)
        return rates

    def _label(self, name: str) -> str:
        """The name that the file uses."""
        columns = self.chart.timelines.report.columns.reindex(columns=["variable", "column"])
        headers = " ".join(map(str, columns["column"][columns["variable"] == name]))
        british = name in _BRITISH and "adr" in headers.lower()
        return _BRITISH[name] if british else VARIABLES[name].label


def part_of(stays: np.ndarray, stay: int) -> slice:
    """One stay's part of arrays that are sorted by stay."""
    return slice(*np.searchsorted(stays, np.array([stay, stay + 1], stays.dtype)))


def _any(points: Points, found: list[np.ndarray]) -> np.ndarray:
    return np.any([np.zeros(len(points), bool), *found], axis=0)
