"""Our stored results beside the SICULA paper's."""

import numpy as np

from icu_models.display.blocks import Table
from icu_models.display.figures import interval, number, p_value, share, span
from icu_models.metrics.reclassification import share_reclassified
from icu_models.mortality.evidence import paper
from icu_models.mortality.risks import label
from icu_models.mortality.validation.aggregate import Json, judged_models

NONE = "–"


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


def _bounded(value: float, low: float, high: float) -> str:
    return f"{number(value)} ({span(low, high)})"


def _percents(values: np.ndarray) -> str:
    return ", ".join(NONE if np.isnan(value) else f"{value:.0f}" for value in values)
