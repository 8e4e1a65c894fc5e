"""The layout that both form pages share: the form, with its result beside or below it."""

import streamlit as st

from icu_models.display.shell import add_script, add_style
from icu_models.mortality.ui.form.layouts import Layout
from icu_models.mortality.ui.form.widgets import show_form
from icu_models.mortality.ui.result.panel import show_result
from icu_models.mortality.ui.warm_up import prepare_scoring


def show_form_and_result(layout: Layout) -> None:
    add_style("form.css")
    add_style("result.css")
    with st.container(key="bedside", horizontal=True):
        with st.container(key="form", gap="xsmall"):
            show_form(layout)
            add_script("form.js")
        with st.container(key="panel", gap="xsmall"):
            show_result(layout)
    prepare_scoring()
