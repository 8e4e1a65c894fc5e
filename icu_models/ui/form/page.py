"""The layout that both form pages share: the form, with its result beside or below it."""

import threading
from functools import cache

import streamlit as st

from icu_models.ui.form.fields import FIELDS, SICULA_FIELDS
from icu_models.ui.form.widgets import show_form
from icu_models.ui.result.panel import show_result
from icu_models.ui.shell import add_style


def show_form_and_result(*, every_score: bool) -> None:
    add_style("form.css")
    add_style("result.css")
    with st.container(key="bedside", horizontal=True):
        with st.container(key="form", gap="xsmall"):
            show_form(FIELDS if every_score else SICULA_FIELDS)
        with st.container(key="panel", gap="xsmall"):
            show_result(every_score)
    _warm_up_once()


@cache
def _warm_up_once() -> None:
    """Load the reader and the model while the first visitor types, but after the form is up."""
    timer = threading.Timer(1.0, _warm_up)
    timer.daemon = True
    timer.start()


def _warm_up() -> None:
    from icu_models.sicula.model import SiculaModel
    from icu_models.ui.form.analysis import Analysis
    from icu_models.ui.form.fields import PRESETS
    from icu_models.ui.form.state import Typed
    from icu_models.ui.result import comparison, details  # noqa: F401
    from icu_models.ui.result.facts import Facts

    analysis = Analysis({"age": (Typed("60", ""),)}, SiculaModel.load())
    comparison.answer(Facts(analysis, PRESETS["US"], every_score=True))
