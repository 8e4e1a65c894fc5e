"""The upload that every page shares. Files stay in the visitor's session, and nowhere else."""

from dataclasses import replace
from pathlib import Path

import streamlit as st

from icu_models.display import reading
from icu_models.display.dataset import Dataset
from icu_models.display.paths import ASSETS
from icu_models.display.text import plain
from icu_models.display.working import working
from icu_models.errors import Refusal
from icu_models.readers.files import Upload
from icu_models.readers.mapping import Mapping
from icu_models.readers.question import Question

Examples = dict[str, Path] | dict[str, list[Path]]


def ask_for_data(
    key: str, label: str, *, examples: Examples, outcomes: bool = False
) -> Dataset | None:
    """Take files or an example, settle the reader's questions, and say what was read.

    `examples` maps a button's label to made-up files. With `outcomes`, a second upload takes
    outcomes that the data lacks. The answer is None until there are records to work on.
    """
    _show_sources(key, label, examples, outcomes)
    dataset: Dataset | None = st.session_state.get(key)
    if dataset is None:
        return None
    # One container whatever the outcome, so that the page below keeps its place.
    with st.container():
        with working("Reading"):
            outcome = dataset.reading
        if isinstance(outcome, Question):
            _ask(key, outcome)
        elif isinstance(outcome, Refusal):
            st.error(plain(outcome))
        reading.show(key, dataset)
    return None if isinstance(outcome, Refusal) else dataset


def _show_sources(key: str, label: str, examples: Examples, outcomes: bool) -> None:
    # A new key is the only way to empty an uploader.
    turn = st.session_state.setdefault(f"{key}-turn", 0)
    files_key, outcomes_key = f"{key}-files-{turn}", f"{key}-outcomes-{turn}"
    with st.container(horizontal=True, vertical_alignment="bottom", key=f"{key}-sources"):
        st.file_uploader(
            label,
            accept_multiple_files=True,
            key=files_key,
            on_change=_take_files,
            args=(key, files_key, outcomes_key),
        )
        if outcomes:
            st.file_uploader(
                "Outcomes, if in a separate file",
                key=outcomes_key,
                on_change=_take_outcomes,
                args=(key, outcomes_key),
            )
        with st.container(horizontal=True, width="content", vertical_alignment="center"):
            for name, path in examples.items():
                st.button(name, key=f"{key}-{name}", on_click=_start_again, args=(key, path))
            _offer_templates(key)
            if key in st.session_state:
                st.button(
                    "Clear", key=f"{key}-clear", type="tertiary", on_click=_start_again, args=(key,)
                )


def _offer_templates(key: str) -> None:
    with st.popover("Templates", type="tertiary", key=f"{key}-templates"):
        for path in sorted((ASSETS / "templates").glob("*.csv")):
            st.download_button(
                plain(path.name),
                path.read_bytes,
                path.name,
                "text/csv",
                key=f"{key}-{path.name}",
                on_click="ignore",
                type="tertiary",
                icon=":material/download:",
            )


def _ask(key: str, question: Question) -> None:
    st.warning(plain(question.prompt), icon=":material/help:")
    with st.container(horizontal=True):
        for answer, mapping in question.options.items():
            st.button(plain(answer), on_click=reading.use_mapping, args=(key, mapping))


def _take_files(key: str, files_key: str, outcomes_key: str) -> None:
    """Answers about earlier files are dropped: they may be wrong for these."""
    files = [Upload(file.name, file.getvalue()) for file in st.session_state[files_key]]
    if files:
        st.session_state[key] = Dataset(files, Mapping(), _uploaded(outcomes_key))
    else:
        st.session_state.pop(key, None)


def _take_outcomes(key: str, outcomes_key: str) -> None:
    dataset = st.session_state.get(key)
    if dataset is not None and not dataset.is_example:
        st.session_state[key] = replace(dataset, outcomes=_uploaded(outcomes_key))


def _uploaded(widget_key: str) -> Upload | None:
    file = st.session_state.get(widget_key)
    return Upload(file.name, file.getvalue()) if file else None


def _start_again(key: str, example: Path | list[Path] | None = None) -> None:
    st.session_state[f"{key}-turn"] += 1
    st.session_state.pop(key, None)
    if example is not None:
        paths = example if isinstance(example, list) else [example]
        files = [Upload(path.name, path.read_bytes()) for path in paths]
        st.session_state[key] = Dataset(files, is_example=True)
