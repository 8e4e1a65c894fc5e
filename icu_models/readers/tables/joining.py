"""Several tables as one list of stays: stacked where they are alike, and otherwise joined."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath

import numpy as np

from icu_models.errors import Refusal
from icu_models.readers.mapping import Mapping
from icu_models.readers.question import Question
from icu_models.readers.tables.roster import Roster
from icu_models.readers.tables.table import Table
from icu_models.variables.spelling import words

OUTCOMES = {"died", "died_at"}
_LIKE_AN_ID = {"id", "patient", "pt", "pat", "name", "subject", "case", "stay", "code", "bed"}


def join(tables: list[Table], mapping: Mapping, notes: list[str]) -> Roster:
    """Give every row its stay. The table that tells stays apart best sets their order."""
    roster = Roster()
    tables = sorted(tables, key=_precedence)
    founder = tables[0]
    nameless = []
    lists = [
        t
        for t in tables
        if founder.is_stay_per_row and t.is_stay_per_row and _continues(founder, t)
    ]
    if lists and (repeated := roster.enrol(lists)):
        notes.append(
            f"Each stay counts once, though it is listed again in {repeated:,} of the rows."
        )
    for table in (table for table in tables if table not in lists):
        if _has_ids(table):
            before = len(roster)
            roster.place(table, may_add=table is founder or not table.names <= OUTCOMES)
            if before and not table.names & founder.names:
                _check_overlap(table, founder, before, notes)
        else:
            nameless.append(table)
    _place_nameless(nameless, roster, mapping)
    return roster


def _check_overlap(table: Table, founder: Table, known: int, notes: list[str]) -> None:
    """007 in one file and 7 in another would leave each stay with half of its values."""
    new = len(np.unique(table.stay[table.stay >= known]))
    if new and not (table.stay[table.stay >= 0] < known).any():
        raise Refusal(
            f"{table.sheet.name} and {founder.sheet.name} have no stay in common. Check that"
            " their patient_id is written alike, leading zeros included."
        )
    if new:
        notes.append(f"{new:,} of the stays in {table.sheet.name} are not in {founder.sheet.name}.")


def _has_ids(table: Table) -> bool:
    ids = (table.key("patient_id"), table.key("stay_id"))
    return any(cells is not None and cells.filled.any() for cells in ids)


def _precedence(table: Table) -> tuple[bool, ...]:
    return (
        not _has_ids(table),
        table.names <= OUTCOMES,
        "stay_id" not in table.keys,
        not (table.is_stay_per_row and table.names & {"age", "admitted_at"}),
        not (table.names & {"admitted_at"} or table.is_timed),
        "age" not in table.names,
    )


def _targets(table: Table) -> set[str]:
    return {field.label.target for field in table.fields}


def _alike(one: Table, other: Table) -> bool:
    ours, theirs = _targets(one), _targets(other)
    return len(ours & theirs) * 2 > len(ours | theirs)


def _continues(founder: Table, table: Table) -> bool:
    """Whether an admission table lists further stays, not further values of the same ones."""
    if _targets(founder) == _targets(table):
        return True
    ours, theirs = (
        set(ids.texts if (ids := each.key("stay_id") or each.key("patient_id")) else ())
        for each in (founder, table)
    )
    return _alike(founder, table) and len(ours & theirs) * 2 <= len(theirs)


def _repeats(one: Table, other: Table) -> bool:
    return _alike(one, other) or "heart_rate" in one.names & other.names


def _twins(tables: list[Table]) -> Iterator[str]:
    """The files that hold the same variables as an earlier one."""
    for i, table in enumerate(tables):
        repeats = any(_repeats(table, earlier) for earlier in tables[:i])
        yield from table.sheet.files[0 if repeats else 1 :]


def _place_nameless(tables: list[Table], roster: Roster, mapping: Mapping) -> None:
    for table in tables:
        _check_for_unrecognised_ids(table, mapping)
    twin = next(_twins(tables), None)
    if twin and mapping.stay_per_file is None:
        raise Question(
            twin,
            "patient_id",
            "Several tables hold the same variables and name no patient. Whose are they?",
            "Add a patient_id column to each.",
            {
                "Each file is another patient": replace(mapping, stay_per_file=True),
                "All are one patient's": replace(mapping, stay_per_file=False),
            },
        )
    for table in tables:
        files = table.sheet.files
        if mapping.stay_per_file and twin:
            names = [re.sub(r"\.\w+(\.gz)?(?= \[|$)", "", PurePosixPath(f).name) for f in files]
            roster.place_by_file(table, names)
        elif len(roster) > 1 or (table.is_stay_per_row and len(table.sheet) > len(files)):
            raise Refusal(
                f"{table.sheet.name} cannot be joined to the other tables, which hold several"
                " stays. Give every table a patient_id column."
            )
        else:
            roster.place_whole(table, 0 if roster else None, "1")


def _check_for_unrecognised_ids(table: Table, mapping: Mapping) -> None:
    """Reading several patients as one would give a confident, wrong trajectory."""
    if not table.is_timed or table.sheet.stack:  # whose files `odd_files` looks at
        return
    seconds = table.times["time"].seconds
    moments = np.unique(seconds, return_inverse=True)[1].astype(np.int64)
    if (names := table.key("variable")) is not None:
        moments = moments * len(names.distinct) + names.codes
    repeats = len(moments) - len(np.unique(moments))
    for header in table.unused:
        cells = table.sheet.columns[header]
        count = len(cells.distinct)
        if mapping.match(header) or not (cells.filled.all() and 1 < count <= len(cells) / 2):
            continue
        left = len(moments) - len(np.unique(moments * count + cells.codes))
        if _LIKE_AN_ID & set(words(header)) or (repeats * 5 > len(moments) and left * 5 < repeats):
            raise Question(
                table.sheet.name,
                header,
                f'There is no patient_id. Does "{header}" tell patients apart?',
                "If so, name it patient_id. If the file is one stay, add a patient_id column.",
                {
                    "Yes, it identifies the patient": mapping.with_column(header, "patient_id"),
                    "No, the file is one stay": mapping.with_column(header, ""),
                },
            )
