"""The manual's figures on the mortality models, from the shipped model and its evidence."""

import re
from functools import cache

from icu_models.display.blocks import Table
from icu_models.display.figures import interval, number
from icu_models.display.text import listed
from icu_models.mortality.evidence import report, summary
from icu_models.mortality.evidence.summary import OURS
from icu_models.mortality.model.card import model_card, shipped_evidence
from icu_models.mortality.model.sicula import SiculaModel
from icu_models.mortality.plain_json import Json
from icu_models.mortality.risks import label
from tools.reference.markdown import as_on_the_page, paragraphs, table

RIVALS = ("saps2_risk", "apache4_risk")

evidence = cache(shipped_evidence)


def card() -> str:
    return model_card(SiculaModel.load(), evidence()).replace("#### ", "## ").strip()


def headlines() -> list[tuple[str, str, str]]:
    rows = []
    for study in _cross_validations():
        result = study["aggregate"]
        beside = [
            f"{label(name)} {rival['auroc']['value']:.3f}{_if_fewer(rival, result)}"
            for name in RIVALS
            if (rival := result["models"].get(name))
        ]
        measure = f"SICULA's AUROC for death: {result['stays']:,} stays of {study['title']}"
        rows.append((measure, f"{result['models'][OURS]['auroc']['value']:.3f}", ", ".join(beside)))
    return rows


def every_model() -> str:
    return "\n\n".join(map(_study, _cross_validations()))


def _study(study: Json) -> str:
    result = study["aggregate"]
    rows = [
        (
            label(name) + _if_fewer(model, result),
            interval(model["auroc"], 3),
            number(model["observed_expected"]["value"]),
            number(model["cox"]["slope"]["value"]),
        )
        for name, model in result["models"].items()
    ]
    leads = [
        f"{label(name)} by {interval(gain, 3)}"
        for name, gain in summary.gains(study)
        if name in RIVALS
    ]
    highest = result["models"][OURS]["calibration"][-1]
    return paragraphs(
        f"**{study['title']}.** Of {result['stays']:,} patients, {result['deaths']:,} died. On "
        f"the same stays, SICULA's AUROC leads {listed(leads)}. Its {highest['n']} highest risks "
        f"averaged {highest['predicted']:.0%}, and {highest['observed']['value']:.0%} of those "
        "patients died.",
        table(("Model", "AUROC", "SMR", "Calibration slope"), rows),
    )


def _if_fewer(model: Json, result: Json) -> str:
    return f" (on {model['n']:,} stays)" if model["n"] < result["stays"] else ""


def with_gaps() -> str:
    rows: dict[str, dict[str, str]] = {}
    for one in evidence()["gaps"]:
        if one["model"] in (OURS, "sl2_risk"):
            row = rows.setdefault(one["condition"], {"With": one["condition"]})
            if one["model"] == OURS:
                row[f"{one['source']}: SICULA's AUROC"] = number(one["auroc"]["value"], 3)
            smr = f"{one['source']}: {label(one['model'])}'s SMR"
            row[smr] = number(one["observed_expected"]["value"])
    return as_on_the_page(Table(list(rows.values())))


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
