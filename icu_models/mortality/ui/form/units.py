"""Choosing units. Only the visitor can say what a number already typed was meant in."""

import streamlit as st

from icu_models.display.text import plain
from icu_models.mortality.ui.form import state, wording
from icu_models.mortality.ui.form.fields import FIELDS, PRESETS, UNIT_CHOICES, Field, Units, unit_of
from icu_models.mortality.ui.form.unit_memory import own_units, recall_units
from icu_models.variables.dictionary import VARIABLES

_PRESET = "units-preset"
_MENU = "units-menu"
_WANTED = "units-wanted"


def show_unit_choice() -> None:
    recall_units(_follow_the_browser)
    if st.session_state.get(_WANTED):
        _ask_what_was_meant()
    units = state.units()
    st.session_state[_PRESET] = next((name for name in PRESETS if PRESETS[name] == units), None)
    st.segmented_control(
        "Units", list(PRESETS), key=_PRESET, on_change=_take_preset, label_visibility="collapsed"
    )
    menu = st.popover("Units", type="tertiary", key=_MENU, on_change="rerun")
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
    if st.session_state[_WANTED]:
        st.session_state[_MENU] = False  # it would cover the question


def _follow_the_browser(shown: Units) -> None:
    """Its boxes were sent before the last change of units reached it, so make that change again."""
    for _, slot, _ in _relabelled(shown):
        state.put(slot, st.session_state[state.key(slot)], state.behind(slot))
    st.session_state[state.UNITS] = shown
    if own := own_units():
        _change_units(own)
    st.rerun()


def _change_units(units: Units) -> None:
    st.session_state[_WANTED] = units if _in_doubt(units) else None
    if not st.session_state[_WANTED]:
        _adopt(units)


def _relabelled(units: Units) -> list[tuple[Field, str, state.Typed]]:
    """The filled boxes whose unit would change."""
    return [
        (field, slot, typed)
        for field in FIELDS.values()
        if field.is_typed and unit_of(field.name, units) != unit_of(field.name, state.units())
        for slot in field.slots
        if (typed := state.typed_in(field, slot))
    ]


def _in_doubt(units: Units) -> dict[str, tuple[str, str]]:
    """By box, the variable and text of those that a file or a conversion did not fill."""
    return {
        slot: (field.name, typed.text)
        for field, slot, typed in _relabelled(units)
        if typed.is_bare and not state.behind(slot)
    }


def _drop_the_question() -> None:
    st.session_state[_WANTED] = None


@st.dialog("Which units did you mean?", on_dismiss=_drop_the_question)
def _ask_what_was_meant() -> None:
    wanted = st.session_state[_WANTED]
    in_doubt = _in_doubt(wanted)
    for units, lead, answer, meant_anew in (
        (wanted, "I meant the new units", "Keep the numbers", in_doubt),
        (state.units(), "I meant the old units", "Convert the numbers", {}),
    ):
        values = (
            f"{wording.label(name, units)} {text} {wording.unit_label(name, units)}"
            for name, text in in_doubt.values()
        )
        with st.container(border=True):
            st.markdown(f"**{lead}:** {plain('; '.join(values))}")
            if st.button(answer, width="stretch"):
                _adopt(wanted, tuple(meant_anew))
                _drop_the_question()
                st.rerun()


def _adopt(units: Units, meant_anew: tuple[str, ...] = ()) -> None:
    for field, slot, typed in _relabelled(units):
        if slot not in meant_anew:
            _convert(field, slot, typed, unit_of(field.name, units))
    st.session_state[state.UNITS] = st.session_state[state.OWN_UNITS] = units


def _convert(field: Field, slot: str, typed: state.Typed, unit: str) -> None:
    from icu_models.mortality.ui.form.reading import number_in

    if (value := number_in(field, typed)) is not None:
        state.put(slot, wording.figure(field.name, value, unit), typed)
    elif typed.is_bare:
        state.put(slot, f"{typed.text} {typed.unit}")  # still a slip, and still in its own unit
