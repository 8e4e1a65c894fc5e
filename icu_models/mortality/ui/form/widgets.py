"""Draws the form. `assets/form.css` lays it out as a grid and shows each box's state."""

from dataclasses import replace

import streamlit as st

from icu_models.mortality.ui.form import state, wording
from icu_models.mortality.ui.form.fields import (
    ADMISSIONS,
    DISEASES,
    GROUPS,
    NO_DISEASE,
    Control,
    Field,
    Group,
    unit_of,
)
from icu_models.mortality.ui.form.grid import placement
from icu_models.variables.dictionary import VARIABLES

_LEGEND = (
    '<p class="legend"><b>Worst values of the first 24 hours.</b>'
    '<span><i class="entered">12</i> entered</span>'
    '<span><i class="normal">12</i> left at normal, scored as not measured</span>'
    '<span><i class="absent"></i> not measured</span></p>'
)
_DISEASE_LABELS = {
    NO_DISEASE: "None",
    **dict(zip(DISEASES, ("AIDS", "Metastatic cancer", "Haem. malignancy"), strict=True)),
}


def show_form(fields: dict[str, Field]) -> None:
    groups = [
        replace(group, fields=shown)
        for group in GROUPS
        if (shown := tuple(field for field in group.fields if field.name in fields))
    ]
    st.html(f"{_LEGEND}<style>{placement(groups)}</style>")
    with st.container(key="form-grid", gap=None):
        for number, group in enumerate(groups):
            _show_group(number, group)
        for field in fields.values():
            if field.is_measurement:
                _show_tick(field)


def _show_group(number: int, group: Group) -> None:
    fields = group.fields
    two = any(field.control is Control.TWO_VALUES for field in fields)
    second = "other<br>extreme" if two else ""
    tick = "not<br>measured" if any(field.is_measurement for field in fields) else ""
    st.html(
        f'<div class="group group-{number}"><h2>{group.title}</h2>'
        f"<span>{second}</span><span>{tick}</span></div>"
    )
    for field in fields:
        if field.is_typed:
            _show_boxes(field)
        else:
            _show_choice(field)


def _title(field: Field) -> str:
    if field.name == "bun":
        return f"{wording.label('bun', state.units())}, highest"
    return field.label


def _show_boxes(field: Field) -> None:
    units = state.units()
    unit = "% or fraction" if field.name == "fio2" else wording.unit_label(field.name, units)
    label = f"{_title(field)} *{unit}*" if unit else field.label
    absent = bool(st.session_state.get(state.absent_key(field.name)))
    for slot in field.slots:
        first = slot == field.name
        st.text_input(
            label if first else f"Other extreme of {field.label.lower()}, optional",
            key=state.key(slot),
            placeholder=_placeholder(field) if first and not absent else " ",
            label_visibility="visible" if first else "collapsed",
            disabled=absent,
            autocomplete="off",
            live=True,
            on_change=state.forget_exact,
            args=(slot,),
            persist_state="session",
        )


def _placeholder(field: Field) -> str:
    normal = VARIABLES[field.name].normal
    if field.placeholder or normal is None:
        return field.placeholder
    unit = unit_of(field.name, state.units())
    return wording.number(wording.in_unit(field.name, normal, unit), digits=3)


def _show_tick(field: Field) -> None:
    st.checkbox(
        f"Not measured: {wording.label(field.name, state.units())}",
        key=state.absent_key(field.name),
        label_visibility="collapsed",
        on_change=_ticked,
        args=(field,),
        persist_state="session",
    )


def _show_choice(field: Field) -> None:
    key = state.key(field.name)
    if field.control is Control.DIAGNOSIS:
        st.selectbox(
            field.label,
            VARIABLES[field.name].choices,
            index=None,
            placeholder="APACHE II category",
            key=key,
            persist_state="session",
        )
    elif field.control is Control.DISEASES:
        st.pills(
            field.label,
            list(_DISEASE_LABELS),
            selection_mode="multi",
            format_func=_DISEASE_LABELS.__getitem__,
            key=key,
            on_change=_diseases_changed,
            args=(key,),
            persist_state="session",
        )
    else:
        admission = field.control is Control.ADMISSION
        labels = ADMISSIONS if admission else {"no": "No", "yes": "Yes"}
        st.segmented_control(
            f"{field.label} *required*" if admission else field.label,
            list(labels),
            format_func=labels.__getitem__,
            key=key,
            persist_state="session",
        )


def _ticked(field: Field) -> None:
    for slot in field.slots:
        state.put(slot, "")


def _diseases_changed(key: str) -> None:
    """ "None" and a disease exclude each other, and the later click wins."""
    chosen = st.session_state[key]
    if NO_DISEASE in chosen and len(chosen) > 1:
        diseases = [name for name in chosen if name != NO_DISEASE]
        st.session_state[key] = [NO_DISEASE] if chosen[-1] == NO_DISEASE else diseases
