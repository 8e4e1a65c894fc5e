"""Loads code while the server would be idle, so that no visitor waits for it."""

import threading
from functools import cache
from importlib import import_module


@cache
def prepare_scoring() -> None:
    """Load the reader and the model once, while the first visitor types in the form."""
    timer = threading.Timer(1, _score_someone)
    timer.daemon = True
    timer.start()


def _score_someone() -> None:
    from icu_models.mortality.model.sicula import SiculaModel
    from icu_models.mortality.ui.form.analysis import Analysis
    from icu_models.mortality.ui.form.fields import PRESETS
    from icu_models.mortality.ui.form.layouts import COMPARISON, MORTALITY
    from icu_models.mortality.ui.form.state import Typed
    from icu_models.mortality.ui.result import view
    from icu_models.mortality.ui.result.facts import Facts

    import_module("icu_models.mortality.ui.result.details")
    analysis = Analysis({"age": (Typed("60", ""),)}, SiculaModel.load())
    for layout in (MORTALITY, COMPARISON):
        view.answer_and_working(Facts(analysis, PRESETS["US"], layout))
