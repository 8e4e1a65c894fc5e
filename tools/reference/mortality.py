"""The manual's figures on the mortality models, from the shipped model and its evidence."""

import re
from functools import cache

from icu_models.display.blocks import Table
from icu_models.display.figures import interval, number
from icu_models.mortality.evidence import paper, report, summary
from icu_models.mortality.evidence.summary import OURS
from icu_models.mortality.model.card import model_card, shipped_evidence
from icu_models.mortality.model.sicula import SiculaModel
from icu_models.mortality.risks import label
from icu_models.mortality.validation.aggregate import Json
from tools.reference.markdown import as_on_the_page, table

RIVALS = ("saps2_risk", "apache4_risk")

evidence = cache(shipped_evidence)


def card() -> str:
    return model_card(SiculaModel.load(), evidence()).replace("#### ", "## ").strip()


def headlines() -> list[tuple[str, str, str]]:
    rows = []
    for study in _cross_validations():
        result = study["aggregate"]
        beside = [
            f"{label(name)} {rival['auroc']['value']:.3f}"
            + (f" (on {rival['n']:,} of them)" if rival["n"] < result["stays"] else "")
            for name in RIVALS
            if (rival := result["models"].get(name))
        ]
        measure = f"SICULA's AUROC for death: {result['stays']:,} stays of {study['title']}"
        rows.append((measure, f"{result['models'][OURS]['auroc']['value']:.3f}", ", ".join(beside)))
    return rows


def every_model() -> str:
    header = (
        "Model",
        "Stays",
        "AUROC",
        "SICULA's lead",
        "SMR",
        "Calibration slope",
        "Paper's AUROC",
    )
    parts = []
    for study in _cross_validations():
        result = study["aggregate"]
        leads = dict(summary.gains(study))
        rows = [
            (
                label(name),
                f"{model['n']:,}",
                interval(model["auroc"], 3),
                interval(leads[name], 3) if name in leads else "",
                number(model["observed_expected"]["value"]),
                number(model["cox"]["slope"]["value"]),
                number(paper.AUROC[name][0]) if name in paper.AUROC else "",
            )
            for name, model in result["models"].items()
        ]
        highest = result["models"][OURS]["calibration"][-1]
        parts += [
            f"**{study['title']}.** Of {result['stays']:,} patients, {result['deaths']:,} died. "
            f"The {highest['n']} to whom SICULA gave the highest risks had a mean risk of "
            f"{highest['predicted']:.0%}, and {highest['observed']['value']:.0%} of them died.",
            table(header, rows),
        ]
    return "\n\n".join(parts)


def with_gaps() -> str:
    cells: dict[tuple[str, str], list[str]] = {}
    for row in evidence()["gaps"]:
        figures = f"{row['auroc']['value']:.3f}, {row['observed_expected']['value']:.2f}"
        cells.setdefault((row["condition"], label(row["model"])), []).append(figures)
    sources = dict.fromkeys(f"AUROC and SMR, {row['source']}" for row in evidence()["gaps"])
    return table(("With", "Model", *sources), ((*key, *row) for key, row in cells.items()))


def contrasts() -> str:
    return as_on_the_page(report.contrast_table(evidence()["contrasts"]))


def coverage() -> str:
    by_truth: dict[str, dict[str, str]] = {}
    for check in evidence()["checks"]:
        (truth,) = re.findall(r"times from (.*?),", check["method"])
        holds = check["label"].replace("Share of 95% intervals that hold", "Holds")
        by_truth.setdefault(truth, {"Deaths drawn from": truth})[holds] = f"{check['value']:.0%}"
    return as_on_the_page(Table(list(by_truth.values())))


def _cross_validations() -> list[Json]:
    return [one for one in evidence()["studies"] if one["key"].startswith("cross_validation")]
