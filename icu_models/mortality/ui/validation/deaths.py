"""The deaths that SICULA did not expect, for case review. They never enter the report."""

import streamlit as st

from icu_models.clinical.scores.registry import WITH_EQUATION
from icu_models.display.text import counted, plain
from icu_models.mortality.risks import label
from icu_models.mortality.ui.open_row import open_in_form
from icu_models.mortality.validation.cohort import Validation
from icu_models.mortality.validation.columns import heading

LIMITS = (0.02, 0.05, 0.1, 0.2)
RISKS = ("sicula_risk", *(one.risk_column for one in WITH_EQUATION))


def show_low_risk_deaths(validation: Validation) -> None:
    limit = st.radio(
        "Deaths with a SICULA risk under",
        LIMITS,
        index=LIMITS.index(0.1),
        format_func="{:.0%}".format,
        horizontal=True,
        key="validate-low-risk",
        persist_state="session",
    )
    scored, rows = validation.scored, validation.deaths_below(limit)
    risks = scored.table["sicula_risk"][validation.included]
    low = risks[risks < limit]
    st.markdown(
        f"**{counted(len(rows), 'death')}** among {counted(len(low), 'stay')} under {limit:.0%}, "
        f"where {plain(scored.model.name)} expects {low.sum():.0f}. Some low-risk patients always "
        "die: look first for a wrong or missing value, or a later event."
    )
    if not len(rows):
        return
    table = scored.table.iloc[rows]
    about = scored.first_day.iloc[rows].filter(["age", "icu_type"]).dropna(axis=1, how="all")
    missing = table["missing"].map(lambda names: "; ".join(map(heading, names.split("; "))))
    headings = {"patient_id": "Patient", "stay_id": "Stay", "age": "Age", "icu_type": "ICU type"}
    st.caption("Click a row to open it in the form. This list is not in the report.")
    chosen = st.dataframe(
        table.filter(["patient_id", "stay_id"]).join(
            [about, 100 * table[list(RISKS)], table["problem"], missing]
        ),
        hide_index=True,
        column_config={
            **headings,
            **{name: st.column_config.NumberColumn(label(name), format="%.1f%%") for name in RISKS},
            "problem": "Problem",
            "missing": "Missing",
        },
        key="validate-deaths",
        on_select="rerun",
        selection_mode="single-cell",
    )
    for place, _ in chosen.selection.cells:
        open_in_form(scored, int(rows[place]), page="mortality")
