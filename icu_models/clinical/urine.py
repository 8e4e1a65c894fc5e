"""How much urine was collected in a window, and over how long."""

import numpy as np

from icu_models.clinical import formulas
from icu_models.clinical.chart import Chart
from icu_models.clinical.series import Series, Windows, reduce_slices

LONGEST_COLLECTION = 24
# Times the usual wait of the entries that follow, with as many times less urine an hour.
LATE = 2
SETTLING_HOURS = 4  # no first entry within this time is late


def collected(chart: Chart, windows: Windows) -> tuple[np.ndarray, np.ndarray]:
    """The mL of each window's entries, and the hours that they cover.

    An entry covers its own `urine_hours`, else the time since the one before it or since admission.
    One charted at or before admission, or after a silence of over a day, covers an unknown time and
    only starts the clock. So does a first entry that is too late, and too small, to hold all the
    urine since admission.
    """
    entries = chart.series("urine_output")
    stated = chart.series("urine_hours").latest(entries.at, valid_hours=0)
    is_total = stated >= LONGEST_COLLECTION
    entries, stated = entries.where(~is_total), stated[~is_total]
    follows = np.diff(entries.stay, prepend=-1) == 0
    covers = formulas.otherwise(
        stated, entries.hours - np.where(follows, np.roll(entries.hours, 1), 0)
    )
    timed = (entries.hours > 0) & (covers <= LONGEST_COLLECTION)

    def summed(chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        low, high = entries.where(chosen).bounds(windows)
        volume, hours = (
            reduce_slices(np.add, values[chosen], low, high) for values in (entries.value, covers)
        )
        return volume, hours, high - low

    volume, hours, count = summed(timed)
    first = timed & ~follows & np.isnan(stated) & (entries.hours > SETTLING_HOURS)
    if not first.any():
        return volume, hours
    first_volume, first_hours, _ = summed(first)
    later_volume, later_hours = volume - first_volume, hours - first_hours
    later_entries = count - 1
    # Multiplied out, since there may be no later entry.
    late = first_hours * later_entries > LATE * later_hours
    small = first_volume * later_hours * LATE < later_volume * first_hours
    unlikely = late & small
    return np.where(unlikely, later_volume, volume), np.where(unlikely, later_hours, hours)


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
