"""Months, quarters and years of admission."""

import numpy as np
import pandas as pd

from icu_models.mortality.model.fingerprints import source_labels
from icu_models.readers.sources.known import SOURCES

FREQUENCIES = {"month": "M", "quarter": "Q", "year": "Y"}
MOST_PERIODS = 24
FEWEST_QUARTERS = 4


def admission_times(stays: pd.DataFrame) -> pd.Series:
    """Empty where the date is unknown, or was shifted to hide who the patient is."""
    if "admitted_at" not in stays:
        return pd.Series(pd.NaT, stays.index, "datetime64[us]")
    shifted = [label for label, source in SOURCES.items() if source.shifts_dates]
    return stays["admitted_at"].mask(np.isin(source_labels(stays), shifted))


def in_periods(moments: pd.Series, length: str) -> pd.Series:
    """Labels such as 2025-03, 2025 Q1 and 2025, in order."""
    periods = moments.dt.to_period(FREQUENCIES[length]).astype("category")
    return periods.cat.rename_categories(lambda period: str(period).replace("Q", " Q"))


def usual_length(moments: pd.Series) -> str:
    return "quarter" if moments.dt.to_period("Q").nunique() <= MOST_PERIODS else "year"


def charted_length(moments: pd.Series) -> str:
    """A chart of under a year has too few quarters to show a trend."""
    few = moments.dt.to_period("Q").nunique() < FEWEST_QUARTERS
    return "month" if few else usual_length(moments)
