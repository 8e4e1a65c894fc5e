"""A field of numbers: first as written, each with its unit, and then in the default unit."""

import re
from dataclasses import dataclass, replace

import numpy as np

from icu_models.readers.fields import doses
from icu_models.readers.fields.coma import COMA_SCORES, spell_out_coma
from icu_models.readers.fields.field import Field
from icu_models.readers.fields.numerals import Numerals, parse_numerals
from icu_models.readers.fields.thousands import settled_values
from icu_models.readers.fields.vocabulary import mapped_meanings, word_key
from icu_models.readers.mapping import Mapping
from icu_models.variables.answers import ANURIC, ROOM_AIR, is_missing
from icu_models.variables.dictionary import DOSE_UNKNOWN, JUST_PAST, VARIABLES
from icu_models.variables.spelling import fold
from icu_models.variables.units import find_unit, units_of
from icu_models.variables.variable import Kind, Unit, tidy

BARE = -1
_LAB_FLAG = re.compile(r"(^|\s)\(?(H|HH|L|LL|high|low|crit|critical)\)?$|\s*[*!↑↓]+$", re.I)


@dataclass
class Quantities:
    """A field whose `values` are still as written."""

    field: Field
    unit: np.ndarray  # for each cell, its place in `units_of`, or BARE
    side: np.ndarray  # -1 after "<", 1 after ">"
    running: np.ndarray  # a drug with no dose that can be used
    is_bare: np.ndarray  # a number that came without a unit

    @property
    def bare(self) -> np.ndarray:
        """The numbers that will take the default unit."""
        values = self.field.values[self.is_bare & ~self.running & self.field.present]
        return values[values > 0] if self.field.label.kind is Kind.INFUSION else values

    def only(self, cells: np.ndarray) -> "Quantities":
        field = self.field.only(cells)
        field.values = self.field.values[cells]
        rest = (self.unit, self.side, self.running, self.is_bare)
        return Quantities(field, *(each[cells] for each in rest))

    @property
    def stated(self) -> list[Unit]:
        units = units_of(self.field.name)
        return [units[i] for i in np.flatnonzero(np.bincount(self.unit + 1)[1:])]


def read_quantities(field: Field, mapping: Mapping, *, gap: str = "") -> Quantities:
    """`gap` is a word that this table writes for any missing value."""
    cells, units = field.cells, units_of(field.name)
    if meant := mapped_meanings(field.column, mapping):
        cells = cells.rewritten(lambda text: meant.get(word_key(text), text))
    if field.name in COMA_SCORES and (plain := spell_out_coma(field)):
        cells = cells.rewritten(lambda text: plain.get(text, text))
    numerals = parse_numerals(cells)
    unit = _units_beside(field, numerals)
    unknown = unit == len(units)
    unit[unknown] = BARE
    commonest = units[np.bincount(np.maximum(unit, 0), minlength=1).argmax()] if units else None
    values = settled_values(field, numerals, commonest, mapping)
    running, unreadable = np.zeros((2, len(values)), dtype=bool)
    for i in np.flatnonzero(np.isnan(values)):
        text = cells.texts[i]
        if text == gap:
            continue
        if field.label.kind is Kind.INFUSION and (said := doses.is_running(text)) is not None:
            values[i], running[i] = 0, said
        elif field.name == "fio2" and fold(text) in ROOM_AIR:
            values[i] = VARIABLES["fio2"].normal
        elif field.name in ("urine_output", "urine_daily") and fold(text) in ANURIC:
            values[i] = 0
            field.note(f'has "{text}", which was read as 0 mL.')
        else:
            unreadable[i] = not is_missing(text)
    field.values = values[cells.codes]
    field.report(unreadable[cells.codes], "not a number")
    running = running[cells.codes]
    is_bare = (unit == BARE) & ~unknown & ~running
    if field.label.kind is Kind.INFUSION:
        running |= doses.without_a_unit(field, unknown, is_bare)
    else:
        known = f" in {' or '.join(unit.name for unit in units[:4])}" if units else ""
        field.leave_out(unknown, f"not a number{known}")
    unit[~field.present] = BARE
    return Quantities(field, unit, numerals.side[cells.codes], running, is_bare)


def _units_beside(field: Field, numerals: Numerals) -> np.ndarray:
    """Each cell's unit: the one in the cell, else in the unit column, else in the header.

    An unknown one takes the place after the last of `units_of`.
    """
    units, label = units_of(field.name), field.label
    names, unknown = [unit.name for unit in units], len(units)
    unit = np.full(len(field.rows), names.index(label.unit) if label.unit else BARE)
    corrected = bool(label.unit) and label.is_mapped

    def place(text: str) -> int:
        found = find_unit(field.name, text, urea=label.variant == "urea")
        return units.index(found) if found else BARE if is_missing(text) else unknown

    def place_in_cell(text: str) -> int:
        may_be_flagged = place(text) == unknown and label.kind is Kind.MEASUREMENT
        text = _LAB_FLAG.sub("", text) if may_be_flagged else text
        return unknown if text and is_missing(text) else place(text)

    if field.units is not None and units:
        stated = np.array(list(map(place, field.units.texts)), dtype=int)[field.units.codes]
        overruled = (stated == unknown) & corrected
        unit = np.where((stated == BARE) | overruled, unit, stated)
    any_dose = label.kind is Kind.INFUSION and not units
    if numerals.rest and not any_dose:
        places = {text: place_in_cell(text) for text in set(numerals.rest.values())}
        in_cell = np.full(len(numerals.value), BARE)
        in_cell[list(numerals.rest)] = [places[text] for text in numerals.rest.values()]
        unit = np.where(in_cell[field.cells.codes] == BARE, unit, in_cell[field.cells.codes])
    return unit


def separate_daily_urine(quantities: Quantities, *, timed: bool) -> None:
    """A day's total is never added to hourly entries, nor scaled up for a short stay."""
    field = quantities.field
    per_day = [u.name.endswith("/day") or (u.needs and not timed) for u in units_of(field.name)]
    daily = np.array([*per_day, False], dtype=bool)[quantities.unit]
    if daily.any() and daily[field.present].all():
        field.label = replace(field.label, name="urine_daily")
    else:
        field.leave_out(daily, "a rate or a daily total among plain volumes")


def convert(quantities: Quantities, weight: np.ndarray, interval: np.ndarray | float) -> None:
    """Put the field's values in the default unit, and leave out the impossible.

    `weight` (kg) and `interval` (the hours that it ran for) have an entry for each cell.
    """
    field, variable = quantities.field, VARIABLES[quantities.field.name]
    written, units = field.values.copy(), units_of(field.name)
    place = np.maximum(quantities.unit, 0)
    if field.name == "fio2":
        place = (written > 1).astype(int)  # a fraction and a percentage cannot be confused
    used = np.flatnonzero(np.bincount(place[field.present])) if units else ()
    for i in used:
        unit, cells = units[i], (place == i) & ~np.isnan(written)
        values = unit.to_default(written)
        if unit.needs == "interval":
            values = tidy(values * interval * (weight if "/kg" in unit.name else 1))
            field.report(cells & np.isnan(values), "it needs a weight and a time")
        elif unit.needs:
            divisor = {"weight": weight, "duration": weight * interval}.get(unit.needs, np.nan)
            values = doses.per_kilogram(field, cells * values, divisor)
        field.values[cells], field.si[cells] = values[cells], unit.si_cuts
        if field.name != "fio2" and (unit.factor != 1 or unit.needs in ("weight", "interval")):
            field.note(f"was converted from {unit.name}.")
    field.unit_shown = ", ".join(units[i].name for i in used) or field.label.unit or variable.unit
    field.values[quantities.running & ~np.isnan(written)] = DOSE_UNKNOWN
    if field.label.kind is Kind.INFUSION:
        doses.keep_impossible_doses_running(field)
    _leave_out_impossible(field, written, place)
    if field.name in COMA_SCORES:
        field.leave_out(field.values % 1 != 0, "not a whole number")
    if quantities.side.any():
        _step_past_bounds(field, quantities.side)


def _step_past_bounds(field: Field, side: np.ndarray) -> None:
    low, high = VARIABLES[field.name].possible or (-np.inf, np.inf)
    if field.name == "age" or field.name in COMA_SCORES:
        field.values = np.clip(field.values + side, low, high)
        return
    cells = np.flatnonzero((side != 0) & field.present & (field.values != DOSE_UNKNOWN))
    cuts = field.values[cells]
    # Even at the edge of the possible, a bound keeps a value that no plain number has.
    values = np.clip(cuts + side[cells] * JUST_PAST, low + 2 * JUST_PAST, high - 2 * JUST_PAST)
    field.values[cells] = values
    for first in np.unique(values, return_index=True)[1]:
        field.bounds[float(values[first])] = f"{'<>'[int(side[cells[first]] > 0)]}{cuts[first]:g}"


def _leave_out_impossible(field: Field, written: np.ndarray, place: np.ndarray) -> None:
    variable, units = VARIABLES[field.name], units_of(field.name)
    impossible = variable.impossible(field.values)
    if not impossible.any():
        return
    if field.name == "fio2":
        flow = impossible & (written > 1) & (written < 20)
        field.leave_out(flow, "impossible as an FiO₂; it looks like a flow rate in L/min")
        field.leave_out(impossible, "impossible: FiO₂ runs from 0.21 to 1, or 21 to 100%")
        return
    field.leave_out(impossible & np.isin(written, (-1, -9, -99, -999)), "a code for no value")
    for i in np.unique(place[impossible]):
        unit, cells = units[i] if units else Unit(""), impossible & (place == i)
        for other in variable.units:
            fits = cells & ~variable.impossible(other.to_default(written)) & (written > 0)
            if other != unit and not unit.needs and field.name not in ("bun", "weight"):
                field.leave_out(fits, f"impossible in {unit.name}; it looks like {other.name}")
        unit = units[0] if unit.needs else unit
        low, high = (float(f"{n:.3g}") for n in unit.from_default(variable.possible or ()))
        limits = f"{low:g} to {high:g} {unit.name}".strip()
        field.leave_out(cells, f"impossible: outside {limits}" if high < np.inf else "negative")
