"""Mortality risk: one patient's SICULA risk, from SAPS II's 17 variables and a few more."""

import streamlit as st

from icu_models.mortality.ui.form.examples import offer_example
from icu_models.mortality.ui.form.layouts import MORTALITY
from icu_models.mortality.ui.form.page import show_form_and_result
from icu_models.mortality.ui.form.units import show_unit_choice
from icu_models.mortality.ui.model import SICULA

with st.container(horizontal=True, vertical_alignment="center", key="toolbar"):
    st.title("Mortality risk", width="stretch")
    offer_example()
    show_unit_choice()
    SICULA.offer()

show_form_and_result(MORTALITY)
