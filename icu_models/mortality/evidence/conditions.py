"""A cohort as it would be with less recorded: what the models meet outside a research database."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from icu_models.clinical.chart import Chart
from icu_models.clinical.first_day import first_day
from icu_models.mortality.model.design import BEDSIDE, extended_name
from icu_models.mortality.model.inputs import INPUTS
from icu_models.mortality.model.summaries import VITAL_SIGNS, WINDOWS, unscorable
from icu_models.mortality.training.blanking import COLUMN_GROUPS, USUAL_GROUPS, without
from icu_models.mortality.training.cohort import Cohort, Rows, first_day_designs
from icu_models.mortality.training.design import DESIGN
from icu_models.variables.records import Timelines

BLANKED_VARIABLES = 6  # of 17
LACKING = {
    "no GCS or urine": ("GCS", "urine"),
    "no blood gases or ventilation": ("oxygenation", "acid-base", "lactate", "ventilation"),
    "vital signs only": tuple(name for name in COLUMN_GROUPS if name not in USUAL_GROUPS),
}
SPARSE_HOURS = 4
_BLOOD_TESTS = ("bun", "wbc", "potassium", "sodium", "bicarbonate", "bilirubin", "platelets")
_GASES = ("pao2_fio2", "lactate")
# Inputs that a whole export may lack.
GAP_PATTERNS = {
    "the paper's 17 variables alone": DESIGN.optional,
    "no GCS": ("gcs",),
    "no urea": ("bun",),
    "no gases, urine or blood tests": (*_GASES, "urine_output", *_BLOOD_TESTS),
    "no GCS, urine, gases, urea or bilirubin": ("gcs", "urine_output", *_GASES, "bun", "bilirubin"),
}


@dataclass(frozen=True, eq=False)
class Condition:
    label: str
    designs: dict[str, Rows]


def a_third_blanked(table: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Each stay loses its own six of the 17 variables, but never its age."""
    names = [name for name in INPUTS if name not in ("age", "ventilated")]
    ranks = np.random.default_rng(seed).random((len(table), len(names))).argsort(axis=1)
    return _blanked(table, dict(zip(names, (ranks < BLANKED_VARIABLES).T, strict=True)))


def gap_conditions(table: pd.DataFrame) -> list[Condition]:
    everyone = np.ones(len(table), bool)
    return [
        first_day_condition(label, _blanked(table, dict.fromkeys(names, everyone)))
        for label, names in GAP_PATTERNS.items()
    ]


def _blanked(table: pd.DataFrame, lacking: dict[str, np.ndarray]) -> pd.DataFrame:
    blanked = table.copy()
    for name, lost in lacking.items():
        # SAPS II reads some variables from other columns than SICULA does.
        also = ["pao2_fio2_supported"] if name == "pao2_fio2" else []
        for column in (*DESIGN.inputs[name].columns, *also):
            blanked[column] = blanked[column].mask(lost)
    return blanked


def one_value_each(table: pd.DataFrame) -> pd.DataFrame:
    """Of a lowest and a highest value, only the one further from normal: what most people type."""
    single = table.copy()
    for one in DESIGN.inputs.values():
        if one.low and one.high:
            low, high = table[one.low], table[one.high]
            single[one.low] = single[one.high] = low.where(
                one.normal - low > high - one.normal, high
            )
    return single


def first_day_condition(label: str, table: pd.DataFrame) -> Condition:
    designs, scored = first_day_designs(table), ~DESIGN.lacks_physiology(table)
    return Condition(label, {name: designs[name].where(scored) for name in (BEDSIDE, "sl2_risk")})


def timeline_conditions(cohort: Cohort) -> list[Condition]:
    timelines, everyone = cohort.records, np.ones(len(cohort), bool)
    windows = [hours for hours in WINDOWS if extended_name(hours) in cohort.designs]
    if not (windows and isinstance(timelines, Timelines)):
        return []

    def condition(label: str, version: Timelines) -> Condition:
        chart, table, designs = Chart(version), first_day(version), {}
        for hours in windows:
            name = extended_name(hours)
            design = Rows.of(DESIGN.matrix(name, DESIGN.window(chart, table, hours)))
            designs[name] = design.where(unscorable(chart, hours) == "")
        return Condition(label, designs)

    return [
        *(
            condition(label, without(timelines, dict.fromkeys(groups, everyone)))
            for label, groups in LACKING.items()
        ),
        condition(f"vital signs every {SPARSE_HOURS} hours", _sparse(timelines)),
    ]


def _sparse(timelines: Timelines) -> Timelines:
    observations = dict(timelines.observations)
    for name in observations.keys() & VITAL_SIGNS:
        frame = observations[name]
        repeats = frame[["stay"]].assign(round=frame["hours"] // SPARSE_HOURS).duplicated()
        observations[name] = frame[~repeats].reset_index(drop=True)
    return replace(timelines, observations=observations)
