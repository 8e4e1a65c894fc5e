"""A result as plain text, to paste into the patient's notes."""

from icu_models.clinical.scores.registry import SCORES
from icu_models.clinical.vasopressors import EQUIVALENT
from icu_models.display.shell import DISCLAIMER
from icu_models.mortality.ui.form import wording
from icu_models.mortality.ui.form.state import NOT_MEASURED
from icu_models.mortality.ui.result import cautions
from icu_models.mortality.ui.result.facts import LIMIT, Facts
from icu_models.mortality.ui.result.risk import percent
from icu_models.variables.dictionary import VASOPRESSORS


def for_notes(facts: Facts) -> str:
    origin, risk = facts.analysis.origin, facts.analysis.risk["sicula_risk"]
    is_example = origin and origin.is_example
    headline = f"SICULA risk of death in hospital: {percent(risk)} ({facts.interval})."
    lines = [
        f"EXAMPLE, NOT A REAL PATIENT. {facts.source}." if is_example else "",
        headline if facts.has_risk else "",
        f"{facts.sentence} {facts.assumption}".strip(),
        *(_score(facts, key) for key in (SCORES if facts.layout.every_score else ["saps2"])),
        f"Worst values of the first 24 h ({facts.count}):",
        *(f"- {line}" for line in _values(facts)),
        *(f"{state}: {names}." for state, names in facts.gaps.items()),
        facts.optional,
        *cautions.warnings(facts),
        *cautions.notes(facts),
        LIMIT,
        f"Model: {facts.analysis.model.name}. {DISCLAIMER}",
    ]
    return "\n".join(filter(None, lines))


def _score(facts: Facts, key: str) -> str:
    risk = f", risk {percent(facts.published_risk(key))}" if SCORES[key].equation else ""
    return f"{SCORES[key].label}: {facts.points(key)} points{risk}."


def _values(facts: Facts) -> list[str]:
    """Each answer as it was given, then what was worked out from them."""
    entry = facts.analysis.entry
    given = [name for name in facts.layout.fields if entry.get(name, NOT_MEASURED) != NOT_MEASURED]
    lines = [wording.as_entered(name, entry[name], facts.units) for name in given]
    for derived, behind in (("pao2_fio2", "pao2"), ("urine_output", "urine_hours")):
        if behind in given and facts.values(derived):
            lines.append(f"Scored as: {facts.stated(derived)}")
    if set(given).intersection(VASOPRESSORS) and any(facts.values(EQUIVALENT)):
        lines.append(f"Scored as: {facts.stated(EQUIVALENT)}")
    return lines
