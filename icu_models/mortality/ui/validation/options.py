"""Which stays to validate on, and how to split them."""

from dataclasses import dataclass

import pandas as pd
import streamlit as st

from icu_models.display.dataset import Dataset
from icu_models.display.text import plain
from icu_models.mortality.scoring import EXTENDED_WINDOWS
from icu_models.mortality.validation.columns import IDENTIFIERS, Columns, heading, unit
from icu_models.mortality.validation.exclusions import Exclusion
from icu_models.mortality.validation.groups import MOST_LEVELS
from icu_models.variables.records import Timelines

RELATIONS = {"<": "under", "<=": "up to", ">=": "from", ">": "over", "=": "exactly"}


@dataclass(frozen=True)
class Options:
    exclude: list[Exclusion]
    by: list[str]
    keep_readmissions: bool


def ask_for_hours(data: Dataset) -> int:
    if not isinstance(data.records, Timelines):
        return EXTENDED_WINDOWS[0]
    return st.radio(
        "The extended model reads the first",
        EXTENDED_WINDOWS,
        format_func="{} hours".format,
        horizontal=True,
        **data.widget("hours"),
    )


def ask_for_options(data: Dataset, columns: Columns) -> Options:
    names = data.remember("column names", columns.names)
    keep = st.checkbox(
        "Keep ICU readmissions within a hospital stay, though a death may then count twice",
        **data.widget("readmissions"),
    )
    filtered = st.multiselect(
        "Leave out stays by", names, format_func=heading, **data.widget("out")
    )
    exclude = [rule for name in filtered for rule in _ask_for_rules(data, name, columns[name])]
    splits = [name for name in names if name not in IDENTIFIERS]
    by = st.multiselect("Add subgroups by", splits, format_func=heading, **data.widget("by"))
    return Options(exclude, by, keep)


def _ask_for_rules(data: Dataset, name: str, values: pd.Series) -> list[Exclusion]:
    label, kind = f"Leave out {plain(heading(name))}", values.dtype.kind
    if kind == "O" or (kind != "M" and values.nunique() <= MOST_LEVELS):
        levels = [v if kind == "O" else f"{v:.15g}" for v in sorted(values.dropna().unique())]
        chosen = st.multiselect(
            label,
            levels + [""] * bool(values.isna().any()),
            format_func=lambda level: level or "(empty)",
            **data.widget(f"levels-{name}"),
        )
        return [Exclusion(name, "=", level) for level in chosen]
    with st.container(horizontal=True):
        relation = st.selectbox(
            label, list(RELATIONS), format_func=RELATIONS.__getitem__, **data.widget(f"sign-{name}")
        )
        limit = "Date, as YYYY-MM-DD" if kind == "M" else plain(f"Limit{unit(name)}")
        value = (st.text_input(limit, **data.widget(f"limit-{name}")) or "").strip()
    return [Exclusion(name, relation, value)] if value else []
