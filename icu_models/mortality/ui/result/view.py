"""A result as plain HTML, which appears at once."""

from typing import Any

from icu_models.clinical.scores.registry import SCORES, WITH_EQUATION
from icu_models.display.report import templates
from icu_models.mortality.risks import MODELS
from icu_models.mortality.ui.form.examples import PAPER_FIGURES, PAPER_NOTES
from icu_models.mortality.ui.result import cautions
from icu_models.mortality.ui.result.facts import LIMIT, Facts
from icu_models.mortality.ui.result.risk import percent

_TEMPLATES = templates(__package__)
_TEMPLATES.globals.update(
    SCORES=SCORES,
    WITH_EQUATION=WITH_EQUATION,
    MODELS=MODELS,
    GLYPHS={"square": "■", "diamond": "◆", "triangle-up": "▲", "pentagon": "⬟"},
    PAPER_FIGURES=PAPER_FIGURES,
    PAPER_NOTES=PAPER_NOTES,
    LIMIT=LIMIT,
    cautions=cautions,
    percent=percent,
)


def macros(name: str) -> Any:
    return _TEMPLATES.get_template(f"{name}.html").module


def answer_and_working(facts: Facts, changed: bool = False) -> tuple[str, str]:
    page = macros("comparison" if facts.layout.every_score else "mortality")
    framed = macros("panel").framed
    return framed(page.answer(facts), changed, facts.source), framed(page.working(facts), changed)
