"""Which columns say whether a row happened or what was sampled, and what their words mean."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from icu_models.readers.fields.field import Field
from icu_models.readers.fields.vocabulary import (
    word_key,
)
from icu_models.readers.labels import Label
from icu_models.readers.mapping import UNANSWERED
from icu_models.readers.sheets.cells import Cells
from icu_models.readers.tables.table import Table
from icu_models.variables.answers import NO, UNKNOWN, YES, is_missing
from icu_models.variables.dictionary import BLOOD_TESTS
from icu_models.variables.row_words import specimen_meaning, status_meaning
from icu_models.variables.spelling import fold
from icu_models.variables.variable import Kind

MOST_KINDS = 60  # in a column that is recognised by its words alone
_ABOUT_THE_STAY = re.compile("infect|seps|focus|culture|diagnos|admission|surg|operat|access")
_FLAGS = {"void": ("done", "cancelled"), "kept": ("cancelled", "done")}  # for no, and for yes
RUNS = (Kind.INFUSION, Kind.STATE)


@dataclass(frozen=True)
class Role:
    """A column that qualifies the other cells of its row."""

    name: str
    meaning: Callable[..., str | None]
    concerns: Callable[[Field], bool]
    usual: str  # the meaning that changes nothing


STATUS = Role("status", status_meaning, lambda field: True, "done")
SPECIMEN = Role("specimen", specimen_meaning, lambda field: field.name in BLOOD_TESTS, "blood")


def rows_of(fields: list[Field], table: Table) -> np.ndarray:
    """In a long table a stop may have no value, so a status is read on every drug's row."""
    used = np.zeros(len(table.sheet), dtype=bool)
    for field in fields:
        used[named_rows(table, field) if field.label.kind in RUNS else field.rows] = True
    return np.flatnonzero(used)


def named_rows(table: Table, field: Field) -> np.ndarray:
    names = table.key("variable")
    if names is None or field.column in table.sheet.columns:
        return field.rows
    return np.flatnonzero((names.codes == names.texts.index(field.column)) & ~table.sheet.faulty)


def is_a_void_flag(table: Table, header: str, label: Label) -> bool:
    """Such as `is_cancelled` or `storniert`, holding yes and no."""
    if not table.is_long or label.is_mapped or status_meaning(header) != "cancelled":
        return False
    cells = table.sheet.columns[header]
    return len(cells.distinct) <= 3 and set(map(word_key, cells.texts)) <= {*YES, *NO, "0", "1", ""}


def may_hide_a_role(table: Table, header: str, label: Label) -> bool:
    cells = table.sheet.columns[header]
    is_words = not cells.is_numeric and len(cells.distinct) <= MOST_KINDS
    is_about_the_stay = table.is_stay_per_row or _ABOUT_THE_STAY.search(fold(header))
    return is_words and not label.is_mapped and not is_about_the_stay


def shows_by_its_words(role: Role, table: Table, cells: Cells, rows: np.ndarray) -> bool:
    """Whatever its header. "Urine" on all of a patient's rows is their infection, not a sample."""
    meanings = np.array([role.meaning(text, strictly=True) or "" for text in cells.texts])
    known = meanings[cells.codes[rows[cells.filled[rows]]]]
    if not (known != "").any() or (known != "").mean() < 1 / 3:
        return False
    if set(known) == {role.usual} or (set(known) == {role.usual, ""} and role is STATUS):
        return False
    if role is SPECIMEN:
        vital = [
            f for f in table.fields if f.label.kind is Kind.MEASUREMENT and not role.concerns(f)
        ]
        beside_vitals = (meanings[cells.codes[rows_of(vital, table)]] == "not blood").any()
        return not beside_vitals or _changes_within_stays(table, cells, rows)
    return table.is_long or ("cancelled" in known and len(set(meanings[cells.codes[rows]])) > 1)


def _changes_within_stays(table: Table, cells: Cells, rows: np.ndarray) -> bool:
    rows, ids = rows[cells.filled[rows]], table.key("stay_id") or table.key("patient_id")
    stay = np.zeros(len(rows), np.int64) if ids is None else ids.codes[rows].astype(np.int64)
    return len(np.unique(stay * len(cells.distinct) + cells.codes[rows])) > len(np.unique(stay))


def meanings_in(role: Role, label: Label, said: Cells, mapped: dict[str, str]) -> list[str]:
    def own(text: str) -> str | None:
        if not label.variant:
            return role.meaning(text)
        if word_key(text) in {*NO, "0"}:
            return _FLAGS[label.variant][0]
        return (
            _FLAGS[label.variant][1] if word_key(text) in YES or word_key(text).isdigit() else None
        )

    return [
        mapped.get(word_key(text)) or own(text) or (UNKNOWN if is_missing(text) else UNANSWERED)
        for text in said.texts
    ]


def is_namesake(table: Table, header: str, label: Label, said: Cells, meanings: list[str]) -> bool:
    """`Status` may be the patient's, and `Sample` a tube's number or a half of a study."""
    if label.is_mapped:
        return False
    if label.name == "status" and table.is_stay_per_row:
        return "cancelled" not in meanings
    if label.name == "status" and not table.is_long:
        # "Critical" is also a laboratory's flag, but not when it stands among "Stable".
        is_harmless = set(meanings) <= {UNKNOWN, UNANSWERED, "done"}
        by_row = np.array(meanings)[said.codes]
        return is_harmless and bool((by_row == UNANSWERED).sum() >= 2 * (by_row == "done").sum())
    if not set(meanings) <= {UNKNOWN, UNANSWERED}:
        return False
    if label.name == "status":
        return meanings.count(UNANSWERED) < 2
    is_a_cohort_s_part = table.is_stay_per_row and fold(header) == "sample"
    return is_a_cohort_s_part or bool(said.matching(r"\d\d").any())
