"""Fluid boluses: at least 250 mL of crystalloid or colloid given within an hour."""

import numpy as np

from icu_models.clinical.chart import Chart
from icu_models.clinical.series import Points, Series
from icu_models.variables.variable import tidy

SMALLEST_BOLUS = 250  # mL within an hour


def boluses(chart: Chart) -> Series:
    """Each bolus by the rule, at its start and with the mL of its first hour."""
    labelled, lasts = chart.charted("fluid_bolus"), _hours(chart, "fluid_bolus")
    opening = Series(labelled.stay, labelled.hours, tidy(labelled.value / lasts))
    counts = (opening.value >= SMALLEST_BOLUS) | (lasts == 1) & (opening.value > 0)
    given = opening.where(counts).joined(_unlabelled(chart)).added_per_time()
    rapid = given.value >= SMALLEST_BOLUS
    return given.where(rapid).joined(_added_up(given.where(~rapid)))


def shown(chart: Chart) -> Series:
    """All that is charted as a bolus, whatever its size, and those that are not labelled."""
    labelled = chart.charted("fluid_bolus")
    return labelled.where(labelled.value > 0).joined(_unlabelled(chart)).added_per_time()


def fluids(chart: Chart) -> Series:
    """Every volume given. A bolus counts at its start, and the rest as each hour of it ends."""
    return _by_hour(chart, "fluid_bolus").joined(_by_hour(chart, "fluid_input"))


def _hours(chart: Chart, name: str) -> np.ndarray:
    """How long each entry ran, and at least 1."""
    return np.fmax(tidy(chart.ends(name) - chart.charted(name).hours), 1)


def _opens_as_bolus(chart: Chart, name: str) -> np.ndarray:
    lasts = _hours(chart, name)
    rapid = np.round(chart.charted(name).value / lasts) >= SMALLEST_BOLUS
    return (
        rapid | (lasts == 1) if name == "fluid_bolus" else rapid & chart.flagged(name, "expander")
    )


def _unlabelled(chart: Chart) -> Series:
    entries = chart.charted("fluid_input")
    opening = np.round(entries.value / _hours(chart, "fluid_input"))
    return Series(entries.stay, entries.hours, opening).where(_opens_as_bolus(chart, "fluid_input"))


def _by_hour(chart: Chart, name: str) -> Series:
    entries, lasts = chart.charted(name), _hours(chart, name)
    parts = np.ceil(lasts).astype(np.int64)
    row = np.repeat(np.arange(len(entries)), parts)
    part = np.arange(len(row)) - (np.cumsum(parts) - parts)[row]
    start, end = entries.hours[row], np.fmax(chart.ends(name), entries.hours)[row]
    at_once = (part == 0) & _opens_as_bolus(chart, name)[row]
    known = np.where(at_once, start, np.minimum(start + part + 1, end))
    share = np.minimum(lasts[row] - part, 1) / lasts[row]
    return Series.ordered(Points(entries.stay[row], known), entries.value[row] * share)


def _added_up(aliquots: Series) -> Series:
    """Small volumes, as one bolus at the time when an hour's worth reaches the threshold."""
    last_hour = aliquots.at.preceding(1)
    opens, _ = aliquots.bounds(last_hour)
    volume = np.full(len(aliquots), np.nan)
    unspent = 0
    for row in np.flatnonzero(aliquots.total(last_hour) >= SMALLEST_BOLUS).tolist():
        given = aliquots.value[max(opens[row], unspent) : row + 1].sum()
        if given >= SMALLEST_BOLUS:
            volume[row], unspent = given, row + 1
    return Series.ordered(aliquots.at, volume)
