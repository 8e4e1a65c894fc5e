"""Choosing units. A change converts what is shown, and never what a typed number means."""

import streamlit as st

from icu_models.mortality.ui.form import state, wording
from icu_models.mortality.ui.form.fields import FIELDS, PRESETS, UNIT_CHOICES, Field, Units, unit_of
from icu_models.variables.dictionary import VARIABLES

_PRESET = "units-preset"


def show_unit_choice() -> None:
    units = state.units()
    st.session_state[_PRESET] = next((name for name in PRESETS if PRESETS[name] == units), None)
    st.segmented_control(
        "Units", list(PRESETS), key=_PRESET, on_change=_take_preset, label_visibility="collapsed"
    )
    menu = st.popover("Units", type="tertiary", key="units-menu", on_change="rerun")
    if not menu.open:
        return
    for name, label in UNIT_CHOICES.items():
        st.session_state[f"unit-{name}"] = units[name]
        menu.segmented_control(
            label,
            [unit.name for unit in VARIABLES[name].units],
            format_func=_with_bun if name == "bun" else str,
            required=True,
            key=f"unit-{name}",
            on_change=_take_unit,
            args=(name,),
        )


def _with_bun(unit: str) -> str:
    return unit if unit.startswith("urea") else f"BUN {unit}"


def _take_preset() -> None:
    if preset := st.session_state[_PRESET]:
        _change_units(PRESETS[preset])


def _take_unit(name: str) -> None:
    _change_units(state.units() | {name: st.session_state[f"unit-{name}"]})


def _change_units(units: Units) -> None:
    for field in FIELDS.values():
        if field.is_typed and unit_of(field.name, units) != unit_of(field.name, state.units()):
            for slot in field.slots:
                _convert(field, slot, unit_of(field.name, units))
    st.session_state[state.UNITS] = units


def _convert(field: Field, slot: str, unit: str) -> None:
    typed = state.typed_in(field, slot)
    if typed is None:
        return
    from icu_models.mortality.ui.form.analysis import number_in

    value = number_in(field, typed)
    if value is None:
        state.put(slot, "")
        st.toast(f"{field.label} was emptied: it could not be converted. Type it in {unit}.")
    else:
        state.put(slot, wording.number(wording.in_unit(field.name, value, unit)), typed)
