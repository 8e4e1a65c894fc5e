"""Fills the form from a scored row, so that the form gives that row's numbers."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from icu_models.clinical import phrases
from icu_models.mortality.scoring import Scored
from icu_models.mortality.ui.form import state, wording
from icu_models.mortality.ui.form.analysis import Analysis, same
from icu_models.mortality.ui.form.fields import (
    DISEASES,
    FIELDS,
    NO_DISEASE,
    PRESETS,
    UNIT_CHOICES,
    Control,
    Field,
    Units,
    unit_choice,
    unit_of,
)
from icu_models.mortality.ui.form.reading import ZERO_IS_ARREST
from icu_models.mortality.ui.form.unit_memory import own_units
from icu_models.variables.dictionary import DOSE_UNKNOWN, VARIABLES
from icu_models.variables.records import Admissions


def fill(scored: Scored, row: int, title: str, *, is_example: bool = False) -> None:
    """Replace what is in the form, and analyse it. Call this before the form is drawn."""
    day = scored.first_day.iloc[row].drop(ZERO_IS_ARREST).to_dict()
    state.reset()
    file_units = _units_in_file(scored, day)
    if not own_units():
        st.session_state[state.UNITS] = PRESETS["US"] | file_units
    values = day | _gas(scored, row) | _urine(day)
    for field in FIELDS.values():
        if field.is_typed:
            _fill_boxes(field, values, unit_of(field.name, file_units))
        else:
            st.session_state[state.key(field.name)] = _choice(field, values)
    state.mark_the_rest_not_measured()
    entry = state.entry()
    boxes = Analysis(entry, scored.model).scored.first_day.iloc[0].to_dict()
    beyond = {name: (day[name], boxes[name]) for name in day if not same(day[name], boxes[name])}
    left_out = phrases.joined(
        phrases.row_problems(scored.records), phrases.discarded_values(scored.records)
    )
    origin = state.Origin(title, is_example, entry, beyond, left_out[row])
    st.session_state[state.ORIGIN] = origin
    st.session_state[state.ANALYSIS] = Analysis(entry, scored.model, origin)
    st.session_state[state.IS_NEW] = True


def _units_in_file(scored: Scored, day: dict[str, Any]) -> Units:
    units: Units = {}
    for target, unit in scored.records.report.columns.filter(["variable", "unit"]).to_numpy():
        name = unit_choice(target.removesuffix("_min").removesuffix("_max"))
        if name in UNIT_CHOICES and unit in {known.name for known in VARIABLES[name].units}:
            units[name] = unit
    for name in ("creatinine", "bilirubin", "pao2_fio2"):
        if not np.isnan(day[f"{name}_min"]):
            units[unit_choice(name)] = VARIABLES[name].units[int(day[f"{name}_si"])].name
    return units


def _gas(scored: Scored, row: int) -> dict[str, float]:
    """The one gas of an admission table. A timeline has many, so only their worst ratio."""
    gas = {"pao2_min": np.nan, "spo2_min": np.nan}
    if isinstance(scored.records, Admissions):
        given = scored.records.stays.iloc[row]
        gas |= {name: given.get(name, np.nan) for name in (*gas, "pao2_fio2_min")}
        for name in ("fio2", "paco2"):
            if given.get(f"{name}_min") == given.get(f"{name}_max"):
                gas[f"{name}_min"] = given.get(f"{name}_min", np.nan)
    return gas


def _urine(day: dict[str, Any]) -> dict[str, float]:
    hours = day["urine_hours"]
    volume = np.round(day["urine_per_day"] * hours / 24)
    return {"urine_output": volume, "urine_hours": np.nan if np.isnan(volume) else hours}


def _fill_boxes(field: Field, values: dict[str, Any], file_unit: str) -> None:
    ends = ("min", "max") if field.control is Control.TWO_VALUES else (field.worst,)
    found = [values.get(field.name, values.get(f"{field.name}_{end}", np.nan)) for end in ends]
    numbers = dict.fromkeys(value for value in found if pd.notna(value))
    unit = unit_of(field.name, state.units())
    for slot, value in zip(field.slots, numbers, strict=False):
        if value == DOSE_UNKNOWN:
            state.put(slot, "yes")
            continue
        exact = state.Typed(wording.figure(field.name, value, file_unit, digits=9), file_unit)
        state.put(slot, wording.figure(field.name, value, unit), exact)


def _choice(field: Field, values: dict[str, Any]) -> Any:
    if field.control is Control.DISEASES:
        stated = any(pd.notna(values[name]) for name in DISEASES)
        return [name for name in DISEASES if values[name] > 0] or ([NO_DISEASE] if stated else [])
    value = values.get(field.name, values.get(f"{field.name}_max", np.nan))
    if pd.isna(value):
        return None
    if field.control is Control.YES_NO:
        return "yes" if value > 0 else "no"
    return value
