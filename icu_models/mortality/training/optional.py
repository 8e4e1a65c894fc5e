"""The bedside model's inputs beyond the paper's 17, and what is expected of each before fitting."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np

from icu_models.clinical.vasopressors import EQUIVALENT
from icu_models.mortality.model.design import BEDSIDE
from icu_models.mortality.model.inputs import Input
from icu_models.variables.diagnoses import DIAGNOSES, NONOPERATIVE_WEIGHTS, POSTOPERATIVE_WEIGHTS
from icu_models.variables.dictionary import DOSE_UNKNOWN

# Name, normal value, and the columns that harm when low and when high. No diagnosis is normal:
# this one has the weight of 0 that APACHE II gives to none, and stands in where a cohort has none.
INPUTS = (
    Input("apache_diagnosis", "infection", None, "apache_diagnosis", DIAGNOSES, optional=True),
    Input(EQUIVALENT, 0, None, f"{EQUIVALENT}_max", (), optional=True),
    Input("lactate", 1, None, "lactate_max", (), optional=True),
    Input("platelets", 250, "platelets_min", None, (), optional=True),
    Input(
        "respiratory_rate", 16, "respiratory_rate_min", "respiratory_rate_max", (), optional=True
    ),
    Input("chronic_organ_failure", 0, None, "chronic_organ_failure", (), optional=True),
)
# A diagnosis that only one of APACHE II's lists holds takes that list's weight either way.
DIAGNOSTIC_WEIGHT = {
    "name": "diagnostic_weight",
    "column": "apache_diagnosis",
    "medical": [(POSTOPERATIVE_WEIGHTS | NONOPERATIVE_WEIGHTS)[name] for name in DIAGNOSES],
    "surgical": [(NONOPERATIVE_WEIGHTS | POSTOPERATIVE_WEIGHTS)[name] for name in DIAGNOSES],
}
WEIGHT_KNOTS = [min(NONOPERATIVE_WEIGHTS.values()), -1.5, -0.5, max(NONOPERATIVE_WEIGHTS.values())]

# Each column's knots, and the rise in log-odds expected from one to the next. A diagnostic weight
# is itself in log-odds. The other rises are our own judgement: no published score gives them.
GRADES: dict[str, tuple[list[float], list[float]]] = {
    "diagnostic_weight": (WEIGHT_KNOTS, np.diff(WEIGHT_KNOTS).tolist()),
    # The first step is any vasopressor, which is all that an unknown dose says.
    f"{EQUIVALENT}_max": ([0, DOSE_UNKNOWN, 0.1, 0.3, 1, 2], [0.2, 0.2, 0.5, 1.1, 0.6]),
    "lactate_max": ([1.5, 2.5, 4, 6, 10, 20], [0.15, 0.25, 0.35, 0.7, 0.6]),
    "platelets_min": ([150, 100, 50, 20, 5], [0.15, 0.2, 0.25, 0.1]),
    "respiratory_rate_min": ([12, 9, 5], [0.05, 0.1]),
    "respiratory_rate_max": ([24, 30, 35, 50], [0.15, 0.15, 0.2]),
    "chronic_organ_failure": ([0, 1], [0.5]),
}
EXPECTED_RISES = {f"{column}_grade": rises for column, (_, rises) in GRADES.items()}


def with_optional_inputs(design: Mapping[str, Any]) -> dict[str, Any]:
    """Only the bedside model takes them."""
    inputs = [asdict(one) | {"choices": list(one.choices)} for one in INPUTS]
    grades = [
        {"name": f"{column}_grade", "column": column, "knots": knots}
        for column, (knots, _) in GRADES.items()
    ]
    matrices = [
        one | {"columns": [*one["columns"], *EXPECTED_RISES]} if BEDSIDE in one["models"] else one
        for one in design["matrices"]
    ]
    return {
        **design,
        "inputs": [*design["inputs"], *inputs],
        "weights": [DIAGNOSTIC_WEIGHT],
        "grades": [*design["grades"], *grades],
        "matrices": matrices,
    }
