"""The timed fields of users' tables, as observations."""

from collections import defaultdict

import numpy as np
import pandas as pd

from icu_models.errors import Refusal
from icu_models.readers import limits
from icu_models.readers.fields.field import Field
from icu_models.readers.fields.numerals import parse_numerals
from icu_models.readers.labels import PRESSURES
from icu_models.readers.tables.clock import VITAL_SIGNS
from icu_models.readers.tables.intervals import follows_lost_entry, next_lost_entry, volume_hours
from icu_models.readers.tables.origins import cuffs, origins
from icu_models.readers.tables.table import Table
from icu_models.variables.dictionary import DOSE_UNKNOWN
from icu_models.variables.records import ENTRY_FLAGS
from icu_models.variables.units import YES_OR_NO
from icu_models.variables.variable import Kind

GAP_HOURS = 24
NAMED_STAYS = 5
THEATRE_TOTAL = (
    r"\b(OR|ED|ER|PACU|(?i:theatre|theater|operating room|intra-?op\w*))\W+"
    r"(?i:crystalloid|colloid|fluid|intake|total)"
)
TOO_FAR = f"over {limits.MAX_STAY_DAYS} days from admission; check the date"


def observations(
    timed: list[tuple[Table, np.ndarray, np.ndarray | None]],
) -> dict[str, pd.DataFrame]:
    """From each table with its rows' hours, and the hours at which they end."""
    pieces = defaultdict(list)
    for table, hours, ends in timed:
        for field in table.fields:
            if not field.label.is_charted:
                continue
            at = hours[field.rows]
            field.leave_out(np.isnan(at), "its row has no readable time")
            field.leave_out(np.abs(at) > limits.MAX_STAY_HOURS, TOO_FAR)
            until = None if ends is None else ends[field.rows]
            if until is not None:
                field.leave_out(until < at, "it ends before it starts")
                field.leave_out(until > limits.MAX_STAY_HOURS, TOO_FAR)
            for name, frame in _frames(table, field, at, until):
                pieces[name].append(frame)
    return {name: pd.concat(frames, ignore_index=True) for name, frames in pieces.items()}


def _frames(
    table: Table, field: Field, hours: np.ndarray, ends: np.ndarray | None
) -> list[tuple[str, pd.DataFrame]]:
    kept = field.present
    if field.name == "shock_onset":
        kept = kept & (field.values > 0)
    columns = {"stay": table.stay[field.rows], "hours": hours, "value": field.values}
    if ends is not None and field.label.kind in (Kind.STATE, Kind.INFUSION, Kind.VOLUME):
        columns["end"] = ends
    if field.name == "fio2" and (field.left_out or ends is not None):
        # After "2 L" the ventilator's last setting is no longer in force.
        lost = next_lost_entry(table, field, hours) if field.left_out else np.nan
        columns["end"] = np.fmin(
            lost, np.nan if ends is None else np.where(ends > hours, ends, np.nan)
        )
    if field.name in PRESSURES:
        columns |= cuffs(table, field)
    if field.label.variant in ENTRY_FLAGS:
        columns[field.label.variant] = np.ones(len(hours), dtype=bool)
    if field.label.kind in (Kind.INFUSION, Kind.VOLUME):
        columns |= origins(table, field)
    if field.label.kind is Kind.INFUSION and (field.values == DOSE_UNKNOWN).any():
        columns |= _as_given(field)
    if field.si.any():
        columns["si"] = field.si
    frame = pd.DataFrame({name: values[kept] for name, values in columns.items()}, copy=False)
    if field.label.variant == "whole stay":
        frame = frame.groupby("stay", as_index=False).agg({"hours": "min", "value": "max"})
    if field.name == "fluid_bolus":
        totals = _theatre_totals(table)[field.rows][kept]
        if totals.any():
            field.note("has theatre or emergency totals, by their `event`. They are not boluses.")
        return [("fluid_bolus", frame[~totals]), ("fluid_input", frame[totals])]
    if field.name == "urine_output" and (ends is not None or field.left_out):
        return [(field.name, frame), ("urine_hours", _collections(table, field, hours, ends))]
    return [(field.name, frame)]


def _as_given(field: Field) -> dict[str, np.ndarray]:
    """The numbers that give no dose, each with the unit in its cell, beside it or in the header."""
    numerals, codes = parse_numerals(field.cells), field.cells.codes
    in_cell = np.array([numerals.rest.get(i, "") for i in range(len(numerals.value))], object)[
        codes
    ]
    unit = np.full(len(codes), field.label.unit or field.label.strange_unit, object)
    if field.units is not None:
        unit = np.where(
            field.units.filled, np.array(field.units.texts, object)[field.units.codes], unit
        )
    unit = np.where(in_cell == "", unit, in_cell)
    undosed = (field.values == DOSE_UNKNOWN) & (unit != YES_OR_NO.name)
    given = np.where(undosed, numerals.value[codes], np.nan)
    return {"given": given, "given_unit": np.where(np.isnan(given), "", unit)}


def _collections(
    table: Table, field: Field, hours: np.ndarray, ends: np.ndarray | None
) -> pd.DataFrame:
    """The urine entries that do not reach back to the previous usable one, with their own hours."""
    finished = hours if ends is None else np.fmax(hours, ends)
    own = field.present & ((finished > hours) | follows_lost_entry(table, field, hours))
    covered = volume_hours(table, field, hours, ends)
    return pd.DataFrame({"stay": table.stay[field.rows], "hours": finished, "value": covered})[own]


def _theatre_totals(table: Table) -> np.ndarray:
    """For each row, whether its event names the fluid of an operation or an emergency room."""
    named = np.zeros(len(table.sheet), dtype=bool)
    for field in table.fields:
        if field.name == "event":
            named[field.rows] |= field.cells.matching(THEATRE_TOTAL)[field.cells.codes]
    return named


def check_span(found: dict[str, pd.DataFrame], stays: int) -> None:
    last = np.zeros(stays)
    for frame in found.values():
        np.maximum.at(last, frame["stay"].to_numpy(), frame["hours"].to_numpy())
    if last.sum() > limits.MAX_HOURS:
        raise Refusal(
            f"The stays span over {limits.MAX_HOURS:,} hours in all. Check the times and their"
            " unit, or give the stays in parts."
        )


def long_gaps(found: dict[str, pd.DataFrame], patients: list[str], notes: list[str]) -> np.ndarray:
    """Which stays have a long silence in the vital signs: perhaps a discharge and a readmission."""
    vitals = [found[name] for name in VITAL_SIGNS & found.keys()]
    if not vitals:
        return np.zeros(len(patients), dtype=bool)
    stride = 4.0 * limits.MAX_STAY_HOURS
    places = [frame["stay"].to_numpy() * stride + frame["hours"].to_numpy() for frame in vitals]
    place = np.sort(np.concatenate(places), kind="stable")
    stay = np.round(place / stride).astype(int)
    before = np.flatnonzero((np.diff(place) > GAP_HOURS + 1e-4) & (np.diff(stay) == 0))
    notes += [
        f"Patient {patients[stay[i]]} has a gap of {place[i + 1] - place[i]:.0f} h in the vital"
        f" signs after hour {place[i] - stay[i] * stride:.0f}: possibly a second stay. If so, give"
        " each its own stay_id."
        for i in before[:NAMED_STAYS]
    ]
    if len(before) > NAMED_STAYS:
        notes.append(f"There are {len(before) - NAMED_STAYS:,} more gaps of over {GAP_HOURS} h.")
    return np.isin(np.arange(len(patients)), stay[before])
