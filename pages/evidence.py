"""Evidence: how the shipped models did, from stored aggregate results."""

import streamlit as st

from icu_models.display.shell import add_style
from icu_models.mortality.ui.evidence import render_sicula_evidence
from icu_models.sepsis.ui.evidence import render_ldss_evidence

TOPICS = {
    "Mortality (SICULA)": render_sicula_evidence,
    "Sepsis severity (L-DSS)": render_ldss_evidence,
}

add_style("blocks.css")
with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Evidence")
    topic = st.segmented_control(
        "Model",
        list(TOPICS),
        default=next(iter(TOPICS)),
        required=True,
        label_visibility="collapsed",
    )
st.caption(
    "How the shipped models did on open ICU data. Our figures are computed by "
    "`icu-models reproduce`; only the papers' are typed in."
)
TOPICS[topic]()
