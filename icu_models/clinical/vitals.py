"""Which readings of a vital sign count: the line before the cuff, and a monitor's hourly median."""

from dataclasses import dataclass

import numpy as np

from icu_models.clinical import formulas
from icu_models.clinical.raw_chart import RawChart
from icu_models.clinical.series import Points, Series

PRESSURES = ("systolic_bp", "diastolic_bp", "mean_arterial_pressure")
MONITORED = (*PRESSURES, "heart_rate", "respiratory_rate", "spo2", "temperature")
# Nobody charts by hand this many readings in a row, each this soon after the last.
FEED_READINGS = 24
FEED_MINUTES = 10


@dataclass(frozen=True, eq=False)
class Readings:
    """One vital sign. `medians` are those of `every` that stand for an hour of a monitor's."""

    every: Series
    medians: Series

    @classmethod
    def of(cls, chart: RawChart, name: str) -> "Readings":
        entries, cuff = chart.charted(name), chart.flagged(name, "cuff")
        counts = ~cuff
        if cuff.any():
            counts[cuff] = _line(chart, name).age(entries.at.where(cuff)) != 0
        medians, unchecked = Series.empty(), counts & ~chart.flagged(name, "checked")
        for kind in (unchecked & ~cuff, unchecked & cuff):
            if kind.any() and (fed := _from_a_monitor(entries.where(kind))).any():
                feed = kind.copy()
                feed[kind] = fed
                medians = medians.joined(_hourly_medians(entries.where(feed)))
                counts &= ~feed
        return cls((entries if counts.all() else entries.where(counts)).joined(medians), medians)


def mean_of(systolic: Series, diastolic: Series) -> Series:
    systolic = systolic.one_per_time
    lower = diastolic.latest(systolic.at, valid_hours=0)
    return Series.ordered(systolic.at, formulas.mean_pressure(systolic.value, lower))


def _line(chart: RawChart, name: str) -> Series:
    """The arterial readings. An arterial 110/70 gives a mean of its own."""
    line = chart.charted(name).where(~chart.flagged(name, "cuff"))
    if name == "mean_arterial_pressure":
        return line.joined(mean_of(_line(chart, "systolic_bp"), _line(chart, "diastolic_bp")))
    return line


def _from_a_monitor(readings: Series) -> np.ndarray:
    """In a stay with a long run of close readings, those of every hour that has close ones."""
    gaps = np.diff(readings.at.key)
    close = gaps <= FEED_MINUTES * 60
    if close.sum() < FEED_READINGS - 1:
        return np.zeros(len(readings), bool)
    edges = np.flatnonzero(np.diff(close, prepend=False, append=False))
    opens, closes = edges[::2], edges[1::2]
    times = np.append(0, np.cumsum(gaps > 0))
    fed_stays = readings.stay[opens[times[closes] - times[opens] >= FEED_READINGS - 1]]
    crowded = (np.append(close, False) | np.append(False, close)) & np.isin(
        readings.stay, fed_stays
    )
    hour = np.cumsum(np.diff(_hour_key(readings), prepend=0) != 0)
    return np.bincount(hour, crowded)[hour] > 0


def _hour_key(readings: Series) -> np.ndarray:
    return Points(readings.stay, np.ceil(np.round(readings.hours, 4))).key


def _hourly_medians(feed: Series) -> Series:
    """Each hour's median, at the time of the hour's last reading, when it is known."""
    key = _hour_key(feed)
    opens = np.flatnonzero(np.diff(key, prepend=-(2**62)))
    closes = np.append(opens[1:], len(feed)) - 1
    ranked = feed.value[np.lexsort((feed.value, key))]
    median = (ranked[(opens + closes) // 2] + ranked[(opens + closes + 1) // 2]) / 2
    return Series(feed.stay[closes], feed.hours[closes], median)
