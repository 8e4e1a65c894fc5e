"""Columns whose entries mean something only in order: running totals, and flags that stay on."""

import numpy as np
import pandas as pd

from icu_models.readers.fields.field import Field
from icu_models.readers.fields.quantities import Quantities
from icu_models.readers.mapping import Mapping
from icu_models.readers.question import Question
from icu_models.readers.tables.table import Table
from icu_models.variables.variable import Kind, tidy

CORRECTION = 0.9  # a total that falls less far than this was corrected, and not started again
SPARSE_CHART_HOURS = 16  # a day's total may be charted only four times
EPISODE_GAP_HOURS = 24


def _in_order(table: Table, field: Field, hours: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The usable cells by stay and time, and which of them follow another of their stay."""
    cells = np.flatnonzero(field.present & ~np.isnan(hours[field.rows]))
    stay, at = table.stay[field.rows[cells]], hours[field.rows[cells]]
    step = np.diff(stay, prepend=-2)
    if ((step[1:] > 0) | ((step[1:] == 0) & (np.diff(at) > 0))).all():
        return cells, step == 0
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
    cells, totals, before, gap = _steps(table, field, hours)
    if not said and field.label.variant != "running total":
        return _question(field, mapping) if _keeps_rising(totals, before, gap) else None
    restarts = totals < before * CORRECTION
    volumes = tidy(np.where(restarts, totals, np.maximum(totals - before, 0)))
    # A row that was exported twice must still count as a repeat.
    again = (totals == before) & (gap == 0)
    field.values[cells] = volumes[np.maximum.accumulate(np.where(again, 0, np.arange(len(cells))))]
    field.note("was read as a running total, which starts again where it falls.")
    return None


def rising_groups(
    table: Table, quantities: Quantities, hours: np.ndarray, group: np.ndarray
) -> np.ndarray:
    """Which groups of rows, numbered from 0, would by themselves look like a running total."""
    field, found = quantities.field, np.zeros(group.max() + 1, dtype=bool)
    if field.label.kind is not Kind.VOLUME or field.label.variant in ("per entry", "running total"):
        return found
    cells, totals, before, gap = _steps(table, field, hours)
    of_cell = group[field.rows[cells]]
    for number, own in pd.Series(of_cell).groupby(of_cell).indices.items():
        found[number] = _keeps_rising(totals[own], before[own], gap[own])
    return found


def _steps(table: Table, field: Field, hours: np.ndarray) -> tuple[np.ndarray, ...]:
    """The usable cells in order, their values, the value before each, and the hours since it."""
    cells, follows = _in_order(table, field, hours)
    totals = field.values[cells]
    gap = np.where(follows, np.diff(hours[field.rows[cells]], prepend=np.nan), np.nan)
    return cells, totals, np.where(follows, np.roll(totals, 1), 0), gap


def _keeps_rising(totals: np.ndarray, before: np.ndarray, gap: np.ndarray) -> bool:
    """Volumes fall about as often as they rise. A total falls only when it starts again."""
    rises, falls = (gap >= 0) & (totals > before), (gap >= 0) & (totals < before)
    restarts = (falls & (totals < before * 0.6)).sum()
    if not rises.any() or (falls.sum() - restarts) * 20 > rises.sum():
        return False
    step, first = np.median((totals - before)[rises]), totals[totals > 0].min()
    if totals.max() < max(3 * step, 2.5 * first):
        needed = 7  # a total would have grown more
    else:
        needed = 3 if np.nansum(gap) >= SPARSE_CHART_HOURS else 4
    return bool(rises.sum() >= needed + 2.5 * restarts)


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
