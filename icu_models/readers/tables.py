"""Users' own sheets as records. This is the one validator: forms, uploads and commands use it."""

from dataclasses import replace

import numpy as np
import pandas as pd

from icu_models.concepts.variable import Kind
from icu_models.errors import Refusal
from icu_models.readers.account import account
from icu_models.readers.assemble import assemble
from icu_models.readers.bare_units import check_bare_units
from icu_models.readers.categories import read_words
from icu_models.readers.clock import StayClock
from icu_models.readers.dates import DAY
from icu_models.readers.field import Field
from icu_models.readers.joining import join
from icu_models.readers.mapping import RANGED_KINDS, Mapping
from icu_models.readers.observations import check_span, gap_notes, intervals, observations
from icu_models.readers.quantities import Quantities, convert, read_quantities
from icu_models.readers.question import Question
from icu_models.readers.roster import Roster
from icu_models.readers.sheet import Sheet
from icu_models.readers.stays import (
    as_datetimes,
    extras,
    one_value,
    per_stay_fields,
    stay_columns,
    stay_moments,
)
from icu_models.readers.table import Table, leave_out_other_specimens, understand
from icu_models.readers.times import Scale
from icu_models.records import Admissions, Records

MOMENTS = ("admitted_at", "discharged_at", "died_at")
Columns = dict[str, np.ndarray | pd.api.extensions.ExtensionArray]


def read_sheets(sheets: list[Sheet], mapping: Mapping) -> Records:
    notes: list[str] = []
    tables = _useful([understand(sheet, mapping) for sheet in sheets], mapping, notes)
    _drop_needless_dates(tables, notes)
    numbers = read_cells(tables, mapping)
    roster = join(tables, mapping)
    for table in tables:
        leave_out_bad_rows(table, roster)
    timed = [table for table in tables if table.is_timed]
    moments = {
        name: stay_moments(name, tables, len(roster))
        for name in MOMENTS
        if any(name in table.times for table in tables) or (timed and name == "admitted_at")
    }
    clock = StayClock(timed, moments["admitted_at"], notes) if timed else None
    hours = {table: clock.hours(table) for table in timed} if clock else {}
    _convert_all(tables, numbers, roster, hours)
    columns = _per_stay(tables, roster, mapping)
    columns |= {name: as_datetimes(each["seconds"].to_numpy()) for name, each in moments.items()}
    if clock is None:
        return Admissions(
            _frame(columns, roster), account(tables, notes), extras(tables, len(roster))
        )
    ends = {table: clock.hours(table, "end_time") for table in timed if "end_time" in table.times}
    found = observations([(table, hours[table], ends.get(table)) for table in timed])
    check_span(found, len(roster))
    notes += gap_notes(found, roster.patients)
    columns |= _clock_columns(clock, moments.get("died_at"), notes)
    _add_whole_stay_infection(found, columns)
    timelines = assemble(_frame(columns, roster), found, account(tables, notes))
    return replace(timelines, extras=extras(tables, len(roster)))


def _useful(tables: list[Table], mapping: Mapping, notes: list[str]) -> list[Table]:
    """Those with rows and a known variable; a workbook may also hold notes or a code book."""
    known = [t for t in tables if t.names or (t.is_long and t.is_timed)]
    if useful := [table for table in known if len(table.sheet)]:
        notes += [
            f"{table.sheet.name} has no rows of known variables, and was not used."
            for table in tables
            if table not in useful
        ]
        return useful
    if known or not tables or not any(len(table.sheet) for table in tables):
        name = (known or tables)[0].sheet.name if tables else "The file"
        raise Refusal(f"{name} has no rows of data. Check the export, or start from a template.")
    table = max(tables, key=lambda each: len(each.unused))
    target = "heart_rate" if table.is_timed else "age"
    raise Question(
        table.sheet.name,
        target,
        f"No column was recognised as a variable. Which one is {target}?",
        "Name the columns as the templates do (age, heart_rate, ...), or give --mapping.",
        {header: mapping.with_column(header, target) for header in table.unused},
    )


def _drop_needless_dates(tables: list[Table], notes: list[str]) -> None:
    """A date beside each admission does not make an admission table a timeline."""
    for table in tables:
        if not table.is_timed or table.is_long or "age" not in table.names:
            continue
        time, ids = table.times["time"], table.key("stay_id") or table.key("patient_id")
        row_per_stay = len(table.sheet) == 1 if ids is None else len(ids.distinct) == len(ids)
        is_date = time.scale is Scale.DATE or (time.scale is Scale.MOMENT and len(table.sheet) > 1)
        if not len(time.fields[0].rows) or (
            row_per_stay and is_date and time.fields[0].label.rank > 0
        ):
            table.unused += [field.column for field in table.times.pop("time").fields]
            notes.append(
                f"{table.sheet.name} has one row per stay, and is read as an admission table."
            )


def read_cells(tables: list[Table], mapping: Mapping) -> dict[Field, Quantities]:
    """Read every field. Numbers stay as written, since a dose may need a weight from elsewhere."""
    numbers = {}
    for table in tables:
        for field in table.fields:
            if field.name == "urine_daily" and not table.is_timed:
                field.label = replace(field.label, name="urine_output")
            if field.label.kind in RANGED_KINDS or field.label.kind is Kind.NUMBER:
                numbers[field] = read_quantities(field, mapping)
            else:
                read_words(field)
        leave_out_other_specimens(table)
        if table.sheet.faults:
            faulty = np.isin(table.sheet.rows, list(table.sheet.faults))
            for field in table.fields:
                field.leave_out(faulty[field.rows] & table.is_timed, FAULTY_ROW)
                field.values[faulty[field.rows]] = np.nan
    check_bare_units(list(numbers.values()), mapping)
    return numbers


FAULTY_ROW = "its row has too many or too few cells"


def leave_out_bad_rows(table: Table, roster: Roster) -> None:
    if (nobodys := table.stay < 0).any():
        for field in table.fields:
            field.leave_out(nobodys[field.rows], "its row cannot be matched to a stay")
    if table.sheet.faults and not table.is_timed:
        for place in np.flatnonzero(np.isin(table.sheet.rows, list(table.sheet.faults)) & ~nobodys):
            row = table.sheet.rows[place]
            roster.problems[table.stay[place]] = f"row {row}: {table.sheet.faults[row]}"


def _convert_all(
    tables: list[Table],
    numbers: dict[Field, Quantities],
    roster: Roster,
    hours: dict[Table, np.ndarray],
) -> None:
    """Weights and collection times first: doses and rates need them."""
    fields = [(table, field) for table in tables for field in table.fields if field in numbers]
    needed = {}
    for name in ("weight", "urine_hours"):
        sources = [(table, field) for table, field in fields if field.name == name]
        for _, field in sources:
            convert(numbers[field], np.empty(0))
        of_the_stay = [s for s in sources if name == "weight" or not s[0].is_timed]
        needed[name] = np.append(one_value(of_the_stay, roster), np.nan)
    for table, field in fields:
        if field.name in needed:
            continue
        stay, interval = table.stay[field.rows], None
        if any(unit.needs == "interval" for unit in numbers[field].stated):
            interval = np.nan_to_num(needed["urine_hours"][stay], nan=24)
            interval = intervals(table, field, hours[table]) if table.is_timed else interval
        convert(numbers[field], needed["weight"][stay], interval)


def _per_stay(tables: list[Table], roster: Roster, mapping: Mapping) -> Columns:
    columns: Columns = {"patient_id": pd.array(roster.patients, dtype="str")}
    if any("stay_id" in table.keys for table in tables):
        columns["stay_id"] = pd.array([visit[0] or None for visit in roster.visits], dtype="str")
    for name, sources in per_stay_fields(tables).items():
        for column, values in stay_columns(name, sources, roster, mapping).items():
            columns[column] = pd.array(values, dtype="str") if values.dtype == object else values
    return columns


def _frame(columns: Columns, roster: Roster) -> pd.DataFrame:
    problem = [""] * len(roster)
    for stay, reason in roster.problems.items():
        problem[stay] = reason
    return pd.DataFrame(columns | {"problem": pd.array(problem, dtype="str")})


def _clock_columns(clock: StayClock, death: pd.DataFrame | None, notes: list[str]) -> Columns:
    zero = clock.zero[:-1]
    columns: Columns = {} if np.isnan(zero).all() else {"hour_zero": as_datetimes(zero)}
    if death is not None:
        # A date alone says only that the patient had died by the end of that day.
        seconds = (death["seconds"] + DAY * death["date_only"]).to_numpy()
        columns["died_hours"] = clock.since_zero(
            seconds, death["offset"].to_numpy(), np.arange(len(zero))
        )
        if (np.isnan(zero) & ~np.isnan(seconds)).any():
            notes.append("died_at cannot be placed among the hours without admitted_at.")
    return columns


def _add_whole_stay_infection(found: dict[str, pd.DataFrame], columns: Columns) -> None:
    """An infection given once for the stay holds from admission, unless the chart has its own."""
    if "infection" not in columns:
        return
    given = pd.DataFrame({"hours": 0.0, "value": columns["infection"]}).dropna()
    given = given.rename_axis("stay").reset_index()
    charted = found.get("infection", given[:0])
    found["infection"] = pd.concat(
        [charted, given[~given["stay"].isin(charted["stay"])]], ignore_index=True
    )
