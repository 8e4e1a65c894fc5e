"""The L-DSS experiments' results as tables, beside the paper's."""

from icu_models.display.blocks import Table
from icu_models.display.figures import interval, number, p_value, span
from icu_models.sepsis.evidence import paper
from icu_models.sepsis.styles import MODELS, STAGES

NONE = "–"
NAMES = {name: style.label for name, style in MODELS.items()} | {"plain": "the plain recipe"}
THE_PAPER = "The paper (MIMIC-II)"
VARIANTS = {
    "ldss": "L-DSS",
    "nldss": "NL-DSS",
    "no_shock": "Control: matched times, never in shock",
    "earlier": "Control: windows that end before the defining readings",
    "systolic": "Control: fall in systolic pressure alone, mmHg",
    "systolic_earlier": "Control: the same fall, in the earlier windows",
    "bolus": "Bolus",
    "no_bolus": "Control: equally hypotensive, no bolus",
}


def accuracies(results: list[dict]) -> Table:
    printed = {
        _label(name): number(paper.ACCURACY[name], 3) if name in paper.ACCURACY else NONE
        for result in results
        for name in result["accuracy"]
    }
    rows = [{"Data": THE_PAPER, "Patients": f"40% of {paper.PATIENTS:,}"} | printed]
    for result in results:
        about = {"Data": result["label"], "Patients": f"{result['patients']:,}"}
        rows.append(about | _intervals(result["accuracy"]))
    return Table(rows)


def deaths(results: list[dict]) -> Table:
    return Table(
        [
            {"Data": one["label"], "Hour": str(one["hour"])}
            | {"Deaths": f"{one['deaths']:,} of {one['patients']:,}"}
            | _intervals(one["auroc"])
            for one in results
        ]
    )


def jitters(results: list[dict]) -> Table:
    names = dict.fromkeys(name for result in results for name in result["jitter"])
    return Table(
        [
            {"Data": one["label"]}
            | {_label(n): number(one["jitter"][n]) if n in one["jitter"] else NONE for n in names}
            for one in results
        ]
    )


def by_stages(result: dict) -> Table:
    return Table(
        [
            {"Stages": stages_label(row)}
            | {_label(name): number(row[name], 3) for name in result["accuracy"]}
            for row in result["by_stages"]
        ]
    )


def stage_quartiles(distribution: dict) -> Table:
    return Table(
        [
            {
                "Stage": STAGES[name].label,
                "Patients": f"{stage['patients']:,}",
                "Hours": f"{stage['hours']:,}",
                "Median L-DSS": number(stage["quartiles"][1]),
                "Middle half": span(stage["quartiles"][0], stage["quartiles"][2]),
            }
            for name, stage in distribution["stages"].items()
        ]
    )


def hospitals(results: list[dict]) -> Table:
    return Table(
        [
            {"Trained in hospital": row["trained"], "Tested in hospital": row["tested"]}
            | _intervals(row["accuracy"])
            for row in results
        ]
    )


def trends(delta: str, results: dict[str, dict], expected: str) -> Table:
    """One delta under each variant. `expected` heads the share that went the expected way."""
    events, share, p = paper.TRENDS[delta]
    headings = ("", "Events", expected, "Mean", "p, one-tailed")
    rows = [(THE_PAPER, f"{events:,}", percent(share), NONE, p)]
    for name, trend in results.items():
        figures = (f"Not estimated: {trend.get('reason')}", NONE, NONE)
        if "mean" in trend:
            figures = (percent(trend["share"]), interval(trend["mean"]), p_value(trend["p"]))
        rows.append((VARIANTS[name], f"{trend['events']:,}", *figures))
    return Table([dict(zip(headings, row, strict=True)) for row in rows])


def stages_label(row: dict) -> str:
    return f"{STAGES[row['higher']].label} > {STAGES[row['lower']].label}"


def percent(share: dict) -> str:
    return f"{share['value']:.0%} ({span(100 * share['low'], 100 * share['high'], 0)})"


def _intervals(estimates: dict[str, dict]) -> dict[str, str]:
    return {_label(name): interval(estimate, 3) for name, estimate in estimates.items()}


def _label(name: str) -> str:
    return MODELS[name].label if name in MODELS else "Plain recipe"
