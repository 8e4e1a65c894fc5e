"""A field of numbers: first as written, each with its unit, and then in the default unit."""

import re
from dataclasses import dataclass, replace

import numpy as np

from icu_models.readers.fields.coma import COMA_SCORES, spell_out_coma
from icu_models.readers.fields.field import Field
from icu_models.readers.fields.numerals import Numerals, parse_numerals
from icu_models.readers.fields.thousands import settled_values
from icu_models.readers.mapping import Mapping
from icu_models.variables.answers import NO, ROOM_AIR, RUNNING, STOPPED, YES, is_missing
from icu_models.variables.dictionary import DOSE_UNKNOWN, JUST_PAST, UNDOSED_VASOPRESSORS, VARIABLES
from icu_models.variables.spelling import fold
from icu_models.variables.units import find_unit, units_of
from icu_models.variables.variable import Kind, Unit, tidy

BARE = -1
_A_RATE = re.compile(r"\w ?/ ?(m|min|minute|h|hr|hour|d|day)$", re.I)
_LAB_FLAG = re.compile(r"(^|\s)\(?(H|HH|L|LL|high|low|crit|critical)\)?$|\s*[*!↑↓]+$", re.I)


@dataclass
class Quantities:
    """A field whose `values` are still as written."""

    field: Field
    unit: np.ndarray  # for each cell, its place in `units_of`, or BARE
    side: np.ndarray  # -1 after "<", 1 after ">"
    running: np.ndarray  # a drug given as "yes"

    @property
    def bare(self) -> np.ndarray:
        """The numbers that came without a unit."""
        values = self.field.values[(self.unit == BARE) & self.field.present]
        return values[values > 0] if self.field.label.kind is Kind.INFUSION else values

    @property
    def stated(self) -> list[Unit]:
        units = units_of(self.field.name)
        return [units[i] for i in np.flatnonzero(np.bincount(self.unit + 1)[1:])]


def read_quantities(field: Field, mapping: Mapping) -> Quantities:
    cells, units = field.cells, units_of(field.name)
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
        word = fold(cells.texts[i])
        if field.label.kind is Kind.INFUSION and word in YES | RUNNING | NO | STOPPED:
            values[i], running[i] = 0, word in YES | RUNNING
        elif field.name == "fio2" and word in ROOM_AIR:
            values[i] = VARIABLES["fio2"].normal
        else:
            unreadable[i] = not is_missing(cells.texts[i])
    field.values = values[cells.codes]
    field.report(unreadable[cells.codes], "not a number")
    running = running[cells.codes]
    if field.name in UNDOSED_VASOPRESSORS:
        # A number in no known unit says only whether the drug is running.
        undosed = (unit == BARE) & (field.values > 0)
        if units and undosed.any():
            field.note(f"has numbers in no known unit, such as {units[0].name}: they give no dose.")
        field.values[undosed], running, unknown = 0, running | undosed, unknown & False
    known = f" in {' or '.join(unit.name for unit in units[:4])}" if units else ""
    field.leave_out(unknown, f"not a number{known}")
    unit[~field.present] = BARE
    return Quantities(field, unit, numerals.side[cells.codes], running)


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
        if not (found or corrected) and label.kind is Kind.INFUSION and _A_RATE.search(text):
            found = find_unit(field.name, "mL/h")  # running, at a dose that cannot be converted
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


def convert(quantities: Quantities, weight: np.ndarray, interval: np.ndarray | float = 24) -> None:
    """Put the field's values in the default unit, and leave out the impossible.

    `weight` (kg) and `interval` (the hours that a rate ran for) have an entry for each cell.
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
            values = _dose(field, cells * values, weight if unit.needs == "weight" else np.nan)
        field.values[cells], field.si[cells] = values[cells], unit.si_cuts
        if field.name != "fio2" and (unit.factor != 1 or unit.needs in ("weight", "interval")):
            field.note(f"was converted from {unit.name}.")
    field.unit_shown = ", ".join(units[i].name for i in used) or field.label.unit or variable.unit
    field.values[quantities.running] = DOSE_UNKNOWN
    if field.name in UNDOSED_VASOPRESSORS:
        too_high = variable.impossible(field.values) & (field.values > 0)
        if too_high.any():
            field.values[too_high] = DOSE_UNKNOWN
            field.note("has impossible doses. They count as running, at an unknown dose.")
    _leave_out_impossible(field, written, place)
    if field.name in COMA_SCORES:
        field.leave_out(field.values % 1 != 0, "not a whole number")
    if quantities.side.any():
        step = 1 if field.name == "age" else JUST_PAST
        field.values = np.clip(field.values + quantities.side * step, *variable.possible or ())


def _dose(field: Field, amounts: np.ndarray, weight: np.ndarray | float) -> np.ndarray:
    per_kg = tidy(amounts / weight)
    unknown = np.isnan(per_kg) & (amounts > 0)
    if unknown.any():
        field.note(
            "has doses that cannot be put in µg/kg/min (no weight, or no concentration). They"
            " count as the lowest dose."
        )
    return np.where(unknown, DOSE_UNKNOWN, np.where(amounts <= 0, amounts, per_kg))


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
