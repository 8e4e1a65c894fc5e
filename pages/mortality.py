"""Mortality risk: one patient's SICULA risk, from SAPS II's 17 variables."""

import streamlit as st

from icu_models.ui.form.examples import offer_example
from icu_models.ui.form.page import show_form_and_result
from icu_models.ui.form.units import show_unit_choice
from icu_models.ui.models import choose_sicula_model

with st.container(horizontal=True, vertical_alignment="center", key="toolbar"):
    st.title("Mortality risk", width="stretch")
    offer_example()
    show_unit_choice()
    choose_sicula_model()

show_form_and_result(every_score=False)
