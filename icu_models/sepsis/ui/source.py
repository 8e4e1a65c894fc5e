"""Where the timelines come from, and whether their identifiers show."""

import streamlit as st

from icu_models.display.dataset import Dataset
from icu_models.display.paths import ASSETS, page_file
from icu_models.display.shell import add_style
from icu_models.display.upload import ask_for_data
from icu_models.display.visit import visit
from icu_models.variables.records import Timelines

DATA = "trajectory-data"
_STAYS = {
    "Decline into shock": ASSETS / "examples" / "timeline-shock.csv",
    "Response to fluids": ASSETS / "examples" / "timeline-fluids.csv",
    "Uneventful stay": ASSETS / "examples" / "timeline-uneventful.csv",
}
EXAMPLES = {**{name: [path] for name, path in _STAYS.items()}, "Small ward": [*_STAYS.values()]}
INTRODUCTION = """
Follow how ill a patient with suspected sepsis is, hour by hour. **L-DSS** grades severity from the
measurements and the organ support, and is drawn here with the Sepsis-3 state, SOFA, doses, boluses
and antibiotics. A file with many stays opens as a ward list.

Upload a timeline: a `time` column, and a row for each set of observations. Add vasopressors,
fluids, and either `infection` or `antibiotic` and `culture`. Or open one of the four examples,
which are made up.
"""


def use_style() -> None:
    add_style("trajectory.css")


def hide_switch() -> bool:
    return st.toggle(
        "Hide identifiers and dates",
        key="trajectory-hidden",
        persist_state="session",
        help="For a meeting: stays are numbered, times count from admission, and the text of "
        "events and file names is hidden, on this page and in its downloads.",
    )


def ask_for_timelines(hidden: bool) -> Dataset | None:
    """The visitor's data, once it has been read as timelines."""
    loaded = visit().datasets.get(DATA)
    with st.container(key="trajectory-loaded" if loaded else "trajectory-empty"):
        if not loaded:
            st.markdown(INTRODUCTION)
        examples = {} if loaded else EXAMPLES
        label = "Timeline files (CSV, Excel, Parquet, FHIR, CLIF)"
        dataset = ask_for_data(DATA, label, examples=examples, hidden=hidden)
    if dataset and not isinstance(dataset.records, Timelines):
        st.info(
            "This is an admission table, with one row per stay. A trajectory needs a timeline: "
            "many rows per stay, with a `time` column. **Templates** has one to fill in."
        )
        st.page_link(page_file("compare"), label="Score an admission table in **Compare scores**")
        return None
    return dataset
