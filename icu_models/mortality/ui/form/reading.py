"""Reads what is in the form, as a table of one row, by the path that files take."""

import re
from dataclasses import dataclass
from typing import Any

import pandas as pd

from icu_models.mortality.ui.form.fields import (
    CATEGORIES,
    DISEASES,
    FIELDS,
    Control,
    Field,
    unit_of,
)
from icu_models.mortality.ui.form.state import NOT_MEASURED, Entry, Typed, left_at_normal
from icu_models.readers.question import Question
from icu_models.readers.read import read
from icu_models.variables.dictionary import VARIABLES
from icu_models.variables.records import Records

ZERO_IS_ARREST = "zero_is_arrest"  # in a file, a 0 is more often a lost signal
# A change of unit is no news to whoever chose the unit, and the two boxes have no order.
_NOTE = re.compile(r'table: "(.+?)" (?!was converted|has a minimum above)(.+)')
_IN_A_FILE = "; the drug counts"  # as running; on the form an impossible dose must be mended


@dataclass(frozen=True, eq=False)
class Reading:
    records: Records
    slips: dict[str, str]  # by field, why what was typed there cannot be used
    remarks: dict[str, str]  # by field, how the reader took it, as the rest of a sentence


def read_entry(entry: Entry) -> Reading:
    """What was left at normal is read as that value. All else that was left alone is missing."""
    normal = {name: _normal(FIELDS[name]) for name in left_at_normal(entry)}
    return _read(normal | {name: said for name, said in entry.items() if said != NOT_MEASURED})


def number_in(field: Field, typed: Typed) -> float | None:
    """What the reader makes of one box, in the default unit."""
    stays = _read({field.name: (typed,)}).records.stays
    value = stays.get(f"{field.name}_min", pd.Series([None])).iloc[0]
    return None if pd.isna(value) else float(value)


def _read(answers: Entry) -> Reading:
    cells = {"age": "", ZERO_IS_ARREST: "yes"}
    for name, answer in answers.items():
        cells |= _cells(FIELDS[name], answer)
    slips = {}
    while True:
        try:
            records = read(pd.DataFrame([cells], dtype="str"))
            break
        except Question as question:
            slips[_field_of(question.column)] = _ambiguous(cells.pop(question.column))
    for column, text, cause in records.report.discards[["column", "text", "cause"]].to_numpy():
        slips[_field_of(column)] = f"“{text}” cannot be used: {cause.split(_IN_A_FILE)[0]}"
    notes = filter(None, map(_NOTE.fullmatch, records.report.notes))
    return Reading(records, slips, {_field_of(note[1]): note[2] for note in notes})


def _ambiguous(text: str) -> str:
    return f"“{text}” can be read in two ways; type it with no thousands separator"


def _normal(field: Field) -> Any:
    if field.is_typed:
        return (Typed(f"{VARIABLES[field.name].normal:g}", unit_of(field.name, {})),)
    return [] if field.control is Control.DISEASES else "no"


def _cells(field: Field, answer: Any) -> dict[str, str]:
    if field.control is Control.DISEASES:
        return {name: "yes" if name in answer else "no" for name in DISEASES}
    if field.control is Control.DIAGNOSIS:
        return {field.name: CATEGORIES[answer]}
    if not field.is_typed:
        return {field.name: answer}
    endings = ("_min", "_max") if len(answer) == 2 else ("",)
    return {
        _header(field.name, ending, typed.unit): typed.text
        for ending, typed in zip(endings, answer, strict=True)
    }


def _header(name: str, ending: str, unit: str) -> str:
    return f"{name}{ending} ({unit})" if unit and name != "age" else f"{name}{ending}"


def _field_of(header: str) -> str:
    return header.split(" ")[0].removesuffix("_min").removesuffix("_max")
