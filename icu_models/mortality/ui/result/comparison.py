"""The result of Compare scores: the risks side by side, then each score's points."""

from html import escape

from icu_models.clinical.scores.score import Component, Score
from icu_models.mortality.risks import MODELS
from icu_models.mortality.ui.form import wording
from icu_models.mortality.ui.form.examples import PAPER_FIGURES, PAPER_NOTES
from icu_models.mortality.ui.result import parts
from icu_models.mortality.ui.result.facts import LIMIT, Facts
from icu_models.mortality.ui.result.risk import Estimate, marker, percent, risk_chart

SIDE_BY_SIDE = ("saps2_risk", "apache2_risk", "sicula_risk")
WHY_THEY_DIFFER = (
    "Why they disagree: APACHE II (1985) and SAPS II (1993) date from when more patients died at "
    "the same severity, SICULA was fitted to later stays, and each weighs different variables."
)


def answer(facts: Facts) -> str:
    row = facts.analysis.scored.table.iloc[0]
    interval = (row["sicula_low"], row["sicula_high"])
    estimates = [
        Estimate(model, row[model], interval if model == "sicula_risk" else None)
        for model in (*SIDE_BY_SIDE, "sofa_risk")
    ]
    below = {
        "saps2_risk": f"{row['saps2']} points",
        "apache2_risk": f"{row['apache2']} points",
        "sicula_risk": f"95%: {percent(interval[0])} to {percent(interval[1])}",
    }
    paper = _in_the_paper(facts)
    cards = "".join(
        f'<div style="border-top-color:{MODELS[model].colour}">'
        f"<h3>{marker(model)} {MODELS[model].label}</h3>"
        f'<p class="figure" data-risk="{model.removesuffix("_risk")}">'
        f"{escape(percent(row[model]))}</p><p>{escape(below[model])}</p>"
        + (f'<p class="paper">Paper: {PAPER_FIGURES[paper][model]}</p>' if paper else "")
        + "</div>"
        for model in SIDE_BY_SIDE
    )
    return (
        f"<h2>Risk of death in hospital <small>Model: {escape(facts.analysis.model.name)}</small>"
        f'</h2><div class="cards">{cards}'
        f'<p class="sofa" style="border-left-color:{MODELS["sofa_risk"].colour}">'
        f'{marker("sofa_risk")} <b>SOFA <span data-risk="sofa">{row["sofa"]}</span></b> of 24 '
        "<small>SOFA has no published risk; the one below is our fit.</small></p>"
        f"</div>{risk_chart(estimates)}"
        + parts.paragraphs([LIMIT], "quiet")
        + parts.paragraphs([PAPER_NOTES[paper]] if paper else [], "paper-note")
        + parts.paragraphs(facts.warnings, "warning")
        + parts.completeness(facts)
        + parts.paragraphs(facts.notes, "note")
        + parts.paragraphs([WHY_THEY_DIFFER], "quiet")
    )


def working(facts: Facts) -> str:
    scored = facts.analysis.scored
    return (
        f'<div class="pair">{_points(facts, scored.scores["saps2"], "saps2_risk")}'
        f"{_points(facts, scored.scores['apache2'], 'apache2_risk')}</div>"
        f"<h3>{marker('sicula_risk')} SICULA <small>percentage points</small></h3>"
        f"{parts.reasons(facts)}{_points(facts, scored.scores['sofa'], 'sofa_risk')}"
    )


def _in_the_paper(facts: Facts) -> str | None:
    """The title of the paper's patient, if the form holds one unchanged."""
    origin = facts.analysis.origin
    unchanged = origin is not None and origin.entry == facts.analysis.entry
    return origin.title if origin and unchanged and origin.title in PAPER_FIGURES else None


def _points(facts: Facts, score: Score, model: str) -> str:
    rows = "".join(_points_row(facts, key, part) for key, part in score.components.items())
    return (
        f'<table class="points"><caption>{marker(model)} {score.name}<b>{score.total[0]}</b>'
        f"</caption>{rows}</table>"
    )


def _points_row(facts: Facts, key: str, part: Component) -> str:
    name, points = part.variable[0], part.points[0]
    title = facts.label(key) if key in ("bun", "gcs", "mean_arterial_pressure") else part.label
    if part.missing[0]:
        value = "missing"
    elif key.startswith("chronic"):
        value = facts.label(name) if points else "none"
    elif name == "ventilated":
        value = "not ventilated"
    else:
        value = wording.value_text(name, [part.value[0]], facts.units)
        value = value if name == key else f"{facts.label(name)} {value}"
    kind = "missing" if part.missing[0] else "scores" if points else ""
    return (
        f'<tr class="{kind}"><th>{escape(title)}</th><td>{escape(value)}</td><td>{points}</td></tr>'
    )
