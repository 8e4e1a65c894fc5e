"""The result of Mortality risk: the answer, then why."""

from html import escape

from icu_models.mortality.ui.result import parts
from icu_models.mortality.ui.result.facts import LIMIT, Facts
from icu_models.mortality.ui.result.risk import hundred_patients, in_words, percent


def answer(facts: Facts) -> str:
    risk = facts.analysis.risk["sicula_risk"]
    return (
        '<div class="answer"><div><h2>Risk of death in hospital</h2>'
        f'<p class="figure" data-risk="sicula">{escape(percent(risk))}</p>'
        f"<p>{escape(facts.interval)}</p></div>{hundred_patients(risk)}"
        f'<p class="words">{in_words(risk)}</p>'
        f'<p class="quiet">{LIMIT} Model: {escape(facts.analysis.model.name)}.</p></div>'
        + parts.paragraphs(facts.warnings, "warning")
        + parts.completeness(facts)
        + parts.paragraphs(facts.notes, "note")
    )


def working(facts: Facts) -> str:
    return f"<h3>What moves the risk <small>percentage points</small></h3>{parts.reasons(facts)}"
