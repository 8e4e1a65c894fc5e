"""A table of comparisons: this stay at this time is worse than that stay at that time."""

from pathlib import Path

import numpy as np
import pandas as pd

from icu_models.clinical.series import Points
from icu_models.clinical.worst import per_stay
from icu_models.errors import Refusal
from icu_models.readers.fields.field import Field
from icu_models.readers.fields.times import Scale, Times, read_times
from icu_models.readers.files import members
from icu_models.readers.labels import Label
from icu_models.readers.mapping import Mapping
from icu_models.readers.sheets.formats import sheets_in
from icu_models.readers.sheets.sheet import Sheet
from icu_models.sepsis.model.signals import has_enough
from icu_models.sepsis.training.cohort import Cohort
from icu_models.sepsis.training.from_comparisons import Comparisons
from icu_models.variables.spelling import fold

SIDES = ("worse", "better")
REQUIRED = [f"{side}_{part}" for side in SIDES for part in ("patient_id", "time")]
UNKNOWN_STAY, SEVERAL_STAYS = -1, -2
ROWS_LISTED = 10


def read_comparisons(
    path: Path, cohort: Cohort, date_order: str | None = None
) -> tuple[Comparisons, list[str]]:
    """The comparisons that can be used, and a sentence for each kind that cannot."""
    mapping = Mapping(date_order=date_order)
    sheet, headers = _sheet(path, mapping)
    columns = {side: headers[fold(f"{side}_time")] for side in SIDES}
    fields = {
        side: [Field.of(sheet, column, Label("time"), sheet.columns[column])]
        for side, column in columns.items()
    }
    times, stays = read_times(fields, mapping), cohort.timelines.stays
    stay = np.array([_stay(sheet, headers, side, stays) for side in SIDES])
    hours = np.array([_hours(times[side], stay[n], stays) for n, side in enumerate(SIDES)])
    moments = [Points(s.clip(0), np.nan_to_num(h)) for s, h in zip(stay, hours, strict=True)]
    thin = ~np.array([has_enough(cohort.chart, points) for points in moments])
    faults = {
        "the row is malformed": np.isin(sheet.rows, list(sheet.faults)),
        "no usable adult stay has that id": (stay == UNKNOWN_STAY).any(axis=0),
        "several stays have that id; add worse_stay_id and better_stay_id": (
            (stay == SEVERAL_STAYS).any(axis=0)
        ),
        "a time is missing or unreadable, or is a date where the stay has none": (
            np.isnan(hours).any(axis=0)
        ),
        "a moment is compared with itself": (stay[0] == stay[1]) & (hours[0] == hours[1]),
        "there are too few vital signs at that time": thin.any(axis=0),
    }
    cause = np.select(list(faults.values()), list(faults), "")
    notes = [_note(sheet, why, cause == why) for why in faults if (cause == why).any()]
    return Comparisons(*(points.where(cause == "") for points in moments)), notes


def _sheet(path: Path, mapping: Mapping) -> tuple[Sheet, dict[str, str]]:
    """The table, and its headers by their folded names."""
    for sheet in (one for member in members([path]) for one in sheets_in(member, mapping)):
        headers = {fold(header): header for header in sheet.columns}
        if len(sheet) and all(fold(name) in headers for name in REQUIRED):
            return sheet, headers
    raise Refusal(
        f"{path.name} needs the columns {', '.join(REQUIRED)}, with one comparison a row. "
        "Name them so."
    )


def _stay(sheet: Sheet, headers: dict[str, str], side: str, stays: pd.DataFrame) -> np.ndarray:
    names = [name for name in ("patient_id", "stay_id") if fold(f"{side}_{name}") in headers]
    found: dict[tuple, int] = {}
    for stay, key in enumerate(zip(*(per_stay(stays, n).fillna("") for n in names), strict=True)):
        found[key] = SEVERAL_STAYS if key in found else stay
    given = (sheet.columns[headers[fold(f"{side}_{name}")]].per_row() for name in names)
    return np.array([found.get(key, UNKNOWN_STAY) for key in zip(*given, strict=True)], dtype=int)


def _hours(times: Times, stay: np.ndarray, stays: pd.DataFrame) -> np.ndarray:
    if times.scale is Scale.ELAPSED:
        return times.seconds / 3600
    if times.scale is not Scale.MOMENT and not np.isnan(times.seconds).all():
        raise Refusal(
            f'"{times.fields[0].column}" has only a {times.scale.value}. Give hours since '
            "admission, or dates with times."
        )
    if not np.isnan(times.offset).all():
        raise Refusal(
            f'"{times.fields[0].column}" has time zones. Give hours since admission, or the '
            "chart's own clock times."
        )
    zero = pd.to_datetime(stays.reindex(columns=["hour_zero"])["hour_zero"]) - pd.Timestamp(0)
    return (times.seconds - zero.dt.total_seconds().to_numpy()[stay.clip(0)]) / 3600


def _note(sheet: Sheet, cause: str, left_out: np.ndarray) -> str:
    rows = sheet.rows[left_out]
    listed = ", ".join(map(str, rows[:ROWS_LISTED])) + ", …" * (len(rows) > ROWS_LISTED)
    return f"{sheet.name}: left out {len(rows):,} of {len(sheet):,}, as {cause} (row {listed})."
