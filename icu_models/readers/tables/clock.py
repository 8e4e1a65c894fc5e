"""Hour 0 of each stay, and every time as hours from it."""

import numpy as np
import pandas as pd

from icu_models.errors import Refusal
from icu_models.readers import limits
from icu_models.readers.fields.dates import DAY
from icu_models.readers.fields.times import Scale, Times
from icu_models.readers.tables.table import Table
from icu_models.variables.variable import tidy

VITAL_SIGNS = frozenset(
    {"heart_rate", "respiratory_rate", "systolic_bp", "diastolic_bp", "mean_arterial_pressure"}
    | {"temperature", "spo2"}
)
CHARTED_BEFORE_ADMISSION = 2 * 3600  # how early an undated first entry may be
STRAY_SECONDS = 7 * DAY


class StayClock:
    """Hour 0 is `admitted_at`, or else the first vital sign."""

    def __init__(self, tables: list[Table], admitted: pd.DataFrame, notes: list[str]) -> None:
        timed = admitted["seconds"].where(~admitted["date_only"])
        # The entry after the last stay answers for rows that belong to none.
        self.zero = np.append(timed, np.nan)
        self.offset = np.append(admitted["offset"], np.nan)
        self.time_of_day = np.full(len(self.zero), np.nan)  # of hour 0, in a table without dates
        self.notes = notes
        _check_scales(tables)
        if dated := [table for table in tables if table.times["time"].scale is Scale.MOMENT]:
            counted = [table for table in tables if table not in dated]
            self._start(dated, counted, admitted["seconds"].to_numpy())

    def hours(self, table: Table, role: str = "time") -> np.ndarray:
        times = table.times[role]
        if times.scale is Scale.ELAPSED:
            return tidy(times.seconds / 3600)
        if times.scale is Scale.CLOCK:
            return tidy(self._from_times_of_day(table, times) / 3600)
        return self.since_zero(times.seconds, times.offset, table.stay)

    def since_zero(self, seconds: np.ndarray, offset: np.ndarray, stay: np.ndarray) -> np.ndarray:
        """A time without a zone is taken to be on the same wall clock as the other."""
        clock_change = np.nan_to_num(offset - self.offset[stay])
        return tidy((seconds - self.zero[stay] - clock_change) / 3600)

    def _start(self, dated: list[Table], counted: list[Table], admission_day: np.ndarray) -> None:
        rows = pd.concat(map(_dated_rows, dated), ignore_index=True)
        rows = rows[(rows["stay"] >= 0) & rows["seconds"].notna()]
        rows["instant"] = rows["seconds"] - rows["offset"].fillna(0)
        # A mistyped year must not become the first vital sign.
        middle = rows.groupby("stay")["instant"].quantile(0.5, interpolation="higher")
        near = (rows["instant"] - middle.reindex(rows["stay"]).to_numpy()).abs()
        rows = rows[near <= limits.MAX_STAY_HOURS * 3600]
        rows["stray"] = _stray_first_times(rows)
        rows["early"] = rows["seconds"] < admission_day[rows["stay"]]
        first = rows.sort_values(["early", "stray", "other", "instant"]).drop_duplicates("stay")
        stay = first["stay"].to_numpy()
        unzoned = ~np.isnan(self.zero[stay]) & np.isnan(self.offset[stay])
        if (unzoned & first["offset"].notna()).any():
            self.notes.append("admitted_at has no time zone, and was taken to be in the chart's.")
        self.offset[stay[unzoned]] = first["offset"][unzoned]
        # Hours since admission cannot be lined up with clock times without that admission's time.
        unknown = np.isnan(self.zero[stay])
        for table in counted:
            if np.isin(table.stay, stay[unknown]).any():
                raise Refusal(
                    f"{table.sheet.name} counts hours since admission, but {dated[0].sheet.name}"
                    " has dates and times. Add admitted_at, or use one kind of time in both."
                )
        self.zero[stay[unknown]] = first["seconds"][unknown]
        self.offset[stay[unknown]] = first["offset"][unknown]
        if count := unknown.sum():
            self.notes.append(
                f"Hour 0 is the first vital sign in {count:,} stay{'s' * int(count > 1)} with no"
                " time of admission (admitted_at)."
            )

    def _from_times_of_day(self, table: Table, times: Times) -> np.ndarray:
        """Rows are in time order, so a clock that runs back has passed midnight."""
        start = pd.Series(table.times["time"].seconds)
        by_stay = start.groupby(table.stay)
        step = (start - by_stay.ffill().groupby(table.stay).shift()) % DAY
        since_first = step.fillna(0).groupby(table.stay).cumsum()
        lead = by_stay.transform("first") - self.zero[table.stay] + CHARTED_BEFORE_ADMISSION
        first = (lead % DAY - CHARTED_BEFORE_ADMISSION).fillna(0)
        if times is table.times["time"]:
            self.time_of_day[table.stay] = (by_stay.transform("first") - first) % DAY
            self.notes.append(
                f"{table.sheet.name} has times without dates. They were read in order, from"
                " admitted_at or else from the first entry."
            )
        return (first + since_first + (times.seconds - start) % DAY).to_numpy()


def _stray_first_times(rows: pd.DataFrame) -> pd.Series:
    """One time, over a week before all the others, is a mistyped month and not the admission."""
    stay, instant = rows["stay"], rows["instant"]
    first = instant.groupby(stay).transform("min")
    later = instant.where(instant > first).groupby(stay)
    second, last = later.transform("min"), later.transform("max")
    return (instant == first) & (second - first > STRAY_SECONDS) & (last > second)


def _dated_rows(table: Table) -> pd.DataFrame:
    other = np.full(len(table.sheet), 2)
    for field in table.fields:
        rows = field.rows[field.present]
        other[rows] = np.minimum(other[rows], field.name not in VITAL_SIGNS)
    times = table.times["time"]
    return pd.DataFrame(
        {"stay": table.stay, "seconds": times.seconds, "offset": times.offset, "other": other}
    )


def _check_scales(tables: list[Table]) -> None:
    for table in tables:
        time = table.times["time"]
        column = time.fields[0].column
        if np.isnan(time.seconds).all():
            raise Refusal(
                f'{table.sheet.name}: "{column}" holds no readable time. Give hours since ICU'
                " admission, or dates and times such as 2024-01-31 08:30."
            )
        if time.scale is Scale.DATE:
            raise Refusal(
                f'{table.sheet.name}: "{column}" has dates without times, so its values cannot be'
                " placed in an hour. Add a time column; or remove the dates, if the values are"
                " the worst of the first day."
            )
        if time.scale is Scale.CLOCK and len(tables) > 1:
            raise Refusal(
                f'{table.sheet.name}: "{column}" has times without dates, which cannot be lined up'
                " with another table. Add a date column."
            )
