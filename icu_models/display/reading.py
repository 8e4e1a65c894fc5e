"""Shows how an upload was understood: its columns, its notes and the values left out."""

from collections.abc import Collection

import pandas as pd
import streamlit as st

from icu_models.display.corrections import offer_correction, offer_mapping_file, target_label
from icu_models.display.dataset import Dataset
from icu_models.display.download import offer_download
from icu_models.display.export import to_csv
from icu_models.display.text import counted, plain
from icu_models.errors import Refusal
from icu_models.readers.yields import require_measurements
from icu_models.variables.records import ROUTINE, ReadReport, Records

LISTED_DISCARDS = 5000
LISTED_NOTES = 30


def show(key: str, dataset: Dataset, also_used: Collection[str] = ()) -> None:
    """A one-line summary that opens into the details."""
    report = None if isinstance(dataset.reading, Refusal) else dataset.reading.report
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(summary(dataset, also_used) if report else "Not read", width="content")
        is_open = st.toggle("See how it was read, or correct it", key=f"{key}-reading")
    if not is_open:
        return
    with st.container(border=True):
        if report:
            _show_report(key, report)
        offer_correction(key, dataset.mapping, report)
        offer_mapping_file(key, dataset, report)


def with_measurements(dataset: Dataset) -> Records | Refusal:
    """The reading, unless it gave nothing to score."""
    try:
        return require_measurements(dataset.records)
    except Refusal as refusal:
        return refusal


def summary(dataset: Dataset, also_used: Collection[str] = ()) -> str:
    report = dataset.records.report
    parts = ["**Made-up example**, no real patient"] if dataset.is_example else []
    parts.append(counted(len(dataset.records.stays), "stay"))
    if lost := report.left_out(routine=False):
        parts.append(f":orange[**{counted(lost, 'value')} left out**]")
    if unused := report.unused_besides([*also_used, *_chosen_columns(dataset)]):
        said = f"{counted(len(unused), 'column')} not used"
        parts.append(said if dataset.is_example else f":orange[{said}]")
    if report.outcome_column:
        parts.append(f"outcome from “{plain(report.outcome_column)}”")
    if report.notes:
        parts.append(counted(len(report.notes), "note"))
    return " · ".join(parts)


def _chosen_columns(dataset: Dataset) -> set[str]:
    choices = [st.session_state.get(key) for key in dataset.column_keys]
    return {name for one in choices for name in (one if isinstance(one, list) else [one]) if name}


def _show_report(key: str, report: ReadReport) -> None:
    """What may change a result comes first."""
    _show_left_out(report, "Values left out", routine=False)
    if report.notes:
        st.markdown("\n".join(f"- {plain(note)}" for note in report.notes[:LISTED_NOTES]))
    if len(report.notes) > LISTED_NOTES:
        st.dataframe({"Further notes": report.notes[LISTED_NOTES:]})
    if len(report.columns):
        columns = report.columns.assign(variable=report.columns["variable"].map(target_label))
        titles = {"variable": "Read as", "used": "Values used"}
        st.dataframe(_titled(columns.rename(columns=titles)), hide_index=True)
    _show_left_out(report, "Sound values that are no part of a score", routine=True)
    if len(report.discards):
        offer_download(
            "Download the values left out",
            lambda: to_csv(_titled(report.discards.drop(columns="stay"))),
            "left-out.csv",
            key=f"{key}-discards",
        )


def _show_left_out(report: ReadReport, title: str, *, routine: bool) -> None:
    counts = [
        (name, cause, count)
        for (name, cause), count in report.discard_counts.items()
        if (cause in ROUTINE) == routine
    ]
    listed = report.discards[report.discards["cause"].isin(ROUTINE) == routine]
    if counts or len(listed):
        cut = f" (the first {LISTED_DISCARDS:,})" if len(listed) > LISTED_DISCARDS else ""
        st.markdown(f"**{title}**{cut}")
    if counts:
        titles = ["Variable", "Why left out", "Values"]
        st.dataframe(pd.DataFrame(counts, columns=titles), hide_index=True)
    if len(listed):
        shown = listed.drop(columns="stay").head(LISTED_DISCARDS)
        st.dataframe(_titled(shown).astype(str), hide_index=True)


def _titled(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.rename(columns=str.capitalize)
