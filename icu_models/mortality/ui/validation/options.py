"""Which stays to validate on, which model leads, and how to split them."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd
import streamlit as st

from icu_models.display.dataset import Dataset
from icu_models.display.text import plain
from icu_models.errors import Refusal
from icu_models.mortality.model.summaries import WINDOWS
from icu_models.mortality.risks import label
from icu_models.mortality.scoring import Scored
from icu_models.mortality.validation.cohort import models
from icu_models.mortality.validation.columns import IDENTIFIERS, Columns, heading, unit
from icu_models.mortality.validation.exclusions import Exclusion
from icu_models.mortality.validation.groups import MOST_LEVELS
from icu_models.mortality.validation.own_risk import candidates
from icu_models.mortality.validation.periods import FREQUENCIES
from icu_models.variables.records import Timelines

RELATIONS = {"<": "under", "<=": "up to", ">=": "from", ">": "over", "=": "exactly"}


@dataclass(frozen=True)
class Options:
    exclude: list[Exclusion]
    by: list[str]
    keep_readmissions: bool
    units: str | None
    name: str


def ask_for_hours(data: Dataset) -> int:
    if not isinstance(data.records, Timelines):
        return WINDOWS[0]
    return st.radio(
        "The extended model reads the first",
        WINDOWS,
        format_func="{} hours".format,
        horizontal=True,
        **data.widget("hours"),
    )


def ask_for_models(data: Dataset, scored: Scored, columns: Columns) -> tuple[list[str], str]:
    """The file's own risks to judge, and the model that leads."""
    possible, risk = data.remember("risk columns", lambda: candidates(columns)), []
    if possible:
        risk = st.multiselect(
            "Your own risk column",
            possible,
            format_func=label,
            width=280,
            **data.column_widget("risk"),
        )
    ours, own = data.remember("models", lambda: models(scored, columns, risk), risk)
    # A newly chosen risk column takes the lead.
    key = data.widget(f"lead-{next(iter(own), '')}")
    return risk, st.selectbox("Leading model", [*own, *ours], format_func=label, width=220, **key)


def ask_for_options(data: Dataset, columns: Columns) -> tuple[Options, list[str]]:
    """The options, and a sentence for each earlier choice that this reading cannot follow."""
    names, lapsed = data.remember("column names", columns.names), []
    splits = [name for name in names if name not in IDENTIFIERS]
    periods = [] if columns.admitted.isna().all() else list(filter(columns.period, FREQUENCIES))

    def found(name: str, what: str) -> str | None:
        try:
            return name if name in periods else columns.find(name)
        except Refusal:
            lapsed.append(f"Your {what} by {heading(name)} is not applied: that column is gone.")
            return None

    with st.container(horizontal=True):
        ours = st.text_input("Your unit's name", max_chars=60, **data.widget("name")) or ""
        units = st.selectbox(
            "Units for the funnel plot",
            splits,
            index=None,
            format_func=heading,
            placeholder="Hospital, or else ICU type",
            **data.column_widget("units"),
        )
    keep = st.checkbox(
        "Keep ICU readmissions within a hospital stay, though a death may then count twice",
        **data.widget("readmissions"),
    )
    exclude = [
        rule
        for chosen in _several(data, "out", "Leave out stays by", names, heading)
        if (name := found(chosen, "exclusion"))
        for rule in _ask_for_rules(data, chosen, name, columns[name])
    ]
    by = _several(data, "by", "Add subgroups by", periods + splits, heading)
    by = [name for chosen in by if (name := found(chosen, "split"))]
    return Options(exclude, by, keep, units, ours), lapsed


def _several(
    data: Dataset, key: str, title: str, options: list[str], shown: Callable[[str], str]
) -> list[str]:
    """What was chosen stays on offer, since Streamlit would drop it without a word."""
    offered = list(dict.fromkeys([*options, *data.choices.get(key, [])]))
    data.choices[key] = st.multiselect(title, offered, format_func=shown, **data.column_widget(key))
    return data.choices[key]


def _ask_for_rules(data: Dataset, key: str, name: str, values: pd.Series) -> list[Exclusion]:
    """A rule that was set keeps its boxes, even if a correction changes the column's kind."""
    title, kind = f"Leave out {plain(heading(name))}", values.dtype.kind
    few = kind == "O" or (kind != "M" and values.nunique() <= MOST_LEVELS)
    if data.choices.get(f"levels-{key}") or (few and not data.choices.get(f"limit-{key}")):
        known = sorted(values.dropna().unique()) if few else []
        levels = [v if kind == "O" else f"{v:.15g}" for v in known] + [""] * int(values.hasnans)
        chosen = _several(data, f"levels-{key}", title, levels, lambda level: level or "(empty)")
        return [Exclusion(name, "=", level) for level in chosen]
    with st.container(horizontal=True):
        relation = st.selectbox(
            title, list(RELATIONS), format_func=RELATIONS.__getitem__, **data.widget(f"sign-{key}")
        )
        limit = "Date, as YYYY-MM-DD" if kind == "M" else plain(f"Limit{unit(name)}")
        value = (st.text_input(limit, **data.widget(f"limit-{key}")) or "").strip()
    data.choices[f"limit-{key}"] = value
    return [Exclusion(name, relation, value)] if value else []
