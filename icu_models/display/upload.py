"""The upload that every page shares. Files stay in the visitor's session, and nowhere else."""

from collections.abc import Collection
from functools import partial
from pathlib import Path

import streamlit as st

from icu_models.display import reading, words
from icu_models.display.corrections import use_mapping
from icu_models.display.dataset import Dataset, is_mapping
from icu_models.display.download import offer_download
from icu_models.display.file_drop import file_drop
from icu_models.display.in_force import show_in_force
from icu_models.display.paths import ASSETS
from icu_models.display.text import plain
from icu_models.display.visit import visit
from icu_models.display.working import working
from icu_models.errors import Refusal
from icu_models.readers.files import Upload
from icu_models.readers.question import Question

Examples = dict[str, Path] | dict[str, list[Path]]


def ask_for_data(
    key: str,
    label: str,
    *,
    examples: Examples,
    outcomes: bool = False,
    hidden: bool = False,
    also_used: Collection[str] = (),
) -> Dataset | None:
    """Take files or an example, settle the reader's questions, and say what was read.

    `examples` maps a button's label to made-up files. With `outcomes`, a second upload takes
    outcomes that the data lacks. With `hidden`, no file name or cell is shown once there is data.
    The page itself reads any column in `also_used`. The answer is None until there are records to
    work on.
    """
    dataset = visit().datasets.get(key)
    if dataset and hidden:
        return _show_unnamed(key, dataset)
    _show_sources(key, label, examples, outcomes)
    if dataset is None:
        return None
    # One container whatever the outcome, so that the page below keeps its place.
    with st.container():
        show_in_force(key, dataset)
        if dataset.namesakes:
            _ask_which_counts(key, dataset.namesakes)
            return None
        if not dataset.files:
            return None
        with working("Reading"):
            # With outcomes, the visitor's own risks may be all there is to judge.
            outcome = dataset.reading if outcomes else reading.with_measurements(dataset)
        if isinstance(outcome, Question):
            _ask(key, outcome)
        elif isinstance(outcome, Refusal):
            st.error(plain(outcome))
        reading.show(key, dataset, also_used)
    return None if isinstance(outcome, Refusal) else dataset


def _show_unnamed(key: str, dataset: Dataset) -> Dataset | None:
    """Without the uploader and the reader's messages, which quote file names and cells."""
    with working("Reading"):
        refused = dataset.namesakes or isinstance(reading.with_measurements(dataset), Refusal)
    with st.container(horizontal=True, vertical_alignment="center"):
        if refused:
            st.warning("The upload needs your attention. Show identifiers to see why.")
        else:
            st.markdown(reading.summary(dataset), width="content")
        _offer_clear(key)
    return None if refused else dataset


def _show_sources(key: str, label: str, examples: Examples, outcomes: bool) -> None:
    dataset = visit().datasets.get(key)
    with st.container(horizontal=True, vertical_alignment="bottom", key=f"{key}-sources"):
        file_drop(label, f"{key}-files", partial(_add_files, key), accept_multiple_files=True)
        if outcomes:
            add = partial(_add_outcomes, key)
            file_drop("Outcomes, if in a separate file", f"{key}-outcomes", add)
        with st.container(horizontal=True, width="content", vertical_alignment="center"):
            # An example would take the place of the visitor's own work.
            if dataset is None or dataset.is_example:
                for name, path in examples.items():
                    st.button(name, key=f"{key}-{name}", on_click=_open_example, args=(key, path))
            _offer_templates(key)
            if dataset:
                _offer_clear(key)


def _offer_clear(key: str) -> None:
    st.button("Clear", key=f"{key}-clear", type="tertiary", on_click=visit().clear, args=(key,))


def _offer_templates(key: str) -> None:
    menu = st.popover("Templates", type="tertiary", key=f"{key}-templates", on_change="rerun")
    if not menu.open:
        return
    with menu:
        for path in sorted((ASSETS / "templates").glob("*.csv")):
            offer_download(plain(path.name), path.read_bytes, path.name, type="tertiary")


def _ask(key: str, question: Question) -> None:
    st.warning(plain(question.prompt), icon=":material/help:")
    words.ask(key, question, partial(use_mapping, key))
    with st.container(horizontal=True):
        for answer, mapping in question.options.items():
            st.button(plain(answer), on_click=use_mapping, args=(key, mapping))
    st.caption("Answered this before? Add your saved `mapping.json` above, like any other file.")


def _ask_which_counts(key: str, namesakes: list[Upload]) -> None:
    def settle(replacing: bool) -> None:
        visit().datasets[key] = visit().datasets[key].with_namesakes(replacing=replacing)

    more = f", and {len(namesakes) - 1:,} more" if namesakes[1:] else ""
    st.warning(
        f"A different file of this name is already in use: {plain(namesakes[0].name)}{more}. "
        "Is the new one a corrected copy, or further data?",
        icon=":material/help:",
    )
    with st.container(horizontal=True):
        st.button("Replace the earlier file", on_click=settle, args=(True,))
        st.button("Use both", on_click=settle, args=(False,))


def _add_files(key: str, files: list[Upload]) -> None:
    datasets = visit().datasets
    datasets[key] = _own(key).with_files([file for file in files if not is_mapping(file)])
    for file in filter(is_mapping, files):
        datasets[key] = datasets[key].with_mapping_file(file)


def _add_outcomes(key: str, files: list[Upload]) -> None:
    visit().datasets[key] = _own(key)
    visit().change(key, outcomes=files[0])


def _own(key: str) -> Dataset:
    """Nothing that was chosen for an example carries over to real patients."""
    dataset = visit().datasets.get(key)
    return Dataset([]) if dataset is None or dataset.is_example else dataset


def _open_example(key: str, example: Path | list[Path]) -> None:
    paths = example if isinstance(example, list) else [example]
    files = [Upload(path.name, path.read_bytes()) for path in paths]
    visit().datasets[key] = Dataset(files, is_example=True)
