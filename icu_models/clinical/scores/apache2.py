"""APACHE II, 0 to 71, on the worst values of 24 hours.

Knaus, Draper, Wagner and Zimmerman, Crit Care Med 1985;13:818. doi:10.1097/00003246-198510000-00009
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from icu_models.clinical.scores.score import (
    Bands,
    Component,
    Published,
    Reading,
    Score,
    above,
    banded,
    flagged,
)
from icu_models.predictors.base import logistic
from icu_models.variables.diagnoses import NONOPERATIVE_WEIGHTS, POSTOPERATIVE_WEIGHTS
from icu_models.variables.dictionary import VARIABLES

BANDS = {
    "temperature": Bands((30, 32, 34, 36, 38.5, 39, 41), (4, 3, 2, 1, 0, 1, 3, 4)),
    "mean_arterial_pressure": Bands((50, 70, 110, 130, 160), (4, 2, 0, 2, 3, 4)),
    "heart_rate": Bands((40, 55, 70, 110, 140, 180), (4, 3, 2, 0, 2, 3, 4)),
    "respiratory_rate": Bands((6, 10, 12, 25, 35, 50), (4, 2, 1, 0, 1, 3, 4)),
    "ph": Bands((7.15, 7.25, 7.33, 7.5, 7.6, 7.7), (4, 3, 2, 0, 1, 3, 4)),
    "sodium": Bands((111, 120, 130, 150, 155, 160, 180), (4, 3, 2, 0, 1, 2, 3, 4)),
    "potassium": Bands((2.5, 3, 3.5, 5.5, 6, 7), (4, 2, 1, 0, 1, 3, 4)),
    "creatinine": Bands((0.6, 1.5, 2, 3.5), (2, 0, 2, 3, 4)),
    "hematocrit": Bands((20, 30, 46, 50, 60), (4, 2, 0, 1, 2, 4)),
    "wbc": Bands((1, 3, 15, 20, 40), (4, 2, 0, 1, 2, 4)),
}
GRADIENT = Bands((200, 350, 500), (0, 2, 3, 4))
PAO2 = Bands((55, above(60), above(70)), (4, 3, 1, 0))
BICARBONATE = Bands((15, 18, 22, 32, 41, 52), (4, 3, 2, 0, 1, 3, 4))
AGE = Bands((45, 55, 65, 75), (0, 2, 3, 5, 6))

CHRONIC_HEALTH = ("chronic_organ_failure", "aids", "hematologic_malignancy")
_WEIGHTS_AFTER_SURGERY = POSTOPERATIVE_WEIGHTS | {
    name: NONOPERATIVE_WEIGHTS[name]
    for name in ("sepsis", "after cardiac arrest", "after respiratory arrest")
}

INPUTS = (
    *(f"{name}_{side}" for name in (*BANDS, "bicarbonate") for side in ("min", "max")),
    *("aado2_high_oxygen", "pao2_low_oxygen", "gcs", "age", *CHRONIC_HEALTH),
    *("acute_renal_failure", "admission_type", "apache_diagnosis"),
)


def apache2(table: pd.DataFrame) -> Score:
    """Score a table of worst values that has INPUTS."""
    readings = {name: banded(table, name, bands) for name, bands in BANDS.items()}
    no_gas = table["ph_min"].isna().to_numpy()
    readings["ph"] += [
        replace(reading, points=np.where(no_gas, reading.points, np.nan))
        for reading in banded(table, "bicarbonate", BICARBONATE)
    ]
    renal_failure = table["acute_renal_failure"].to_numpy(float)
    readings["creatinine"] = [
        replace(reading, points=reading.points * np.where(renal_failure > 0, 2, 1))
        for reading in readings["creatinine"]
    ]
    gcs = table["gcs"].to_numpy()
    readings["gcs"] = [Reading("gcs", gcs, np.ceil(15 - gcs))]
    readings["age"] = banded(table, "age", AGE, "age")
    components = {name: Component(VARIABLES[name].label, found) for name, found in readings.items()}
    components["oxygenation"] = Component(
        "Oxygenation",
        banded(table, "aado2", GRADIENT, "aado2_high_oxygen")
        + banded(table, "pao2", PAO2, "pao2_low_oxygen"),
    )
    chronic_points = np.where(table["admission_type"] == "scheduled_surgical", 2, 5)
    components["chronic_health"] = Component(
        "Chronic health", [flagged(table, name, chronic_points) for name in CHRONIC_HEALTH]
    )

    undiagnosed = table["apache_diagnosis"].isna().to_numpy()
    notes = {
        "No diagnosis: APACHE II's risk has no diagnostic weight": undiagnosed,
        "The diagnosis is not in APACHE II's list for this admission type, so it has no weight": (
            ~undiagnosed & np.isnan(diagnostic_weight(table))
        ),
        "Acute renal failure not stated: APACHE II's creatinine points were not doubled": (
            np.isnan(renal_failure) & (table["creatinine_max"].to_numpy() >= 1.5)
        ),
    }
    return Score("APACHE II", components, notes)


def diagnostic_weight(table: pd.DataFrame) -> np.ndarray:
    """The weight from the list that fits the admission type, NaN where there is none."""
    codes, diagnoses = pd.factorize(table["apache_diagnosis"], use_na_sentinel=False)
    after_surgery, otherwise = (
        np.array([weights.get(diagnosis, np.nan) for diagnosis in diagnoses])[codes]
        for weights in (_WEIGHTS_AFTER_SURGERY, NONOPERATIVE_WEIGHTS)
    )
    surgical = table["admission_type"].isin(["scheduled_surgical", "unscheduled_surgical"])
    return np.where(surgical, after_surgery, otherwise)


def apache2_risk(total: np.ndarray, table: pd.DataFrame) -> np.ndarray:
    """Hospital mortality by the published equation."""
    emergency = (table["admission_type"] == "unscheduled_surgical").to_numpy()
    weight = np.nan_to_num(diagnostic_weight(table))
    return logistic(-3.517 + 0.146 * total + 0.603 * emergency + weight)


def _ratio_unused(table: pd.DataFrame, *, with_pao2: bool) -> np.ndarray:
    columns = ("pao2_min", "pao2_fio2_min", "pao2_low_oxygen", "aado2_high_oxygen")
    pao2, ratio, low, high = (~np.isnan(table[column].to_numpy()) for column in columns)
    return ratio & ~low & ~high & (pao2 == with_pao2)


_NEEDS_GAS = "APACHE II's oxygenation needs PaO2, FiO2 and, from FiO2 0.5, PaCO2 of one gas"
_NOT_RATIO = "APACHE II scores oxygenation from PaO₂ and FiO₂, not their ratio"

APACHE2 = Published(
    "apache2",
    "APACHE II",
    1985,
    71,
    apache2,
    "#009E73",
    "diamond",
    variables=(*BANDS, "bicarbonate", "gcs", "age", "admission_type", *CHRONIC_HEALTH),
    modifiers=("acute_renal_failure", "apache_diagnosis"),
    equation=apache2_risk,
    inputs=INPUTS,
    unscored=lambda table: {_NEEDS_GAS: _ratio_unused(table, with_pao2=True)},
    hints=lambda table: {_NOT_RATIO: _ratio_unused(table, with_pao2=False)},
)
