"""Every row of an upload, scored: a sortable table, downloads, and a way into the form."""

from typing import Any
from weakref import proxy

import pandas as pd
import streamlit as st

from icu_models.clinical.phrases import SEPARATOR
from icu_models.clinical.scores.registry import SCORES, WITH_EQUATION
from icu_models.display.download import offer_download
from icu_models.display.export import EXCEL_ROWS, to_csv, to_excel
from icu_models.display.text import counted, plain
from icu_models.display.upload import ask_for_data
from icu_models.display.working import working
from icu_models.mortality.risks import model_style
from icu_models.mortality.scoring import Scored, score_records
from icu_models.mortality.ui.form.examples import MADE_UP_STAYS
from icu_models.mortality.ui.model import SICULA
from icu_models.mortality.ui.open_row import fill_from_row
from icu_models.variables.dictionary import VARIABLES

MOST_ROWS_SHOWN = 200_000

_OPEN = "cohort-open"
_RISKS = {
    "sicula_risk": model_style("sicula_risk").label,
    **{one.risk_column: one.label for one in WITH_EQUATION},
    "sicula_low": "95% from",
    "sicula_high": "to",
    "extended_risk": model_style("extended_risk").label,
}
_TITLES = {
    "patient_id": "Patient",
    "stay_id": "Stay",
    **{key: f"{one.label} points" if one.equation else one.label for key, one in SCORES.items()},
    "problem": "Problem",
    "missing": "Missing",
    "notes": "Notes",
}
_SENTENCES = ("problem", "missing", "notes")
_ORDER = (
    *("patient_id", "stay_id", "sicula_risk", "sicula_low", "sicula_high", "extended_risk"),
    *(name for one in WITH_EQUATION for name in (one.risk_column, one.key)),
    *(key for key, one in SCORES.items() if not one.equation),
    *_SENTENCES,
)


def show_cohort() -> None:
    data = ask_for_data(
        "compare-data",
        "An admission table with one row per stay, or timelines (CSV, Excel, Parquet, FHIR, CLIF)",
        examples={"Load an example": MADE_UP_STAYS},
    )
    if data is None:
        st.caption(
            f"Every row gets {', '.join(one.label for one in SCORES.values())} and SICULA. "
            "It needs the age and a measurement. Files stay in memory, never on disk."
        )
        return
    model = SICULA.in_use()
    with working("Scoring"):
        scored = data.remember(
            "scored", lambda: score_records(data.records, model=model), id(model)
        )
        shown = data.remember("shown", lambda: _for_screen(scored.table), scored)
    _show_summary(scored)
    _show_table(scored, shown, data.is_example)


def _for_screen(table: pd.DataFrame) -> pd.DataFrame:
    """Small enough to send: most sentences repeat, and a screen needs few digits."""
    shown = table.head(MOST_ROWS_SHOWN).filter(_ORDER)
    risks = {name: (shown[name] * 100).astype("float32") for name in _RISKS if name in shown}
    shown = shown.assign(**risks).astype(dict.fromkeys(_SENTENCES, "category"))
    shown["missing"] = shown["missing"].cat.rename_categories(_by_label)
    shown.insert(0, "open", pd.Series("Open", shown.index, dtype="category"))
    return shown


def _by_label(names: str) -> str:
    return ", ".join(VARIABLES[name].label for name in names.split(SEPARATOR) if name)


def _show_summary(scored: Scored) -> None:
    stays, refused = len(scored.refusals), int((scored.refusals != "").sum())
    summary = f"**{counted(stays - refused, 'stay')} scored**"
    if refused:
        summary += f", :orange[**{refused:,} not**: the Problem column says why]"
    if stays > MOST_ROWS_SHOWN:
        summary += f". The table shows the first {MOST_ROWS_SHOWN:,}, and a download has all"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"{summary}.", width="stretch")
        _offer_downloads(scored)
    st.caption(
        "Risks are of death in hospital among similar patients, and no basis for limiting "
        f"treatment. SICULA’s were in {plain(scored.model.population)}. It averages over a missing "
        f"value, which the published scores count as normal. Model: {plain(scored.model.name)}."
    )


def _offer_downloads(scored: Scored) -> None:
    details = st.toggle("With every point and value", key="cohort-details")

    def table() -> pd.DataFrame:
        return scored.details() if details else scored.table

    offer_download("Download CSV", lambda: to_csv(table()), "scores.csv")
    too_long = len(scored.refusals) > EXCEL_ROWS
    offer_download("Download Excel", lambda: to_excel(table()), "scores.xlsx", disabled=too_long)


def _show_table(scored: Scored, shown: pd.DataFrame, is_example: bool) -> None:
    columns, held = st.column_config, proxy(scored)
    config: dict[str, Any] = {
        **_TITLES,
        **{
            name: columns.NumberColumn(title, format="%.1f%%", width=95)
            for name, title in _RISKS.items()
        },
        **{name: columns.TextColumn(_TITLES[name], width="medium") for name in _SENTENCES},
        "patient_id": columns.TextColumn(_TITLES["patient_id"], pinned=True),
        "open": columns.ButtonColumn(
            "In the form",
            pinned=True,
            type="secondary",
            key=_OPEN,
            on_click=lambda: fill_from_row(
                held, st.session_state[_OPEN]["row"], is_example=is_example
            ),
        ),
    }
    st.container(key="cohort").dataframe(
        shown, column_config=config, hide_index=True, placeholder="", lazy=False
    )
