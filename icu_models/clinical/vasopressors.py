"""The norepinephrine equivalent, in µg/kg/min.

Goradia and others, J Crit Care 2021;61:233. doi:10.1016/j.jcrc.2020.11.002
"""

from collections.abc import Mapping

import numpy as np

from icu_models.clinical.pumps import total_rate
from icu_models.clinical.spans import Spans
from icu_models.variables.dictionary import DOSE_UNKNOWN
from icu_models.variables.variable import tidy

EQUIVALENT = "norepinephrine_equivalent"
# For a dose in the drug's default unit. A vasopressor with no factor is at an unknown dose.
FACTORS = {
    "norepinephrine": 1,
    "epinephrine": 1,
    "dopamine": 1 / 100,
    "phenylephrine": 1 / 10,
    "metaraminol": 1 / 8,
    "vasopressin": 2.5,
    "angiotensin_ii": 10,
}


def equivalent_over_time(drugs: Mapping[str, Spans]) -> Spans:
    return total_rate(*(each.valued(_share(drug, each.value)) for drug, each in drugs.items()))


def stated_equivalent(doses: Mapping[str, np.ndarray]) -> np.ndarray:
    """From one dose of each drug, taken as running together. NaN where none is stated."""
    known = tidy(np.sum([_share(drug, dose) for drug, dose in doses.items()], axis=0))
    highest = np.fmax.reduce(list(doses.values()))
    return np.where(highest > 0, np.maximum(known, DOSE_UNKNOWN), highest)


def _share(drug: str, dose: np.ndarray) -> np.ndarray:
    return np.where(dose > DOSE_UNKNOWN, dose * FACTORS.get(drug, 0), 0)
