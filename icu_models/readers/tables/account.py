"""The account of a reading: how each column was understood, and every value left out."""

import numpy as np
import pandas as pd

from icu_models.readers import memory
from icu_models.readers.fields.field import Field
from icu_models.readers.fields.vocabulary import MOST_WORDS
from icu_models.readers.labels import PRESSURES
from icu_models.readers.tables.table import Table
from icu_models.variables.records import DISCARD_COLUMNS, ReadReport

COLUMNS = ("file", "column", "variable", "unit", "used")
LONGEST_TEXT = 60


def account(tables: list[Table], notes: list[str]) -> ReadReport:
    fields = [(table, field) for table in tables for field in _all_fields(table)]
    left_out = sum(len(cells) for _, field in fields for cells, _ in field.left_out)
    memory.require(memory.PER_DISCARD * left_out + sum(t.sheet.memory_needed for t in tables))
    discards = [
        _discards(table, field, cells, cause)
        for table, field in fields
        for cells, cause in field.left_out
    ]
    discards += [_faulty_rows(t) for t in tables if t.sheet.faulty.any() and not t.is_stay_per_row]
    notes = [note for table in tables for note in table.sheet.notes] + notes
    notes += [note for _, field in fields for note in field.notes]
    columns = pd.DataFrame([row for table in tables for row in _columns(table)], columns=COLUMNS)
    listed = pd.concat(discards, ignore_index=True) if discards else _NO_DISCARDS.copy()
    orders = {times.order for table in tables for times in table.times.values()} - {""}
    return ReadReport(
        listed,
        columns=columns,
        # A conversion is the least likely note to need the reader's attention.
        notes=sorted(dict.fromkeys(notes), key=lambda note: " was converted from " in note),
        date_order=orders.pop() if len(orders) == 1 else None,
        bounds={value: text for _, field in fields for value, text in field.bounds.items()},
        meanings={
            (field.column, field.name): field.meanings
            for _, field in fields
            if 0 < len(field.meanings) <= MOST_WORDS
        },
    )


_NO_DISCARDS = pd.DataFrame(columns=DISCARD_COLUMNS)


def _all_fields(table: Table) -> list[Field]:
    return (
        [field for times in table.times.values() for field in times.fields]
        + table.fields
        + table.unread
    )


def _discards(table: Table, field: Field, cells: np.ndarray, cause: str) -> pd.DataFrame:
    rows = field.rows[cells]
    texts = pd.Series(field.cells.take(cells).per_row()).str.slice(0, LONGEST_TEXT)
    if field.name == "date_of_birth":  # never written out
        texts[:] = "…"
    values = (
        table.stay[rows],
        *table.sheet.where(rows),
        field.column,
        texts,
        cause,
    )
    return pd.DataFrame(dict(zip(DISCARD_COLUMNS, values, strict=True)))


def _faulty_rows(table: Table) -> pd.DataFrame:
    rows, first = np.unique(table.sheet.rows[table.sheet.faulty], return_index=True)
    causes = [table.sheet.faults[row] for row in rows]
    stays = table.stay[table.sheet.faulty][first]
    values = (stays, table.sheet.name, rows, "whole row", "…", causes)
    return pd.DataFrame(dict(zip(DISCARD_COLUMNS, values, strict=True)))


def _columns(table: Table) -> list[tuple[str, str, str, str, int]]:
    """In the file's order; a long file's names come after its headers."""
    found = dict.fromkeys([*table.sheet.columns, *table.unused_names], ("", "", 0))
    roles = {header: role for role, header in table.keys.items()} | table.roles
    for header in table.sheet.columns.keys() - set(table.unused):
        filled = int(table.sheet.columns[header].filled.sum())
        found[header] = (roles.get(header, "unit"), "", filled)
    first: dict[str, Field] = {}
    for field in _all_fields(table):
        if first.setdefault(field.column, field) is field:
            found[field.column] = (field.label.target, field.unit_shown, int(field.present.sum()))
        elif field.name in PRESSURES and field.name != first[field.column].name:  # 120/80
            found[field.column] = ("blood_pressure", *found[field.column][1:])
    return [(table.sheet.name, column, *about) for column, about in found.items()]
