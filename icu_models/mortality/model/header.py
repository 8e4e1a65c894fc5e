"""What a mortality model file says about itself, and the check that it says it properly."""

import json
import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from icu_models.errors import Refusal
from icu_models.mortality.model.inputs import PAPER_DESIGN, POSSIBLE_INPUTS
from icu_models.variables.dictionary import VARIABLES

# Raise this, and extend `_migrated`, when the layout changes. Other inputs or knots need neither.
DESIGN_VERSION = 2
MOST_ITEMS = 1000
OPEN_SOURCES = {"challenge-2012", "eicu"}
OPEN_POPULATION = "US ICUs between 2001 and 2015"

NUMBER = (int, float)
MAYBE_NUMBER = (int, float, type(None))
MAYBE_TEXT = (str, type(None))
# A list holds its one item many times; a dict needs each of its keys; a set gives the choices.
DESIGN = {
    "inputs": [
        {
            "name": set(POSSIBLE_INPUTS),
            "normal": (*NUMBER, str),
            "low": MAYBE_TEXT,
            "high": MAYBE_TEXT,
            "choices": [str],
            "optional": bool,
            "only_if": MAYBE_TEXT,
        }
    ],
    "weights": [{"name": str, "column": str, "medical": [NUMBER], "surgical": [NUMBER]}],
    "points": [
        {"part": str, "column": str, "cuts": [NUMBER], "points": [NUMBER], "only_if": MAYBE_TEXT}
    ],
    "grades": [{"name": str, "column": str, "knots": [NUMBER]}],
    "readings": [
        {
            "name": set(VARIABLES),
            "normal": NUMBER,
            "width": NUMBER,
            "summary": {"course", "extremes", "last"},
        }
    ],
    "matrices": [{"models": [str], "columns": [str]}],
}
GAPS = {
    "grades": [
        {
            "effects": [NUMBER],
            "mean": NUMBER,
            "weights": [NUMBER],
            "residual_variance": NUMBER,
            "share_above": NUMBER,
            "flattens": bool,
        }
    ],
    "usual_variance": NUMBER,
}
LAYOUT = {
    "design": DESIGN,
    "gaps": GAPS,
    "name": str,
    "population": str,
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


def checked_header(header: Mapping[str, Any]) -> Mapping[str, Any]:
    """The header in today's layout."""
    header = _migrated(header)
    if header.get("design_version") != DESIGN_VERSION:
        raise Refusal(
            "This model file was made by a version of icu-models that describes its inputs "
            "differently. Upgrade icu-models, or train it again with `icu-models train sicula`."
        )
    if not (
        _fits(header, LAYOUT)
        and header["recalibration"]["slope"] > 0
        and _is_sound(header["design"])
    ):
        raise Refusal(
            "This model file's description of itself is damaged, or needs a newer icu-models. Copy "
            "it again, or make a new one with `icu-models train sicula`."
        )
    return header


def population_of(name: str, data: Sequence[Mapping[str, Any]]) -> str:
    """Whose risk a model gives, where its trainer did not say."""
    is_open = {part["source"] for part in data} == OPEN_SOURCES
    return OPEN_POPULATION if is_open else f"the ICUs that trained {name}"


def _migrated(header: Mapping[str, Any]) -> Mapping[str, Any]:
    if header.get("design_version") != 1:
        return header
    # Such a file knows no similar patients, so it borrows those of the open data.
    gaps = json.loads(Path(__file__).with_name("gaps-1.json").read_text(encoding="utf-8"))
    added = {"design_version": 2, "design": PAPER_DESIGN, "gaps": gaps}
    if _fits(header, {key: LAYOUT[key] for key in ("name", "data")}):
        added["population"] = population_of(header["name"], header["data"])
    return {**header, **added}


def _is_sound(design: Mapping[str, Any]) -> bool:
    """What would give wrong numbers, and no error, if it were otherwise."""

    def rises(numbers: list[float]) -> bool:
        return len(numbers) > 0 and bool((np.diff(numbers) > 0).all())

    names = [[one["name"] for one in design[part]] for part in ("inputs", "grades", "readings")]
    names.append([model for one in design["matrices"] for model in one["models"]])
    names.append([one[side] for one in design["inputs"] for side in ("low", "high") if one[side]])
    choices = {one["high"]: len(one["choices"]) for one in design["inputs"]}
    knots = [one["knots"] for one in design["grades"]]
    return (
        all(len(set(some)) == len(some) for some in names)
        and {"age", "admission_type"} <= set(names[0])
        and all(isinstance(one["normal"], str) == bool(one["choices"]) for one in design["inputs"])
        and all(
            {len(line["medical"]), len(line["surgical"])} == {choices.get(line["column"])}
            for line in design["weights"]
        )
        and all(len(some) > 1 and (rises(some) or rises(some[::-1])) for some in knots)
        and all(rises(one["cuts"]) for one in design["points"])
        and all(len(one["points"]) == len(one["cuts"]) + 1 for one in design["points"])
        and all(one["width"] > 0 for one in design["readings"])
    )


def _fits(value: Any, layout: Any) -> bool:
    if isinstance(layout, dict):
        return isinstance(value, Mapping) and all(
            key in value and _fits(value[key], part) for key, part in layout.items()
        )
    if isinstance(layout, list):
        is_list = isinstance(value, list) and len(value) <= MOST_ITEMS
        return is_list and all(_fits(item, layout[0]) for item in value)
    if isinstance(layout, set):
        return isinstance(value, str) and value in layout
    return isinstance(value, layout) and not (isinstance(value, float) and not math.isfinite(value))
