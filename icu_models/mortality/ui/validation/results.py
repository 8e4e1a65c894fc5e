"""A cohort's validation: the verdict, what to do next, then every analysis."""

from functools import partial

import streamlit as st

from icu_models.display.blocks import Caution, Points
from icu_models.display.dataset import Dataset
from icu_models.display.download import offer_download
from icu_models.display.export import to_csv
from icu_models.display.page_blocks import section_tabs, show_blocks, show_tabs
from icu_models.display.text import plain
from icu_models.display.working import working
from icu_models.mortality.scoring import score_records
from icu_models.mortality.ui.validation.deaths import show_low_risk_deaths
from icu_models.mortality.ui.validation.options import ask_for_hours, ask_for_options
from icu_models.mortality.ui.validation.recalibrate import (
    model_to_validate,
    recalibrate_now,
    show_recalibration,
)
from icu_models.mortality.validation.aggregate import Json
from icu_models.mortality.validation.cohort import Validation, validate_scored
from icu_models.mortality.validation.columns import Columns
from icu_models.mortality.validation.report import analyses, each_model, validation_report
from icu_models.mortality.validation.summary import summary
from icu_models.mortality.validation.verdict import verdict

MADE_UP = "These patients are made up: the figures say nothing about any model or any ICU."


def show_validation(data: Dataset) -> None:
    # The options stand below the verdict, but must be read first.
    top = st.container(key="verdict")
    options = st.expander("Exclusions and subgroups")
    with top, working("Validating"), options:
        validation = _validate(data)
    result = validation.result
    said = verdict(result)
    with top:
        st.markdown(f"#### {plain(said.headline)}")
        show_blocks([Points(said.findings), *map(Caution, result["cautions"])], "verdict")
        if _show_actions(result, data.is_example):
            recalibrate_now(data, validation)
        show_recalibration(data)
    sections = {"Every model": each_model(result), **analyses(result)}
    tabs = section_tabs(sections, "validate")
    tabs["Low-risk deaths"] = partial(show_low_risk_deaths, validation)
    show_tabs(tabs, "validate-tabs")


def _validate(data: Dataset) -> Validation:
    model, hours = model_to_validate(data), ask_for_hours(data)
    score = partial(score_records, data.records, hours=hours, model=model)
    scored = data.remember("scored", score, id(model), hours)
    options = ask_for_options(data, data.remember("columns", partial(Columns, scored)))
    return data.remember(
        "validation", partial(validate_scored, scored, **vars(options)), scored, options
    )


def _show_actions(result: Json, is_example: bool) -> bool:
    """Whether the visitor asked to recalibrate."""
    labelled = result | {"cautions": [MADE_UP] * is_example + result["cautions"]}
    with st.container(horizontal=True, vertical_alignment="center"):
        asked = st.button("Recalibrate SICULA to these patients", type="primary")
        offer_download("Report", partial(validation_report, labelled), "validation.html")
        offer_download("Figures as CSV", lambda: to_csv(summary(result)), "validation.csv")
        st.caption(plain(f"Judged: {result['model']}"), width="content")
    return asked
