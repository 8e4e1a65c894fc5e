"""HTML that both results use. Every text is escaped here, where it becomes HTML."""

from html import escape

from icu_models.mortality.model.inputs import INPUTS
from icu_models.mortality.ui.result.facts import Facts
from icu_models.mortality.ui.result.risk import contribution_bars, percent, tenths_that_add_up

LARGEST_SHOWN = 5


def paragraphs(sentences: list[str], kind: str) -> str:
    return "".join(f'<p class="{kind}">{escape(sentence)}</p>' for sentence in sentences)


def completeness(facts: Facts) -> str:
    gaps = "".join(
        f"<p><em>{state}:</em> {escape(names)}.</p>" for state, names in facts.gaps.items()
    )
    effect = " The rest are scored as normal." if gaps else ""
    if not all(facts.values(name) for name in INPUTS):
        effect = " The rest are scored as normal, and widen the interval."
    return f'<div class="completeness"><p><b>{facts.count}.</b>{effect}</p>{gaps}</div>'


def reasons(facts: Facts) -> str:
    """How each variable moves the risk from the reference patient's to this one's."""
    why = facts.analysis.explanation
    tenths = tenths_that_add_up(why.reference_risk, why.contributions.to_numpy(), why.risk)
    steps = [
        (facts.stated(name), int(step))
        for name, step in zip(why.contributions.index, tenths, strict=True)
        if step
    ]
    longest = max((abs(step) for _, step in steps), default=0)
    shown = LARGEST_SHOWN + (len(steps) == LARGEST_SHOWN + 1)
    bars, rest = contribution_bars(steps[:shown], longest), steps[shown:]
    if rest:
        together = f"{sum(step for _, step in rest) / 10:+.1f}".replace("-", "−")
        bars += (
            f"<details><summary>{len(rest)} smaller ones<b>{together}</b></summary>"
            f"{contribution_bars(rest, longest)}</details>"
        )
    return (
        f'<div class="reasons"><p class="sum"><span>Start: {escape(why.reference)}</span>'
        f'<b>{escape(percent(why.reference_risk))}</b></p>{bars}<p class="sum total">'
        f"<span>This patient</span><b>{escape(percent(why.risk))}</b></p></div>"
    )
