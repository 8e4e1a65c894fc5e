"""The deaths that the leading model did not expect, for case review."""

import pandas as pd
import streamlit as st

from icu_models.clinical.phrases import SEPARATOR
from icu_models.display.dataset import Dataset
from icu_models.display.download import offer_download
from icu_models.display.export import to_csv
from icu_models.display.text import counted, plain
from icu_models.mortality.risks import beside, label
from icu_models.mortality.ui.open_row import open_in_form
from icu_models.mortality.validation.cohort import Validation
from icu_models.mortality.validation.columns import heading
from icu_models.mortality.validation.deaths import UNEXPECTED, unexpected_deaths

LIMITS = (0.02, 0.05, 0.1, 0.2)


def show_unexpected_deaths(data: Dataset, validation: Validation) -> None:
    lead = validation.result["lead"]
    limit = st.radio(
        f"Deaths to which {plain(label(lead))} gave a risk under",
        LIMITS,
        index=LIMITS.index(UNEXPECTED),
        format_func="{:.0%}".format,
        horizontal=True,
        **data.widget("low-risk"),
    )
    deaths, risks = unexpected_deaths(validation, limit), validation.risks[lead]
    low = risks[validation.included & (risks < limit)]
    st.markdown(
        f"**{counted(len(deaths), 'death')}** among {counted(len(low), 'stay')} under {limit:.0%}, "
        f"where {low.sum():.0f} were expected. Some low-risk patients always die: look first for a "
        "wrong or missing value, or a later event. This list names patients, so it is not in the "
        "report."
    )
    if deaths.empty:
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if validation.result["completeness"]:
            _offer_form(data, validation, deaths)
        offer_download("Download these deaths", lambda: to_csv(deaths), "unexpected-deaths.csv")
    _show_table(deaths, beside(validation.result))


def _offer_form(data: Dataset, validation: Validation, deaths: pd.DataFrame) -> None:
    risks = deaths[validation.result["lead"]]
    names = {
        row: f"{place}. {patient} ({risk:.1%})"
        for place, (row, patient, risk) in enumerate(
            zip(deaths.index, deaths["patient_id"], risks, strict=True), start=1
        )
    }
    row = st.selectbox(
        "Patient", list(names), format_func=names.__getitem__, width=320, **data.widget("death")
    )
    if st.button("Open in the form"):
        open_in_form(validation.scored, int(row), is_example=data.is_example)


def _show_table(deaths: pd.DataFrame, risks: list[str]) -> None:
    shown = deaths.dropna(axis=1, how="all")
    shown = shown.assign(**{name: 100 * shown[name] for name in risks if name in shown})
    if "missing" in shown:
        shown["missing"] = [", ".join(map(heading, m.split(SEPARATOR))) for m in shown["missing"]]
    config = st.column_config
    st.dataframe(
        shown,
        hide_index=True,
        placeholder="",
        column_config={
            **{name: heading(name) for name in shown},
            **{
                name: config.DatetimeColumn(heading(name), format="D MMM YYYY")
                for name in shown.select_dtypes("datetime")
            },
            **{name: config.NumberColumn(label(name), format="%.1f%%") for name in risks},
            "problem": "Problem",
            "missing": "Missing",
        },
    )
