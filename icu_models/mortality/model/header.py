"""What a mortality model file says about itself, and the check that it says it properly."""

import math
from collections.abc import Mapping
from typing import Any

from icu_models.errors import Refusal

# Raise this when a design matrix changes meaning: older files would then give wrong risks.
DESIGN_VERSION = 1

NUMBER = (int, float)
MAYBE_NUMBER = (int, float, type(None))
# A list holds any number of its one item; a dict needs each of its keys.
LAYOUT = {
    "name": str,
    "cohort": str,
    "seed": int,
    "folds": int,
    "data": [{"source": str, "stays": int, "deaths": int, "hospitals": int}],
    "flow": [{"step": str, "stays": int, "deaths": int}],
    "models": [
        {
            "model": str,
            "stays": int,
            "auroc": NUMBER,
            "brier": NUMBER,
            "learners": [{"learner": str, "weight": NUMBER, "cv_mse": MAYBE_NUMBER}],
        }
    ],
    "recalibration": {"intercept": NUMBER, "slope": NUMBER, "notes": [str], "sources": [str]},
}
NOT_RECALIBRATED = {"intercept": 0.0, "slope": 1.0, "notes": [], "sources": []}


def check_header(header: Mapping[str, Any]) -> None:
    if header.get("design_version") != DESIGN_VERSION:
        raise Refusal(
            "This model file was made by a version of icu-models that prepares its inputs "
            "differently. Train it again with `icu-models train sicula`."
        )
    if not _fits(header, LAYOUT) or header["recalibration"]["slope"] <= 0:
        raise Refusal(
            "This model file's description of itself is damaged. Copy it again, or make a new one "
            "with `icu-models train sicula`."
        )


def _fits(value: Any, layout: Any) -> bool:
    if isinstance(layout, dict):
        return isinstance(value, Mapping) and all(
            key in value and _fits(value[key], part) for key, part in layout.items()
        )
    if isinstance(layout, list):
        return isinstance(value, list) and all(_fits(item, layout[0]) for item in value)
    return isinstance(value, layout) and not (isinstance(value, float) and not math.isfinite(value))
