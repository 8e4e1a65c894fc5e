"""Subgroups of a cohort, under labels that identify nobody."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from icu_models.errors import Refusal
from icu_models.mortality.model.inputs import not_measured
from icu_models.mortality.scoring import Scored
from icu_models.mortality.validation.columns import (
    FEWEST_PATIENTS_NAMED,
    IDENTIFIERS,
    Columns,
    choices,
    heading,
)
from icu_models.variables.dictionary import ADULT_AGE, VARIABLES
from icu_models.variables.variable import Kind

MOST_LEVELS = 24
UNKNOWN = "Not recorded"
POOLED = "Rarer values, pooled"
AGE_BANDS = {ADULT_AGE: "Under 50", 50: "50 to 64", 65: "65 to 79", 80: "80 and over"}
GAP_BANDS = {0: "All measured", 1: "1 or 2 missing", 3: "3 to 5 missing", 6: "6 or more missing"}
STAY_BANDS = {0: "Under 24 h", 24: "24 h or more"}
FOURTHS = ("Lowest values", "Lower middle", "Upper middle", "Highest values")


def standard_groups(scored: Scored, by: Sequence[str] = ()) -> pd.DataFrame:
    """One column of labels for each column in `by`, then for each usual split that the data has."""
    columns = Columns(scored)
    chosen = [columns.find(typed) for typed in by]
    usual = [name for name in ("icu_type", "sex", "age", "admission_type") if name in columns]
    groups = {heading(name): _labels(columns, name) for name in chosen + usual}
    # The open data sets shift their dates.
    if "admitted_at" in columns and "source" not in scored.records.stays:
        groups["Admitted in"] = _labels(columns, "admitted_at")
    groups["Completeness"] = _banded(gaps(scored.first_day).sum(axis=1), GAP_BANDS)
    groups["Length of stay or record"] = _banded(scored.first_day["hours_observed"], STAY_BANDS)
    return pd.DataFrame(
        {
            title: labels.cat.set_categories([*labels.cat.categories, UNKNOWN]).fillna(UNKNOWN)
            for title, labels in groups.items()
            if labels.notna().any()
        }
    )


def gaps(first_day: pd.DataFrame) -> pd.DataFrame:
    """Which of SICULA's measurements each stay lacks."""
    missing = not_measured(first_day)
    measured = [n for n in missing if VARIABLES[n].kind in (Kind.MEASUREMENT, Kind.VOLUME)]
    return missing[measured]


def _labels(columns: Columns, name: str) -> pd.Series:
    if name in IDENTIFIERS:
        raise Refusal(f"{name} identifies patients, so it cannot be a subgroup. Choose another.")
    values = columns[name]
    if name == "age":
        return _banded(values, AGE_BANDS)
    if values.dtype.kind == "M":
        return _periods(values)
    if values.dtype.kind in "fiu":
        if values.nunique() > MOST_LEVELS and name != "hospital":
            return _fourths(values, with_edges=not columns.is_own(name))
        labels = values.astype("category").cat.rename_categories("{:.15g}".format)
    elif choices(name):
        return values.str.replace("_", " ").astype("category")
    else:
        labels = values.replace(UNKNOWN, np.nan).astype("category")
    return _pooled(labels, columns.patients)


def _banded(values: pd.Series, bands: dict[int, str]) -> pd.Series:
    return pd.cut(values, [*bands, np.inf], right=False, labels=list(bands.values()))


def _periods(moments: pd.Series) -> pd.Series:
    """Quarters, or years where there are too many."""
    quarters = moments.dt.to_period("Q")
    periods = quarters if quarters.nunique() <= MOST_LEVELS else moments.dt.to_period("Y")
    return periods.astype("category").cat.rename_categories(lambda p: str(p).replace("Q", " Q"))


def _fourths(values: pd.Series, *, with_edges: bool) -> pd.Series:
    """An unknown column's edges are not shown: it may hold record numbers."""
    edges = np.unique(values.quantile([0.25, 0.5, 0.75], interpolation="lower"))
    if with_edges:
        names = [f"Up to {edges[0]:g}"]
        names += [f"Over {low:g}, up to {high:g}" for low, high in pairwise(edges)]
        names += [f"Over {edges[-1]:g}"]
    else:
        names = [*FOURTHS[: len(edges)], FOURTHS[-1]]
    return pd.cut(values, [-np.inf, *edges, np.inf], labels=names)


def _pooled(labels: pd.Series, patients: np.ndarray) -> pd.Series:
    sharing = pd.Series(patients).groupby(labels, observed=True).nunique().nlargest(MOST_LEVELS)
    common = sharing.index[sharing >= FEWEST_PATIENTS_NAMED]
    named = [level for level in labels.cat.categories if level in common and level != POOLED]
    pooled = labels.cat.set_categories([*named, POOLED])
    return pooled.mask(pooled.isna() & labels.notna(), POOLED)
