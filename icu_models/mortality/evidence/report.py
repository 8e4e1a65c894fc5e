"""The results of `icu-models reproduce sicula` as a document, for the page and for offline use."""

from icu_models.display.blocks import (
    Block,
    Charts,
    Choice,
    Folded,
    Heading,
    Points,
    Sections,
    Table,
    Text,
)
from icu_models.display.figures import interval, number, share
from icu_models.display.report import render
from icu_models.mortality.evidence import beside_paper, paper, summary
from icu_models.mortality.evidence.charts import learner_chart
from icu_models.mortality.risks import PUBLISHED_EQUATIONS, label, learner_label
from icu_models.mortality.validation import tables
from icu_models.mortality.validation.aggregate import Json
from icu_models.mortality.validation.report import analyses, each_model

HEADLINE_MODELS = ("sicula_risk", *PUBLISHED_EQUATIONS)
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


def evidence_report(evidence: Json) -> bytes:
    sections = main_sections(evidence)
    for study in evidence["studies"]:
        parts = study_sections(study).values()
        sections[study["title"]] = [Text(study["method"]), *(b for part in parts for b in part)]
    return render("blocks.html", title="SICULA, reproduced", sections=sections)


def main_sections(evidence: Json) -> Sections:
    read = {key: sum(source[key] for source in evidence["data"]) for key in ("stays", "deaths")}
    flow = tables.flow(read | {"flow": evidence["flow"]})
    return {
        "Summary": _overview(evidence),
        "Beside the paper": _comparison(evidence),
        "With gaps": _gaps(evidence["gaps"]),
        "Learners": _learners(evidence),
        "Data and checks": [
            Heading("Stays left out"),
            flow,
            *_contrasts(evidence["contrasts"]),
            *_checks(evidence["checks"]),
        ],
    }


def study_sections(study: Json) -> Sections:
    result = study["aggregate"] | {"table_one": study.get("table_one")}
    return {"Every model": each_model(result), **analyses(result)}


def _overview(evidence: Json) -> list[Block]:
    nowhere = ["Nowhere in these analyses."]
    return [
        Heading(
            "Every test, on patients that the models had not seen",
            "AUROC is the chance that a patient who died ranks above one who survived. SMR is "
            "observed over predicted deaths. Ranges are 95% intervals.",
        ),
        Table([_headline(study) for study in evidence["studies"]]),
        Heading("Where we win", "Differences in ranking are in AUROC, on the same stays."),
        Points(summary.wins(evidence) or nowhere),
        Heading("Where we lose"),
        Points(summary.losses(evidence) or nowhere),
        Heading("Keep in mind"),
        Points(summary.caveats(evidence)),
        Folded("What the terms mean", [Points(summary.TERMS)]),
    ]


def _gaps(rows: list[Json]) -> list[Block]:
    note = (
        "The same held-out patients, with some of their data removed. SICULA averages over what is "
        "unknown; SL2 scores it as normal. An SMR over 1 means too few deaths predicted."
    )
    by_source: dict[str, list[dict[str, str]]] = {}
    for row in rows:
        by_source.setdefault(row["source"], []).append(
            {
                "With": row["condition"],
                "Model": label(row["model"]),
                "Stays": f"{row['stays']:,}",
                "AUROC": interval(row["auroc"], 3),
                "SMR": interval(row["observed_expected"]),
            }
        )
    options: dict[str, list[Block]] = {name: [Table(some)] for name, some in by_source.items()}
    heading = Heading("When less is recorded", note)
    return [heading, Choice("Patients", options) if options else Text("Too few deaths to tell.")]


def _contrasts(contrasts: list[Json]) -> list[Block]:
    note = (
        "Made-up patients, so this shows what the model says and not that it is right. The risks "
        "are the means of the outer folds' models."
    )
    return [Heading("What a clinician would notice", note), contrast_table(contrasts)]


def contrast_table(contrasts: list[Json]) -> Table:
    rows = [
        {
            "Patient": one["patient"],
            "Contrast": one["label"],
            "Risks": " against ".join(f"{risk:.1%}" for risk in one["risks"]),
            "Lowest ratio in any fold": number(one["least_ratio"], 1),
        }
        for one in contrasts
    ]
    return Table(rows)


def _comparison(evidence: Json) -> list[Block]:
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
        beside_paper.accuracy(main),
        Heading("Why the figures differ"),
        Points([*reasons, NEW_FITS]),
        Heading("Reclassification", f"The paper's Table 3. Bands of initial risk: {bands}."),
        beside_paper.reclassification(main),
    ]
    if "external" in studies:
        note = "Trained on one source, and judged on another. The paper counts deaths in the ICU."
        blocks += [Heading("External validation", note), beside_paper.external(studies["external"])]
    return blocks


def _learners(evidence: Json) -> list[Block]:
    note = (
        "The paper's Figure 3. A Super Learner is a weighted average of several learners; the "
        "discrete one picks the single best. Error, with its 95% interval, and AUROC are from the "
        "outer cross-validation."
    )
    libraries = {label(name): _library(name, rows) for name, rows in evidence["learners"].items()}
    return [Heading("Each learner's error, AUROC and weight", note), Choice("Model", libraries)]


def _headline(study: Json) -> dict[str, str]:
    result = study["aggregate"]
    models = {name: result["models"][name] for name in HEADLINE_MODELS if name in result["models"]}
    sicula = models["sicula_risk"]
    return {
        "Test": study["title"],
        "Stays (deaths)": f"{result['stays']:,} ({result['deaths']:,})",
        "SICULA's SMR": sicula["reason"] or interval(sicula["observed_expected"]),
        **{
            f"AUROC, {label(name)}": model["reason"] or _auroc(model, result["stays"])
            for name, model in models.items()
        },
    }


def _auroc(model: Json, stays: int) -> str:
    return interval(model["auroc"]) + (f" on {model['n']:,} stays" if model["n"] < stays else "")


def _checks(checks: list[Json]) -> list[Block]:
    rows = [
        {"Check": check["label"], "Result": _figure(check["value"], 3), "How": check["method"]}
        for check in checks
    ]
    return [Heading("Further checks"), Table(rows)] if rows else []


def _library(name: str, rows: list[Json]) -> list[Block]:
    table = [
        {
            "Learner": learner_label(row["name"]),
            "Mean squared error": _figure(row["error"], 4),
            "Its standard error": _figure(row["error_se"], 4),
            "AUROC": _figure(row["auroc"], 3),
            "Weight": _figure(row["weight"], 3),
        }
        for row in rows
    ]
    fitted = [row for row in rows if row["error"] is not None]
    blocks: list[Block] = [Charts([learner_chart(name, fitted)]), Table(table)]
    if name in paper.ERROR:
        error, best = paper.ERROR[name]
        blocks.insert(
            0,
            Text(
                f"In the paper, {label(name)} had an error of {error} and an AUROC of "
                f"{paper.AUROC[name][0]}, and its best single learner was {best}."
            ),
        )
    return blocks


def _figure(value: float | None, digits: int) -> str:
    return beside_paper.NONE if value is None else number(value, digits)
