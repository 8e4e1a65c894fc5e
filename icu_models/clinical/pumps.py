"""From one drug's entries to the stretches in which it ran."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from icu_models.clinical.formulas import otherwise
from icu_models.clinical.raw_chart import RawChart
from icu_models.clinical.series import Points, Series
from icu_models.clinical.spans import Spans
from icu_models.variables.dictionary import CLOCKED_HOURS, DOSE_UNKNOWN, DRUGS, UNCLOCKED_HOURS

REPEATS_OF_A_CLOCK = 2  # one repeat may be only a new syringe
SHORTEST_INFUSION = 1 - 1e-4  # an hour, to the second
SECOND = 1 / 3600


@dataclass(frozen=True, eq=False)
class Pumps:
    """One drug. `runs` has a stretch for each entry, and they overlap where pumps ran together."""

    runs: Spans
    no_stop: Spans  # while a rate is held with no stop recorded
    lapsed: Spans  # from when such a rate is dropped until the next entry

    @classmethod
    def of(cls, chart: RawChart, drug: str, clocked_from: np.ndarray) -> "Pumps":
        """A spot check that the drug is running adds an unknown dose, where no rate is in force."""
        entries, end = chart.charted(drug), treatment_ends(chart, drug)
        if not len(entries):
            return cls(*[Spans(entries.stay, entries.hours, end, entries.value)] * 3)
        checks = chart.flagged(drug, "holds")
        pumps = cls._of_rates(entries.where(~checks), end[~checks], clocked_from)
        if not checks.any():
            return pumps
        seen = Spans(entries.stay, entries.hours, end, entries.value).where(checks)
        unrated = seen.where(seen.value > 0).without(pumps.runs).valued(DOSE_UNKNOWN)
        return replace(pumps, runs=Spans.stacked(pumps.runs, unrated))

    @classmethod
    def _of_rates(cls, entries: Series, end: np.ndarray, clocked_from: np.ndarray) -> "Pumps":
        """A rate holds until its own `end` or the next entry. Entries with ends are separate pumps.

        `clocked_from` is the hour from which each stay repeats unchanged rates.
        """
        is_open = np.isnan(end)
        # Neither a push nor a 0 that lasts no time ends the infusion beside it.
        passing = np.where(entries.value > 0, SHORTEST_INFUSION, SECOND) > end - entries.hours
        following = entries.where(~passing).next_after(entries.at)
        until = np.where(
            is_open, following, np.fmin(end, entries.where(is_open).next_after(entries.at))
        )
        clocked = clocked_from[entries.stay] <= entries.hours
        silence = following - entries.hours
        unstopped = is_open & (np.isnan(silence) | clocked & (silence > UNCLOCKED_HOURS))
        held = entries.hours + np.where(clocked, CLOCKED_HOURS, UNCLOCKED_HOURS)
        runs = Spans(entries.stay, entries.hours, np.where(unstopped, held, until), entries.value)
        running = entries.value > 0
        # Open rates at one time tell of one pump, and the highest comes last.
        running[is_open] &= np.diff(entries.at.key[is_open], append=2**62) > 0
        dropped = Spans(entries.stay, held, np.fmin(following, np.inf), np.ones(len(held)))
        unstopped &= running
        return cls(runs.where(running), runs.where(unstopped).valued(1), dropped.where(unstopped))

    @cached_property
    def sustained(self) -> np.ndarray:
        """Which runs belong to an infusion that went on for an hour, and so are no push doses."""
        runs = self.runs
        starts, ends = Points(runs.stay, runs.start), Points(runs.stay, runs.end)
        brief = runs.end - runs.start < SHORTEST_INFUSION
        if not brief.any():
            return ~brief
        titrated = np.isin(starts.key, ends.key) | np.isin(ends.key, starts.key)
        steady, last_second = Spans.union(runs.where(~brief)), Points(runs.stay, runs.end - SECOND)
        on_top = brief & ~titrated & (steady.at(starts) > 0) & (steady.at(last_second) > 0)
        episodes = Spans.union(runs)
        lasting = episodes.where(episodes.end - episodes.start >= SHORTEST_INFUSION)
        return (lasting.at(starts) > 0) & ~on_top & (runs.end > runs.start)


def total_rate(*runs: Spans) -> Spans:
    """The sum of the known rates, and DOSE_UNKNOWN while only unknown ones run."""
    every = Spans.stacked(*runs)
    known = np.where(every.value > DOSE_UNKNOWN, every.value, 0)
    return Spans.added(every.valued(known), least=DOSE_UNKNOWN)


def treatment_ends(chart: RawChart, name: str) -> np.ndarray:
    """When each entry of a drug or state ends by itself, or NaN."""
    entries, ends = chart.charted(name), chart.ends(name)
    if np.isfinite(ends).any():
        # An export gives its own moment as the end of whatever is still running.
        last = chart.extent[1][entries.stay]
        at_the_close = (entries.hours < last) & (ends > last - SECOND) & (ends <= np.ceil(last))
        # A record that death has closed is no such export.
        death = chart.stays.reindex(columns=["died_hours"]).to_numpy(float)[entries.stay, 0]
        at_the_close &= ~((ends < death - SECOND) & (death <= last + 1))
        replaced = entries.next_after(Points(entries.stay, last - SECOND)) > ends - SECOND
        ends = np.where(at_the_close & ~replaced & (entries.value > 0), ends + 1, ends)
    if (checks := chart.flagged(name, "holds")).any():
        lapse = entries.hours + chart.detail(name, "holds")
        following = entries.where(checks).next_after(entries.at)
        # A spot check that no other follows in time does not outlast a charted end.
        stops = Series.ordered(Points(entries.stay, np.nan_to_num(ends)), ends)
        alone = np.fmin(lapse, stops.next_after(entries.at))
        ends = np.where(checks, np.where(following <= lapse, following, alone), ends)
    return ends


def clocked_from(chart: RawChart) -> np.ndarray:
    """The hour from which each stay has been repeating unchanged rates, or infinity."""
    repeats = Series.empty()
    for drug in filter(chart.timelines.observations.__contains__, DRUGS):
        entries = chart.charted(drug)
        # Rates in mL/h are all one unknown dose, and differ only as they were given.
        given = otherwise(chart.detail(drug, "given"), entries.value)
        is_open = np.isnan(chart.ends(drug)) & ~chart.flagged(drug, "holds")
        rates = Series(entries.stay, entries.hours, given).where(is_open).one_per_time
        same = (np.diff(rates.stay) == 0) & (np.diff(rates.value) == 0) & (rates.value[1:] > 0)
        soon = np.diff(rates.hours) <= CLOCKED_HOURS + SECOND
        repeats = repeats.joined(rates.where(np.flatnonzero(same & soon) + 1))
    repeats = repeats.one_per_time
    earlier = np.arange(len(repeats)) - np.searchsorted(repeats.stay, repeats.stay)
    settling = repeats.where(earlier == REPEATS_OF_A_CLOCK - 1)
    hours = np.full(len(chart.stays), np.inf)
    hours[settling.stay] = settling.hours
    return hours
