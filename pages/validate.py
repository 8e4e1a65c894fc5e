"""Validate on your patients: every model's accuracy on a cohort, and recalibration to it."""

import streamlit as st

from icu_models.display.paths import ASSETS
from icu_models.display.shell import add_style
from icu_models.display.upload import ask_for_data
from icu_models.mortality.ui.model import SICULA
from icu_models.mortality.ui.validation.results import show_validation
from icu_models.mortality.validation.groups import UNIT_COLUMNS

add_style("blocks.css")
with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Validate on your patients")
    SICULA.offer()
data = ask_for_data(
    "validate-data",
    "Past stays, with a `died` column, or as FHIR or CLIF",
    examples={"Example cohort": ASSETS / "examples" / "cohort.csv"},
    outcomes=True,
    also_used=UNIT_COLUMNS,
)
if data is None:
    st.markdown(
        "#### Are more of your patients dying than expected?\n"
        "Upload past stays with their hospital outcomes: an admission table, a timeline, or "
        "MIMIC, eICU or PhysioNet files. About 100 deaths make for a firm answer. You get:\n"
        "- a one-page audit to print, with the SMR by period, a VLAD chart and a funnel plot;\n"
        "- expected deaths from SICULA, SAPS II, APACHE II, or a risk that your file already has;\n"
        "- the unexpected deaths, for case review;\n"
        "- how well each model ranks your patients, and every analysis of the SICULA paper."
    )
else:
    show_validation(data)
