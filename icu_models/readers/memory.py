"""Refuses data that would not fit in memory, from its size and before the memory is taken."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace

import numpy as np

from icu_models.errors import Refusal
from icu_models.readers import limits
from icu_models.variables.records import Records, Timelines

# In bytes, rounded up from the peaks that `python -m benchmarks.memory` measures.
PER_BYTE_OF_TEXT = 7
PER_CELL = 12
PER_FILLED_CELL = 75
PER_DISTINCT_CELL = 100
PER_DISCARD = 100
PER_STAY = 4_500
PER_VALUE = 60
PER_HOUR = 1_100
PER_RESOURCE = 2_500  # of FHIR
PER_EXCEL_CELL = 300


@dataclass(frozen=True)
class Room:
    size: int
    refusal: str


COMMAND = Room(
    limits.COMMAND_BYTES,
    "This is too much data to work on in 4 GB of memory. Split it by stay and give each part on its"
    " own, or remove the columns that are not needed.",
)
APP = Room(
    limits.APP_BYTES,
    "This is too much data for the app, whose memory all its visitors share. Check the times and"
    " their unit, split it by stay, or use the command line, which takes more.",
)
_room = ContextVar("room", default=COMMAND)


@contextmanager
def within(room: Room | None = None, taken: int = 0) -> Iterator[None]:
    """Allow only `room`, or the present one, less what is already `taken`."""
    room = room or _room.get()
    token = _room.set(replace(room, size=room.size - taken))
    try:
        yield
    finally:
        _room.reset(token)


def fits(size: float) -> bool:
    return size <= _room.get().size


def require(size: float) -> None:
    if not fits(size):
        raise Refusal(_room.get().refusal)


def to_score(records: Records, *, hourly: bool) -> np.ndarray:
    """About how many bytes it takes to score each stay, and if `hourly` each of its hours."""
    count = len(records.stays)
    values, hours = np.zeros(count), np.zeros(count)
    for frame in records.observations.values() if isinstance(records, Timelines) else ():
        stay = frame["stay"].to_numpy()
        values += np.bincount(stay, minlength=count)
        if hourly:
            # Observations are in order, so a stay's last one is its latest.
            last = np.flatnonzero(np.diff(stay, append=count))
            hours[stay[last]] = np.fmax(hours[stay[last]], frame["hours"].to_numpy()[last])
    return PER_STAY + PER_VALUE * values + PER_HOUR * hours


def require_room_for_all(records: Records, *, hourly: bool = False) -> Records:
    """For work on all the stays at once. A whole database may take what its machine has."""
    if "source" not in records.stays:
        require(to_score(records, hourly=hourly).sum())
    return records
