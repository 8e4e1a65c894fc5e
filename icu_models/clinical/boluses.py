"""Fluid boluses: at least 250 mL given within an hour."""

import numpy as np

from icu_models.clinical.chart import Chart
from icu_models.clinical.series import Points, Series
from icu_models.variables.dictionary import SMALLEST_BOLUS


def boluses(chart: Chart) -> Series:
    """Each bolus, at its own time and with its mL."""
    entries, lasts, rapid = _charted(chart)
    aliquots = entries.where(~rapid & (entries.value > 0) & (lasts == 1))
    return entries.where(rapid).joined(_added_up(aliquots))


def fluids(chart: Chart) -> Series:
    """Every volume given. One that ran too slowly to be a bolus counts at its end."""
    entries, lasts, rapid = _charted(chart)
    known = entries.hours + np.where(rapid | (lasts == 1), 0, lasts)
    given = Series.ordered(Points(entries.stay, known), entries.value)
    return chart.series("fluid_input").joined(given)


def _charted(chart: Chart) -> tuple[Series, np.ndarray, np.ndarray]:
    """What is charted as a bolus, its hours (at least 1), and whether it is one by itself."""
    entries = chart.charted("fluid_bolus")
    lasts = np.fmax(chart.ends("fluid_bolus") - entries.hours, 1)
    return entries, lasts, entries.value / lasts >= SMALLEST_BOLUS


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
