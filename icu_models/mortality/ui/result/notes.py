"""A result as plain text, to paste into the patient's notes."""

from icu_models.clinical.scores.registry import SCORES
from icu_models.display.shell import DISCLAIMER
from icu_models.mortality.ui.form import wording
from icu_models.mortality.ui.result.facts import LIMIT, Facts
from icu_models.mortality.ui.result.risk import in_words, percent


def for_notes(facts: Facts) -> str:
    risk = facts.analysis.risk["sicula_risk"]
    values = (
        f"- {facts.label(name)}: {wording.value_text(name, facts.values(name), facts.units)}"
        for name in facts.entered
    )
    return "\n".join(
        [
            f"SICULA risk of death in hospital: {percent(risk)} ({facts.interval}).",
            in_words(risk),
            *(_other_scores(facts) if facts.every_score else []),
            f"Worst values of the first 24 h ({facts.count}):",
            *values,
            *(f"{state}: {names}." for state, names in facts.gaps.items()),
            *(["What was not entered is scored as normal."] if facts.gaps else []),
            *facts.warnings,
            *facts.notes,
            LIMIT,
            f"Model: {facts.analysis.model.name}. {DISCLAIMER}",
        ]
    )


def _other_scores(facts: Facts) -> list[str]:
    row = facts.analysis.scored.table.iloc[0]
    return [
        f"{one.label} {row[key]}"
        + (f", risk {percent(row[one.risk_column])}." if one.equation else ".")
        for key, one in SCORES.items()
    ]
