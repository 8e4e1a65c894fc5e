"""What follows from a stay's dates: its age, and whether a midnight is only a date."""

import numpy as np
import pandas as pd

from icu_models.readers.fields.dates import DAY
from icu_models.readers.tables.clock import StayClock
from icu_models.readers.tables.intervals import DAY_HOURS
from icu_models.readers.tables.stays import as_datetimes
from icu_models.readers.tables.table import Table
from icu_models.variables.dictionary import VARIABLES


def mark_midnights_as_dates(
    moment: pd.DataFrame, clock: StayClock, hours: dict[Table, np.ndarray]
) -> int:
    """An end at midnight with later entries that day is a date. Returns how many there are."""
    seconds, count = moment["seconds"].to_numpy(), len(moment)
    at_midnight = (seconds % DAY == 0) & ~moment["date_only"].to_numpy()
    if not at_midnight.any():
        return 0
    end = clock.since_zero(seconds, moment["offset"].to_numpy(), np.arange(count))
    end = np.append(np.where(at_midnight, end, np.nan), np.nan)
    is_date = np.zeros(count, dtype=bool)
    for table, at in hours.items():
        later = at - end[table.stay]
        is_date[table.stay[(later > 0) & (later < DAY_HOURS)]] = True
    moment["date_only"] |= is_date
    return int(is_date.sum())


def ages_at(admitted: np.ndarray, born: np.ndarray, notes: list[str]) -> np.ndarray:
    """Completed years, from seconds since 1970."""
    start, birth = (pd.DatetimeIndex(as_datetimes(seconds)) for seconds in (admitted, born))
    before_birthday = start.month * 32 + start.day < birth.month * 32 + birth.day
    age = np.array(start.year - birth.year - before_birthday, dtype=float)
    impossible = VARIABLES["age"].impossible(age)
    causes = {
        "without admitted_at": np.isnan(admitted) & ~np.isnan(born),
        "in which it lies after the admission, or over 120 years before": impossible,
    }
    notes += [
        f"date_of_birth gives no age in {stays.sum():,} of the stays, {cause}."
        for cause, stays in causes.items()
        if stays.any()
    ]
    return np.where(impossible, np.nan, age)
