"""The manual's figures on L-DSS, from the shipped model and its evidence."""

import json
from functools import cache

from icu_models.display.figures import span
from icu_models.sepsis.evidence import findings, paper, tables
from icu_models.sepsis.model.derived import described
from icu_models.sepsis.model.feature_table import FEATURES, FLOORS
from icu_models.sepsis.model.severity import SHIPPED_EVIDENCE, SeverityModel
from icu_models.sepsis.styles import STAGES
from tools.reference.markdown import as_on_the_page, paragraphs, table

UNSEEN = "MIMIC-IV"
BEFORE_SHOCK = {
    "ldss": "L-DSS rose",
    "no_shock": "It rose with no shock to follow",
    "earlier": "It rose before the pressure fell",
    "systolic": "Systolic pressure fell",
}


@cache
def evidence() -> dict:
    return json.loads(SHIPPED_EVIDENCE.read_bytes())


def headlines() -> list[tuple[str, str, str]]:
    death = evidence()["death"][0]
    unseen = _never_trained_on()
    auroc, accuracy = death["auroc"], unseen["accuracy"]
    return [
        (
            f"L-DSS's AUROC for death at hour {death['hour']}: {death['patients']:,} stays of "
            f"{death['data']}",
            f"{auroc['ldss']['value']:.3f}",
            f"SOFA {auroc['sofa']['value']:.3f}",
        ),
        (
            f"L-DSS's ordering of sepsis stages: {unseen['patients']} patients of {unseen['data']}",
            f"{accuracy['ldss']['value']:.3f}",
            f"SOFA {accuracy['sofa']['value']:.3f}, the paper {paper.ACCURACY['ldss']}",
        ),
    ]


def deaths() -> str:
    return as_on_the_page(tables.deaths(evidence()["death"]))


def ordering() -> str:
    row = min(_never_trained_on()["by_stages"], key=lambda row: row["ldss"])
    weakest = (
        f"In {UNSEEN} its weakest step is {tables.stages_label(row)}: {row['ldss']:.2f}, where "
        f"SOFA has {row['sofa']:.2f} and APACHE II {row['apache2']:.2f}."
    )
    return paragraphs(
        as_on_the_page(tables.accuracies(evidence()["ordering"])),
        f"{findings.on_few_pairs(evidence()['learning_curve'])} {weakest}",
    )


def jitter() -> str:
    return as_on_the_page(tables.jitters(evidence()["jitter"]))


def before_shock() -> str:
    onsets, rose, _ = paper.TRENDS["delta1"]
    faster = paper.TRENDS["delta2"][1]
    rows = [
        [tables.THE_PAPER, f"{onsets}", tables.percent(rose), "", "", "", tables.percent(faster)]
    ]
    for one in evidence()["shock"]:
        trends = one["trends"]
        shown = [*(trends[name]["delta1"] for name in BEFORE_SHOCK), trends["ldss"]["delta2"]]
        rows.append([one["data"], f"{shown[0]['events']}", *map(_share, shown)])
    return table(("Data", "Onsets", *BEFORE_SHOCK.values(), "L-DSS rose ever faster"), rows)


def boluses() -> str:
    events, eased, _ = paper.TRENDS["delta_treat"]
    rows = [(tables.THE_PAPER, f"{events}", tables.percent(eased), "")]
    for one in evidence()["bolus"]:
        bolus, control = one["trends"]["bolus"], one["trends"]["no_bolus"]
        rows.append((one["data"], f"{bolus['events']}", _share(bolus), _share(control)))
    return table(("Data", "Boluses", "The trend turned down", "It did so with no bolus"), rows)


def stage_ranges() -> str:
    ranges = SeverityModel.load().stage_ranges["ldss"]
    rows = [(STAGES[name].label, span(low, high, 1)) for name, (low, *_, high) in ranges.items()]
    return table(("Stage of sepsis", "Usual L-DSS"), rows)


def features() -> str:
    """A variable is named in its first row alone."""
    rows, previous = [], ""
    for feature, floor in zip(FEATURES, FLOORS, strict=True):
        name = ", ".join(filter(None, described(feature.variable)))
        valid = f"{feature.valid_hours:g}" if feature.valid_hours else ""
        signal = "" if feature.summary == "latest reading" else feature.summary
        numbers = (f"{value:g}" for value in (feature.start, feature.half, floor))
        variable = ("", "") if name == previous else (name, valid)
        rows.append((*variable, feature.meaning, signal, *numbers))
        previous = name
    signals = "Signal, if not the latest reading"
    return table(("Variable", "Valid, h", "Feature", signals, "Start", "Half", "Floor"), rows)


def _never_trained_on() -> dict:
    return next(one for one in evidence()["ordering"] if one["data"] == UNSEEN)


def _share(trend: dict) -> str:
    return tables.percent(trend["share"]) if "share" in trend else "too few"
