"""Dates and times of day as people write them. Day and month are never guessed."""

import datetime
import re
import time
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from icu_models.readers.sheets.cells import Cells
from icu_models.variables.spelling import words

DAY = 86400.0
EARLIEST_YEAR, LATEST_YEAR = 1900, 2260  # de-identified data is dated in the future

_DATE_THEN_CLOCK = (
    r"(?i)^(?P<date>|.*?[^0-9:])"
    r"(?P<clock>[0-9]{1,4}[:h][0-9]{2}(?:[^0-9].*)?|[0-9]{1,2} ?[ap]\.?m\.?)$"
)
# SAS writes 13JAN2024:23:00:00, and HL7 writes 202401132300.
_JOINED_BY_PROGRAMS = (
    r"^(?:([0-9]+[A-Za-z]{3}[0-9]+):|(2[0-2][0-9]{6}))([0-2][0-9]:.*|(?:[0-9]{2}){2,3})$"
)
_COMPACT_CLOCK = r"^(.*[0-9]{2}[ T])([0-2][0-9])\.?([0-5][0-9])([0-5][0-9])?(Z?)$"
_WHOLE_DATE = r"^([0-9]{8}|[0-9]+[-/.][0-9A-Za-z]+[-/.][0-9]+)[ T][0-9]"
_CLOCK = re.compile(
    r"(?i)(\d+)(?:[:h](\d\d)(?::(\d\d(?:[.,]\d+)?))?)? ?(?:([ap])\.?m\.?)?"
    r" ?(?:(?:utc|gmt)?([-+])(\d\d?):?(\d\d)?|([a-z]{1,4}))?"
)
_ZONES = {"z": 0, "utc": 0, "gmt": 0, "bst": 1, "cet": 1, "cest": 2, "eet": 2, "eest": 3}
_ZONES |= {"est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7}
_ENGLISH = "january february march april may june july august september october november december"
_FRENCH = "janvier fevrier mars avril mai juin juillet aout septembre octobre novembre decembre"
_MONTHS = {
    name: number
    for language in (_ENGLISH, _FRENCH)
    for number, full in enumerate(language.split(), start=1)
    for name in (full, full[:3], full[:4])
    if name != "jui"
}
_ISO_MOMENT = (
    r"^[0-9]{4}-[0-9]{2}-[0-9]{2}([ T][0-9]{2}:[0-9]{2}(:[0-9.]{2,12})?(Z|[-+][0-9:]{2,5})?)?$"
)
_ISO_DATE = re.compile(r"([0-9]{4})-([0-9]{2})-([0-9]{2})T?")
_FILLER = re.compile(r"(mon|tue|wed|thu|fri|sat|sun)[a-z]*|t|at|st|nd|rd|th")


@dataclass(frozen=True)
class Written:
    """One entry for each distinct cell, in seconds; NaN where the cell has no such part."""

    day_first: np.ndarray  # the date's midnight since 1970, read as day/month
    month_first: np.ndarray
    clock: np.ndarray
    offset: np.ndarray  # from UTC


def parse_dates(cells: Cells) -> Written:
    if cells.matching(_ISO_MOMENT).sum() == len(cells.distinct) > 0:  # as programs write them
        days, clocks = (
            pc.utf8_slice_codeunits(cells.strings, *part) for part in ((0, 10), (11, 99))
        )
        return _written(Cells.from_arrow(days), Cells.from_arrow(clocks))
    texts = pc.utf8_normalize(cells.strings, "NFKC")
    texts = pc.replace_substring_regex(texts, _JOINED_BY_PROGRAMS, r"\1\2 \3")
    compact = pc.match_substring_regex(texts, _WHOLE_DATE + r"[0-9.]*Z?$")
    if pc.any(compact).as_py():
        with_colons = pc.replace_substring_regex(texts, _COMPACT_CLOCK, r"\1\2:\3\5")
        texts = pc.if_else(compact, with_colons, texts)
    parts = pc.extract_regex(texts, _DATE_THEN_CLOCK)
    dates = Cells.from_arrow(pc.coalesce(pc.struct_field(parts, "date"), texts))
    return _written(dates, Cells.from_arrow(pc.struct_field(parts, "clock")))


def _written(dates: Cells, clocks: Cells) -> Written:
    day = np.array([_date(text) for text in dates.texts]).reshape(-1, 2)[dates.codes]
    hour = np.array([_clock(text) for text in clocks.texts]).reshape(-1, 2)[clocks.codes]
    bad_date = dates.filled & np.isnan(day).all(axis=1)
    bad_clock = clocks.filled & (np.isnan(hour[:, 0]) | (dates.filled & (hour[:, 0] > DAY)))
    day[bad_date | bad_clock] = hour[bad_date | bad_clock] = np.nan
    return Written(day[:, 0], day[:, 1], hour[:, 0], hour[:, 1])


def in_the_past(dates: np.ndarray, short_year: np.ndarray) -> np.ndarray:
    """A birth in "45" was in 1945, since 2045 is yet to come."""
    future = short_year & (dates > time.time())
    earlier = pd.to_datetime(dates[future], unit="s") - pd.DateOffset(years=100)
    dates = dates.copy()
    dates[future] = (earlier - pd.Timestamp(0)).total_seconds()
    return dates


def _date(text: str) -> tuple[float, float]:
    """The day-first and the month-first reading, which are equal when the form leaves no doubt."""
    if iso := _ISO_DATE.fullmatch(text):
        return (_midnight(*iso.groups()),) * 2
    tokens = re.findall(r"[0-9]+|[^0-9 ]+", " ".join(words(text)))
    tokens = [token for token in tokens if not _FILLER.fullmatch(token)]
    if len(tokens) == 1 and len(tokens[0]) == 8:
        tokens = [tokens[0][:4], tokens[0][4:6], tokens[0][6:]]
    if len(tokens) != 3:
        return np.nan, np.nan
    first, second, third = tokens
    if len(first) == 4 and first.isdigit():
        return (_midnight(first, second, third),) * 2
    if first in _MONTHS:
        return (_midnight(third, first, second),) * 2
    if second in _MONTHS:
        return (_midnight(third, second, first),) * 2
    return _midnight(third, second, first), _midnight(third, first, second)


def _midnight(year: str, month: str, day: str) -> float:
    try:
        number = int(year) + (0 if len(year) != 2 else 2000 if int(year) < 70 else 1900)
        date = datetime.date(number, _MONTHS.get(month) or int(month), int(day))
    except (ValueError, OverflowError):
        return np.nan
    if not EARLIEST_YEAR < date.year <= LATEST_YEAR:
        return np.nan
    return (date - datetime.date(1970, 1, 1)).days * DAY


def _clock(text: str) -> tuple[float, float]:
    """Seconds from midnight, and the zone's offset."""
    match = _CLOCK.fullmatch(text)
    if not match:
        return np.nan, np.nan
    hours, minutes, seconds, half, sign, zone_hours, zone_minutes, zone = match.groups()
    hour, minute, second = int(hours), int(minutes or 0), float((seconds or "0").replace(",", "."))
    if minute > 59 or second > 60 or (half and hour > 12) or (zone and zone.lower() not in _ZONES):
        return np.nan, np.nan
    if half:
        hour = hour % 12 + 12 * (half.lower() == "p")
    offset = _ZONES[zone.lower()] if zone else np.nan
    if sign:
        offset = int(f"{sign}1") * (int(zone_hours) + int(zone_minutes or 0) / 60)
    return hour * 3600 + minute * 60 + second, offset * 3600
