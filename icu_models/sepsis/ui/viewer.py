"""Scores an upload once, and moves between its ward list and its stays."""

import streamlit as st

from icu_models.clinical.chart import Chart
from icu_models.clinical.infection import infection_recorded
from icu_models.display.dataset import Dataset
from icu_models.display.working import working
from icu_models.sepsis.model.severity import SeverityModel
from icu_models.sepsis.trajectory import follow
from icu_models.sepsis.ui.model import SEVERITY
from icu_models.sepsis.ui.place import Place
from icu_models.sepsis.ui.stay_view import show_stay
from icu_models.sepsis.ui.ward_list import show_ward
from icu_models.sepsis.viewer.report import part
from icu_models.sepsis.viewer.stay import Stay
from icu_models.sepsis.viewer.ward import Ward
from icu_models.variables.records import Timelines


def show_viewer(dataset: Dataset, hidden: bool) -> None:
    st.html(f"<style>{part('style.css')}</style>")
    model, suspected = SEVERITY.in_use(), _infection_is_suspected(dataset)
    with working("Scoring every hour"):
        ward = dataset.remember(
            "ward", lambda: _scored(dataset, model, suspected), model, suspected
        )
    _browse(dataset, ward, hidden)


def _infection_is_suspected(dataset: Dataset) -> bool:
    """Asks, when some stay's record is silent on it. The answer never outlives its upload."""
    stays = len(dataset.records.stays)
    silent = stays - dataset.remember("stays with infection", lambda: _with_infection(dataset))
    if not silent:
        return False
    whom = "this stay" if stays == 1 else f"the {silent:,} of {stays:,} stays that record none"
    return st.checkbox(
        f"Mark infection as suspected in {whom}",
        **dataset.widget("infection"),
    )


def _with_infection(dataset: Dataset) -> int:
    assert isinstance(dataset.records, Timelines)  # the page turns admission tables away
    return int(infection_recorded(Chart(dataset.records)).sum())


def _scored(dataset: Dataset, model: SeverityModel, suspected: bool) -> Ward:
    ward = Ward(follow(dataset.records, model=model, assume_infection=suspected))
    _ = ward.latest  # The work is done on first use, and this is where its progress shows.
    return ward


@st.fragment
def _browse(dataset: Dataset, ward: Ward, hidden: bool) -> None:
    place = dataset.remember("place", lambda: Place(0 if len(ward) == 1 else None))
    if place.stay is None:
        show_ward(dataset, ward, place, hidden)
    else:
        show_stay(Stay(ward, place.stay, hidden), place, dataset.is_example)
