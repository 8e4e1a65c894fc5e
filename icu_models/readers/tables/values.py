"""The cells of every table as checked values in default units."""

import numpy as np

from icu_models.readers.fields.bare_units import unit_questions
from icu_models.readers.fields.categories import high_flow_in, read_words
from icu_models.readers.fields.doses import ALSO_PUSHED
from icu_models.readers.fields.field import Field
from icu_models.readers.fields.quantities import (
    Quantities,
    convert,
    read_quantities,
    separate_daily_urine,
)
from icu_models.readers.fields.whole import codes_question, leave_out_classes
from icu_models.readers.mapping import RANGED_KINDS, Mapping
from icu_models.readers.question import ask_together
from icu_models.readers.tables.intervals import DAY_HOURS, volume_hours
from icu_models.readers.tables.outcome_choice import choose_outcome, leave_outcome_unread
from icu_models.readers.tables.roster import Roster
from icu_models.readers.tables.rows import screen_rows
from icu_models.readers.tables.sequences import keep_first_of_each_onset, undo_running_total
from icu_models.readers.tables.stays import one_value
from icu_models.readers.tables.table import Table
from icu_models.variables.units import units_of
from icu_models.variables.variable import Kind

ENOUGH_TO_JUDGE = 3
MOST_LITRES = 10  # of urine in a day


def read_cells(
    tables: list[Table], mapping: Mapping, notes: list[str], needs_outcome: bool = True
) -> dict[Field, Quantities]:
    """Read every field. Numbers stay as written, since a dose may need a weight from elsewhere."""
    if (doubt := choose_outcome(tables, mapping, notes)) and needs_outcome:
        raise doubt
    ask_together([question for table in tables for question in screen_rows(table, mapping)])
    numbers, questions = {}, []
    stays = max(table.stay_count // len(table.sheet.files) for table in tables)
    for table in tables:
        gap = _word_for_a_gap(table)
        for field in [f for f in table.fields if f.label.variant == "one tube"]:
            if not table.is_timed:  # where a column is the day's whole output
                table.set_aside(field)
        for field in table.fields:
            if field.label.kind in RANGED_KINDS or field.label.kind is Kind.NUMBER:
                numbers[field] = read_quantities(field, mapping, gap=gap)
                leave_out_classes(numbers[field])
                questions.append(codes_question(numbers[field], stays, mapping))
            elif field.name == "died" and not needs_outcome:
                doubt = doubt or read_words(field, mapping)
            else:
                questions.append(read_words(field, mapping))
            if field.name == "urine_output":
                separate_daily_urine(numbers[field], timed=table.is_timed)
        table.fields += [flow for field in table.fields for flow in high_flow_in(field)]
        _set_aside_namesakes(table, notes)
    if doubt:
        leave_outcome_unread(tables, doubt, notes)
    asked = {question.column for question in questions if question}
    believed = [each for field, each in numbers.items() if field.column not in asked]
    ask_together([*questions, *unit_questions(believed, stays, mapping)])
    return numbers


def _word_for_a_gap(table: Table) -> str:
    """Python writes `None` in every empty cell, and then it does not mean no urine."""
    measured = (f for f in table.fields if f.label.kind in (Kind.MEASUREMENT, Kind.NUMBER))
    texts = (field.cells.distinct for field in measured if not field.cells.is_numeric)
    return "None" if any(each.index("None").as_py() >= 0 for each in texts) else ""


def _set_aside_namesakes(table: Table, notes: list[str]) -> None:
    """A column called `Ca` that holds `lung` and `colon` is not calcium."""
    for field in [] if table.is_long else list(table.fields):
        unread = sum(len(cells) for cells, _ in field.left_out)
        if field.label.rank > 0 and unread >= ENOUGH_TO_JUDGE and not field.present.any():
            table.set_aside(field)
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
        convert(numbers[field], np.empty(0), np.nan)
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
        elif field.label.kind is Kind.INFUSION:
            convert(numbers[field], of_the_stay, _durations(table, numbers[field], hours, ends))
        else:
            convert(numbers[field], of_the_stay, DAY_HOURS)
        if field.name == "urine_daily" or (field.name == "urine_output" and not table.is_timed):
            in_litres = (field.values < MOST_LITRES) & (field.values % 1 > 0)
            field.leave_out(in_litres, "too low to be measured in mL; it looks like L")
    for table in tables:
        _leave_out_untimed_urine(table)


def _durations(
    table: Table,
    quantities: Quantities,
    hours: dict[Table, np.ndarray],
    ends: dict[Table, np.ndarray],
) -> np.ndarray:
    """The hours over which each amount of a drug was given, where its row has an end."""
    field = quantities.field
    ran_for = np.full(len(field.rows), np.nan)
    if table in ends:
        ran_for = ends[table][field.rows] - hours[table][field.rows]
        ran_for[ran_for <= 0] = np.nan
    if table.is_timed and field.name in ALSO_PUSHED:
        amounts = [i for i, unit in enumerate(units_of(field.name)) if unit.needs == "duration"]
        pushed = np.isin(quantities.unit, amounts) & np.isnan(ran_for) & (field.values > 0)
        field.leave_out(pushed, "a single dose, not an infusion")
    return ran_for


def read_in_order(
    table: Table, numbers: dict[Field, Quantities], hours: np.ndarray, mapping: Mapping
) -> None:
    """What a timeline's entries mean, given when they were made."""
    questions = []
    for field in table.fields:
        if field in numbers:
            questions.append(undo_running_total(table, numbers[field], hours, mapping))
        elif field.name == "shock_onset":
            keep_first_of_each_onset(table, field, hours)
        elif field.name == "acute_renal_failure":
            # A failure that began on day four must not double the first day's creatinine points.
            field.values[hours[field.rows] > DAY_HOURS] = np.nan
    ask_together(questions)


def _leave_out_untimed_urine(table: Table) -> None:
    """An unreadable collection time must not turn into the default of a whole day."""
    for hours in (field for field in table.fields if field.name == "urine_hours"):
        untimed = hours.per_row(hours.lost.astype(float)) > 0
        for field in (field for field in table.fields if field.name == "urine_output"):
            field.leave_out(untimed[field.rows], "its hours of collection cannot be used")
