"""The deaths that the leading model did not expect. They never enter the aggregate report."""

import numpy as np
import pandas as pd

from icu_models.errors import Refusal
from icu_models.mortality.risks import beside
from icu_models.mortality.validation.cohort import Validation

UNEXPECTED = 0.1
ABOUT = (
    *("patient_id", "stay_id", "admitted_at", "discharged_at", "died_at", "hospital", "icu_type"),
    "age",
)


def unexpected_deaths(validation: Validation, under: float = UNEXPECTED) -> pd.DataFrame:
    """Those who died with a risk under `under`, lowest first, by their rows among the stays."""
    if not 0 < under <= 1:
        raise Refusal(f"Give the risk of an unexpected death as a fraction, such as {UNEXPECTED}.")
    result, scored = validation.result, validation.scored
    risk = validation.risks[result["lead"]].to_numpy()
    rows = np.flatnonzero(validation.included & validation.died & (risk < under))
    rows = rows[np.argsort(risk[rows], kind="stable")]
    parts = [
        scored.records.stays.filter(ABOUT).iloc[rows],
        validation.risks[beside(result)].iloc[rows],
    ]
    if result["completeness"]:
        parts.append(scored.table[["problem", "missing"]].iloc[rows])
    return pd.concat(parts, axis=1)
