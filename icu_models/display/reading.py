"""Shows how an upload was understood, and lets the visitor correct it."""

from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from icu_models.display import words
from icu_models.display.dataset import Dataset
from icu_models.display.download import offer_download
from icu_models.display.export import to_csv
from icu_models.display.file_drop import file_drop
from icu_models.display.text import counted, plain
from icu_models.display.visit import visit
from icu_models.errors import Refusal
from icu_models.readers.files import Upload
from icu_models.readers.mapping import Mapping, targets
from icu_models.readers.question import WordsQuestion
from icu_models.readers.yields import require_measurements
from icu_models.variables.dictionary import VARIABLES
from icu_models.variables.records import ROUTINE, ReadReport, Records

LISTED_DISCARDS = 5000
LISTED_NOTES = 30


def show(key: str, dataset: Dataset) -> None:
    """A one-line summary that opens into the details."""
    report = None if isinstance(dataset.reading, Refusal) else dataset.reading.report
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(summary(dataset) if report else "Not read", width="content")
        is_open = st.toggle("See how it was read, or correct it", key=f"{key}-reading")
    if not is_open:
        return
    with st.container(border=True):
        if report:
            _show_report(key, report)
        _offer_correction(key, dataset.mapping, report)
        _offer_mapping_file(key, dataset, report)


def with_measurements(dataset: Dataset) -> Records | Refusal:
    """The reading, unless it gave nothing to score."""
    try:
        return require_measurements(dataset.records)
    except Refusal as refusal:
        return refusal


def use_mapping(key: str, mapping: Mapping) -> None:
    """Read the visitor's files again, with `mapping`."""
    visit().change(key, mapping=mapping)


def summary(dataset: Dataset) -> str:
    report = dataset.records.report
    parts = ["**Made-up example**, no real patient"] if dataset.is_example else []
    parts.append(counted(len(dataset.records.stays), "stay"))
    if lost := report.left_out(routine=False):
        parts.append(f":orange[**{counted(lost, 'value')} left out**]")
    if unused := len(set(report.unused_columns) - _chosen_columns(dataset)):
        said = f"{counted(unused, 'column')} not used"
        parts.append(said if dataset.is_example else f":orange[{said}]")
    if report.outcome_column:
        parts.append(f"outcome from “{plain(report.outcome_column)}”")
    if report.notes:
        parts.append(counted(len(report.notes), "note"))
    return " · ".join(parts)


def _chosen_columns(dataset: Dataset) -> set[str | None]:
    choices = [st.session_state.get(key) for key in dataset.column_keys]
    return {name for one in choices for name in (one if isinstance(one, list) else [one])}


def _show_report(key: str, report: ReadReport) -> None:
    """What may change a result comes first."""
    _show_left_out(report, "Values left out", routine=False)
    if report.notes:
        st.markdown("\n".join(f"- {plain(note)}" for note in report.notes[:LISTED_NOTES]))
    if len(report.notes) > LISTED_NOTES:
        st.dataframe({"Further notes": report.notes[LISTED_NOTES:]})
    if len(report.columns):
        columns = report.columns.assign(variable=report.columns["variable"].map(_target_label))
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


def _target_label(target: str) -> str:
    for ending, word in (("_min", "lowest"), ("_max", "highest")):
        if target.endswith(ending):
            return f"{_target_label(target.removesuffix(ending))}, {word}"
    if target in VARIABLES:
        return VARIABLES[target].label
    return target.replace("_", " ").capitalize() or "Not used"


def _offer_correction(key: str, mapping: Mapping, report: ReadReport | None) -> None:
    units_by_target = {"": (), **targets()}
    headers = report.columns["column"].unique().tolist() if report and len(report.columns) else []
    with st.container(horizontal=True, vertical_alignment="bottom"):
        # A refused file has no list of columns, so the header can also be typed.
        column = st.selectbox(
            "Column to correct",
            headers,
            index=None,
            accept_new_options=True,
            placeholder="Choose or type its header",
            key=f"{key}-column",
        )
        target = st.selectbox(
            "Read as",
            list(units_by_target),
            index=_place_of_match(column, report, list(units_by_target)),
            format_func=_target_label,
            key=f"{key}-target-{column}",
        )
        units = units_by_target[target or ""]
        unit = st.selectbox(
            "Unit",
            units,
            index=0 if len(units) == 1 else None,
            disabled=not units,
            key=f"{key}-unit-{column}-{target}",
        )
        ready = column is not None and target is not None and (unit is not None or not units)
        if st.button("Apply", key=f"{key}-apply", disabled=not ready):
            use_mapping(key, mapping.with_column(str(column), str(target), unit or ""))
            st.rerun()
    # A column such as "Überlebt" can be matched to the outcome only with its words turned round.
    if report and target and (meanings := report.meanings.get((str(column), target))):
        question = WordsQuestion("", str(column), target, meanings, mapping)
        words.ask(key, question, partial(use_mapping, key))


def _place_of_match(column: str | None, report: ReadReport | None, names: list[str]) -> int | None:
    """Where the column's present match stands among `names`."""
    if report is None or report.columns.empty:
        return None
    matches = report.columns.loc[report.columns["column"] == column, "variable"]
    return next((names.index(match) for match in matches if match in names), None)


def _offer_mapping_file(key: str, dataset: Dataset, report: ReadReport | None) -> None:
    def take(files: list[Upload]) -> None:
        visit().datasets[key] = visit().datasets[key].with_mapping_file(files[0])

    mapping = dataset.mapping
    # Next month's export may have no date that shows the order.
    order = mapping.date_order or (report.date_order if report else None)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        file_drop("Use a saved mapping", f"{key}-mapping", take)
        offer_download(
            "Download the mapping",
            replace(mapping, date_order=order).to_bytes,
            "mapping.json",
            help="Your answers and corrections, for next time or for a command's `--mapping`.",
        )
        st.button(
            "Undo corrections",
            key=f"{key}-undo",
            disabled=mapping == Mapping(),
            on_click=use_mapping,
            args=(key, Mapping()),
        )
