"""Our stored results beside the SICULA paper's, and where ours are worse."""

from collections.abc import Iterator

import numpy as np

from icu_models.display.blocks import Table
from icu_models.display.figures import interval, number, p_value, share, span
from icu_models.metrics.reclassification import share_reclassified
from icu_models.mortality.evidence import paper
from icu_models.mortality.risks import BASELINE, label, learner_label
from icu_models.mortality.validation.aggregate import Json, judged_models

NONE = "–"
# They see more of the record than the form does, so it is no fair loss to rank below them.
BETTER_INFORMED = ("extended_risk", "extended_24_risk", "extended_48_risk")


def accuracy(ours: Json) -> Table:
    def printed(figures: dict[str, float], name: str) -> str:
        return number(figures[name]) if name in figures else NONE

    return Table(
        [
            {
                "Model": label(name),
                "AUROC, paper": _bounded(*paper.AUROC[name]) if name in paper.AUROC else NONE,
                "AUROC, ours": interval(model["auroc"], 3),
                "Mean risk, paper": printed(paper.MEAN_RISK, name),
                "Mean risk, ours": number(model["expected"] / model["n"]),
                "Discrimination slope, paper": printed(paper.DISCRIMINATION_SLOPE, name),
                "Discrimination slope, ours": number(model["discrimination_slope"]["value"]),
            }
            for name, model in judged_models(ours).items()
        ]
    )


def reclassification(ours: Json) -> Table:
    pairs = {(p["model"], p["baseline"]): p for p in ours["comparisons"] if not p["reason"]}
    return Table(
        [
            {
                "Change": f"{label(names[1])} → {label(names[0])}",
                "NRI, paper": number(nri, 3),
                "NRI, ours": interval(pairs[names]["nri"], 3),
                "IDI, paper": number(idi, 3),
                "IDI, ours": interval(pairs[names]["idi"], 3),
                "% reclassified by band, paper": _percents(np.array(moved)),
                "% reclassified by band, ours": _percents(
                    100 * share_reclassified(pairs[names]["table"])
                ),
            }
            for names, (nri, idi, moved) in paper.RECLASSIFICATION.items()
            if names in pairs
        ]
    )


def external(ours: Json) -> Table:
    def row(
        name: str, stays: int, deaths: int, auroc: str, cox: dict[str, float]
    ) -> dict[str, str]:
        cells = {"Model": name, "Stays": f"{stays:,}", "Deaths": share(deaths, stays)}
        return cells | {
            "AUROC": auroc,
            "Cox intercept, slope": f"{number(cox['intercept'])}, {number(cox['slope'])}",
            "U": number(cox["u"], 3),
            "p": p_value(cox["p"]),
        }

    theirs = paper.EXTERNAL_STAYS, paper.EXTERNAL_DEATHS, _bounded(*paper.EXTERNAL_AUROC)
    # As printed, to two decimals.
    test = {"U": number(paper.EXTERNAL_COX["u"]), "p": number(paper.EXTERNAL_COX["p"])}
    rows = [row("The paper's SL2, in Paris", *theirs, paper.EXTERNAL_COX) | test]
    for name, model in judged_models(ours).items():
        if not (cox := model["cox"])["reason"]:
            line = cox | {key: cox[key]["value"] for key in ("intercept", "slope")}
            auroc = interval(model["auroc"], 3)
            rows.append(row(label(name), model["n"], model["deaths"], auroc, line))
    return Table(rows)


def losses(evidence: Json) -> list[str]:
    """Found in the figures, so that the list changes when they do."""
    studies = evidence["studies"]
    return [
        *_to_the_paper(studies),
        *(loss for study in studies for loss in _to_other_models(study)),
        *_in_reclassification(studies[0]["aggregate"]),
        *_to_single_learners(evidence["learners"]),
    ]


def _to_the_paper(studies: list[Json]) -> Iterator[str]:
    main = judged_models(studies[0]["aggregate"])
    lower = [
        f"{label(name)} {main[name]['auroc']['value']:.2f} against {theirs:.2f}"
        for name, (theirs, _, _) in paper.AUROC.items()
        if name in main and round(main[name]["auroc"]["value"], 2) < theirs
    ]
    if lower:
        yield f"Our cross-validated AUROC is below the paper's: {'; '.join(lower)}."
    for study in studies:
        sicula = judged_models(study["aggregate"]).get("sicula_risk")
        theirs = paper.EXTERNAL_AUROC[0]
        if study["key"] == "external" and sicula and sicula["auroc"]["value"] < theirs:
            yield (
                f"In other hospitals SICULA's AUROC is {sicula['auroc']['value']:.2f}, "
                f"against the paper's {theirs:.2f}."
            )


def _to_other_models(study: Json) -> Iterator[str]:
    ours, faults = study["aggregate"], []
    ahead = [
        f"{label(pair['baseline'])} (by {-gain['value']:.3f}"
        f"{'' if gain['high'] < 0 else ', which may be chance'})"
        for pair in ours["comparisons"]
        if pair["model"] == "sicula_risk"
        and pair["baseline"] not in BETTER_INFORMED
        and (gain := pair.get("auroc_difference"))
        and round(gain["value"], 3) < 0
    ]
    if ahead:
        faults.append(f"has a lower AUROC than {' and '.join(ahead)}")
    ratio = ours["models"]["sicula_risk"].get("observed_expected")
    if ratio and not ratio["low"] <= 1 <= ratio["high"]:
        direction = "over" if ratio["value"] < 1 else "under"
        faults.append(f"{direction}-predicts deaths, with an SMR of {interval(ratio)}")
    if faults:
        yield f"{study['title']}: SICULA {', and '.join(faults)}."


def _in_reclassification(ours: Json) -> Iterator[str]:
    for pair in ours["comparisons"]:
        names = pair["model"], pair["baseline"]
        if names == ("sicula_risk", BASELINE) and "idi" in pair and pair["idi"]["high"] < 0:
            yield (
                "SAPS II puts a wider gap than SICULA between the mean risks of those who died and "
                f"survived: the IDI is {interval(pair['idi'], 3)}. Over-predicting widens that gap."
            )


def _to_single_learners(libraries: Json) -> Iterator[str]:
    for name, rows in libraries.items():
        error = {row["name"]: row["error"] for row in rows if row["error"] is not None}
        best = min(error, key=error.__getitem__)
        if error[best] < error["Super Learner"]:
            yield (
                f"{label(name)}: the ensemble's squared error, {error['Super Learner']:.5f}, "
                f"is above that of {learner_label(best)}, {error[best]:.5f}."
            )


def _bounded(value: float, low: float, high: float) -> str:
    return f"{number(value)} ({span(low, high)})"


def _percents(values: np.ndarray) -> str:
    return ", ".join(NONE if np.isnan(value) else f"{value:.0f}" for value in values)
