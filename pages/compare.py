"""Compare scores: SICULA and every published score, for one patient or a table of them."""

import streamlit as st

from icu_models.mortality.ui.form.examples import offer_paper_patients
from icu_models.mortality.ui.form.layouts import COMPARISON
from icu_models.mortality.ui.form.page import show_form_and_result
from icu_models.mortality.ui.form.state import ONE_PATIENT, VIEW
from icu_models.mortality.ui.form.units import show_unit_choice
from icu_models.mortality.ui.model import SICULA

st.session_state.setdefault(VIEW, ONE_PATIENT)
with st.container(horizontal=True, vertical_alignment="center", key="toolbar"):
    st.title("Compare scores", width="content")
    view = st.segmented_control(
        "Patients",
        [ONE_PATIENT, "Upload a table"],
        required=True,
        key=VIEW,
        label_visibility="collapsed",
        persist_state="session",
    )
    st.space("stretch")
    if view == ONE_PATIENT:
        offer_paper_patients()
        show_unit_choice()
    SICULA.offer()

if view == ONE_PATIENT:
    show_form_and_result(COMPARISON)
else:
    from icu_models.mortality.ui.cohort_table import show_cohort

    show_cohort()
