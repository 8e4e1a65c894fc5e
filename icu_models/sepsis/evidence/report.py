"""The results of `icu-models reproduce ldss` as a document, for the page and for offline use."""

from collections.abc import Callable

from icu_models.display.blocks import (
    Block,
    Caution,
    Charts,
    Choice,
    Heading,
    Points,
    Sections,
    Text,
)
from icu_models.display.report import render
from icu_models.display.text import listed
from icu_models.sepsis.evidence import caveats, charts, findings, tables
from icu_models.sepsis.evidence.verdicts import verdicts


def ldss_report(evidence: dict) -> bytes:
    return render("blocks.html", title="L-DSS, reproduced", sections=ldss_sections(evidence))


def ldss_sections(evidence: dict) -> Sections:
    return {
        "Summary": _summary(evidence),
        "Death and steadiness": _outcomes(evidence),
        "Ordering the stages": _ordering(evidence),
        "Before shock": _shock(evidence["shock"]),
        "After a bolus": _boluses(evidence["bolus"]),
    }


def conclusions(evidence: dict) -> list[str]:
    curve = evidence["learning_curve"]
    return [
        *map(findings.on_death, evidence["death"]),
        *map(findings.on_ordering, evidence["ordering"]),
        *([findings.on_few_pairs(curve)] if curve else []),
        *map(findings.on_shock, evidence["shock"]),
        *map(findings.on_boluses, evidence["bolus"]),
    ]


def _summary(evidence: dict) -> list[Block]:
    blocks: list[Block] = [
        Heading("On patients that the model had not seen", evidence["model"]),
        Caution(caveats.SHARED_INPUTS),
    ]
    for verdict, sentences in verdicts(evidence).items():
        blocks += [Heading(verdict), Points(sentences or ["Nowhere in these analyses."])]
    return [
        *blocks,
        Heading("Before you rely on it"),
        Points([*caveats.LIMITS, *_about_the_data(evidence)]),
        Heading("The terms"),
        Points(caveats.TERMS),
    ]


def _about_the_data(evidence: dict) -> list[str]:
    trials, judged = evidence["jitter"], _judged(evidence)
    boston = [one for one in trials if "MIMIC" in one["data"] or "PhysioNet" in one["data"]]
    return [
        *(caveats.PRESUMED.format(**one) for one in judged if one["mostly_presumed"]),
        *(caveats.NO_DRUGS.format(**one) for one in trials if not one["records_drugs"]),
        *(
            f"In {one['data']}, {tables.NAMES[name]} is handicapped, since the data lacks these "
            f"parts of it: {listed(parts)}."
            for one in judged
            for name, parts in one["lacking"].items()
            if parts
        ),
        *(caveats.SMALL.format(**one) for one in trials if one["patients"] < caveats.FEW_PATIENTS),
        *[caveats.SAME_HOSPITAL] * (len(boston) > 1),
    ]


def _judged(evidence: dict) -> list[dict]:
    return [result for result in evidence["ordering"] if "accuracy" in result]


def _outcomes(evidence: dict) -> list[Block]:
    note = (
        f"{caveats.AUROC} Each patient counts once, and only if still in the unit and scored at "
        "that hour. APACHE II has age and chronic illness, and L-DSS has neither."
    )
    none = Text("No data here has ten deaths and ten survivors among its unseen patients.")
    return [
        Heading("Hospital death, from the score at one hour", note),
        tables.deaths(evidence["death"]) if evidence["death"] else none,
        Heading("Steadiness from hour to hour", caveats.JITTER),
        tables.jitters(evidence["jitter"]),
    ]


def _ordering(evidence: dict) -> list[Block]:
    blocks: list[Block] = [
        Heading("Ordering accuracy", caveats.ACCURACY),
        tables.accuracies(_judged(evidence)),
        Caution(caveats.SHARED_INPUTS),
    ]
    if curve := evidence["learning_curve"]:
        first = evidence["ordering"][0]
        note = f"{first['label']}. {findings.on_few_pairs(curve)} Open circles are the paper's."
        blocks += [
            Heading("Accuracy by number of training pairs (Figure 2a)", note),
            Charts([charts.learning_curve(curve, first["accuracy"])]),
        ]
    blocks += [
        Heading("The score at each stage (Figure 2b)"),
        *_for_each(evidence["ordering"], _stages),
    ]
    if evidence["hospitals"]:
        note = (
            "The test that the paper leaves open. Each model is a new one, fitted and tuned in one "
            "hospital; both are judged on the same held-out 40% of a hospital's patients."
        )
        blocks += [
            Heading("From one hospital to another", note),
            tables.hospitals(evidence["hospitals"]),
        ]
    return blocks


def _stages(result: dict) -> list[Block]:
    if "reason" in result:
        return [Text(result["reason"])]
    blocks: list[Block] = [
        Charts([charts.stage_densities(result["distribution"])]),
        tables.stage_quartiles(result["distribution"]),
        Heading("Ordering accuracy for each two stages"),
        tables.by_stages(result),
    ]
    if unscored := result["unscored_hours"]:
        left_out = f"{unscored:,} of {result['staged_hours']:,} staged hours"
        blocks.append(Text(f"{left_out} had too few vital signs for L-DSS, and are left out."))
    return blocks


def _shock(results: list[dict]) -> list[Block]:
    note = (
        "Δ1 is the mean score over the 6 hours before onset, less that over the 6 hours before "
        "those. Δ2 is how much Δ1 exceeds the step before it. The hour of onset is in no window."
    )
    caution = (
        "Low pressure both defines onset and raises the score, so part of the rise is built in. "
        "The controls show how much. None of this tests L-DSS as an early warning."
    )
    heading = Heading("The 18 hours before shock (Figure 2c)", note)
    return [heading, *_for_each(results, _lead_up), Caution(caution)]


def _lead_up(result: dict) -> list[Block]:
    blocks: list[Block] = [Text(findings.on_shock(result))]
    if result["cases"]:
        blocks.append(Charts([charts.before_shock(result)]))
    for delta, title in {"delta1": "Δ1: the rise", "delta2": "Δ2: its acceleration"}.items():
        variants = {name: trends[delta] for name, trends in result["trends"].items()}
        blocks += [Heading(title), tables.trends(delta, variants, "Positive")]
    return blocks


def _boluses(results: list[dict]) -> list[Block]:
    note = (
        "Δtreat is the score's trend over the 5 hours after a bolus, less that over the 5 hours "
        "before. A bolus counts when there is no other within 5 hours, the stage is SIRS or worse, "
        "and systolic pressure is under 100. Controls meet the same criteria, within 5 mmHg."
    )
    caution = (
        "A score falls after a bad moment anyway, which the control measures. Boluses were not "
        "given at random, and either group may have had vasopressors, so this is no test of "
        "whether fluids work."
    )
    heading = Heading("Around a fluid bolus (Figure 2d)", note)
    if not results:
        return [heading, Text("The held-out stays record no boluses. MIMIC's do.")]
    return [heading, *_for_each(results, _response), Caution(caution)]


def _response(result: dict) -> list[Block]:
    counts = f"Of {result['boluses']:,} boluses, {result['isolated']:,} were isolated."
    return [
        Text(f"{findings.on_boluses(result)} {counts}"),
        *([Charts([charts.around_bolus(result)])] if result["cases"] else []),
        tables.trends("delta_treat", result["trends"], "Negative"),
    ]


def _for_each(results: list[dict], show: Callable[[dict], list[Block]]) -> list[Block]:
    if len(results) == 1:
        return show(results[0])
    return [Choice("Data", {result["label"]: show(result) for result in results})]
