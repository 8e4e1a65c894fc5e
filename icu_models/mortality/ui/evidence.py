"""The stored evidence on the shipped mortality models."""

from functools import partial

import streamlit as st

from icu_models.display.page_blocks import section_tabs, show_blocks, show_tabs
from icu_models.display.text import plain
from icu_models.mortality.evidence import report as document
from icu_models.mortality.model.card import model_card, shipped_evidence
from icu_models.mortality.model.sicula import SiculaModel
from icu_models.mortality.plain_json import Json


def render_sicula_evidence() -> None:
    evidence = shipped_evidence()
    tabs = section_tabs(document.main_sections(evidence), "evidence")
    tabs["Every analysis"] = partial(_show_study, evidence["studies"])
    tabs["Model card"] = partial(_show_card, evidence)
    show_tabs(tabs, "evidence-tabs")


def _show_study(studies: list[Json]) -> None:
    by_title = {study["title"]: study for study in studies}
    with st.container(horizontal=True):
        study = by_title[st.selectbox("Test", list(by_title), key="evidence-study")]
        sections = document.study_sections(study)
        chosen = st.selectbox("Analysis", list(sections), key="evidence-analysis")
    st.caption(plain(study["method"]))
    show_blocks(sections[chosen], f"evidence-study-{chosen}")


def _show_card(evidence: Json) -> None:
    st.markdown(model_card(SiculaModel.load(), evidence))
