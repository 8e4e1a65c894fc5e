"""Subgroups of a cohort, under labels that identify nobody."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from icu_models.errors import Refusal
from icu_models.mortality.scoring import Scored
from icu_models.mortality.validation.columns import (
    FEWEST_PATIENTS_NAMED,
    IDENTIFIERS,
    Columns,
    choices,
    heading,
)
from icu_models.mortality.validation.gaps import has_physiology, missing_measurements
from icu_models.mortality.validation.periods import in_periods, usual_length
from icu_models.variables.dictionary import ADULT_AGE

# A number with more values than this is a measurement, and not a code.
MOST_LEVELS = 24
MOST_GROUPS = 300
UNKNOWN = "Not recorded"
POOLED = "Rarer values, pooled"
AGE_BANDS = {ADULT_AGE: "Under 50", 50: "50 to 64", 65: "65 to 79", 80: "80 and over"}
GAP_BANDS = {0: "All measured", 1: "1 or 2 missing", 3: "3 to 5 missing", 6: "6 or more missing"}
STAY_BANDS = {0: "Under 24 h", 24: "24 h or more"}
UNIT_COLUMNS = ("hospital", "site", "centre", "center", "icu", "unit", "ward", "icu_type")
FOURTHS = ("Lowest values", "Lower middle", "Upper middle", "Highest values")


def standard_groups(
    scored: Scored, by: Sequence[str] = (), columns: Columns | None = None
) -> pd.DataFrame:
    """One column of labels for each column in `by`, then for each usual split that the data has."""
    columns = columns or Columns(scored)
    usual = [name for name in ("icu_type", "sex", "age", "admission_type") if name in columns]
    groups = dict(split_by(columns, typed) for typed in by)
    groups |= {heading(name): _labels(columns, name) for name in usual}
    if "quarter" not in groups:
        groups["Admitted in"] = in_periods(columns.admitted, usual_length(columns.admitted))
    if has_physiology(scored.first_day):
        missing = missing_measurements(scored.first_day).sum(axis=1)
        groups["Completeness"] = _banded(missing, GAP_BANDS)
    groups["Length of stay or record"] = _banded(scored.first_day["hours_observed"], STAY_BANDS)
    return pd.DataFrame(
        {
            title: labels.cat.set_categories([*labels.cat.categories, UNKNOWN]).fillna(UNKNOWN)
            for title, labels in groups.items()
            if labels.notna().any()
        },
        scored.first_day.index,
    )


def split_by(columns: Columns, typed: str) -> tuple[str, pd.Series]:
    """A split's title and each stay's label, for a column or a length of period."""
    if not (length := columns.period(typed)):
        name = columns.find(typed)
        return heading(name), _labels(columns, name)
    if columns.admitted.isna().all():
        raise Refusal(
            f"To split by {length}, the stays need their true dates of admission, in a column "
            "`admitted_at`. The open data sets have none, or shift them."
        )
    return length, in_periods(columns.admitted, length)


def unit_labels(
    columns: Columns, typed: str | None, rows: np.ndarray
) -> tuple[str | None, pd.Series]:
    """The column that tells units apart, and the unit of each stay in `rows`."""
    if typed:
        names = [_not_identifier(columns.find(typed))]
    else:
        present = {name.casefold(): name for name in columns.names()}
        names = [present[name] for name in UNIT_COLUMNS if name in present]
    if not names:
        return None, pd.Series(np.nan, np.flatnonzero(rows))
    name = next((name for name in names if columns[name][rows].nunique() > 1), names[0])
    labels = columns[name][rows].astype("category")
    is_number = labels.cat.categories.dtype.kind in "fiu"
    return name, labels.cat.rename_categories("{:.15g}".format) if is_number else labels


def _not_identifier(name: str) -> str:
    if name in IDENTIFIERS:
        raise Refusal(f"{name} identifies patients, so it cannot be a subgroup. Choose another.")
    return name


def _labels(columns: Columns, name: str) -> pd.Series:
    values = columns[_not_identifier(name)]
    if name == "age":
        return _banded(values, AGE_BANDS)
    if values.dtype.kind == "M":
        return in_periods(values, usual_length(values))
    if values.dtype.kind in "fiu":
        if values.nunique() > MOST_LEVELS and name.casefold() not in UNIT_COLUMNS:
            return _fourths(values, with_edges=not columns.is_own(name))
        labels = values.astype("category").cat.rename_categories("{:.15g}".format)
    elif choices(name):
        return values.str.replace("_", " ").astype("category")
    else:
        labels = values.replace(UNKNOWN, np.nan).astype("category")
    return _pooled(labels, columns.patients)


def _banded(values: pd.Series, bands: dict[int, str]) -> pd.Series:
    return pd.cut(values, [*bands, np.inf], right=False, labels=list(bands.values()))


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
    sharing = pd.Series(patients).groupby(labels, observed=True).nunique().nlargest(MOST_GROUPS)
    common = sharing.index[sharing >= FEWEST_PATIENTS_NAMED]
    named = [level for level in labels.cat.categories if level in common and level != POOLED]
    pooled = labels.cat.set_categories([*named, POOLED])
    return pooled.mask(pooled.isna() & labels.notna(), POOLED)
