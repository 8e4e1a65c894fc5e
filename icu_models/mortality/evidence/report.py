"""The results of `icu-models reproduce sicula` as a document, for the page and for offline use."""

from icu_models.display.blocks import (
    Block,
    Choice,
    Folded,
    Heading,
    Points,
    Sections,
    Table,
    Text,
)
from icu_models.display.figures import interval, number
from icu_models.display.report import render
from icu_models.mortality.evidence import beside_paper, learners, summary
from icu_models.mortality.plain_json import Json
from icu_models.mortality.risks import PUBLISHED_EQUATIONS, label
from icu_models.mortality.validation import tables
from icu_models.mortality.validation.analyses import analyses, each_model

HEADLINE_MODELS = ("sicula_risk", *PUBLISHED_EQUATIONS)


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
        "Beside the paper": beside_paper.section(evidence),
        "With gaps": _gaps(evidence["gaps"]),
        "Learners": learners.section(evidence),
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
        {"Check": check["label"], "Result": number(check["value"], 3), "How": check["method"]}
        for check in checks
    ]
    return [Heading("Further checks"), Table(rows)] if rows else []
