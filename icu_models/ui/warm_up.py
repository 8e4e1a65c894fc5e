"""Loads code while the server would be idle, so that no visitor waits for it."""

import threading
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import cache
from importlib import import_module

import streamlit as st


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    """Import the form while the browser is still loading Streamlit."""
    _in_background(lambda: import_module("icu_models.ui.form.page"), after_seconds=0)
    yield


@cache
def prepare_scoring() -> None:
    """Load the reader and the model once, while the first visitor types in the form."""
    _in_background(_score_someone, after_seconds=1)


def _in_background(work: Callable[[], object], after_seconds: float) -> None:
    timer = threading.Timer(after_seconds, work)
    timer.daemon = True
    timer.start()


def _score_someone() -> None:
    from icu_models.sicula.model import SiculaModel
    from icu_models.ui.form.analysis import Analysis
    from icu_models.ui.form.fields import PRESETS
    from icu_models.ui.form.state import Typed
    from icu_models.ui.result import comparison
    from icu_models.ui.result.facts import Facts

    import_module("icu_models.ui.result.details")
    analysis = Analysis({"age": (Typed("60", ""),)}, SiculaModel.load())
    comparison.answer(Facts(analysis, PRESETS["US"], every_score=True))
