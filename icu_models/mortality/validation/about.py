"""What a validation is of: its source, its outcome and its units, in words that name nobody."""

import numpy as np
import pandas as pd

from icu_models.display.text import counted, listed
from icu_models.mortality.plain_json import Json
from icu_models.mortality.scoring import Scored
from icu_models.mortality.validation.columns import FEWEST_PATIENTS_NAMED, heading
from icu_models.readers.sources.known import SOURCES
from icu_models.variables.records import Records

MOST_FILES_NAMED = 3


def origin(scored: Scored) -> Json:
    records = scored.records
    return {
        "source": _source(records),
        "outcome": records.report.outcome_column,
        "model": scored.model.name,
        "population": scored.model.population,
        "hours": scored.hours,
    }


def units_in_words(column: str | None, labels: pd.Series, patients: np.ndarray) -> str:
    if column is None or labels.isna().all():
        return ""
    if labels.nunique() > 1:
        return f"{labels.nunique():,} units, by {heading(column)}"
    shared = len(np.unique(patients[labels.notna()])) >= FEWEST_PATIENTS_NAMED
    return f"{heading(column)} {labels.dropna().iloc[0]}" if shared else ""


def _source(records: Records) -> str:
    if "source" in records.stays:
        labels = records.stays["source"].dropna().unique()
        return listed([SOURCES[label].name if label in SOURCES else label for label in labels])
    files = list(dict.fromkeys(records.report.columns.get("file", ())))
    # Many files may be one for each patient, and named after them.
    return listed(files) if len(files) <= MOST_FILES_NAMED else counted(len(files), "file")
