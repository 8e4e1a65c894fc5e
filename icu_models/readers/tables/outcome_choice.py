"""Which of several columns is death in hospital."""

import numpy as np

from icu_models.readers.fields.field import Field
from icu_models.readers.mapping import Mapping
from icu_models.readers.question import Question
from icu_models.readers.sheets.cells import Cells
from icu_models.readers.tables.table import Table
from icu_models.variables.answers import DEAD
from icu_models.variables.outcome_names import may_be_an_outcome, names_the_hospital
from icu_models.variables.spelling import fold

MOST_ANSWERS = 12  # in a column that may be an outcome


def choose_outcome(tables: list[Table], mapping: Mapping, notes: list[str]) -> Question | None:
    """Keep the mapped column, or else one that says hospital. Between others, ask."""
    found = [(t, f) for t in tables for f in t.fields if f.name == "died" and len(f.rows)]
    for table, field in found:
        # Tables of the same variables hold other stays, and so are no rivals.
        rivals = [f for t, f in found if t is table or t.names != table.names]
        best = max(rivals, key=_certainty)
        if _certainty(field) < _certainty(best):
            table.set_aside(field)
            notes.append(
                f'"{field.column}" is another outcome than "{best.column}", and was not used.'
            )
    kept = [(t, f) for t, f in found if f in t.fields and not f.label.is_mapped and not t.is_long]
    return next(filter(None, (_question(table, field, mapping) for table, field in kept)), None)


def leave_outcome_unread(tables: list[Table], doubt: Question, notes: list[str]) -> None:
    """All of it, since the outcomes that happen to be plain would give a false death rate."""
    for field in (field for table in tables for field in table.fields if field.name == "died"):
        field.values[:] = np.nan
        field.left_out, field.notes, field.meanings = [], [], {}
    notes.append(
        f"The outcome was left unread, and no score needs it. {doubt.file}: {doubt.prompt}"
        " `validate` asks this, and a mapping settles it."
    )


def _certainty(field: Field) -> int:
    return 2 if field.label.is_mapped else int(names_the_hospital(fold(field.column)))


def _question(table: Table, field: Field, mapping: Mapping) -> Question | None:
    columns = table.sheet.columns
    rivals = [f.column for f in table.fields if f.name == "died" and f is not field]
    if not _certainty(field):
        # `died` is the manual's name for it, so only a column about the hospital casts doubt.
        is_vague = field.label.rank > 0 or field.label.variant
        rivals += [
            header
            for header in table.unused
            if (is_vague or names_the_hospital(fold(header)))
            and _may_tell_of_death(header, columns[header])
            and not mapping.match(header)
        ]
    rivals = [header for header in rivals if _differ(columns[field.column], columns[header])]
    if not rivals:
        return None
    headers, neither = [field.column, *rivals], mapping
    for header in headers:
        neither = neither.with_column(header, "")
    options = {f'Use "{header}"': neither.with_column(header, "died") for header in headers}
    listed = " and ".join(f'"{header}"' for header in headers)
    return field.ask(
        f"{listed} may each be the outcome, and they differ. Which is death in hospital?",
        'Name that column "hospital death", or match it to died with --mapping.',
        options | {"None of them": neither},
    )


def _may_tell_of_death(header: str, cells: Cells) -> bool:
    """By its name, or by a word such as `Expired` among its few answers."""
    if not 1 < len(cells.distinct) <= MOST_ANSWERS:
        return False
    return may_be_an_outcome(fold(header)) or not DEAD.isdisjoint(map(fold, cells.texts))


def _differ(one: Cells, other: Cells) -> bool:
    """Whether they divide the rows differently, whatever words they use and however many."""
    both = one.filled & other.filled
    ours, theirs = one.codes[both].astype(np.int64), other.codes[both]
    pairs = len(np.unique(ours * len(other.distinct) + theirs))
    return pairs > max(len(np.unique(ours)), len(np.unique(theirs)))
