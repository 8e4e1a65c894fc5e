"""Recognising the stays that a model has seen, without keeping an identifier or a value.

A fingerprint is 44 bits of a hash of a stay's first-day values: too few to hold them, and enough
that a million new stays meet 10,000 known ones without a false match, nearly always.
"""

from collections.abc import Collection

import numpy as np
import pandas as pd

from icu_models.mortality.model.inputs import DESIGN_1

# Read straight off the chart, so that a stay matches in whatever layout it comes. Model
# files hold hashes of these very columns, so they never change.
COLUMNS = (
    *("age", "bun_max", "bilirubin_max"),
    *(
        one[side]
        for one in DESIGN_1["inputs"]
        if one["low"] and one["high"]
        for side in ("low", "high")
    ),
)
# With fewer distinct values than this, two patients can well be alike.
DISTINCTIVE_VALUES = 8
KEPT_BITS = 44


def fingerprints(table: pd.DataFrame) -> np.ndarray:
    state = np.zeros(len(table), np.uint64)
    for tenths in _tenths(table).T:
        state = (state + (tenths + 2).astype(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
        state ^= state >> np.uint64(29)
    return (state >> np.uint64(64 - KEPT_BITS)).astype(np.int64)


def source_labels(stays: pd.DataFrame) -> pd.Series:
    """Each stay's open data set, or an empty string for the user's own files."""
    return stays["source"].fillna("") if "source" in stays else pd.Series("", stays.index)


def recognised(
    table: pd.DataFrame, labels: pd.Series, known: np.ndarray, known_labels: Collection[str]
) -> np.ndarray:
    """Which stays are among the `known` fingerprints.

    A stay with few values counts only where most stays of its source, a known one, match too.
    """
    matches = pd.Series(np.isin(fingerprints(table), known), labels.index)
    ordered = np.sort(_tenths(table), axis=1)
    distinctive = (np.diff(ordered, prepend=-1) > 0).sum(axis=1) >= DISTINCTIVE_VALUES
    same_cohort = labels.isin(known_labels) & (matches.groupby(labels).transform("mean") > 0.5)
    return (matches & (distinctive | same_cohort)).to_numpy(bool)


def _tenths(table: pd.DataFrame) -> np.ndarray:
    values = table[list(COLUMNS)].to_numpy(float)
    return np.nan_to_num(np.floor(values * 10 + 0.501), nan=-1).astype(np.int64)
