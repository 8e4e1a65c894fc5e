"""What the reader of a result should be told beside it."""

from icu_models.clinical.scores import caveats
from icu_models.clinical.scores.registry import SCORES
from icu_models.clinical.scores.score import Rules
from icu_models.mortality.model.explain import OutOfRange
from icu_models.mortality.ui.form import wording
from icu_models.mortality.ui.result.facts import Facts

_WORST_GASES = {"pao2_fio2_supported", "pao2_low_oxygen", "aado2_high_oxygen"}


def warnings(facts: Facts) -> list[str]:
    """What could make the reader distrust the figure."""
    analysis, origin = facts.analysis, facts.analysis.origin
    day = analysis.scored.first_day
    every_score = facts.layout.every_score
    unscored = analysis.scored.unscored if every_score else caveats.unscored_values(day)
    doubts = {
        text.replace("PaO2/FiO2 is", f"{facts.stated('pao2_fio2')} is"): rows
        for text, rows in analysis.scored.doubts.items()
    }
    sentences = _that_apply(doubts | unscored)
    sentences += [
        f"{facts.label(name)} {remark}"
        for name, remark in analysis.reading.remarks.items()
        if name in facts.layout.fields
    ]
    if (
        "ventilated" in facts.assumed
        and "pao2_fio2" not in facts.assumed
        and facts.values("pao2_fio2")
    ):
        sentences.append(f"{caveats.UNANSWERED_VENTILATION}.")
    if facts.day["norepinephrine_equivalent_at_least"] and analysis.model.design.optional:
        sentences.append("A vasopressor’s dose is unknown, so SICULA’s risk is at least this.")
    if not facts.values("admission_type"):
        sentences.append("No admission type: the published scores count it as medical.")
    if origin and origin.left_out:
        sentences.append(f"Not used from the file: {origin.left_out}.")
    return sentences + [_beyond(facts, one) for one in analysis.beyond_training]


def notes(facts: Facts) -> list[str]:
    scored = facts.analysis.scored
    if not facts.layout.every_score:
        return _that_apply(caveats.notes(scored.first_day) | scored.scores["saps2"].notes)
    sentences = _that_apply(scored.notes)
    for one in SCORES.values():
        sentences += _that_apply(one.hints(scored.first_day))
    if _WORST_GASES & set(facts.analysis.kept):
        sentences.append(
            "Each score uses its own worst gas from the file, until a breathing field changes."
        )
    return sentences


def _beyond(facts: Facts, found: OutOfRange) -> str:
    if not facts.analysis.model.design.inputs[found.name].is_number:
        return found.sentence
    value, span = (
        wording.value_text(found.name, values, facts.units)
        for values in ([found.value], [found.low, found.high])
    )
    return (
        f"{facts.label(found.name)} {value} is outside the range that SICULA learnt from "
        f"({span}), so its risk is less certain."
    )


def _that_apply(rules: Rules) -> list[str]:
    return [f"{text}." for text, rows in rules.items() if rows[0]]
