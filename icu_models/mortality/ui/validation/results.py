"""A cohort's audit: the answer, its charts, then every analysis."""

from functools import partial

import streamlit as st

from icu_models.display.dataset import Dataset
from icu_models.display.download import offer_download
from icu_models.display.export import to_csv
from icu_models.display.page_blocks import section_tabs, show_blocks, show_tabs
from icu_models.display.working import working
from icu_models.mortality.plain_json import Json
from icu_models.mortality.scoring import score_records
from icu_models.mortality.ui.validation.deaths import show_unexpected_deaths
from icu_models.mortality.ui.validation.options import (
    ask_for_hours,
    ask_for_models,
    ask_for_options,
)
from icu_models.mortality.ui.validation.recalibrate import model_to_validate, show_recalibration
from icu_models.mortality.validation import first_page
from icu_models.mortality.validation.cohort import validate_scored
from icu_models.mortality.validation.columns import Columns
from icu_models.mortality.validation.report import narrowed, sections, validation_report
from icu_models.mortality.validation.summary import summary

MADE_UP = "These patients are made up: the figures say nothing about any model or any ICU."


def show_validation(data: Dataset) -> None:
    # The options stand below the verdict, but must be read first.
    top = st.container(key="verdict", gap="xsmall")
    actions = st.container(horizontal=True, vertical_alignment="bottom")
    folded = st.expander("Exclusions and subgroups, and your unit's name")
    with top, working("Validating"):
        with folded:
            model, hours = model_to_validate(data), ask_for_hours(data)
            score = partial(score_records, data.records, hours=hours, model=model)
            scored = data.remember("scored", score, id(model), hours)
            columns = data.remember("columns", partial(Columns, scored))
            options, lapsed = ask_for_options(data, columns)
        with actions:
            risk, lead = ask_for_models(data, scored, columns)
        validate = partial(validate_scored, scored, risk=risk, lead=lead, **vars(options))
        validation = data.remember("validation", validate, scored, options, risk, lead)
    result = validation.result | {"doubts": lapsed + validation.result["doubts"]}
    with top:
        show_blocks(first_page.opening(result), "verdict")
    with actions:
        shown = _show_actions(data, result)
    tabs = section_tabs({"Audit": first_page.figures(result)}, "validate")
    tabs["Unexpected deaths"] = partial(show_unexpected_deaths, data, validation)
    tabs |= section_tabs(sections(shown), "validate")
    if result["completeness"]:
        tabs["Recalibration"] = partial(show_recalibration, data, validation)
    show_tabs(tabs, "validate-tabs")


def _show_actions(data: Dataset, result: Json) -> Json:
    """Offers the downloads, and gives the result with the models that the visitor wants to see."""
    labelled = result | {"doubts": [MADE_UP] * data.is_example + result["doubts"]}
    report = partial(validation_report, labelled)
    offer_download("Report to print", report, "validation.html", type="primary")
    offer_download("Figures as CSV", lambda: to_csv(summary(result)), "validation.csv")
    few = narrowed(result)
    has_more = len(few["models"]) < len(result["models"])
    return result if has_more and st.toggle("Every model", **data.widget("every")) else few
