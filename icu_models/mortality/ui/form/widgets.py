"""Draws the form. `assets/form.css` lays it out as a grid and shows each box's state."""

import streamlit as st

from icu_models.display.text import plain
from icu_models.mortality.ui.form import state, wording
from icu_models.mortality.ui.form.controls import show_field, show_tick
from icu_models.mortality.ui.form.fields import HAS_NORMAL, Control
from icu_models.mortality.ui.form.grid import heading_class, placement
from icu_models.mortality.ui.form.layouts import Group, Layout, fields_of

_LEGEND = (
    '<p class="legend"><b>Worst values of the first 24 hours.</b>'
    '<span><i class="entered">12</i> entered</span>'
    '<span><i class="normal">12</i> left at normal</span>'
    '<span><i class="absent"></i> not measured</span></p>'
)


def show_form(layout: Layout) -> None:
    entry = state.entry()
    at_normal = state.left_at_normal(entry)
    with st.container(horizontal=True, vertical_alignment="center", key="legend"):
        st.html(f"{_LEGEND}<style>{placement(layout.in_view)}{placement(layout.folded)}</style>")
        st.button(
            "Mark the rest not measured",
            on_click=state.mark_the_rest_not_measured,
            disabled=not at_normal,
            size="small",
        )
    _show_grid("form-grid", layout.in_view, layout, at_normal)
    fold = st.expander(layout.fold_title, key=layout.fold_key, on_change="rerun")
    # A closed fold is not drawn, which keeps the page quick, but what it holds is never unseen.
    if fold.open:
        with fold:
            _show_grid("folded-grid", layout.folded, layout, at_normal)
    elif inside := [name for name in fields_of(layout.folded) if name in entry]:
        answers = (wording.as_entered(name, entry[name], state.units()) for name in inside)
        st.container(key="folded-away").markdown(plain(" · ".join(answers)))


def _show_grid(key: str, groups: tuple[Group, ...], layout: Layout, at_normal: list[str]) -> None:
    with st.container(key=key, gap=None):
        for group in groups:
            _show_heading(group)
            for field in group.fields:
                show_field(field, layout, field.name in at_normal)
        for name, field in fields_of(groups).items():
            if name in HAS_NORMAL:
                show_tick(field, layout)


def _show_heading(group: Group) -> None:
    two = any(field.control is Control.TWO_VALUES for field in group.fields)
    second = '<span class="second">other<br>extreme</span>' if two else ""
    tick = "not<br>measured" if any(field.name in HAS_NORMAL for field in group.fields) else ""
    st.html(
        f'<div class="group {heading_class(group)}"><h2>{group.title}</h2>'
        f"{second}<span>{tick}</span></div>"
    )
