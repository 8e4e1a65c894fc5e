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
        # A no that lasts no time shows only that the state is recorded.
        changes = entries.where((entries.value > 0) | (end != entries.hours))
        until = np.where(np.isnan(end), np.fmin(changes.next_after(entries.at), np.inf), end)
        stated = cls(entries.stay, entries.hours, np.maximum(until, entries.hours), entries.value)
        return cls.union(stated.where(stated.value > 0))

    @classmethod
    def stacked(cls, *parts: "Spans") -> "Spans":
        columns = ("stay", "start", "end", "value")
        return cls(*(np.concatenate([getattr(part, name) for part in parts]) for name in columns))

    @classmethod
    def added(cls, *parts: "Spans", least: float = 0) -> "Spans":
        """The sum over time of stretches in any order, and `least` or more while any runs."""
        every = cls.stacked(*parts)
        if not len(every):
            return every
        keys = np.concatenate(every._keys)
        order = np.argsort(keys, kind="stable")
        closes = np.flatnonzero(np.diff(keys[order], append=2**62))
        # Whole millionths add up and cancel exactly, however many stays come before.
        steps = np.rint(every.value * 1e6).astype(np.int64)
        level = np.cumsum(np.append(steps, -steps)[order])[closes] / 1e6
        running = np.cumsum(np.where(order < len(every), 1, -1))[closes] > 0
        level = np.maximum(level, least * running)
        changes = np.flatnonzero(np.diff(level, prepend=0))
        edges, level = order[closes[changes]], level[changes]
        stay, hours = every.stay[edges % len(every)], np.append(every.start, every.end)[edges]
        return cls(stay, hours, np.roll(hours, -1), level).where(level > 0)

    @classmethod
    def union(cls, *parts: "Spans") -> "Spans":
        """1 wherever any of the stretches runs. Those that touch become one."""
        every = cls.stacked(*parts)
        if not len(every):
            return every
        order = np.argsort(every._keys[0], kind="stable")
        starts, ends = (keys[order] for keys in every._keys)
        first = np.flatnonzero(np.append(True, starts[1:] > np.maximum.accumulate(ends)[:-1]))
        last_end, opening = np.maximum.reduceat(every.end[order], first), order[first]
        return cls(every.stay[opening], every.start[opening], last_end, np.ones(len(first)))

    def without(self, other: "Spans") -> "Spans":
        """1 wherever these stretches run and `other` does not."""
        return Spans.added(Spans.union(self), Spans.union(other).valued(-1))

    def during(self, other: "Spans") -> "Spans":
        """These stretches with their values, wherever `other` runs too."""
        top = self.value.max(initial=0)
        lowered = Spans.added(self, self.without(other).valued(-top))
        return lowered.where(lowered.value > 0)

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
