"""Lets the visitor correct how a column was read, and keep those corrections for next time."""

from dataclasses import replace
from functools import partial

import streamlit as st

from icu_models.display import words
from icu_models.display.dataset import Dataset
from icu_models.display.download import offer_download
from icu_models.display.file_drop import file_drop
from icu_models.display.visit import visit
from icu_models.readers.files import Upload
from icu_models.readers.mapping import Mapping, targets
from icu_models.readers.question import WordsQuestion
from icu_models.variables.dictionary import VARIABLES
from icu_models.variables.records import ReadReport


def use_mapping(key: str, mapping: Mapping) -> None:
    """Read the visitor's files again, with `mapping`."""
    visit().change(key, mapping=mapping)


def target_label(target: str) -> str:
    for ending, word in (("_min", "lowest"), ("_max", "highest")):
        if target.endswith(ending):
            return f"{target_label(target.removesuffix(ending))}, {word}"
    if target in VARIABLES:
        return VARIABLES[target].label
    return target.replace("_", " ").capitalize() or "Not used"


def offer_correction(key: str, mapping: Mapping, report: ReadReport | None) -> None:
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
            format_func=target_label,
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


def offer_mapping_file(key: str, dataset: Dataset, report: ReadReport | None) -> None:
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
