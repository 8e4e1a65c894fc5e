"""Rows that say they never happened, or that their sample was not blood."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from icu_models.readers.fields.field import Field
from icu_models.readers.fields.vocabulary import (
    are_stray,
    mapped_meanings,
    words_question,
)
from icu_models.readers.labels import Label, label_of
from icu_models.readers.mapping import UNANSWERED, Mapping
from icu_models.readers.question import Question
from icu_models.readers.sheets.cells import Cells
from icu_models.readers.tables.roles import (
    RUNS,
    SPECIMEN,
    STATUS,
    Role,
    is_a_void_flag,
    is_namesake,
    may_hide_a_role,
    meanings_in,
    named_rows,
    rows_of,
    shows_by_its_words,
)
from icu_models.readers.tables.table import Table
from icu_models.variables.row_words import ARTERIAL_ONLY, status_meaning
from icu_models.variables.spelling import words
from icu_models.variables.variable import Kind

CANCELLED = "cancelled or in error"
_GIVEN = (Kind.INFUSION, Kind.VOLUME, Kind.MARK)


def screen_rows(table: Table, mapping: Mapping) -> list[Question | None]:
    """Take such rows out of the table's fields, and report them. Call it before they are read."""
    questions = [_screen_by(header, table, mapping) for header in list(table.unused)]
    if is_named_venous(table.sheet.name) and "specimen" not in table.roles.values():
        cause = "not an arterial sample, by the name of its file"
        table.drop(np.ones(len(table.sheet), bool), cause, lambda f: f.name in ARTERIAL_ONLY)
    if table.is_long:
        _note_drugs_without_a_rate(table)
    return questions


def _note_drugs_without_a_rate(table: Table) -> None:
    """Such a row may be a running drug, or only a gap. A stop has been given its 0 by now."""
    empty = ~table.sheet.columns[table.keys["value"]].filled
    for field in (field for field in table.fields if field.label.kind is Kind.INFUSION):
        if count := empty[named_rows(table, field)].sum() - empty[field.rows].sum():
            field.note(f"has no rate in {count:,} of its rows, and the drug was not counted there.")


def is_named_venous(file: str) -> bool:
    return not {"venous", "vbg"}.isdisjoint(words(file.rpartition("/")[2]))


def _screen_by(header: str, table: Table, mapping: Mapping) -> Question | None:
    label, cells = label_of(header, mapping), table.sheet.columns[header]
    if not label.name and is_a_void_flag(table, header, label):
        label = Label("status", variant="void")
    may_hide_one = not label.name and may_hide_a_role(table, header, label)
    for role in (role for role in (STATUS, SPECIMEN) if may_hide_one or role.name == label.name):
        rows = rows_of([field for field in table.fields if role.concerns(field)], table)
        if may_hide_one and not shows_by_its_words(role, table, cells, rows):
            continue
        said = cells.take(rows)
        meanings = meanings_in(role, label, said, mapped_meanings(header, mapping))
        if not is_namesake(table, header, label, said, meanings):
            _apply(role, table, header, _by_row(table, rows, said, meanings))
            return words_question(table.sheet.name, header, role.name, said, meanings, mapping)
    if may_hide_one and table.is_long:
        # Among remarks, only a plain "entered in error" says anything about its row.
        void = [status_meaning(text, strictly=True) == "cancelled" for text in cells.texts]
        table.drop(np.array(void)[cells.codes], CANCELLED, partial(_is_an_entry, table))
    return None


def _is_an_entry(table: Table, field: Field) -> bool:
    """An age that stands beside a cancelled entry is still the patient's age."""
    is_beside = field.column in table.sheet.columns and not field.label.is_charted
    return table.is_stay_per_row or not is_beside


def _is_what_was_given(table: Table, field: Field) -> bool:
    """In a wide row, a stopped pump says nothing of the urine or the ventilator beside it."""
    if field.column not in table.sheet.columns:
        return True
    if field.label.kind is Kind.STATE:
        return not any(f.label.kind in (Kind.MEASUREMENT, Kind.INFUSION) for f in table.fields)
    return field.label.kind in _GIVEN and not field.name.startswith("urine")


def _by_row(
    table: Table, rows: np.ndarray, said: Cells, meanings: list[str]
) -> dict[str, np.ndarray]:
    """The rows of each meaning. Unknown words cost their rows, unless the column is free text."""
    found = {meaning: np.zeros(len(table.sheet), dtype=bool) for meaning in meanings}
    for meaning, has_it in found.items():
        has_it[rows] = (np.array(meanings) == meaning)[said.codes]
    counts = np.bincount(said.codes, minlength=len(meanings))
    if meanings and not are_stray(counts[np.array(meanings) == UNANSWERED], len(rows)):
        found.pop(UNANSWERED, None)
    return found


def _apply(role: Role, table: Table, header: str, rows: dict[str, np.ndarray]) -> None:
    table.unused.remove(header)
    table.roles[header] = role.name
    effects: dict[str, tuple[str, Callable[[Field], bool]]] = {
        UNANSWERED: (
            f"its {role.name} is not known",
            lambda field: role.concerns(field) and _is_an_entry(table, field),
        ),
        "not blood": ("not a blood sample", role.concerns),
        "venous blood": ("not an arterial sample", lambda field: field.name in ARTERIAL_ONLY),
        "cancelled": (CANCELLED, partial(_is_an_entry, table)),
        "not given": ("not given", partial(_is_what_was_given, table)),
    }
    if "stopped" in rows and table.is_timed:
        _stop(table, rows["stopped"])
    for meaning in effects.keys() & rows.keys():
        table.drop(rows[meaning], *effects[meaning])


def _stop(table: Table, stopped: np.ndarray) -> None:
    """A stop is a rate of 0. A row with an end of its own ran until then, and is kept."""
    if end := table.times.get("end_time"):
        stopped = stopped & (np.isnan(end.seconds) | (end.seconds == table.times["time"].seconds))
        end.seconds[stopped] = np.nan
    given = [field for field in table.fields if _is_what_was_given(table, field)]
    table.drop(
        stopped, "not given", lambda f: f in given and f.label.kind in (Kind.VOLUME, Kind.MARK)
    )
    for place, field in enumerate(table.fields):
        runs = field in given and field.label.kind in RUNS
        stops = named_rows(table, field) if runs else field.rows[:0]
        if len(stops := stops[stopped[stops]]):
            rows = np.union1d(field.rows, stops)
            is_wide = field.column in table.sheet.columns
            column = table.sheet.columns[field.column if is_wide else table.keys["value"]]
            units = field.units and field.units.spread(np.searchsorted(rows, field.rows), len(rows))
            cells = column.take(rows).zeroed(stopped[rows])
            table.fields[place] = replace(field, rows=rows, cells=cells, units=units)
