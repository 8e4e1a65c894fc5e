"""Fluid boluses: at least 250 mL given within an hour."""

import numpy as np

from icu_models.clinical.chart import Chart
from icu_models.clinical.series import Series
from icu_models.variables.dictionary import SMALLEST_BOLUS


def boluses(chart: Chart) -> Series:
    """Each bolus, at its own time and with its mL."""
    entries = chart.charted("fluid_bolus")
    duration = np.fmax(chart.ends("fluid_bolus") - entries.hours, 1)
    whole = entries.value / duration >= SMALLEST_BOLUS
    aliquots = entries.where(~whole & (entries.value > 0) & (duration == 1))
    return entries.where(whole).joined(_added_up(aliquots))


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
