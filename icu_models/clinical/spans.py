"""When a state held or a drug ran."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from icu_models.clinical.series import Points, Series, Windows, reduce_slices


@dataclass(frozen=True, eq=False)
class Spans:
    """Stretches from `start` to just before `end`, in order, not overlapping, with `value` > 0."""

    stay: np.ndarray
    start: np.ndarray
    end: np.ndarray
    value: np.ndarray

    @classmethod
    def of_infusion(cls, entries: Series, end: np.ndarray, lapse_hours: float) -> "Spans":
        """A rate holds until the next entry or its own end; with neither, it lapses."""
        until = np.fmin(_next_entry(entries), end)
        until = np.where(np.isnan(until), entries.hours + lapse_hours, until)
        running = entries.value > 0
        until = np.maximum(until, entries.hours)
        return cls(*(a[running] for a in (entries.stay, entries.hours, until, entries.value)))

    @classmethod
    def of_state(cls, entries: Series, end: np.ndarray) -> "Spans":
        """A state holds until its own end, else until changed. Touching stretches become one."""
        until = np.where(np.isnan(end), np.fmin(_next_entry(entries), np.inf), end)
        holds = entries.value > 0
        starts, until = entries.at.where(holds), np.maximum(until, entries.hours)[holds]
        if not len(starts):
            return cls(starts.stay, starts.hours, until, until)
        reached = np.maximum.accumulate(Points(starts.stay, until).key)
        first = np.flatnonzero(np.append(True, starts.key[1:] > reached[:-1]))
        last_end = np.maximum.reduceat(until, first)
        return cls(starts.stay[first], starts.hours[first], last_end, np.ones(len(first)))

    @classmethod
    def added(cls, *parts: "Spans") -> "Spans":
        """The sum over time of stretches that may overlap and come in any order."""
        stay, start, end, value = (
            np.concatenate([getattr(part, name) for part in parts])
            for name in ("stay", "start", "end", "value")
        )
        edges = Points(np.tile(stay, 2), np.append(start, end))
        _, first, place = np.unique(edges.key, return_index=True, return_inverse=True)
        # Whole millionths add up and cancel exactly, however many stays come before.
        steps = np.zeros(len(first), np.int64)
        np.add.at(steps, place, np.rint(np.append(value, -value) * 1e6).astype(np.int64))
        edges, level = edges.where(first[steps != 0]), np.cumsum(steps[steps != 0]) / 1e6
        return cls(edges.stay, edges.hours, np.roll(edges.hours, -1), level).where(level > 0)

    def valued(self, value: np.ndarray | float) -> "Spans":
        return Spans(self.stay, self.start, self.end, np.broadcast_to(value, len(self)))

    def __len__(self) -> int:
        return len(self.stay)

    @cached_property
    def _keys(self) -> tuple[np.ndarray, np.ndarray]:
        return Points(self.stay, self.start).key, Points(self.stay, self.end).key

    def _highest(self, since: Points, until: Points) -> np.ndarray:
        if not len(self):
            return np.zeros(len(since))
        starts, ends = self._keys
        low = np.searchsorted(ends, since.key, side="right")
        high = np.searchsorted(starts, until.key, side="right")
        return np.nan_to_num(reduce_slices(np.maximum, self.value, low, high))

    def at(self, points: Points) -> np.ndarray:
        """The value in force at each point, or 0."""
        return self._highest(points, points)

    def highest(self, windows: Windows) -> np.ndarray:
        """The highest value in force at any time in each window, or 0."""
        return self._highest(windows.opening, windows.closing)

    def where(self, chosen: np.ndarray | slice) -> "Spans":
        return Spans(self.stay[chosen], self.start[chosen], self.end[chosen], self.value[chosen])


def _next_entry(entries: Series) -> np.ndarray:
    following = np.full(len(entries), np.nan)
    following[:-1] = np.where(np.diff(entries.stay) == 0, entries.hours[1:], np.nan)
    return following
