"""Sepsis trajectory: a ward list, and each stay hour by hour."""

import streamlit as st

from icu_models.sepsis.ui.model import SEVERITY
from icu_models.sepsis.ui.source import ask_for_timelines, hide_switch, use_style

use_style()
with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Sepsis trajectory")
    hidden = hide_switch()
    SEVERITY.offer()

if dataset := ask_for_timelines(hidden):
    # Imported late, so that the empty page does not wait for the models and charts.
    from icu_models.sepsis.ui.viewer import show_viewer

    show_viewer(dataset, hidden)
