"""SOFA, 0 to 24, on the worst values of 24 hours.

Vincent and others, Intensive Care Med 1996;22:707. doi:10.1007/BF01709751
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from icu_models.clinical.scores.score import (
    Bands,
    Component,
    Published,
    Score,
    above,
    banded,
    in_si,
)
from icu_models.variables.dictionary import UNGRADED_VASOPRESSORS

RATIO_WITH_SUPPORT = Bands((100, 200, 300, 400), (4, 3, 2, 1, 0))
RATIO = Bands((300, 400), (2, 1, 0))
PLATELETS = Bands((20, 50, 100, 150), (4, 3, 2, 1, 0))
BILIRUBIN = Bands(
    (1.2, 2, 6, 12),
    (0, 1, 2, 3, 4),
    si_cuts=(*(in_si("bilirubin", cut) for cut in (20, 33, 102)), above(in_si("bilirubin", 204))),
)
MEAN_PRESSURE = Bands((70,), (1, 0))
DRUGS = {
    "norepinephrine": Bands((above(0.1),), (3, 4)),
    "epinephrine": Bands((above(0.1),), (3, 4)),
    "dopamine": Bands((above(5), above(15)), (2, 3, 4)),
    "dobutamine": Bands((), (2,)),
    **dict.fromkeys(UNGRADED_VASOPRESSORS, Bands((), (2,))),
}
GCS = Bands((6, 10, 13, 15), (4, 3, 2, 1, 0))
CREATININE = Bands(
    (1.2, 2, 3.5, 5),
    (0, 1, 2, 3, 4),
    si_cuts=(*(in_si("creatinine", c) for c in (110, 171, 300)), above(in_si("creatinine", 440))),
)
URINE = Bands((200, 500), (4, 3, 0))

INPUTS = (
    *("pao2_fio2_min", "pao2_fio2_supported", "platelets_min", "bilirubin_max", "bilirubin_si"),
    *("mean_arterial_pressure_min", *(f"{drug}_max" for drug in DRUGS), "dose_unknown", "gcs"),
    *("creatinine_max", "creatinine_si", "urine_per_day"),
)


def sofa(table: pd.DataFrame) -> Score:
    """Score a table of worst values that has INPUTS."""
    circulation = _cardiovascular(table)
    components = {
        "respiratory": _respiratory(table),
        "coagulation": Component(
            "Coagulation", banded(table, "platelets", PLATELETS, "platelets_min")
        ),
        "liver": Component("Liver", banded(table, "bilirubin", BILIRUBIN, "bilirubin_max")),
        "cardiovascular": circulation,
        "neurological": Component("Neurological", banded(table, "gcs", GCS, "gcs")),
        "renal": _renal(table),
    }
    could_be_higher = circulation.points < 4
    newer_drug = np.any([table[f"{drug}_max"].to_numpy() > 0 for drug in UNGRADED_VASOPRESSORS], 0)
    notes = {
        "A running drug's dose is unknown: SOFA is at least this": (
            table["dose_unknown"].to_numpy(bool) & could_be_higher
        ),
        "A vasopressor outside SOFA's 1996 table scores at least 2, as an extension of it": (
            newer_drug & could_be_higher
        ),
    }
    return Score("SOFA", components, notes)


def _respiratory(table: pd.DataFrame) -> Component:
    supported = banded(table, "pao2_fio2", RATIO_WITH_SUPPORT, "pao2_fio2_supported")
    return Component("Respiratory", banded(table, "pao2_fio2", RATIO, "pao2_fio2_min") + supported)


def _cardiovascular(table: pd.DataFrame) -> Component:
    readings = banded(table, "mean_arterial_pressure", MEAN_PRESSURE, "mean_arterial_pressure_min")
    for drug, bands in DRUGS.items():
        if (running := table[f"{drug}_max"].to_numpy() > 0).any():
            (dose,) = banded(table, drug, bands, f"{drug}_max")
            readings.append(replace(dose, points=np.where(running, dose.points, np.nan)))
    return Component("Cardiovascular", readings)


def _renal(table: pd.DataFrame) -> Component:
    creatinine = banded(table, "creatinine", CREATININE, "creatinine_max")
    return Component("Renal", creatinine + banded(table, "urine_output", URINE, "urine_per_day"))


SOFA = Published(
    "sofa",
    "SOFA",
    1996,
    24,
    sofa,
    "#CC79A7",
    "triangle-up",
    variables=(
        *("pao2_fio2", "ventilated", "platelets", "bilirubin", "mean_arterial_pressure", "gcs"),
        *("creatinine", "urine_output"),
    ),
    modifiers=(*DRUGS, "renal_replacement"),
    inputs=INPUTS,
    by_organ=True,
)
