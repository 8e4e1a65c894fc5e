"""SAPS II, 0 to 163, on the worst values of the first 24 hours.

Le Gall, Lemeshow and Saulnier, JAMA 1993;270:2957. doi:10.1001/jama.1993.03510240069035
"""

import numpy as np
import pandas as pd

from icu_models.clinical.scores.score import (
    Bands,
    Component,
    Published,
    Reading,
    Score,
    banded,
    flagged,
    in_si,
)
from icu_models.predictors.base import logistic
from icu_models.variables.dictionary import VARIABLES

BANDS = {
    "age": Bands((40, 60, 70, 75, 80), (0, 7, 12, 15, 16, 18)),
    "heart_rate": Bands((40, 70, 120, 160), (11, 2, 0, 4, 7)),
    "systolic_bp": Bands((70, 100, 200), (13, 5, 0, 2)),
    "temperature": Bands((39,), (0, 3)),
    "pao2_fio2": Bands(
        (100, 200), (11, 9, 6), si_cuts=(in_si("pao2_fio2", 13.3), in_si("pao2_fio2", 26.6))
    ),
    "urine_output": Bands((500, 1000), (11, 4, 0)),
    "bun": Bands((28, 84), (0, 6, 10), si_cuts=(in_si("bun", 60), in_si("bun", 180))),
    "wbc": Bands((1, 20), (12, 0, 3)),
    "potassium": Bands((3, 5), (3, 0, 3)),
    "sodium": Bands((125, 145), (5, 0, 1)),
    "bicarbonate": Bands((15, 20), (6, 3, 0)),
    "bilirubin": Bands((4, 6), (0, 4, 9)),
    "gcs": Bands((6, 9, 11, 14), (26, 13, 7, 5, 0)),
}
CHRONIC_DISEASE_POINTS = {"aids": 17, "hematologic_malignancy": 10, "metastatic_cancer": 9}
ADMISSION_POINTS = {"scheduled_surgical": 0, "medical": 6, "unscheduled_surgical": 8}

# Where only one value is scored; the others take the worse of their lowest and highest.
_COLUMNS = {
    "age": ["age"],
    "temperature": ["temperature_max"],
    "pao2_fio2": ["pao2_fio2_supported"],
    "urine_output": ["urine_per_day"],
    "bun": ["bun_max"],
    "bicarbonate": ["bicarbonate_min"],
    "bilirubin": ["bilirubin_max"],
    "gcs": ["gcs"],
}


def saps2(table: pd.DataFrame) -> Score:
    """Score a first-day table."""
    readings = {
        name: banded(table, name, bands, *_COLUMNS.get(name, ())) for name, bands in BANDS.items()
    }
    ventilated = table["ventilated"].to_numpy()
    unsupported = Reading("ventilated", ventilated, np.where(ventilated == 0, 0, np.nan))
    readings["pao2_fio2"].append(unsupported)
    components = {name: Component(VARIABLES[name].label, found) for name, found in readings.items()}

    diseases = [flagged(table, name, points) for name, points in CHRONIC_DISEASE_POINTS.items()]
    components["chronic_disease"] = Component("Chronic disease", diseases)
    admission = table["admission_type"]
    points = np.select(
        [admission == kind for kind in ADMISSION_POINTS], list(ADMISSION_POINTS.values()), np.nan
    )
    components["admission_type"] = Component(
        "Admission type",
        [Reading("admission_type", admission.to_numpy(object), points)],
        if_missing=ADMISSION_POINTS["medical"],
    )
    no_gas = (ventilated > 0) & components["pao2_fio2"].missing
    notes = {
        "Ventilated with no PaO2/FiO2: SAPS II is at least 6 points too low": no_gas,
        "No admission type: counted as medical": np.isnan(points),
    }
    return Score("SAPS II", components, notes)


def saps2_risk(total: np.ndarray) -> np.ndarray:
    """Hospital mortality by the published equation."""
    return logistic(-7.7631 + 0.0737 * total + 0.9971 * np.log1p(total))


SAPS2 = Published(
    "saps2",
    "SAPS II",
    1993,
    163,
    saps2,
    "#E69F00",
    "square",
    variables=(*BANDS, "ventilated", *CHRONIC_DISEASE_POINTS, "admission_type"),
    equation=lambda total, _: saps2_risk(total),
)
