"""How much urine was collected in a window, and over how long."""

import numpy as np

from icu_models.clinical import formulas
from icu_models.clinical.chart import Chart
from icu_models.clinical.series import Series, Windows

LONGEST_COLLECTION = 24


def collected(chart: Chart, windows: Windows) -> tuple[np.ndarray, np.ndarray]:
    """The mL of each window's entries, and the hours that they cover.

    An entry covers its own `urine_hours`, else the time since the one before it or since admission.
    One charted at or before admission, or after a silence of over a day, covers an unknown time and
    only starts the clock.
    """
    entries = chart.series("urine_output")
    stated = chart.series("urine_hours").latest(entries.at, valid_hours=0)
    is_total = stated >= LONGEST_COLLECTION
    entries, stated = entries.where(~is_total), stated[~is_total]
    follows = np.diff(entries.stay, prepend=-1) == 0
    covers = entries.hours - np.where(follows, np.roll(entries.hours, 1), 0)
    covers = np.where(covers > 0, formulas.otherwise(stated, covers), covers)
    # Entries at one time share a collection, so they stand or fall with the first of them.
    since_previous = covers[np.searchsorted(entries.at.key, entries.at.key)]
    timed = (entries.hours > 0) & (since_previous <= LONGEST_COLLECTION)
    durations = Series(entries.stay, entries.hours, covers)
    return entries.where(timed).total(windows), durations.where(timed).total(windows)


def daily(chart: Chart, windows: Windows) -> dict[str, np.ndarray]:
    """Urine per day from the entries, else from a charted total. The two are never added."""
    volume, hours = collected(chart, windows)
    from_entries = formulas.urine_per_day(volume, hours)
    # A total charted as the window opens belongs to the day before.
    totals = _totals(chart).last(Windows(windows.stay, windows.start, windows.end))
    return {
        "urine_per_day": formulas.otherwise(from_entries, totals),
        "urine_hours": np.where(np.isnan(from_entries) & ~np.isnan(totals), 24, hours),
    }


def _totals(chart: Chart) -> Series:
    """Entries that state their own collection time, as mL per day."""
    entries = chart.series("urine_output")
    hours = chart.series("urine_hours").latest(entries.at, valid_hours=0)
    stated = Series.ordered(entries.at, formulas.urine_per_day(entries.value, hours))
    return chart.series("urine_daily").completed_by(stated)
