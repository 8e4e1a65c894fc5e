"""Our stored results beside the SICULA paper's."""

import numpy as np

from icu_models.display.blocks import Block, Heading, Points, Table
from icu_models.display.figures import NONE, interval, number, p_value, share, span
from icu_models.metrics.reclassification import share_reclassified
from icu_models.mortality.evidence import paper
from icu_models.mortality.plain_json import Json
from icu_models.mortality.risks import label
from icu_models.mortality.validation import tables
from icu_models.mortality.validation.aggregate import judged_models

# Why a source's figures cannot be expected to equal the paper's.
DIFFERENCES = {
    "challenge-2012": [
        "The paper used adult stays of any length in MIMIC-II, which needs credentials. The open "
        "2012 Challenge set is a smaller part of that database, with only stays of 48 hours or "
        "more. It lacks the quick recoveries and early deaths that are easiest to tell apart. "
        "Without the paper's data, we cannot say how much of a gap that explains.",
        "The 2012 set records no chronic diseases or vasopressors, and its admission type is "
        "inferred from the type of ICU.",
    ],
    "eicu": [
        "The paper's external cohort was one ICU in Paris. Ours is the eICU demo: many US "
        "hospitals, with short stays and lower mortality.",
    ],
}
NEW_FITS = (
    "These are new fits: the authors did not publish their model. The paper's SICULA is our SL2. "
    "The form's SICULA also takes optional inputs, averages over what is unknown, and is "
    "constrained so that a worse value never lowers the risk."
)


def section(evidence: Json) -> list[Block]:
    studies = {study["key"]: study["aggregate"] for study in evidence["studies"]}
    main = evidence["studies"][0]["aggregate"]
    sizes = (
        f"The paper ({paper.CITATION}): {paper.STAYS:,} stays, {share(paper.DEATHS, paper.STAYS)} "
        f"died. Ours: {main['stays']:,} stays, {share(main['deaths'], main['stays'])} died."
    )
    reasons = [line for data in evidence["data"] for line in DIFFERENCES.get(data["source"], [])]
    bands = ", ".join(tables.RISK_BANDS)
    blocks: list[Block] = [
        Heading("Cross-validated accuracy", sizes),
        _accuracy(main),
        Heading("Why the figures differ"),
        Points([*reasons, NEW_FITS]),
        Heading("Reclassification", f"The paper's Table 3. Bands of initial risk: {bands}."),
        _reclassification(main),
    ]
    if "external" in studies:
        note = "Trained on one source, and judged on another. The paper counts deaths in the ICU."
        blocks += [Heading("External validation", note), _external(studies["external"])]
    return blocks


def _accuracy(ours: Json) -> Table:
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


def _reclassification(ours: Json) -> Table:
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


def _external(ours: Json) -> Table:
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


def _bounded(value: float, low: float, high: float) -> str:
    return f"{number(value)} ({span(low, high)})"


def _percents(values: np.ndarray) -> str:
    return ", ".join(NONE if np.isnan(value) else f"{value:.0f}" for value in values)
