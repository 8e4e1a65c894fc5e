"""An aggregate's analyses as sections, which the page, the report and Evidence all show."""

from icu_models.clinical.scores.registry import WITH_EQUATION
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
from icu_models.mortality.plain_json import Json
from icu_models.mortality.risks import SUPER_LEARNERS, caption, label
from icu_models.mortality.validation import charts, tables
from icu_models.mortality.validation.aggregate import judged_models
from icu_models.mortality.validation.performance import FEWEST_SUBGROUP_EVENTS
from icu_models.mortality.validation.verdict import judgement

DESCRIPTIONS = {
    "sicula_risk": "the form's model, a shape-constrained Super Learner on SAPS II's 17 variables "
    "and a few optional ones",
    **{one.risk_column: f"the published equation of {one.year}" for one in WITH_EQUATION},
    "apache4_risk": "the risk recorded in the database",
    "sofa_risk": "a logistic regression on the SOFA total, which has no published equation",
    "extended_risk": "a Super Learner on everything in a timeline's first {hours} hours",
    "extended_24_risk": "a Super Learner on everything in a timeline's first 24 hours",
    "extended_48_risk": "the same on the first 48 hours, a day more than any other model sees",
    "sl2_risk": "the paper's unconstrained Super Learner on raw values",
    "sl1_risk": "the paper's Super Learner on SAPS II's categories",
    "saps2_refit_risk": "a new logistic regression on SAPS II's variables",
    "apache2_refit_risk": "a new logistic regression on APACHE II's variables",
}


def each_model(result: Json) -> list[Block]:
    """The verdict on each model, and what each is."""
    headings = ("Model", "Ranks these patients", "Calibration")
    rows = [(label(name), *judgement(model)) for name, model in result["models"].items()]
    own = dict.fromkeys(result.get("own", ()), "the risk recorded in the data")
    descriptions = DESCRIPTIONS | own
    described = [
        f"{label(name)}: {descriptions[name].format_map(result)}."
        for name in result["models"]
        if name in descriptions
    ]
    fitted = "model" in result and len(own) < len(result["models"])
    source = f"The fitted ones come from {result['model']}. " if fitted else ""
    return [
        Table([dict(zip(headings, row, strict=True)) for row in rows]),
        Heading("The models", f"{source}Ranges in round brackets are 95% intervals throughout."),
        Points(described),
    ]


def analyses(result: Json) -> Sections:
    """Every analysis that the aggregate has figures for."""
    judged = judged_models(result)
    parts = {"Cohort": _cohort(result), "Subgroups": _subgroups(result)}
    if judged:
        parts |= {
            "Ranking": _ranking(result, judged),
            "Calibration": _calibration(result, judged),
            "Head to head": _head_to_head(result, judged),
            "Decision curves": _decision(result),
        }
    return {title: blocks for title, blocks in parts.items() if blocks}


def _cohort(result: Json) -> list[Block]:
    if not result["table_one"]:
        return []
    note = (
        "Median [interquartile range], or count (share of those recorded). "
        "Measurements are the worst of the first 24 hours."
    )
    table = tables.cohort(result["table_one"], result["stays"], result["deaths"])
    return [Heading("The cohort by outcome", note), table]


def _ranking(result: Json, judged: Json) -> list[Block]:
    return [
        Heading(
            "Do those who died get the higher risks?",
            "AUROC is the chance that a patient who died ranks above one who survived: 0.5 is a "
            "coin toss and 1 is perfect (DeLong's interval). The discrimination slope is the gap "
            "in mean risk between the two. The Brier score is the mean squared error: lower is "
            "better.",
        ),
        tables.discrimination(result["models"]),
        Heading("ROC and precision-recall curves"),
        Charts([charts.roc_curves(judged), charts.precision_recall_curves(judged)]),
        Heading("Predicted risk in those who survived and those who died"),
        Charts([charts.risk_distributions(charts.panel_each(judged))]),
    ]


def _calibration(result: Json, judged: Json) -> list[Block]:
    return [
        Heading(
            "Observed against predicted deaths",
            "The standardised mortality ratio (SMR) is observed over predicted deaths. "
            "Below 1, the model over-predicts.",
        ),
        tables.observed_and_predicted(result["models"]),
        Heading(
            "Calibration curves",
            "Stays in groups of about equal size by predicted risk, with Wilson's 95% intervals. "
            "Below the dotted line, the model over-predicts.",
        ),
        Charts([charts.calibration_curves(charts.panel_each(judged))]),
        Heading(
            "Cox's calibration test",
            "Perfect calibration is intercept 0 and slope 1, and U tests both at once. "
            "A slope under 1 means that the risks are spread too widely. In a large cohort even a "
            "trivial departure has a small p.",
        ),
        tables.cox(judged),
    ]


def _head_to_head(result: Json, judged: Json) -> list[Block]:
    pairs_of = {
        caption(name, model): [p for p in result["comparisons"] if p["model"] == name]
        for name, model in judged.items()
    }
    models = result["models"]
    lacking = result.get("lacking", ())
    gains: Sections = {n: [tables.paired(p, models, lacking)] for n, p in pairs_of.items() if p}
    moves: Sections = {}
    for name, pairs in pairs_of.items():
        tabled = [
            pair
            for pair in pairs
            if "table" in pair
            and pair["model"] in SUPER_LEARNERS
            and pair["baseline"] not in (*SUPER_LEARNERS, "sofa_risk")
        ]
        if tabled:
            moves[name] = [tables.reclassification(tabled, models)]
    blocks: list[Block] = []
    if gains:
        note = (
            "Each pair appears once, on the stays that both models score; above 0 favours the "
            "model chosen. p is from DeLong's paired test, uncorrected for the number of pairs. "
            "The net reclassification index (NRI) and integrated discrimination improvement (IDI) "
            "can favour a model merely because it over-predicts, so read them with its calibration."
        )
        blocks += [Heading("Paired comparisons", note), Choice("Model", gains)]
    if moves:
        note = "How many stays move between bands of risk when a Super Learner replaces a score."
        blocks.append(
            Folded("Reclassification tables", [Text(note), Choice("Updated model", moves)])
        )
    return blocks


def _subgroups(result: Json) -> list[Block]:
    models = {name: model for name, model in result["models"].items() if model["n"]}
    splits: Sections = {
        title: [tables.subgroups(levels, models)]
        for title, levels in result["subgroups"].items()
        if levels
    }
    note = (
        "The standardised mortality ratio (SMR) and AUROC, with 95% intervals. A group with under "
        f"{FEWEST_SUBGROUP_EVENTS} deaths or survivors gets an exact interval, and no AUROC. Among "
        "so many groups some differ by chance, and AUROC is lower wherever patients are more alike."
    )
    return [Heading("Results by subgroup", note), Choice("Split by", splits)] if splits else []


def _decision(result: Json) -> list[Block]:
    decision = result["decision"]
    if decision["reason"]:
        return [Text(f"No curves: the stays that the models share have {decision['reason']}.")]
    note = (
        "Suppose that every patient at or above some risk were flagged, say for a senior review. "
        "Net benefit is the deaths flagged per stay, less the false alarms weighted by that "
        f"risk's odds. Higher is better. On the {decision['n']:,} stays that these models share."
    )
    return [
        Heading("Would acting on the risk help?", note),
        Charts([charts.decision_curves(decision, result["models"])]),
    ]
