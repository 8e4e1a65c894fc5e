"""Users' own sheets as records. This is the one validator: forms, uploads and commands use it."""

from dataclasses import replace

import numpy as np
import pandas as pd

from icu_models.readers.assemble import assemble
from icu_models.readers.fields.dates import DAY
from icu_models.readers.mapping import Mapping
from icu_models.readers.sheets.sheet import Sheet
from icu_models.readers.tables.account import account
from icu_models.readers.tables.arrest import arrests_spared
from icu_models.readers.tables.calendar import ages_at, mark_midnights_as_dates
from icu_models.readers.tables.clock import StayClock
from icu_models.readers.tables.joining import join
from icu_models.readers.tables.layouts import useful_tables
from icu_models.readers.tables.observations import check_span, long_gaps, observations
from icu_models.readers.tables.odd_files import require_no_odd_files
from icu_models.readers.tables.roster import Roster
from icu_models.readers.tables.stays import (
    as_datetimes,
    extras,
    per_stay_fields,
    stay_columns,
    stay_moments,
)
from icu_models.readers.tables.table import Table
from icu_models.readers.tables.values import (
    convert_all,
    leave_out_bad_rows,
    read_cells,
    read_in_order,
)
from icu_models.variables.records import Admissions, Records, Timelines
from icu_models.variables.variable import Kind

MOMENTS = ("admitted_at", "discharged_at", "died_at")
# How long a state holds when it is given once for the stay. Hour 24 is part of the first day.
STATED_UNTIL = {"infection": np.nan, "ventilated": 24 + 1 / 3600}
Columns = dict[str, np.ndarray | pd.api.extensions.ExtensionArray]


def read_sheets(sheets: list[Sheet], mapping: Mapping, needs_outcome: bool = True) -> Records:
    notes: list[str] = []
    tables = useful_tables(sheets, mapping, notes)
    numbers = read_cells(tables, mapping, notes, needs_outcome)
    roster = join(tables, mapping, notes)
    for table in tables:
        leave_out_bad_rows(table, roster)
    given = [name for name in MOMENTS if any(name in table.times for table in tables)]
    moments = {name: stay_moments(name, tables, len(roster)) for name in given}
    timed = [table for table in tables if table.is_timed]
    clock = (
        StayClock(timed, stay_moments("admitted_at", tables, len(roster)), notes) if timed else None
    )
    hours = {table: clock.hours(table) for table in timed} if clock else {}
    ending = [table for table in timed if "end_time" in table.times]
    ends = {table: clock.hours(table, "end_time") for table in ending} if clock else {}
    require_no_odd_files(tables, numbers, hours, mapping)
    for table in timed:
        read_in_order(table, numbers, hours[table], mapping)
    with arrests_spared(tables):
        convert_all(tables, numbers, roster, hours, ends)
    columns = _per_stay(tables, roster, mapping)
    columns |= {name: as_datetimes(each["seconds"].to_numpy()) for name, each in moments.items()}
    _add_ages(columns, tables, clock, notes)
    own = extras(tables, len(roster))
    if clock is None:
        return Admissions(_frame(columns, roster), account(tables, notes), own)
    for name in sorted(moments.keys() - {"admitted_at"}):
        if count := mark_midnights_as_dates(moments[name], clock, hours):
            notes.append(
                f"{name} is a midnight with later entries that day in {count:,} of the stays, and"
                " was read as a date."
            )
    charted = _charted_stays(timed, len(roster))
    found = observations([(table, hours[table], ends.get(table)) for table in timed])
    check_span(found, len(roster))
    columns["long_gap"] = long_gaps(found, roster.patients, notes)
    columns |= _clock_columns(clock, moments.get("died_at"), notes)
    if (discharge := moments.get("discharged_at")) is not None:
        columns["discharged_hours"] = _latest_hours(clock, discharge)
    _add_stated_states(found, columns, charted)
    timelines = assemble(_frame(columns, roster), found, account(tables, notes))
    _mark_emptied_stays(timelines, charted)
    return replace(timelines, extras=own)


def _per_stay(tables: list[Table], roster: Roster, mapping: Mapping) -> Columns:
    columns: Columns = {"patient_id": pd.array(roster.patients, dtype="str")}
    if any("stay_id" in table.keys for table in tables):
        columns["stay_id"] = pd.array([visit[0] or None for visit in roster.visits], dtype="str")
    for name, sources in per_stay_fields(tables).items():
        for column, values in stay_columns(name, sources, roster, mapping).items():
            columns[column] = pd.array(values, dtype="str") if values.dtype == object else values
    return columns


def _add_ages(
    columns: Columns, tables: list[Table], clock: StayClock | None, notes: list[str]
) -> None:
    """From the date of birth, where no age is given. The date itself goes no further."""
    if not any("date_of_birth" in table.times for table in tables):
        return
    count = len(columns["patient_id"])
    admitted, born = (
        stay_moments(name, tables, count)["seconds"].to_numpy()
        for name in ("admitted_at", "date_of_birth")
    )
    if clock:
        admitted = np.where(np.isnan(admitted), clock.zero[:-1], admitted)
    given = np.asarray(columns.get("age", np.full(count, np.nan)), dtype=float)
    columns["age"] = np.fmin(
        given, ages_at(admitted, np.where(np.isnan(given), born, np.nan), notes)
    )


def _frame(columns: Columns, roster: Roster) -> pd.DataFrame:
    problem = [""] * len(roster)
    for stay, reason in roster.problems.items():
        problem[stay] = reason
    return pd.DataFrame(columns | {"problem": pd.array(problem, dtype="str")})


def _clock_columns(clock: StayClock, death: pd.DataFrame | None, notes: list[str]) -> Columns:
    zero = clock.zero[:-1]
    columns: Columns = {} if np.isnan(zero).all() else {"hour_zero": as_datetimes(zero)}
    if not np.isnan(clock.time_of_day).all():
        columns["zero_time_of_day"] = clock.time_of_day[:-1]
    if death is not None:
        columns["died_hours"] = _latest_hours(clock, death)
        if (np.isnan(zero) & death["seconds"].notna()).any():
            notes.append("died_at cannot be placed among the hours without admitted_at.")
    return columns


def _latest_hours(clock: StayClock, moment: pd.DataFrame) -> np.ndarray:
    """A date alone says only that the patient had left, or died, by the end of that day."""
    latest = (moment["seconds"] + DAY * moment["date_only"]).to_numpy()
    return clock.since_zero(latest, moment["offset"].to_numpy(), np.arange(len(latest)))


def _add_stated_states(
    found: dict[str, pd.DataFrame], columns: Columns, measured: np.ndarray
) -> None:
    """A state given once for the stay holds from admission, unless the chart has its own."""
    for name, end in STATED_UNTIL.items():
        if name not in columns:
            continue
        given = pd.DataFrame({"hours": 0.0, "value": columns[name], "end": end})
        given = given[measured].dropna(subset="value").rename_axis("stay").reset_index()
        charted = found.get(name, given[:0])
        added = given[~given["stay"].isin(charted["stay"])]
        found[name] = pd.concat([charted, added], ignore_index=True)


def _charted_stays(timed: list[Table], count: int) -> np.ndarray:
    charted = np.zeros(count, dtype=bool)
    for table in timed:
        for field in table.fields:
            if field.label.kind is Kind.MEASUREMENT:
                charted[table.stay[field.rows[field.present]]] = True
    return charted


def _mark_emptied_stays(timelines: Timelines, charted: np.ndarray) -> None:
    """A stay whose whole chart lies outside it would otherwise score as a healthy patient."""
    stays, emptied = timelines.stays, charted.copy()
    for name in timelines.observations.keys() - STATED_UNTIL.keys():
        emptied[timelines.observations[name]["stay"].to_numpy()] = False
    stays.loc[emptied & (stays["problem"] == ""), "problem"] = (
        "nothing charted falls within the stay; check its times, admitted_at, discharged_at"
        " and died_at"
    )
