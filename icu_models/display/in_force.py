"""Shows the files and corrections that an upload holds, and takes back the one that is asked."""

from collections.abc import Callable, Iterator
from dataclasses import fields, replace
from functools import partial

import streamlit as st

from icu_models.display.dataset import Dataset
from icu_models.display.text import counted, plain
from icu_models.display.visit import visit
from icu_models.readers.mapping import Mapping, Match

MOST_LISTED = 6  # of each kind
_ANSWERS = {
    ("date_order", "dmy"): "Dates: day first",
    ("date_order", "mdy"): "Dates: month first",
    ("stay_per_file", True): "Each file is a stay",
    ("stay_per_file", False): "The files are one stay",
}

Item = tuple[str, Callable[[], None]]  # its words, and what takes it back


def show_in_force(key: str, dataset: Dataset) -> None:
    kinds = {"file": [*_files(key, dataset)], "correction": [*_corrections(key, dataset.mapping)]}
    if not any(kinds.values()):
        return
    with st.container(horizontal=True, vertical_alignment="center", key=f"in-force-{key}"):
        st.caption("In use", width="content")
        for kind, items in kinds.items():
            for place, (words, remove) in list(enumerate(items))[-MOST_LISTED:]:
                st.button(
                    plain(words),
                    key=f"{key}-{kind}-{place}-{words}",
                    on_click=remove,
                    icon=":material/close:",
                    icon_position="right",
                )
            if len(items) > MOST_LISTED:
                earlier = counted(len(items) - MOST_LISTED, f"earlier {kind}")
                st.caption(f"and {earlier}", width="content")


def _files(key: str, dataset: Dataset) -> Iterator[Item]:
    def remove(place: int) -> None:
        files = visit().datasets[key].files
        visit().change(key, files=files[:place] + files[place + 1 :])

    if not dataset.is_example:
        yield from ((file.name, partial(remove, place)) for place, file in enumerate(dataset.files))
    if dataset.outcomes:
        yield f"Outcomes: {dataset.outcomes.name}", partial(visit().change, key, outcomes=None)


def _corrections(key: str, mapping: Mapping) -> Iterator[Item]:
    def without(name: str, rest: object = None) -> Callable[[], None]:
        return partial(visit().change, key, mapping=replace(mapping, **{name: rest}))  # type: ignore[arg-type]

    for column, match in mapping.columns.items():
        others = {name: one for name, one in mapping.columns.items() if name != column}
        yield f"{column}: {_in_words(match)}", without("columns", others)
    for name in (one.name for one in fields(mapping) if one.name != "columns"):
        if (answer := getattr(mapping, name)) is not None:
            yield _ANSWERS.get((name, answer), f"{name}: {answer}"), without(name)


def _in_words(match: Match) -> str:
    what = match.variable.replace("_", " ") or "not used"
    words = counted(len(match.values), "word") if match.values else ""
    total = {True: "a running total", False: "not a running total", None: ""}[match.running_total]
    return ", ".join(filter(None, (what, match.unit, words, total)))
