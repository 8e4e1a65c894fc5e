"""A validation's result in plain words."""

from dataclasses import dataclass

from icu_models.mortality.risks import PUBLISHED_EQUATIONS, label
from icu_models.mortality.validation.aggregate import Json

# Vergouwe et al., J Clin Epidemiol 2005;58:475: at least 100 of each outcome.
ENOUGH_EVENTS = 100
RANKING_WORDS = {0.9: "very well", 0.8: "well", 0.7: "fairly well", 0.0: "poorly"}
CLOSE_RATIOS = (0.8, 1.25)
SLIGHT_RATIOS = (0.9, 1.1)
CLOSE_SLOPES = (0.85, 1.15)
OLD_EQUATIONS = (
    "Fewer deaths than APACHE II (1985) or SAPS II (1993) predicts is usual in a modern ICU, "
    "and is no proof of good care."
)
EXCESS = "Nor do more deaths than predicted prove poor care: case mix and charting differ."


@dataclass(frozen=True)
class Verdict:
    headline: str
    """What the result says of SICULA."""
    findings: list[str]
    """How SICULA compares, and whether there are enough deaths to tell."""
    models: list[tuple[str, str, str]]
    """Each model's name, how it ranks these patients, and how many deaths it predicts."""


def verdict(result: Json) -> Verdict:
    models = [(label(name), *_judgement(model)) for name, model in result["models"].items()]
    sicula = result["models"]["sicula_risk"]
    if sicula["reason"]:
        headline = f"SICULA cannot be judged on this cohort: it has {sicula['reason']}."
        return Verdict(headline, [_enough(result)], models)
    if sicula["apparent"]:
        headline = (
            "This is not a validation of SICULA: it was fitted on these stays. Its figures are "
            "apparent, and likely to be better than it would do on new patients."
        )
        return Verdict(headline, [OLD_EQUATIONS], models)
    headline = f"SICULA ranks these patients {_ranking(sicula)}. It {_calibration(sicula)}."
    care = OLD_EQUATIONS + (f" {EXCESS}" if sicula["observed_expected"]["low"] > 1 else "")
    return Verdict(headline, [*against_rivals(result), _enough(result), care], models)


def _judgement(model: Json) -> tuple[str, str]:
    if model["reason"]:
        return f"cannot tell: {model['reason']}", "cannot tell"
    if model["apparent"]:
        seen = "not validated: fitted on these stays"
        return f"{seen} (apparent AUROC {model['auroc']['value']:.2f})", seen
    return _ranking(model), _calibration(model) + _spread(model)


def _ranking(model: Json) -> str:
    auroc = model["auroc"]
    shown = round(auroc["value"], 2)
    words = next(words for least, words in RANKING_WORDS.items() if shown >= least)
    if auroc["low"] <= 0.5:
        words = "worse than chance" if auroc["high"] < 0.5 else "not clearly better than chance"
    return f"{words} (AUROC {auroc['value']:.2f}, 95% CI {auroc['low']:.2f} to {auroc['high']:.2f})"


def _calibration(model: Json) -> str:
    ratio = model["observed_expected"]
    slightly = "slightly " if SLIGHT_RATIOS[0] < ratio["value"] < SLIGHT_RATIOS[1] else ""
    if ratio["high"] < 1:
        words = f"{slightly}over-predicts deaths"
    elif ratio["low"] > 1:
        words = f"{slightly}under-predicts deaths"
    elif CLOSE_RATIOS[0] <= ratio["low"] and ratio["high"] <= CLOSE_RATIOS[1]:
        words = "predicts about the right number of deaths"
    else:
        words = "does not clearly over- or under-predict deaths"
    return f"{words} ({model['expected']:,.0f} predicted, {model['deaths']:,} died)"


def _spread(model: Json) -> str:
    """The total can be right while the risks of the sickest and the fittest are both wrong."""
    if model["cox"]["reason"]:
        return ""
    slope = model["cox"]["slope"]
    if slope["high"] < 1 and slope["value"] < CLOSE_SLOPES[0]:
        return "; its risks are spread too widely"
    if slope["low"] > 1 and slope["value"] > CLOSE_SLOPES[1]:
        return "; its risks are spread too narrowly"
    return ""


def against_rivals(result: Json) -> list[str]:
    outcomes: dict[str, list[str]] = {}
    for pair in result["comparisons"]:
        if (
            pair["model"] == "sicula_risk"
            and pair["baseline"] in PUBLISHED_EQUATIONS
            and not pair["reason"]
        ):
            gain = pair["auroc_difference"]
            words = "not clearly different from"
            if gain["low"] > 0 or gain["high"] < 0:
                words = "better than" if gain["value"] > 0 else "worse than"
            outcomes.setdefault(words, []).append(label(pair["baseline"]))
    clauses = [f"{words} that of {' and '.join(names)}" for words, names in outcomes.items()]
    return [f"On the same stays, SICULA's ranking is {', and '.join(clauses)}."] if clauses else []


def _enough(result: Json) -> str:
    model = result["models"]["sicula_risk"]
    deaths, survivors = model["deaths"], model["n"] - model["deaths"]
    left_out = sum(step["stays"] for step in result.get("flow", []))
    counts = f"Deaths: {deaths:,} in {model['n']:,} stays"
    counts += f", after leaving out {left_out:,}." if left_out else "."
    if min(deaths, survivors) >= ENOUGH_EVENTS:
        return f"{counts} That is enough to tell."
    lacking = "deaths" if deaths <= survivors else "survivors"
    return (
        f"{counts} That is too few {lacking} to be sure: "
        f"a firm verdict needs about {ENOUGH_EVENTS}."
    )
