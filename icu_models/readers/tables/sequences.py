"""Columns whose entries mean something only in order: running totals, and flags that stay on."""

import numpy as np

from icu_models.readers.fields.field import Field
from icu_models.readers.fields.quantities import Quantities
from icu_models.readers.mapping import Mapping
from icu_models.readers.question import Question
from icu_models.readers.tables.table import Table
from icu_models.variables.variable import Kind, tidy

CORRECTION = 0.9  # a total that falls less far than this was corrected, and not started again
EPISODE_GAP_HOURS = 24


def _in_order(table: Table, field: Field, hours: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The usable cells by stay and time, and which of them follow another of their stay."""
    cells = np.flatnonzero(field.present & ~np.isnan(hours[field.rows]))
    stay, at = table.stay[field.rows[cells]], hours[field.rows[cells]]
    order = np.lexsort((field.values[cells], at, stay))
    return cells[order], np.diff(stay[order], prepend=-2) == 0


def undo_running_total(
    table: Table, quantities: Quantities, hours: np.ndarray, mapping: Mapping
) -> Question | None:
    """Turn a running total into the volume since each previous entry; ask if it may be one."""
    field = quantities.field
    if field.label.kind is not Kind.VOLUME or any(unit.needs for unit in quantities.stated):
        return None
    match = mapping.match(field.column)
    said = match.running_total if match else None
    if said is False or (said is None and field.label.variant == "per entry"):
        return None
    cells, follows = _in_order(table, field, hours)
    totals = field.values[cells]
    before = np.where(follows, np.roll(totals, 1), 0)
    if not said and field.label.variant != "running total":
        return _question(field, mapping) if _keeps_rising(totals, before, follows) else None
    restarts = totals < before * CORRECTION
    volumes = tidy(np.where(restarts, totals, np.maximum(totals - before, 0)))
    # A row that was exported twice must still count as a repeat.
    again = follows & (totals == before) & (np.diff(hours[field.rows[cells]], prepend=np.nan) == 0)
    field.values[cells] = volumes[np.maximum.accumulate(np.where(again, 0, np.arange(len(cells))))]
    field.note("was read as a running total, which starts again where it falls.")
    return None


def _keeps_rising(totals: np.ndarray, before: np.ndarray, follows: np.ndarray) -> bool:
    """Volumes fall about as often as they rise. A total falls only when it starts again."""
    rises, falls = follows & (totals > before), follows & (totals < before)
    restarts = (falls & (totals < before * 0.6)).sum()
    if not rises.any() or (falls.sum() - restarts) * 20 > rises.sum():
        return False
    has_grown = totals.max() >= 3 * np.median(np.maximum(totals - before, 0)[rises]) and (
        totals.max() >= 2.5 * totals[totals > 0].min()
    )
    return bool(rises.sum() >= 2.5 * restarts + (4 if has_grown else 7))


def _question(field: Field, mapping: Mapping) -> Question:
    target = field.label.target
    total, each = (mapping.amended(field.column, target, running_total=it) for it in (True, False))
    return field.ask(
        f'"{field.column}" keeps rising. Is it a running total, or the volume since the previous'
        " entry?",
        f'Name it "{target} (running total)" or "{target} (per entry)", or set running_total to'
        " true or false in a mapping.",
        {"A running total": total, "The volume since the previous entry": each},
    )


def keep_first_of_each_onset(table: Table, field: Field, hours: np.ndarray) -> None:
    """A flag that stays on marks one onset, where it turns on."""
    cells, follows = _in_order(table, field, hours)
    on, gap = field.values[cells] > 0, np.diff(hours[field.rows[cells]], prepend=np.nan)
    still_on = on & follows & np.roll(on, 1) & (gap <= EPISODE_GAP_HOURS)
    if still_on.any():
        field.values[cells[still_on]] = 0
        field.note("stays on for several entries. The onset is where it turns on.")
