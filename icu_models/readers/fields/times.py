"""When things happened: hours since admission, or dates and times in one column or two."""

from dataclasses import dataclass, replace
from enum import Enum

import numpy as np

from icu_models.errors import Refusal
from icu_models.readers.fields.dates import DAY, Written, in_the_past, parse_dates
from icu_models.readers.fields.field import Field
from icu_models.readers.fields.numerals import parse_numerals
from icu_models.readers.fields.thousands import settled_values
from icu_models.readers.mapping import Mapping
from icu_models.variables.answers import is_missing
from icu_models.variables.spelling import fold
from icu_models.variables.units import CLOCK, find_unit

EXCEL_1970 = 25569
EXCEL_DAYS = (20_000, 130_000)  # far beyond the longest stay in hours
EXCEL_BIRTHDAYS = (2_200, 130_000)  # above any year of birth
UNIX_SECONDS = (1e8, 9e9)


class Scale(Enum):
    ELAPSED = "hours since admission"
    MOMENT = "date and time"
    DATE = "date"
    CLOCK = "time of day"


@dataclass(frozen=True)
class Times:
    """For each row of a sheet, seconds: from admission, from 1970 on the wall, or from midnight."""

    scale: Scale
    seconds: np.ndarray
    offset: np.ndarray  # from UTC; NaN where no zone was given
    fields: tuple[Field, ...]
    order: str = ""  # "dmy" or "mdy", where the sheet's dates have one


def read_times(candidates: dict[str, list[Field]], mapping: Mapping) -> dict[str, Times]:
    """The times that one sheet gives for each name, from its best column or pair of columns."""
    fields = [field for group in candidates.values() for field in group]
    written = {field: parse_dates(field.cells) for field in fields if not _all_numbers(field)}
    order = _date_order(written, mapping)
    found = {}
    for name, group in candidates.items():
        ranked = sorted(group, key=lambda field: (not len(field.rows), field.label.rank))
        read = [_one_column(field, written.get(field), order, mapping) for field in ranked]
        found[name] = best = replace(_best(read, mapping), order=order)
        for field in best.fields:
            field.unit_shown = best.scale.value
    return found


def _all_numbers(field: Field) -> bool:
    """Numbers, other than dates such as 20240131."""
    if field.cells.is_numeric:
        return not (field.cells.distinct.to_numpy(zero_copy_only=False) >= 1e7).any()
    return bool(field.cells.matching(r"^-?[0-9]{1,7}([.,][0-9]+)?$").all())


def _date_order(written: dict[Field, Written], mapping: Mapping) -> str:
    only_dmy = [
        f for f, w in written.items() if (np.isnan(w.month_first) > np.isnan(w.day_first)).any()
    ]
    only_mdy = [
        f for f, w in written.items() if (np.isnan(w.day_first) > np.isnan(w.month_first)).any()
    ]
    doubtful = [f for f, w in written.items() if (np.abs(w.day_first - w.month_first) > 0).any()]
    stated = mapping.date_order or next(
        (f.label.date_order for f in written if f.label.date_order), ""
    )
    proved = "dmy" if only_dmy and not only_mdy else "mdy" if only_mdy and not only_dmy else ""
    if stated and proved and stated != proved:
        field = (only_dmy + only_mdy)[0]
        raise Refusal(
            f'{field.sheet.name}: "{field.column}" has dates that cannot be {stated}. Use'
            f" --date-order {proved}, or write dates as 2024-01-31."
        )
    if stated or proved or not (doubtful or only_dmy):
        return stated or proved
    field = (doubtful or only_dmy)[0]
    trouble = "has both day-first and month-first dates" if only_dmy else "can be read both ways"
    raise field.ask(
        f'"{field.column}" {trouble}. Does the day or the month come first?',
        "Add --date-order dmy or --date-order mdy, or write dates as 2024-01-31.",
        {
            "Day first (31/01/2024)": replace(mapping, date_order="dmy"),
            "Month first (01/31/2024)": replace(mapping, date_order="mdy"),
        },
    )


def _one_column(field: Field, written: Written | None, order: str, mapping: Mapping) -> Times:
    nothing = np.full(len(field.cells.distinct), np.nan)
    written = written or Written(nothing, nothing, nothing, nothing)
    date = written.month_first if order == "mdy" else written.day_first
    clock, offset = written.clock, written.offset
    if field.name == "date_of_birth":
        date = in_the_past(date, ~field.cells.matching(r"\d{4}"))
    elapsed = nothing
    if (rest := np.isnan(date) & np.isnan(clock)).any():
        elapsed, stamp = _numbers(field, rest, mapping)
        stamped = ~np.isnan(stamp)
        date = np.where(stamped, stamp // DAY * DAY, date)
        clock = np.where(stamped & (stamp % DAY > 0).any(), stamp % DAY, clock)
    readings = {
        # A spreadsheet drops the time of a moment that falls at midnight.
        Scale.MOMENT: date + np.nan_to_num(clock) if (date + clock > -np.inf).any() else nothing,
        Scale.DATE: date,
        Scale.CLOCK: np.where(np.isnan(date), clock, np.nan),
        Scale.ELAPSED: elapsed,
    }
    codes = field.cells.codes
    scale = max(readings, key=lambda each: np.count_nonzero(~np.isnan(readings[each][codes])))
    field.values = readings[scale][codes]
    if scale is Scale.MOMENT and field.sheet.one_dialect and np.isnan(clock[~np.isnan(date)]).any():
        field.note("has some dates without a time, which were read as midnight.")
    unread = np.flatnonzero(np.isnan(readings[scale]))
    unread = unread[[not is_missing(field.cells.texts[i]) for i in unread]]
    cause = "not a number of hours" if scale is Scale.ELAPSED else "not a date and time"
    field.report(np.isin(codes, unread), cause)
    return Times(scale, field.per_row(), field.per_row(offset[codes]), (field,))


def _numbers(field: Field, among: np.ndarray, mapping: Mapping) -> tuple[np.ndarray, np.ndarray]:
    """Each distinct number as seconds elapsed, or as a spreadsheet's or Unix's date."""
    numerals = parse_numerals(field.cells)
    unit = find_unit("time", field.label.unit or "h")
    values = numerals.value
    # A third of an hour has three decimals, however large the hours beside it.
    in_hours = unit is not None and unit.factor >= 1 and not numerals.comma.any()
    if numerals.doubtful.any() and not (in_hours and field.sheet.decimal_mark != ","):
        values = settled_values(field, numerals, unit, mapping)
    values = np.where(among & (numerals.side == 0), values, np.nan)
    factor = np.full(len(values), unit.factor if unit else 1.0)
    for i, text in numerals.rest.items():
        in_cell = find_unit("time", text)
        factor[i] = in_cell.factor if in_cell else np.nan
    stamp = np.full(len(values), np.nan)
    if not field.label.unit:
        for (low, high), seconds in (
            (
                EXCEL_BIRTHDAYS if field.name == "date_of_birth" else EXCEL_DAYS,
                np.round((values - EXCEL_1970) * DAY),
            ),
            (UNIX_SECONDS, values),
            (np.multiply(UNIX_SECONDS, 1000), values / 1000),
        ):
            stamp = np.where((values > low) & (values < high), seconds, stamp)
    if np.count_nonzero(~np.isnan(stamp)) * 2 <= np.count_nonzero(~np.isnan(values)):
        stamp[:] = np.nan  # a count of minutes or seconds passes through those ranges
        return values * factor * 3600, stamp
    return np.full(len(values), np.nan), stamp


def _best(read: list[Times], mapping: Mapping) -> Times:
    timed = next((each for each in read if each.scale is not Scale.DATE), None)
    date = next((each for each in read if each.scale is Scale.DATE), None)
    if timed is None or not len(timed.fields[0].rows):
        return read[0]
    field = timed.fields[0]
    if timed.scale is Scale.CLOCK and date is None:
        timed = next((each for each in read if each.scale is Scale.MOMENT), timed)
        return _undated(timed, mapping) if timed.scale is Scale.CLOCK else timed
    if timed.scale is Scale.ELAPSED and (date or field.label.unit == CLOCK.name):
        timed = _number_as_clock(timed, mapping)
    if date is None or timed.scale is not Scale.CLOCK or field.label.unit == "h":
        return replace(timed, scale=Scale.ELAPSED) if date and timed.scale is Scale.CLOCK else timed
    midnight = date.seconds
    if field.name == "time" and _written_once_a_day(date):
        has_date = np.isin(np.arange(len(midnight)), date.fields[0].rows)
        midnight = midnight[np.maximum.accumulate(np.where(has_date, np.arange(len(midnight)), 0))]
    return Times(Scale.MOMENT, midnight + timed.seconds, timed.offset, (*date.fields, field))


def _written_once_a_day(date: Times) -> bool:
    """As merged cells leave it: no two rows in a run repeat a date."""
    rows, values = date.fields[0].rows, date.fields[0].values
    return not ((np.diff(rows) == 1) & (np.diff(values) == 0)).any()


def _number_as_clock(times: Times, mapping: Mapping) -> Times:
    """Beside a date, 0830 and a spreadsheet's 0.354 are times of day."""
    field = times.fields[0]
    number, known = times.seconds / 3600, field.values[field.present] / 3600
    if field.label.unit not in ("", CLOCK.name) or known.min() < 0:
        return times
    if known.max() < 1:
        return replace(times, scale=Scale.CLOCK, seconds=np.round(number * DAY))
    is_hhmm = (known % 1 == 0) & (known % 100 < 60) & (known <= 2400)
    if is_hhmm.all() and known.max() >= 100:
        return replace(times, scale=Scale.CLOCK, seconds=number // 100 * 3600 + number % 100 * 60)
    if known.max() > 24:
        return times
    if field.label.unit == CLOCK.name:
        return replace(times, scale=Scale.CLOCK)
    raise _elapsed_or_clock(field, "The hour of the day", mapping)


def _undated(times: Times, mapping: Mapping) -> Times:
    """08:30 without a date is a time of day, or eight and a half hours into the stay."""
    field = times.fields[0]
    if field.name not in ("time", "end_time") or field.label.unit == CLOCK.name:
        return times
    if (
        field.label.unit
        or np.nanmax(times.seconds) > DAY
        or "parameter" in map(fold, field.sheet.columns)
    ):
        return replace(times, scale=Scale.ELAPSED)
    if field.sheet.in_time_order:
        return times
    raise _elapsed_or_clock(field, "The time of day, with the rows in time order", mapping)


def _elapsed_or_clock(field: Field, clock: str, mapping: Mapping) -> Exception:
    return field.ask(
        f'Is "{field.column}" the time since ICU admission, or the time of day?',
        f'Name it "{field.name} (h)" or "{field.name} ({CLOCK.name})", or give dates and times.',
        {
            "The time since admission": mapping.with_column(field.column, field.name, "h"),
            clock: mapping.with_column(field.column, field.name, CLOCK.name),
        },
    )
