"""As-of and window queries over one variable of many stays, all at once."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

_LAST_SECOND = 2**31 - 1
_SEARCHED_AT_ONCE = 2048


@dataclass(frozen=True, eq=False)
class Points:
    """Moments: a stay and its hours since admission."""

    stay: np.ndarray
    hours: np.ndarray

    def __len__(self) -> int:
        return len(self.stay)

    @cached_property
    def key(self) -> np.ndarray:
        """Whole seconds under the stay's number, so that one sorted array orders every stay."""
        seconds = np.clip(np.rint(self.hours * 3600.0), -_LAST_SECOND, _LAST_SECOND)
        return (self.stay.astype(np.int64) << 32) + seconds.astype(np.int64)

    @cached_property
    def is_ordered(self) -> bool:
        return bool((self.key[1:] >= self.key[:-1]).all())

    def preceding(self, hours: float) -> "Windows":
        return Windows(self.stay, self.hours - hours, self.hours)

    def where(self, chosen: np.ndarray | slice) -> "Points":
        return Points(self.stay[chosen], self.hours[chosen])


@dataclass(frozen=True, eq=False)
class Windows:
    """Stretches of time after `start`, up to and including `end`."""

    stay: np.ndarray
    start: np.ndarray
    end: np.ndarray
    includes_start: bool = False

    def __len__(self) -> int:
        return len(self.stay)

    @cached_property
    def opening(self) -> Points:
        return Points(self.stay, self.start)

    @cached_property
    def closing(self) -> Points:
        return Points(self.stay, self.end)


def places(keys: np.ndarray, wanted: np.ndarray, side: Literal["left", "right"]) -> np.ndarray:
    """As `np.searchsorted`. Neighbours in `wanted` lie close, so each run searches few keys."""
    if len(wanted) <= _SEARCHED_AT_ONCE or len(keys) <= _SEARCHED_AT_ONCE:
        return keys.searchsorted(wanted, side)
    starts, found = np.arange(0, len(wanted), _SEARCHED_AT_ONCE), np.empty(len(wanted), np.intp)
    lows = keys.searchsorted(np.minimum.reduceat(wanted, starts), side)
    highs = keys.searchsorted(np.maximum.reduceat(wanted, starts), side)
    for start, low, high in zip(starts.tolist(), lows.tolist(), highs.tolist(), strict=True):
        run = slice(start, start + _SEARCHED_AT_ONCE)
        np.add(keys[low:high].searchsorted(wanted[run], side), low, out=found[run])
    return found


def reduce_slices(
    operation: np.ufunc, values: np.ndarray, low: np.ndarray, high: np.ndarray
) -> np.ndarray:
    """`operation` over each `values[low:high]`, and NaN where that is empty."""
    result = np.full(len(low), np.nan)
    filled = np.flatnonzero(high > low)
    if len(filled):
        edges = np.column_stack([low[filled], high[filled]]).ravel()
        result[filled] = operation.reduceat(np.append(values, 0), edges)[::2]
    return result


@dataclass(frozen=True, eq=False)
class Series:
    """Readings sorted by stay and time. A query gives one value per row, NaN for no reading."""

    stay: np.ndarray
    hours: np.ndarray
    value: np.ndarray

    @classmethod
    def empty(cls) -> "Series":
        return cls(np.empty(0, np.int64), np.empty(0), np.empty(0))

    @classmethod
    def ordered(cls, points: Points, value: np.ndarray) -> "Series":
        """From readings in any order, leaving out the missing ones."""
        known = np.flatnonzero(~np.isnan(value))
        order = known[np.argsort(points.key[known], kind="stable")]
        return cls(points.stay[order], points.hours[order], value[order])

    def __len__(self) -> int:
        return len(self.stay)

    @cached_property
    def at(self) -> Points:
        return Points(self.stay, self.hours)

    def where(self, chosen: np.ndarray | slice) -> "Series":
        return Series(self.stay[chosen], self.hours[chosen], self.value[chosen])

    def joined(self, other: "Series") -> "Series":
        if not len(other):
            return self
        points = Points(np.append(self.stay, other.stay), np.append(self.hours, other.hours))
        return Series.ordered(points, np.append(self.value, other.value))

    def completed_by(self, other: "Series") -> "Series":
        """These readings, and `other`'s at the times that these lack."""
        return self.joined(other.where(self.age(other.at) != 0))

    @cached_property
    def one_per_time(self) -> "Series":
        """Readings at one time averaged, so that row order in a file never matters."""
        first = np.flatnonzero(np.diff(self.at.key, prepend=-(2**62)))
        if len(first) == len(self):
            return self
        mean = np.add.reduceat(self.value, first) / np.diff(first, append=len(self))
        return Series(self.stay[first], self.hours[first], mean)

    def added_per_time(self) -> "Series":
        first = np.flatnonzero(np.diff(self.at.key, prepend=-(2**62)))
        if len(first) == len(self):
            return self
        return Series(self.stay[first], self.hours[first], np.add.reduceat(self.value, first))

    def next_after(self, points: Points) -> np.ndarray:
        """The hour of the stay's first reading that is later than each point."""
        position = np.searchsorted(self.at.key, points.key, side="right")
        found = np.append(self.stay, -1)[position] == points.stay
        return np.where(found, np.append(self.hours, np.nan)[position], np.nan)

    def last_before(self, points: Points) -> tuple[np.ndarray, np.ndarray]:
        """The position and the age in hours of the last reading at or before each point."""
        position = self._up_to(points) - 1
        if not len(self):
            return position, np.full(len(points), np.nan)
        found = (position >= 0) & (self.stay[position] == points.stay)
        return position, np.where(found, (points.key - self.at.key[position]) / 3600, np.nan)

    def age(self, points: Points) -> np.ndarray:
        """Hours since the last reading."""
        return self.last_before(points)[1]

    def latest(self, points: Points, valid_hours: float = np.inf) -> np.ndarray:
        """The last reading, unless it is more than `valid_hours` old."""
        series = self.one_per_time
        position, age = series.last_before(points)
        return np.where(age <= valid_hours, series.value[position], np.nan) if len(self) else age

    def bounds(self, windows: Windows) -> tuple[np.ndarray, np.ndarray]:
        """Where each window's readings begin and end."""
        return self._up_to(windows.opening, windows.includes_start), self._up_to(windows.closing)

    def _up_to(self, points: Points, before: bool = False) -> np.ndarray:
        """How many readings come before each point, or at it unless `before`."""
        if not len(self):
            return np.zeros(len(points), np.intp)
        if 2 * len(self) > len(points) or not points.is_ordered:
            return places(self.at.key, points.key, "left" if before else "right")
        # It is quicker to place the few readings among the many points.
        found = places(points.key, self.at.key, "right" if before else "left")
        return np.repeat(np.arange(len(self) + 1), np.diff(found, prepend=0, append=len(points)))

    def lowest(self, windows: Windows) -> np.ndarray:
        return reduce_slices(np.minimum, self.value, *self.bounds(windows))

    def highest(self, windows: Windows) -> np.ndarray:
        return reduce_slices(np.maximum, self.value, *self.bounds(windows))

    def total(self, windows: Windows) -> np.ndarray:
        return reduce_slices(np.add, self.value, *self.bounds(windows))

    def count(self, windows: Windows) -> np.ndarray:
        low, high = self.bounds(windows)
        return high - low

    def mean(self, windows: Windows) -> np.ndarray:
        low, high = self.bounds(windows)
        return reduce_slices(np.add, self.value, low, high) / np.maximum(high - low, 1)

    def first(self, windows: Windows) -> np.ndarray:
        low, high = self.one_per_time.bounds(windows)
        return np.where(high > low, np.append(self.one_per_time.value, np.nan)[low], np.nan)

    def last(self, windows: Windows) -> np.ndarray:
        low, high = self.one_per_time.bounds(windows)
        return np.where(high > low, np.append(self.one_per_time.value, np.nan)[high - 1], np.nan)
