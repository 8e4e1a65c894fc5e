"""The boxes, buttons and ticks of one field."""

from functools import partial
from typing import Any

import streamlit as st

from icu_models.mortality.ui.form import state, wording
from icu_models.mortality.ui.form.examples import drop_what_is_hidden
from icu_models.mortality.ui.form.fields import (
    ADMISSIONS,
    CATEGORIES,
    DISEASES,
    NO_DISEASE,
    Control,
    Field,
    unit_of,
)
from icu_models.mortality.ui.form.layouts import Layout
from icu_models.variables.dictionary import VARIABLES

# Long enough that the 14 of a sodium of 140 is seldom taken for a slip.
_PAUSE = "600ms"
_DISEASE_LABELS = {
    NO_DISEASE: "None",
    **dict(zip(DISEASES, ("AIDS", "Metastatic cancer", "Haem. malignancy"), strict=True)),
}


def show_field(field: Field, layout: Layout, at_normal: bool) -> None:
    if field.is_typed:
        _show_boxes(field, layout, at_normal)
        return
    common = _common(field, field.name, layout)
    if field.control is Control.DIAGNOSIS:
        st.selectbox(
            field.label,
            CATEGORIES,
            index=None,
            format_func=wording.diagnosis,
            placeholder="Search: pneumonia, DKA, stroke…",
            **common,
        )
    elif field.control is Control.DISEASES:
        st.pills(
            field.label,
            list(_DISEASE_LABELS),
            selection_mode="multi",
            format_func=_DISEASE_LABELS.__getitem__,
            **common,
        )
    else:
        admission = field.control is Control.ADMISSION
        labels = ADMISSIONS if admission else {"no": "No", "yes": "Yes"}
        title = f"{field.label} *required*" if admission else field.label
        st.segmented_control(title, list(labels), format_func=labels.__getitem__, **common)


def show_tick(field: Field, layout: Layout) -> None:
    st.checkbox(
        f"Not measured: {wording.label(field.name, state.units())}",
        key=state.absent_key(field.name),
        label_visibility="collapsed",
        on_change=partial(drop_what_is_hidden, layout),
        persist_state="session",
    )


def _common(field: Field, slot: str, layout: Layout) -> dict[str, Any]:
    return {
        "key": state.key(slot),
        "disabled": bool(st.session_state.get(state.absent_key(field.name))),
        "on_change": partial(_changed, slot, layout),
        "persist_state": "session",
    }


def _show_boxes(field: Field, layout: Layout, at_normal: bool) -> None:
    units = state.units()
    unit = "% or fraction" if field.name == "fio2" else wording.unit_label(field.name, units)
    label = wording.title(field, units) + (f" *{unit}*" if unit else "")
    placeholder = field.placeholder or " "
    if at_normal and (normal := VARIABLES[field.name].normal):
        placeholder = wording.figure(field.name, normal, unit_of(field.name, units), digits=3)
    for slot in field.slots:
        first = slot == field.name
        st.text_input(
            label if first else f"Other extreme of {VARIABLES[field.name].label.lower()}, optional",
            placeholder=placeholder if first else " ",
            label_visibility="visible" if first else "collapsed",
            autocomplete="off",
            live=_PAUSE,
            **_common(field, slot, layout),
        )


def _changed(slot: str, layout: Layout) -> None:
    state.forget_exact(slot)
    if slot == "diseases":
        _keep_none_apart(state.key(slot))
    drop_what_is_hidden(layout)


def _keep_none_apart(key: str) -> None:
    """ "None" and a disease exclude each other, and the later click wins."""
    chosen = st.session_state[key]
    if NO_DISEASE in chosen and len(chosen) > 1:
        diseases = [name for name in chosen if name != NO_DISEASE]
        st.session_state[key] = [NO_DISEASE] if chosen[-1] == NO_DISEASE else diseases
