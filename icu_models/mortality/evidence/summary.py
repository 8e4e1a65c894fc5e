"""The evidence in plain words: where SICULA wins, where it loses, and what to keep in mind.

Wins and losses are found in the figures, so that the words change when the figures do.
"""

from collections.abc import Iterator

from icu_models.display.text import listed
from icu_models.mortality.evidence import paper
from icu_models.mortality.evidence.learners import learner_label
from icu_models.mortality.model.card import ELSEWHERE
from icu_models.mortality.model.header import OPEN_POPULATION, OPEN_SOURCES
from icu_models.mortality.plain_json import Json
from icu_models.mortality.risks import BASELINE, PUBLISHED_EQUATIONS, label
from icu_models.mortality.validation.aggregate import judged_models

OURS = "sicula_risk"
# They see more of the record than the form does, so it is no fair loss to rank below them.
BETTER_INFORMED = ("extended_risk", "extended_24_risk", "extended_48_risk")
ACCEPTABLE_SMR = (0.85, 1.2)

TERMS = [
    "AUROC says how well a model ranks patients. It is the chance that a patient who died had a "
    "higher risk than one who survived: 0.5 is a coin toss, and 1 is perfect.",
    "SMR is the deaths that happened, divided by the deaths predicted. Under 1 the model "
    "predicted too many, and over 1 too few.",
    "A range in brackets is a 95% interval: how far chance alone could move the figure.",
    "Held out means that the model was fitted without those patients or hospitals, and then judged "
    "on them. Cross-validation holds out each part of the data in turn.",
    "SICULA is the model behind the form. SL1 and SL2 are our fits of the paper's two models; SL2 "
    "is what the paper calls SICULA. The extended model reads a whole timeline.",
    "A refitted score keeps its points, with weights learnt again from these patients.",
    "The discrimination slope is the mean risk of those who died, less that of the survivors. IDI "
    "is one model's slope less another's.",
    "NRI adds the net share of deaths whose risk went up to the net share of survivors whose risk "
    "went down. Above 0 favours the new model.",
    "A Cox intercept of 0 and slope of 1 mean that the risks are right at every level. U measures "
    "the distance from that, and a small p says that it is more than chance.",
]
ALWAYS = [
    "These are new fits, not the authors' own, which were never published. Validate them on your "
    "own patients before you rely on them.",
    "A risk describes similar adults under the care that they got. It is no basis for limiting "
    "treatment.",
]
ON_OPEN_DATA = [
    f"The patients were in {OPEN_POPULATION}. {ELSEWHERE}",
    "The figures are slightly optimistic. No fit saw the patients that it is judged on, but we "
    "chose the inputs and settings while looking at results on these same stays.",
]


def caveats(evidence: Json) -> list[str]:
    is_open = OPEN_SOURCES & {part["source"] for part in evidence["data"]}
    return [*(ON_OPEN_DATA if is_open else []), *ALWAYS]


def wins(evidence: Json) -> list[str]:
    found = []
    for study in evidence["studies"]:
        beaten = [
            f"{label(name)} (by {gain['value']:.3f})"
            for name, gain in gains(study)
            if name in PUBLISHED_EQUATIONS and gain["low"] > 0
        ]
        if beaten:
            found.append(f"{study['title']}: SICULA ranks patients better than {listed(beaten)}.")
    for source, low, high in _with_gaps(evidence):
        if ACCEPTABLE_SMR[0] <= low and high <= ACCEPTABLE_SMR[1]:
            found.append(
                f"{source}, with whole columns missing: SICULA still predicts about the right "
                f"number of deaths (SMR {low:.2f} to {high:.2f})."
            )
    return found


def losses(evidence: Json) -> list[str]:
    studies = evidence["studies"]
    return [
        *_to_the_paper(studies),
        *(loss for study in studies for loss in _to_other_models(study)),
        *(
            f"{source}, with whole columns missing: SICULA can be well out. For every 100 deaths "
            f"that it predicts there were {100 * low:.0f} to {100 * high:.0f}."
            for source, low, high in _with_gaps(evidence)
            if low < ACCEPTABLE_SMR[0] or high > ACCEPTABLE_SMR[1]
        ),
        *_in_reclassification(studies[0]["aggregate"]),
        *_to_single_learners(evidence["learners"]),
    ]


def gains(study: Json) -> Iterator[tuple[str, Json]]:
    """SICULA's AUROC less each other model's, on the stays that both score."""
    for pair in study["aggregate"]["comparisons"]:
        if pair["model"] == OURS and (gain := pair.get("auroc_difference")):
            yield pair["baseline"], gain


def _with_gaps(evidence: Json) -> Iterator[tuple[str, float, float]]:
    """Each source's lowest and highest SMR over the patterns of gaps."""
    ratios: dict[str, list[float]] = {}
    for row in evidence["gaps"]:
        if row["model"] == OURS and row["whole_columns"]:
            ratios.setdefault(row["source"], []).append(row["observed_expected"]["value"])
    return ((source, min(some), max(some)) for source, some in ratios.items())


def _to_the_paper(studies: list[Json]) -> Iterator[str]:
    main = judged_models(studies[0]["aggregate"])
    ours = {name: round(main[name]["auroc"]["value"], 2) for name in paper.AUROC if name in main}
    short = {name: paper.AUROC[name][0] - auroc for name, auroc in ours.items()}
    if lower := [name for name in short if short[name] > 0]:
        name = "sl2_risk" if "sl2_risk" in lower else max(lower, key=short.__getitem__)
        yield (
            "We do not reach the paper's accuracy. Take one patient who died and one who survived: "
            f"the paper's {label(name)} gave the first the higher risk "
            f"{100 * paper.AUROC[name][0]:.0f} times in 100, and ours does so "
            f"{100 * ours[name]:.0f} times, on different patients. Of its {len(ours)} models, "
            f"{'all' if len(lower) == len(ours) else len(lower)} did worse here."
        )
    for study in studies:
        sicula = judged_models(study["aggregate"]).get(OURS)
        theirs = paper.EXTERNAL_AUROC[0]
        if study["key"] == "external" and sicula and sicula["auroc"]["value"] < theirs:
            yield (
                "In hospitals that it never saw, SICULA ranks a death above a survivor "
                f"{100 * sicula['auroc']['value']:.0f} times in 100. The paper reports "
                f"{100 * theirs:.0f}, from {paper.EXTERNAL_STAYS} patients of one ICU in Paris."
            )


def _to_other_models(study: Json) -> Iterator[str]:
    faults = []
    ahead = [
        f"{label(name)} (by {-gain['value']:.3f} in AUROC"
        f"{'' if gain['high'] < 0 else ', which may be chance'})"
        for name, gain in gains(study)
        if name not in BETTER_INFORMED and round(gain["value"], 3) < 0
    ]
    if ahead:
        faults.append(f"ranks patients less well than {listed(ahead)}")
    ours = study["aggregate"]["models"][OURS]
    ratio, slope = ours.get("observed_expected"), ours.get("cox", {}).get("slope")
    if ratio and not ratio["low"] <= 1 <= ratio["high"]:
        direction = "many" if ratio["value"] < 1 else "few"
        faults.append(
            f"predicts too {direction} deaths: {100 * ratio['value']:.0f} patients died for every "
            "100 that it predicted"
        )
    if slope and not slope["low"] <= 1 <= slope["high"]:
        extent = "far apart" if slope["value"] < 1 else "close together"
        faults.append(
            f"sets the risks of the sickest and the fittest too {extent} "
            f"(calibration slope {slope['value']:.2f}, where 1 is right)"
        )
    if faults:
        yield f"{study['title']}: SICULA {'. It also '.join(faults)}."


def _in_reclassification(ours: Json) -> Iterator[str]:
    for pair in ours["comparisons"]:
        names = pair["model"], pair["baseline"]
        if names == (OURS, BASELINE) and "idi" in pair and pair["idi"]["high"] < 0:
            yield (
                "SAPS II beats SICULA on one of the paper's measures, the IDI. Its average risks "
                "for those who died and those who survived are further apart, by "
                f"{-100 * pair['idi']['value']:.1f} percentage points. A model gains on this "
                "measure merely by predicting too many deaths."
            )


def _to_single_learners(libraries: Json) -> Iterator[str]:
    for name, rows in libraries.items():
        error = {row["name"]: row["error"] for row in rows if row["error"] is not None}
        best = min(error, key=error.__getitem__)
        if error[best] < error["Super Learner"]:
            yield (
                f"{label(name)} mixes several learners, and one of them, {learner_label(best)}, "
                f"did better alone: an error of {error[best]:.5f} against "
                f"{error['Super Learner']:.5f}."
            )
