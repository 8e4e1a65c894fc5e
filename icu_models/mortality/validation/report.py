"""A validation as a document: the audit's page, the leading models, then every model."""

from icu_models.display.blocks import (
    Block,
    Caution,
    Folded,
    Note,
    Sections,
)
from icu_models.display.report import render
from icu_models.mortality.plain_json import Json
from icu_models.mortality.risks import beside
from icu_models.mortality.validation import first_page
from icu_models.mortality.validation.analyses import analyses, each_model

FOLDED = "These parts of the HTML file open with a click, and print only when open."


def validation_report(result: Json) -> bytes:
    """One offline HTML file, of aggregates only."""
    few = narrowed(result)
    parts = sections(few)
    if len(few["models"]) < len(result["models"]):
        every = sections(result)
        folded: list[Block] = [Folded(title, every[title]) for title in every if title != "Cohort"]
        parts["Every model, with the paper's"] = [Note(FOLDED), *folded]
    opening = [*first_page.opening(result), *first_page.figures(result)]
    return render("blocks.html", title="ICU mortality audit", first_page=opening, sections=parts)


def narrowed(result: Json) -> Json:
    """A validation with only the leading model and those beside it."""
    names, decision = beside(result), result["decision"]
    curves = {name: y for name, y in decision.get("models", {}).items() if name in names}
    return result | {
        "models": {name: result["models"][name] for name in names},
        "comparisons": [
            p for p in result["comparisons"] if {p["model"], p["baseline"]} <= {*names}
        ],
        "decision": decision | {"models": curves},
    }


def sections(result: Json) -> Sections:
    return {"Models": [*map(Caution, result["cautions"]), *each_model(result)], **analyses(result)}
