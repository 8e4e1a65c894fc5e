"""The cohort by outcome, with what was missing: the SICULA paper's Table 1."""

import numpy as np
import pandas as pd

from icu_models.mortality.plain_json import Json, as_json
from icu_models.mortality.scoring import Scored
from icu_models.mortality.validation.columns import SCORES, Columns, heading, unit

# The quartiles of fewer values come close to listing them.
FEWEST_SUMMARISED = 5
CATEGORIES = ("sex", "admission_type", "icu_type")
CONDITIONS = ("metastatic_cancer", "hematologic_malignancy", "aids", "ventilated")
# The paper's variables, and the rest of SICULA's.
MEASUREMENTS = (
    "gcs",
    "heart_rate",
    "systolic_bp",
    "mean_arterial_pressure",
    "respiratory_rate",
    "temperature",
    "pao2_fio2",
    "urine_per_day",
    "bun",
    "sodium",
    "potassium",
    "bicarbonate",
    "bilirubin",
    "wbc",
    "hematocrit",
)


def table_one(
    scored: Scored, groups: pd.DataFrame, rows: np.ndarray, columns: Columns | None = None
) -> list[Json]:
    """For the stays in `rows`: quartiles or counts in `all`, `died` and `survived`.

    `groups` is the cohort's standard groups, whose labels are safe to show.
    """
    columns = columns or Columns(scored)
    died = (scored.records.stays["died"] == 1).to_numpy()
    parts = {"all": rows, "died": rows & died, "survived": rows & ~died}
    table = [_quartiles(columns, name, parts) for name in ("age", *SCORES) if name in columns]
    for name in CATEGORIES:
        if name in columns:
            labels, known = groups[heading(name)], columns[name].notna().to_numpy()
            table += [
                _counts(f"{heading(name)}: {level}", (labels == level).to_numpy(), known, parts)
                for level in labels[rows & known].drop_duplicates().sort_values()
            ]
    for name in CONDITIONS:
        if name in columns:
            answers = columns[name]
            yes, known = (answers == "yes").to_numpy(), answers.notna().to_numpy()
            table.append(_counts(heading(name), yes, known, parts))
    for stem in MEASUREMENTS:
        given = [name for name in (stem, f"{stem}_min", f"{stem}_max") if name in columns]
        table += [_quartiles(columns, name, parts) for name in given]
        if not given:
            table.append({"label": heading(stem), "missing": rows.sum()})
    return as_json(table)


def _quartiles(columns: Columns, name: str, parts: dict[str, np.ndarray]) -> Json:
    values = columns[name].to_numpy(dtype=float)
    known = ~np.isnan(values)
    return {
        "label": heading(name) + unit(name),
        "missing": (parts["all"] & ~known).sum(),
        "whole": (values[parts["all"] & known] % 1 == 0).all(),
        "quartiles": {
            part: np.quantile(values[rows & known], [0.25, 0.5, 0.75])
            for part, rows in parts.items()
            if (rows & known).sum() >= FEWEST_SUMMARISED
        },
    }


def _counts(label: str, yes: np.ndarray, known: np.ndarray, parts: dict[str, np.ndarray]) -> Json:
    return {
        "label": label,
        "missing": (parts["all"] & ~known).sum(),
        "counts": {
            part: [(rows & yes).sum(), (rows & known).sum()]
            for part, rows in parts.items()
            if (rows & known).any()
        },
    }
