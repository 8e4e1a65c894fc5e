"""A validation as one table, with a row for each model."""

import pandas as pd

from icu_models.mortality.plain_json import Json
from icu_models.mortality.risks import BASELINE

# A figure with an interval takes three columns: NAME, NAME_low and NAME_high.
INTERVALS = ("smr", "brier", "discrimination_slope")
COX_INTERVALS = ("intercept", "slope", "intercept_at_slope_1")
RENAMED = {"observed_expected": "smr", "expected": "expected_deaths"}
GAINS = ("auroc_difference", "nri", "idi")


def _with_bounds(*names: str) -> list[str]:
    return [name + end for name in names for end in ("", "_low", "_high")]


COLUMNS = (
    *("model", "n", *_with_bounds("auroc"), "basis", "deaths", "expected_deaths"),
    *_with_bounds(*INTERVALS),
    *("auprc", "min_sensitivity_precision"),
    *_with_bounds(*(f"cox_{name}" for name in COX_INTERVALS)),
    *("cox_u", "cox_p", "vs_saps2_n", "vs_saps2_p"),
    *_with_bounds(*(f"vs_saps2_{name}" for name in GAINS)),
    "reason",
)


def summary(result: Json) -> pd.DataFrame:
    """The splits that the user asked for follow, named in `by` and `group`."""
    against = {p["model"]: p for p in result["comparisons"] if p["baseline"] == BASELINE}
    rows = [
        {
            "model": name,
            "basis": _basis(result, name),
            **_flat(model),
            **_flat(model.get("cox", {}), "cox_"),
            **_flat(against.get(name, {}), "vs_saps2_"),
            "reason": model["reason"] or model["cox"]["reason"] or "",
        }
        for name, model in result["models"].items()
    ]
    rows += [
        {
            "model": name,
            "basis": _basis(result, name),
            **_flat(figures),
            "reason": figures["reason"] or "",
            "by": title,
            "group": level["level"],
        }
        for title in result["by"]
        for level in result["subgroups"][title]
        for name, figures in level["models"].items()
    ]
    columns = [*COLUMNS, "by", "group"] if result["by"] else COLUMNS
    return pd.DataFrame(rows, columns=columns).astype({"vs_saps2_n": "Int64"})


def _basis(result: Json, name: str) -> str:
    if result["models"][name]["apparent"]:
        return "APPARENT: trained or recalibrated on these stays"
    if name in result["overlapping"]:
        return "NOT INDEPENDENT: some of these patients may have been in training"
    return "validation"


def _flat(figures: Json, prefix: str = "") -> Json:
    cells: Json = {}
    for key, figure in figures.items():
        name = RENAMED.get(key, key)
        if isinstance(figure, dict) and "value" in figure:
            cells |= dict(zip(_with_bounds(prefix + name), figure.values(), strict=True))
        elif isinstance(figure, int | float):
            cells[prefix + name] = figure
    return cells
