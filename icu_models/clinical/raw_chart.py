"""Timelines as arrays, with no rule applied."""

from functools import cached_property

import numpy as np

from icu_models.clinical.series import Series
from icu_models.variables.records import Timelines


class RawChart:
    """The entries of every stay, as they were read."""

    def __init__(self, timelines: Timelines) -> None:
        self.timelines = timelines
        self.stays = timelines.stays

    def charted(self, name: str) -> Series:
        """The entries as they were read, with nothing derived."""
        frame = self.timelines.observations.get(name)
        if frame is None:
            return Series.empty()
        hours, value = (frame[column].to_numpy(float) for column in ("hours", "value"))
        return Series(frame["stay"].to_numpy(), hours, value)

    def detail(self, name: str, column: str) -> np.ndarray:
        """What the source says of each charted entry (see `Timelines`), or NaN."""
        frame = self.timelines.observations.get(name)
        if frame is None:
            return np.empty(0)
        return frame[column].to_numpy(float) if column in frame else np.full(len(frame), np.nan)

    def flagged(self, name: str, column: str) -> np.ndarray:
        return self.detail(name, column) > 0

    def ends(self, name: str) -> np.ndarray:
        """Each charted entry's own end, or NaN."""
        return self.detail(name, "end")

    def recorded(self, *names: str) -> np.ndarray:
        """For each stay, whether any of these variables has an entry, even a no or a zero."""
        found = np.zeros(len(self.stays), bool)
        for name in names:
            found[self.charted(name).stay] = True
        return found

    @cached_property
    def extent(self) -> tuple[np.ndarray, np.ndarray]:
        """The hours of each stay's first and last entries, NaN where it has none."""
        first, last = np.full((2, len(self.stays)), np.nan)
        for frame in self.timelines.observations.values():
            stay, hours = frame["stay"].to_numpy(), frame["hours"].to_numpy()
            opens = np.flatnonzero(np.diff(stay, prepend=-1))
            closes = np.flatnonzero(np.diff(stay, append=-1))
            first[stay[opens]] = np.fmin(first[stay[opens]], hours[opens])
            last[stay[closes]] = np.fmax(last[stay[closes]], hours[closes])
        return first, last
