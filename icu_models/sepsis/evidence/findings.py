"""What the L-DSS experiments found, in words that follow from the figures either way."""

from collections.abc import Iterator

from icu_models.display.figures import interval, p_value
from icu_models.sepsis.evidence import paper
from icu_models.sepsis.evidence.tables import NAMES, percent


def on_death(result: dict) -> str:
    return (
        f"{result['label']}: at hour {result['hour']}, L-DSS's AUROC for hospital death is "
        f"{interval(result['auroc']['ldss'], 3)}, which less SOFA's is "
        f"{interval(result['ldss_less']['sofa'], 3)}."
    )


def on_ordering(result: dict) -> str:
    if "reason" in result:
        return f"{result['label']}: {result['reason']}"
    verdicts = [
        f"{sided(gain, 'above', 'below', 'not clearly different from')} "
        f"{NAMES[name]}'s, by {interval(gain, 3)}"
        for name, gain in result["ldss_less"].items()
    ]
    return f"{result['label']}: L-DSS's ordering accuracy is {', and '.join(verdicts)}."


def on_few_pairs(curve: list[dict]) -> str:
    accuracy = {point["pairs"]: point["value"] for point in curve}
    few = accuracy[paper.ENOUGH_PAIRS]
    return (
        f"From {paper.ENOUGH_PAIRS:,} pairs L-DSS reaches {few:.3f}, which is "
        f"{few / max(accuracy.values()):.1%} of its best; the paper has 99%. From "
        f"{min(accuracy)} pairs it reaches {accuracy[min(accuracy)]:.3f}."
    )


def on_shock(result: dict) -> str:
    trends = {name: variant["delta1"] for name, variant in result["trends"].items()}
    if "reason" in trends["ldss"]:
        return f"{result['label']}: too few shock onsets have 18 hours of record before them."
    return f"{result['label']}: {' '.join(_shock_sentences(result, trends))}"


def _shock_sentences(result: dict, trends: dict) -> Iterator[str]:
    ldss = trends["ldss"]
    count = result["presumed_onsets"]
    presumed = f" ({'all' if count == ldss['events'] else count} presumed)" if count else ""
    onsets = f"{ldss['events']} shock onsets{presumed}"
    yield f"L-DSS rose (Δ1 > 0) before {percent(ldss['share'])} of {onsets}."
    if "mean" in (lead := result["less_controls"]):
        verdict = sided(lead["mean"], "above", "below", "not clearly different from")
        yield f"The mean Δ1 is {verdict} the matched controls', by {interval(lead['mean'])}."
    if "mean" in (earlier := trends["earlier"]):
        verdict = sided(earlier["mean"], "a rise remains", "it falls", "there is no clear rise")
        yield f"Without the readings that define onset, {verdict}: {interval(earlier['mean'])}."
    if "mean" in (systolic := trends["systolic"]):
        fell = f"{percent(systolic['share'])} of {systolic['events']}"
        yield f"Systolic pressure alone fell before {fell}."


def on_boluses(result: dict) -> str:
    bolus, control = result["trends"]["bolus"], result["trends"]["no_bolus"]
    if "reason" in bolus:
        return f"{result['label']}: too few boluses meet the paper's criteria."
    sentences = [
        f"{result['label']}: the trend turned down (Δtreat < 0) after {percent(bolus['share'])} "
        f"of {bolus['events']} boluses."
    ]
    if "mean" in (lead := result["less_controls"]):
        verdict = sided(
            lead["mean"],
            "The score did worse after a bolus than without one",
            "The score did better after a bolus than without one",
            "These data show no response to a bolus beyond the usual recovery from a bad moment",
        )
        sentences.append(
            f"With no bolus it did so after {percent(control['share'])} of {control['events']} "
            f"equally hypotensive hours. {verdict}: the difference in mean Δtreat is "
            f"{interval(lead['mean'])}, one-tailed p {p_value(lead['p'])}."
        )
    return " ".join(sentences)


def sided(estimate: dict, above: str, below: str, unclear: str) -> str:
    """The words for an interval that lies above zero, below it, or across it."""
    return above if estimate["low"] > 0 else below if estimate["high"] < 0 else unclear
