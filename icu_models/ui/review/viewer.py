"""Scores an upload once, and moves between its ward list and its stays."""

from uuid import uuid4

import streamlit as st

from icu_models.api.course import follow
from icu_models.features.chart import Chart
from icu_models.records import Timelines
from icu_models.reports.review import part
from icu_models.severity.model import SeverityModel
from icu_models.studies.review.stay import Stay
from icu_models.studies.review.ward import Ward
from icu_models.ui.dataset import Dataset
from icu_models.ui.models import severity_model
from icu_models.ui.review.place import Place
from icu_models.ui.review.stay_view import show_stay
from icu_models.ui.review.ward_list import show_ward
from icu_models.ui.working import working


def show_review(dataset: Dataset, hidden: bool) -> None:
    st.html(f"<style>{part('style.css')}</style>")
    model, suspected = severity_model(), _infection_is_suspected(dataset)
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
        key=f"trajectory-infection-{dataset.remember('token', uuid4)}",
        persist_state="session",
    )


def _with_infection(dataset: Dataset) -> int:
    assert isinstance(dataset.records, Timelines)  # the page turns admission tables away
    return int(Chart(dataset.records).recorded("infection").sum())


def _scored(dataset: Dataset, model: SeverityModel, suspected: bool) -> Ward:
    ward = Ward(follow(dataset.records, model=model, assume_infection=suspected))
    _ = ward.order  # The work is done on first use, and this is where its progress shows.
    return ward


@st.fragment
def _browse(dataset: Dataset, ward: Ward, hidden: bool) -> None:
    place = dataset.remember("place", lambda: Place(0 if len(ward) == 1 else None))
    if place.stay is None:
        show_ward(dataset, ward, place, hidden)
    else:
        show_stay(Stay(ward, place.stay, hidden), place, dataset.is_example)
