"""The cells of every table as checked values in default units."""

import numpy as np

from icu_models.readers.fields.bare_units import check_bare_units
from icu_models.readers.fields.categories import read_words
from icu_models.readers.fields.field import Field
from icu_models.readers.fields.quantities import (
    Quantities,
    convert,
    read_quantities,
    separate_daily_urine,
)
from icu_models.readers.mapping import RANGED_KINDS, Mapping
from icu_models.readers.question import ask_together
from icu_models.readers.tables.intervals import DAY_HOURS, volume_hours
from icu_models.readers.tables.roster import Roster
from icu_models.readers.tables.stays import one_value
from icu_models.readers.tables.table import Table, leave_out_other_specimens
from icu_models.variables.variable import Kind

ENOUGH_TO_JUDGE = 3
MOST_LITRES = 10  # of urine in a day


def read_cells(tables: list[Table], mapping: Mapping, notes: list[str]) -> dict[Field, Quantities]:
    """Read every field. Numbers stay as written, since a dose may need a weight from elsewhere."""
    numbers, questions = {}, []
    for table in tables:
        for field in table.fields:
            if field.label.kind in RANGED_KINDS or field.label.kind is Kind.NUMBER:
                numbers[field] = read_quantities(field, mapping)
            else:
                questions.append(read_words(field, mapping))
            if field.name == "urine_output":
                separate_daily_urine(numbers[field], timed=table.is_timed)
        _set_aside_namesakes(table, notes)
        leave_out_other_specimens(table)
    ask_together(questions)
    check_bare_units(list(numbers.values()), max(t.stay_count for t in tables), mapping)
    return numbers


def _set_aside_namesakes(table: Table, notes: list[str]) -> None:
    """A column called `Ca` that holds `lung` and `colon` is not calcium."""
    for field in [] if table.is_long else list(table.fields):
        unread = sum(len(cells) for cells, _ in field.left_out)
        if field.label.rank > 0 and unread >= ENOUGH_TO_JUDGE and not field.present.any():
            table.fields.remove(field)
            table.unused.append(field.column)
            notes.append(
                f'{table.sheet.name}: "{field.column}" was not used as {field.name}, because its'
                f" values are {field.left_out[0][1]}."
            )


def leave_out_bad_rows(table: Table, roster: Roster) -> None:
    if (nobodys := table.stay < 0).any():
        for field in table.fields:
            field.leave_out(nobodys[field.rows], "its row cannot be matched to a stay")
    if table.is_stay_per_row:
        for place in np.flatnonzero(table.sheet.faulty & ~nobodys):
            row = table.sheet.rows[place]
            roster.problems[table.stay[place]] = f"row {row}: {table.sheet.faults[row]}"


def convert_all(
    tables: list[Table],
    numbers: dict[Field, Quantities],
    roster: Roster,
    hours: dict[Table, np.ndarray],
    ends: dict[Table, np.ndarray],
) -> None:
    """Weights first: doses need them."""
    fields = [(table, field) for table in tables for field in table.fields if field in numbers]
    weights = [(table, field) for table, field in fields if field.name == "weight"]
    for _, field in weights:
        convert(numbers[field], np.empty(0))
    weight = np.append(one_value(weights, roster), np.nan)
    for table, field in fields:
        if field.name == "weight":
            continue
        of_the_stay = weight[table.stay[field.rows]]
        is_rate = any(unit.needs == "interval" for unit in numbers[field].stated)
        if is_rate and table.is_timed and field.label.kind is Kind.VOLUME:
            until = ends[table][field.rows] if table in ends else None
            ran_for = volume_hours(table, field, hours[table][field.rows], until)
            convert(numbers[field], of_the_stay, ran_for)
        else:
            convert(numbers[field], of_the_stay)
        if field.name == "urine_daily" or (field.name == "urine_output" and not table.is_timed):
            in_litres = (field.values < MOST_LITRES) & (field.values % 1 > 0)
            field.leave_out(in_litres, "too low to be measured in mL; it looks like L")
    for table in tables:
        _leave_out_untimed_urine(table)


def _leave_out_untimed_urine(table: Table) -> None:
    """An unreadable collection time must not turn into the default of a whole day."""
    for hours in (field for field in table.fields if field.name == "urine_hours"):
        untimed = hours.per_row(hours.lost.astype(float)) > 0
        for field in (field for field in table.fields if field.name == "urine_output"):
            field.leave_out(untimed[field.rows], "its hours of collection cannot be used")


def leave_out_later_renal_failure(table: Table, hours: np.ndarray) -> None:
    """A failure that began on day four must not double the first day's creatinine points."""
    for field in table.fields:
        if field.name == "acute_renal_failure":
            field.values[hours[field.rows] > DAY_HOURS] = np.nan
