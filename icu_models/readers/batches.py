"""Records in groups of whole stays, so that the work on them needs little memory."""

from collections.abc import Iterator

import numpy as np

from icu_models.readers import limits
from icu_models.readers.sources.combine import subset
from icu_models.variables.records import Records, Timelines


def memory_for(records: Records, *, hourly: bool = True) -> int:
    """About how many bytes it takes to score all the stays at once, and if `hourly` every hour."""
    return int(_memory_by_stay(records, hourly).sum())


def in_batches(records: Records, *, hourly: bool) -> Iterator[Records]:
    """A stay's results do not depend on the other stays, so any grouping gives the same ones."""
    batch = np.cumsum(_memory_by_stay(records, hourly)) // limits.BATCH_BYTES
    if not batch.any():
        yield records
        return
    for number in np.unique(batch):
        yield subset(records, batch == number)  # type: ignore[type-var]


def _memory_by_stay(records: Records, hourly: bool) -> np.ndarray:
    count = len(records.stays)
    values, hours = np.zeros(count), np.zeros(count)
    for frame in records.observations.values() if isinstance(records, Timelines) else ():
        stay = frame["stay"].to_numpy()
        values += np.bincount(stay, minlength=count)
        if hourly:
            # Observations are in order, so a stay's last one is its latest.
            last = np.flatnonzero(np.diff(stay, append=count))
            hours[stay[last]] = np.fmax(hours[stay[last]], frame["hours"].to_numpy()[last])
    return limits.BYTES_PER_STAY + limits.BYTES_PER_VALUE * values + limits.BYTES_PER_HOUR * hours
