"""When a state held or a drug ran."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from icu_models.clinical.series import Points, Series, Windows, reduce_slices


@dataclass(frozen=True, eq=False)
class Spans:
    """Stretches from `start` to just before `end`, with `value` > 0.

    A query needs them in order and not overlapping, as `added` and `union` leave them.
    """

    stay: np.ndarray
    start: np.ndarray
    end: np.ndarray
    value: np.ndarray

    @classmethod
    def of_state(cls, entries: Series, end: np.ndarray) -> "Spans":
        """A state holds until its own end, else until changed. Yes beats no at one time."""
        until = np.where(np.isnan(end), np.fmin(entries.next_after(entries.at), np.inf), end)
        holds = entries.value > 0
        starts, until = entries.at.where(holds), np.maximum(until, entries.hours)[holds]
        if not len(starts):
            return cls(starts.stay, starts.hours, until, until)
        reached = np.maximum.accumulate(Points(starts.stay, until).key)
        first = np.flatnonzero(np.append(True, starts.key[1:] > reached[:-1]))
        last_end = np.maximum.reduceat(until, first)
        return cls(starts.stay[first], starts.hours[first], last_end, np.ones(len(first)))

    @classmethod
    def stacked(cls, *parts: "Spans") -> "Spans":
        columns = ("stay", "start", "end", "value")
        return cls(*(np.concatenate([getattr(part, name) for part in parts]) for name in columns))

    @classmethod
    def added(cls, *parts: "Spans") -> "Spans":
        """The sum over time of stretches that may overlap and come in any order."""
        every = cls.stacked(*parts)
        if not len(every):
            return every
        edges, value = (
            Points(np.tile(every.stay, 2), np.append(every.start, every.end)),
            every.value,
        )
        _, first, place = np.unique(edges.key, return_index=True, return_inverse=True)
        # Whole millionths add up and cancel exactly, however many stays come before.
        steps = np.zeros(len(first), np.int64)
        np.add.at(steps, place, np.rint(np.append(value, -value) * 1e6).astype(np.int64))
        edges, level = edges.where(first[steps != 0]), np.cumsum(steps[steps != 0]) / 1e6
        return cls(edges.stay, edges.hours, np.roll(edges.hours, -1), level).where(level > 0)

    @classmethod
    def union(cls, *parts: "Spans") -> "Spans":
        """1 wherever any of the stretches runs."""
        return cls.added(cls.added(*(part.valued(1) for part in parts)).valued(1))

    def without(self, other: "Spans") -> "Spans":
        """1 wherever these stretches run and `other` does not."""
        return Spans.added(Spans.union(self), Spans.union(other).valued(-1))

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
