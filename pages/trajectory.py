"""Sepsis trajectory: a ward list, and each stay hour by hour."""

import streamlit as st

from icu_models.ui.models import choose_severity_model
from icu_models.ui.review.source import ask_for_timelines, hide_switch, use_style

use_style()
with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Sepsis trajectory")
    hidden = hide_switch()
    choose_severity_model()

if dataset := ask_for_timelines(hidden):
    # Imported late, so that the empty page does not wait for the models and charts.
    from icu_models.ui.review.viewer import show_review

    show_review(dataset, hidden)
