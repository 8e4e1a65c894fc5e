"""Shows how an upload was understood, and lets the visitor correct it."""

import pandas as pd
import streamlit as st

from icu_models.display.dataset import Dataset
from icu_models.display.download import offer_download
from icu_models.display.export import to_csv
from icu_models.display.file_drop import file_drop
from icu_models.display.text import counted, plain
from icu_models.display.visit import visit
from icu_models.errors import Refusal
from icu_models.readers.files import Upload
from icu_models.readers.mapping import Mapping, targets
from icu_models.variables.dictionary import VARIABLES
from icu_models.variables.records import ReadReport

LISTED_DISCARDS = 5000
LISTED_NOTES = 30


def show(key: str, dataset: Dataset) -> None:
    """A one-line summary that opens into the details."""
    report = None if isinstance(dataset.reading, Refusal) else dataset.reading.report
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(summary(dataset, dataset.name) if report else "Not read", width="content")
        is_open = st.toggle("See how it was read, or correct it", key=f"{key}-reading")
    if not is_open:
        return
    with st.container(border=True):
        if report:
            _show_report(key, report)
        _offer_correction(key, dataset.mapping, report)
        _offer_mapping_file(key, dataset)


def use_mapping(key: str, mapping: Mapping) -> None:
    """Read the visitor's files again, with `mapping`."""
    visit().change(key, mapping=mapping)


def summary(dataset: Dataset, name: str) -> str:
    report = dataset.records.report
    source = "**Made-up example**, no real patient" if dataset.is_example else plain(name)
    parts = [source, counted(len(dataset.records.stays), "stay")]
    if left_out := len(report.discards) + sum(report.discard_counts.values()):
        parts.append(f":orange[**{counted(left_out, 'value')} left out**]")
    if unused := len(report.columns) and int((report.columns["variable"] == "").sum()):
        parts.append(f":orange[{counted(unused, 'column')} not used]")
    if report.notes:
        parts.append(counted(len(report.notes), "note"))
    return " · ".join(parts)


def _show_report(key: str, report: ReadReport) -> None:
    if report.notes:
        st.markdown("\n".join(f"- {plain(note)}" for note in report.notes[:LISTED_NOTES]))
    if len(report.notes) > LISTED_NOTES:
        st.dataframe({"Further notes": report.notes[LISTED_NOTES:]})
    if len(report.columns):
        columns = report.columns.assign(variable=report.columns["variable"].map(_target_label))
        titles = {"variable": "Read as", "used": "Values used"}
        st.dataframe(_titled(columns.rename(columns=titles)), hide_index=True)
    if report.discard_counts:
        counts = [(*pair, count) for pair, count in report.discard_counts.items()]
        titles_of_counts = ["Variable", "Why left out", "Values"]
        st.dataframe(pd.DataFrame(counts, columns=titles_of_counts), hide_index=True)
    if len(report.discards):
        _show_discards(key, _titled(report.discards.drop(columns="stay")))


def _show_discards(key: str, discards: pd.DataFrame) -> None:
    cut = f" (the first {LISTED_DISCARDS:,})" if len(discards) > LISTED_DISCARDS else ""
    st.markdown(f"**Values left out**{cut}")
    st.dataframe(discards.head(LISTED_DISCARDS).astype(str), hide_index=True)
    offer_download("Download the values left out", lambda: to_csv(discards), "left-out.csv")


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


def _place_of_match(column: str | None, report: ReadReport | None, names: list[str]) -> int | None:
    """Where the column's present match stands among `names`."""
    if report is None or report.columns.empty:
        return None
    matches = report.columns.loc[report.columns["column"] == column, "variable"]
    return next((names.index(match) for match in matches if match in names), None)


def _offer_mapping_file(key: str, dataset: Dataset) -> None:
    def take(files: list[Upload]) -> None:
        visit().datasets[key] = dataset.with_mapping_file(files[0])

    mapping = dataset.mapping
    with st.container(horizontal=True, vertical_alignment="bottom"):
        file_drop("Use a saved mapping", f"{key}-mapping", take)
        offer_download(
            "Download the mapping",
            mapping.to_bytes,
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
