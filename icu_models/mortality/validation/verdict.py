"""How good each model is, in plain words."""

from icu_models.clinical.scores.registry import WITH_EQUATION
from icu_models.clinical.scores.score import Published
from icu_models.display.text import listed
from icu_models.mortality.plain_json import Json
from icu_models.mortality.risks import PUBLISHED_EQUATIONS, label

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
EXCESS = "More deaths than predicted do not prove poor care: case mix and charting differ."


def on_the_lead(result: Json) -> list[str]:
    """How the leading model ranks and compares, and whether there are enough deaths to tell."""
    name, lead = label(result["lead"]), result["models"][result["lead"]]
    if lead["reason"]:
        return [f"With {lead['reason']}, the ranking by {name} cannot be judged. {_enough(lead)}"]
    if lead["apparent"]:
        return [
            f"This is not a validation of {name}: its figures are apparent, and likely to be "
            "better than it would do on new patients. For an audit, let another model lead."
        ]
    care = [OLD_EQUATIONS] if any(_over_predicts(result, old) for old in WITH_EQUATION) else []
    care += [EXCESS] if lead["observed_expected"]["low"] > 1 else []
    ranks = f"{name} ranks these patients {_ranking(lead)}."
    return [" ".join([ranks, *against_rivals(result)]), " ".join([_enough(lead), *care])]


def _over_predicts(result: Json, score: Published) -> bool:
    model = result["models"].get(score.risk_column)
    return bool(model) and model["deaths"] < model["expected"]


def judgement(model: Json) -> tuple[str, str]:
    """How a model ranks these patients, and how many deaths it predicts."""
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
    """No model is called better than one that lacks its inputs, or worse than an apparent one."""
    lead, lacking = result["lead"], result["lacking"]
    rivals = {"sicula_risk", *PUBLISHED_EQUATIONS, *result["own"]} - {lead}
    outcomes: dict[str, list[str]] = {}
    unfair: dict[str, None] = {}
    for pair in result["comparisons"]:
        sides = pair["model"], pair["baseline"]
        rival = sides[sides[0] == lead]
        if lead not in sides or rival not in rivals or pair["reason"]:
            continue
        if result["models"][rival]["apparent"]:
            continue
        gain = pair["auroc_difference"]
        loser = sides[gain["value"] > 0]
        if gain["low"] <= 0 <= gain["high"]:
            outcomes.setdefault("not clearly different from", []).append(label(rival))
        elif loser in lacking:
            unfair[label(loser)] = None
        else:
            words = "worse than" if loser == lead else "better than"
            outcomes.setdefault(words, []).append(label(rival))
    clauses = [f"{words} that of {listed(names)}" for words, names in outcomes.items()]
    said = [f"On the same stays, its ranking is {', and '.join(clauses)}."] if clauses else []
    if unfair:
        said.append(f"For lack of inputs, the ranking of {listed([*unfair])} cannot be compared.")
    return [" ".join(said)] if said else []


def _enough(model: Json) -> str:
    deaths, survivors = model["deaths"], model["n"] - model["deaths"]
    if min(deaths, survivors) >= ENOUGH_EVENTS:
        return f"{deaths:,} deaths are enough to tell."
    lacking = "deaths" if deaths <= survivors else "survivors"
    return f"There are too few {lacking} to be sure: a firm verdict needs about {ENOUGH_EVENTS}."
