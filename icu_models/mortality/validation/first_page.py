"""The audit on one printable page, with which the Validate page and the report both open."""

from collections.abc import Iterator

from icu_models.display.blocks import (
    Bars,
    Beside,
    Block,
    Caution,
    Charts,
    Facts,
    Heading,
    Headline,
    Note,
    Points,
    Table,
)
from icu_models.display.figures import interval
from icu_models.display.text import counted
from icu_models.mortality.plain_json import Json
from icu_models.mortality.risks import PUBLISHED_EQUATIONS, beside, caption, label
from icu_models.mortality.validation import answers, audit_charts, tables
from icu_models.mortality.validation.audit import FALSE_ALARM
from icu_models.mortality.validation.columns import FEWEST_PATIENTS_NAMED
from icu_models.mortality.validation.gaps import gap_cautions

NO_DATES = (
    "There is no SMR by period and no VLAD, because these stays have no true dates of admission."
)


def opening(result: Json) -> list[Block]:
    """What was audited, whatever undermines the answer, and the answer."""
    return [
        Facts(answers.facts(result)),
        *map(Caution, result["doubts"]),
        Headline(answers.headline(result)),
        Points(answers.findings(result)),
    ]


def figures(result: Json) -> list[Block]:
    panels = [*_over_time(result), *_by_unit(result), _flow(result)]
    blocks: list[Block] = [_models(result), *map(Note, _notes(result)), Beside(panels)]
    if result["completeness"]:
        blocks += [Heading("Stays that have each input"), Bars(result["completeness"])]
    return blocks


def _models(result: Json) -> Table:
    rows = []
    for name in beside(result):
        model, lacks = result["models"][name], len(result["lacking"].get(name, ()))
        rows.append(
            {
                "Model": caption(name, model)
                + f", lacking {counted(lacks, 'input')}" * bool(lacks),
                "Stays": f"{model['n']:,}",
                "Died": f"{model['deaths']:,}",
                "Expected": answers.expected(model),
                "SMR (95% CI)": tables.smr(model),
                "AUROC (95% CI)": model["reason"] or interval(model["auroc"]),
            }
        )
    return Table(rows)


def _notes(result: Json) -> Iterator[str]:
    names = beside(result)
    if any(result["models"][name]["apparent"] for name in names):
        yield "Apparent: the model was fitted on these stays, so its figures flatter it."
    if len({result["models"][name]["n"] for name in names}) > 1:
        yield "Each row has the stays that its model can judge, so the rows are not like for like."
    others = {name: result["lacking"][name] for name in names[1:] if name in result["lacking"]}
    yield from gap_cautions(others)
    if not result["time"]:
        yield NO_DATES


def _over_time(result: Json) -> list[list[Block]]:
    time, lead = result["time"], result["lead"]
    if not time:
        return []
    ratio = "Observed over expected deaths, with 95% intervals. Above 1, more died than expected."
    if time["undated"]:
        ratio += f" Not charted: {counted(time['undated'], 'stay')} with no date."
    running = (
        "It falls while more die than expected. CUSUM signals: ▼ doubled odds, ▲ halved. "
        f"Chance alone puts each on {FALSE_ALARM:.0%} of charts."
    )
    return [
        [Heading(f"SMR by {time['length']}", ratio), Charts([audit_charts.by_period(time, lead)])],
        [Heading("VLAD", running), Charts([audit_charts.vlad(time, lead)])],
    ]


def _by_unit(result: Json) -> list[list[Block]]:
    if not (funnel := result["funnel"]):
        return []
    spread = funnel["dispersion"]
    note = "Exact limits: 95% dotted, 99.8% solid. "
    if "widened" in funnel["limits"]:
        note += (
            f"Dashed: 99.8%, widened for over-dispersion (φ {spread['phi']:,.1f}), which an "
            "ill-fitting model can cause."
        )
    elif spread["between"]:
        note += (
            f"Not widened for over-dispersion (φ {spread['phi']:,.1f}): among so few units it "
            "cannot be told from an outlier."
        )
    else:
        note += f"There is no over-dispersion (φ {spread['phi']:.1f})."
    if funnel["not_drawn"]:
        note += (
            f" Not drawn: {counted(funnel['not_drawn'], 'stay')} with no unit, or in units of "
            f"under {FEWEST_PATIENTS_NAMED} patients."
        )
    chart = audit_charts.funnel_plot(funnel, result["lead"])
    return [[Heading("Funnel plot of the units", note), Charts([chart])]]


def _flow(result: Json) -> list[Block]:
    lead = result["models"][result["lead"]]
    judged = {"stays": lead["n"], "deaths": lead["deaths"]}
    others = {key: result[key] - count for key, count in judged.items()}
    fitted = result["lead"] not in (*result["own"], *PUBLISHED_EQUATIONS)
    why = f"No risk from {label(result['lead'])}" + ", or used to fit it" * fitted
    steps = [*result["flow"], *[{"step": why, **others}] * bool(others["stays"])]
    return [Heading("Flow of stays"), tables.flow(judged | {"flow": steps})]
