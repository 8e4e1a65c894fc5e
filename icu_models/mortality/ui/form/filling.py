"""Fills the form from a scored row, so that the form gives that row's numbers."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from icu_models.clinical import phrases
from icu_models.clinical.worst import GRADED_DRUGS
from icu_models.mortality.scoring import Scored
from icu_models.mortality.ui.form import state, wording
from icu_models.mortality.ui.form.analysis import Analysis
from icu_models.mortality.ui.form.fields import (
    DISEASES,
    FIELDS,
    NO_DISEASE,
    UNIT_CHOICES,
    Control,
    Field,
    Units,
    unit_choice,
    unit_of,
)
from icu_models.variables.dictionary import DOSE_UNKNOWN, UNDOSED_VASOPRESSORS, VARIABLES
from icu_models.variables.records import Admissions

_GAS_FIELDS = ("ventilated", "pao2", "fio2", "paco2", "pao2_fio2")
# The fields behind each first-day column that is not simply NAME, NAME_min or NAME_max.
_BEHIND = {
    **dict.fromkeys(("pao2_fio2_min", "pao2_fio2_supported", "pao2_fio2_si"), _GAS_FIELDS),
    **dict.fromkeys(("pao2_min", "pao2_low_oxygen", "aado2_high_oxygen"), _GAS_FIELDS),
    **dict.fromkeys(("urine_per_day", "urine_hours"), ("urine_output", "urine_hours")),
    **dict.fromkeys(DISEASES, ("diseases",)),
    **{f"{drug}_max": ("other_vasopressor",) for drug in UNDOSED_VASOPRESSORS},
    "dose_unknown": GRADED_DRUGS,
    "gcs_rule": ("gcs",),
    "hours_observed": (),
}


def fill(scored: Scored, row: int, title: str) -> None:
    """Replace what is in the form, and analyse it. Call this before the form is drawn."""
    day = scored.first_day.iloc[row].to_dict()
    state.reset()
    st.session_state[state.FILE_UNITS] = file_units = _units_in_file(scored, day)
    values = day | _gas(scored, row, day) | _urine(day)
    for field in FIELDS.values():
        if field.is_typed:
            _fill_boxes(field, values, unit_of(field.name, file_units))
        else:
            st.session_state[state.key(field.name)] = _choice(field, values)
    entry = state.entry()
    from_form = Analysis(entry, scored.model).scored.first_day.iloc[0].to_dict()
    left_out = phrases.joined(
        phrases.row_problems(scored.records), phrases.discarded_values(scored.records)
    )
    origin = state.Origin(title, entry, _beyond_the_form(day, from_form), left_out[row])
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


def _gas(scored: Scored, row: int, day: dict[str, Any]) -> dict[str, float]:
    """The one gas of an admission table. A timeline has many, so only their worst ratio."""
    gas = {"pao2_min": np.nan}
    if isinstance(scored.records, Admissions):
        given = scored.records.stays.iloc[row]
        gas |= {f"{name}_min": given.get(f"{name}_min", np.nan) for name in ("pao2", "pao2_fio2")}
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
    numbers = list(dict.fromkeys(value for value in found if pd.notna(value)))
    unit = unit_of(field.name, state.units())
    for slot, value in zip(field.slots, numbers, strict=False):
        if value == DOSE_UNKNOWN:
            state.put(slot, "yes")
            continue
        exact = state.Typed(f"{wording.in_unit(field.name, value, file_unit):.6f}", file_unit)
        state.put(slot, wording.number(wording.in_unit(field.name, value, unit)), exact)
    if field.is_measurement and not numbers and not _answered_elsewhere(field.name, values):
        st.session_state[state.absent_key(field.name)] = True


def _answered_elsewhere(name: str, values: dict[str, Any]) -> bool:
    """A ratio stands for PaO2 and FiO2, and they for it."""
    others = {"pao2": "pao2_fio2_min", "fio2": "pao2_fio2_min", "pao2_fio2": "pao2_min"}
    return name in others and pd.notna(values[others[name]])


def _choice(field: Field, values: dict[str, Any]) -> Any:
    if field.control is Control.DISEASES:
        stated = any(pd.notna(values[name]) for name in DISEASES)
        return [name for name in DISEASES if values[name] > 0] or ([NO_DISEASE] if stated else [])
    if field.name == "other_vasopressor":
        value = np.fmax.reduce([values[f"{drug}_max"] for drug in UNDOSED_VASOPRESSORS])
    else:
        value = values[field.name]
    if pd.isna(value):
        return None
    if field.control is Control.YES_NO:
        return "yes" if value > 0 else "no"
    return value


def _beyond_the_form(day: dict[str, Any], from_form: dict[str, Any]) -> dict[str, Any]:
    """What the boxes cannot say, such as which of a timeline's gases were on the ventilator."""
    kept = {}
    for column, value in day.items():
        name = column.removesuffix("_min").removesuffix("_max").removesuffix("_si")
        behind = _BEHIND.get(column, (name,) if name in FIELDS else None)
        same = value == from_form[column] or (pd.isna(value) and pd.isna(from_form[column]))
        if behind is not None and not same:
            kept[column] = (value, behind)
    return kept
