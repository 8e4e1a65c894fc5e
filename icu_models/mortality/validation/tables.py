"""The tables of a validation's aggregate."""

from collections.abc import Callable, Collection
from itertools import pairwise

import numpy as np

from icu_models.display.blocks import Table
from icu_models.display.figures import NONE, interval, number, p_value, share, span
from icu_models.display.text import counted
from icu_models.metrics.reclassification import share_reclassified
from icu_models.mortality.plain_json import Json
from icu_models.mortality.risks import caption, label
from icu_models.mortality.validation.aggregate import RECLASSIFICATION_CUTS

Cells = dict[str, str]

RISK_BANDS = [
    f"{100 * low:.0f}–{high:.0%}" for low, high in pairwise((0, *RECLASSIFICATION_CUTS, 1))
]
PARTS = {"all": "All", "died": "Died", "survived": "Survived"}


def smr(figures: Json) -> str:
    return interval(figures["observed_expected"]) if "observed_expected" in figures else NONE


def flow(result: Json) -> Table:
    steps = result["flow"]
    read = {key: result[key] + sum(step[key] for step in steps) for key in ("stays", "deaths")}
    rows = [("Read", read, 1), *((s["step"], s, -1) for s in steps), ("Analysed", result, 1)]
    return Table(
        [
            {
                "Step": name,
                "Stays": number(sign * counts["stays"], 0),
                "Deaths": number(sign * counts["deaths"], 0),
            }
            for name, counts, sign in rows
        ]
    )


def cohort(rows: list[Json], stays: int, deaths: int) -> Table:
    sizes = {"all": stays, "died": deaths, "survived": stays - deaths}
    return Table(
        [
            {
                "Variable": row["label"],
                **{f"{PARTS[part]} ({n:,})": _summary(row, part) for part, n in sizes.items()},
                "Missing": share(row["missing"], stays),
            }
            for row in rows
        ]
    )


def discrimination(models: Json) -> Table:
    return _by_model(
        models,
        lambda model: {
            "AUROC": interval(model["auroc"], 3),
            "Average precision": number(model["auprc"], 3),
            "Discrimination slope": interval(model["discrimination_slope"]),
            "Brier score": interval(model["brier"], 3),
        },
        "AUROC",
    )


def observed_and_predicted(models: Json) -> Table:
    return _by_model(
        models,
        lambda model: {
            "Predicted deaths": share(model["expected"], model["n"]),
            "Risk, median [IQR]": "{} [{}]".format(
                number(model["risk_quartiles"][1]), span(*model["risk_quartiles"][::2])
            ),
            "SMR": interval(model["observed_expected"]),
        },
        "Predicted deaths",
    )


def cox(models: Json) -> Table:
    def cells(fit: Json) -> Cells:
        return {
            "Intercept": interval(fit["intercept"]),
            "Slope": interval(fit["slope"]),
            "U": number(fit["u"], 4),
            "p": p_value(fit["p"]),
            "Intercept, slope fixed at 1": interval(fit["intercept_at_slope_1"]),
        }

    return Table(
        [
            {"Model": caption(name, model), **_or_reason(model["cox"], cells, "Intercept")}
            for name, model in models.items()
        ]
    )


def paired(pairs: list[Json], models: Json, lacking: Collection[str] = ()) -> Table:
    def cells(pair: Json) -> Cells:
        return {
            "Gain in AUROC": interval(pair["auroc_difference"], 3),
            "p": p_value(pair["p"]),
            "Continuous NRI": interval(pair["nri"]),
            "IDI": interval(pair["idi"], 3),
        }

    def unfair(pair: Json) -> Cells:
        names = [label(pair[side]) for side in ("model", "baseline") if pair[side] in lacking]
        return {"Unfair: lacks inputs": ", ".join(names)} if names else {}

    return Table(
        [
            {
                "Against": caption(pair["baseline"], models[pair["baseline"]]),
                "Stays": f"{pair['n']:,}",
                **_or_reason(pair, cells, "Gain in AUROC"),
                **unfair(pair),
            }
            for pair in pairs
        ]
    )


def reclassification(pairs: list[Json], models: Json) -> Table:
    return Table(
        [
            {
                "Initial model": "" if row else caption(pair["baseline"], models[pair["baseline"]]),
                "Initial risk": RISK_BANDS[row],
                **{
                    f"To {b}": f"{n:,}" for b, n in zip(RISK_BANDS, pair["table"][row], strict=True)
                },
                "Reclassified": "" if np.isnan(moved) else f"{moved:.0%}",
            }
            for pair in pairs
            for row, moved in enumerate(share_reclassified(pair["table"]))
        ]
    )


def subgroups(levels: list[Json], models: Json) -> Table:
    captions = {name: caption(name, model) for name, model in models.items()}
    rows = []
    for level in levels:
        figures = {text: level["models"][name] for name, text in captions.items()}
        measures = {
            "Died / expected": {text: _counts(model) for text, model in figures.items()},
            "SMR": {text: smr(model) for text, model in figures.items()},
        }
        if not all(model["reason"] for model in figures.values()):
            measures["AUROC"] = {t: m["reason"] or interval(m["auroc"]) for t, m in figures.items()}
        titles = [level["level"], f"({counted(level['stays'], 'stay')})", ""]
        rows += [
            {"Group": title, "Figure": measure, **cells}
            for title, (measure, cells) in zip(titles, measures.items(), strict=False)
        ]
    return Table(rows)


def _counts(figures: Json) -> str:
    expected = number(figures["expected"], 1) if "expected" in figures else NONE
    return f"{figures['deaths']:,} / {expected}"


def _by_model(models: Json, cells: Callable[[Json], Cells], first: str) -> Table:
    return Table(
        [
            {
                "Model": caption(name, model),
                "Stays": f"{model['n']:,}",
                "Deaths": share(model["deaths"], model["n"]),
                **_or_reason(model, cells, first),
            }
            for name, model in models.items()
        ]
    )


def _or_reason(figures: Json, cells: Callable[[Json], Cells], column: str) -> Cells:
    return {column: figures["reason"]} if figures["reason"] else cells(figures)


def _summary(row: Json, part: str) -> str:
    if part in row.get("counts", {}):
        return share(*row["counts"][part])
    if part not in row.get("quartiles", {}):
        return "too few" if row.get("quartiles") else NONE
    low, median, high = row["quartiles"][part]
    digits = 0 if row["whole"] or row["quartiles"]["all"][1] >= 50 else 1
    return f"{number(median, digits)} [{span(low, high, digits)}]"
