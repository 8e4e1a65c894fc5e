"""Timelines as they would be had the upload lacked some columns."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from icu_models.variables.dictionary import VASOPRESSORS
from icu_models.variables.records import Timelines

# Columns that an export tends to have or lack together. Heart rate and systolic pressure stay.
COLUMN_GROUPS = {
    "respiratory rate": ("respiratory_rate",),
    "diastolic and mean pressure": ("diastolic_bp", "mean_arterial_pressure"),
    "temperature": ("temperature",),
    "GCS": ("gcs", "gcs_eye", "gcs_verbal", "gcs_motor"),
    "urine": ("urine_output", "urine_daily", "urine_hours"),
    "oxygenation": ("pao2", "fio2", "pao2_fio2", "aado2"),
    "acid-base": ("paco2", "ph", "sao2"),
    "pulse oximetry": ("spo2",),
    "lactate": ("lactate",),
    "ventilation": ("ventilated",),
    "other treatment": ("renal_replacement", *VASOPRESSORS),
    "kidney tests": ("bun", "creatinine"),
    "electrolytes": ("sodium", "potassium", "bicarbonate"),
    "blood count": ("wbc", "platelets", "hematocrit"),
    "bilirubin": ("bilirubin",),
    "other tests": (
        *("glucose", "magnesium", "albumin", "ast", "alt", "alkaline_phosphatase", "troponin_i"),
        *("troponin_t", "inr", "ptt", "calcium", "phosphate", "chloride"),
    ),
    "admission type": ("admission_type",),
    "weight and sex": ("weight", "sex"),
}
# What even an export of vital signs alone tends to have.
USUAL_GROUPS = (
    *("respiratory rate", "diastolic and mean pressure", "temperature", "pulse oximetry"),
    *("admission type", "weight and sex"),
)


def without(timelines: Timelines, lacking: Mapping[str, np.ndarray]) -> Timelines:
    """`lacking` says, for groups of COLUMN_GROUPS, which stays lose them."""
    stays, observations = timelines.stays.copy(), dict(timelines.observations)
    for group, lost in lacking.items():
        for name in COLUMN_GROUPS[group]:
            for column in stays.columns.intersection([name, f"{name}_min", f"{name}_max"]):
                stays[column] = stays[column].mask(lost)
            if name in observations:
                frame = observations[name]
                observations[name] = frame[~lost[frame["stay"]]].reset_index(drop=True)
    return replace(timelines, stays=stays, observations=observations)


def thinned_at_random(timelines: Timelines, seed: int) -> Timelines:
    """Each stay loses its own share of the groups, from few to all but the usual ones."""
    random = np.random.default_rng(seed)
    share = random.uniform(0.1, 1.1, len(timelines.stays))
    chances = {group: share / 2 if group in USUAL_GROUPS else share for group in COLUMN_GROUPS}
    return without(timelines, {name: random.random(len(share)) < p for name, p in chances.items()})
