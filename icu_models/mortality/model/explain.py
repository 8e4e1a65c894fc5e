"""Why one patient has the bedside risk that they have. All of it is association, not effect."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from icu_models.errors import Refusal
from icu_models.mortality.model.grades import SIDES
from icu_models.mortality.model.inputs import (
    ADMISSION_TYPES,
    INPUTS,
    NORMAL_VALUES,
    Values,
    completed,
    given_values,
)
from icu_models.mortality.model.sicula import SiculaModel
from icu_models.variables.dictionary import VARIABLES

REFERENCE = (
    f"a {INPUTS['age'].normal:.0f}-year-old {INPUTS['admission_type'].normal} patient with normal "
    "values, not ventilated, and with no chronic disease"
)
CURVE_POINTS = 60


def _balanced_ranks() -> np.ndarray:
    """Orders in which to change the inputs: each input takes each place equally often, and comes
    before any other as often as after it."""
    modulus = len(INPUTS) + 1  # a prime, so that multiplying by any stride permutes
    places = np.arange(1, modulus)
    return np.outer(places, places) % modulus - 1


RANKS = _balanced_ranks()


@dataclass(frozen=True, eq=False)
class Explanation:
    reference: str
    reference_risk: float
    risk: float
    contributions: pd.Series
    """By input, largest first: `reference_risk` plus these is `risk`."""


@dataclass(frozen=True)
class OutOfRange:
    """An input beyond what the model learnt from, in its default unit."""

    name: str
    label: str
    value: float
    low: float
    high: float

    @property
    def sentence(self) -> str:
        if not INPUTS[self.name].is_number:
            return (
                f"{self.label}: the training data had almost no such patients, so the effect rests "
                "on the published SAPS II points."
            )
        unit = f" {VARIABLES[self.name].unit}".rstrip()
        return (
            f"{self.label} of {self.value:g}{unit} is outside the range of the training data "
            f"({self.low:g} to {self.high:g}{unit}), so this risk is less certain."
        )


def explain(model: SiculaModel, patient: pd.DataFrame) -> Explanation:
    """Shapley values over fixed orders: turn the reference into the patient an input at a time,
    and credit each input with the mean change in risk at its turn."""
    values = completed(_one_patient(patient))
    turns = np.arange(len(INPUTS) + 1)
    changed = (RANKS[:, None, :] < turns[:, None]).reshape(-1, len(INPUTS))
    mixed = {
        column: np.where(changed[:, place], values[column], NORMAL_VALUES[column])
        for place, one in enumerate(INPUTS.values())
        for column in one.columns
    }
    paths = model.risk_of(mixed).reshape(len(RANKS), len(turns))
    steps = np.take_along_axis(np.diff(paths, axis=1), RANKS, axis=1)
    contributions = pd.Series(steps.mean(axis=0), list(INPUTS), name="contribution")
    ranked = contributions.sort_values(key=np.abs, ascending=False, kind="stable")
    return Explanation(REFERENCE, float(paths[0, 0]), float(paths[0, -1]), ranked)


def risk_curve(model: SiculaModel, patient: pd.DataFrame, name: str) -> pd.DataFrame:
    """The risk had input `name` been each of a range of single values, with all else fixed."""
    if name not in INPUTS:
        raise Refusal(f"SICULA has no input called {name}. Choose from {', '.join(INPUTS)}.")
    values, one = _one_patient(patient), INPUTS[name]
    tried = _values_to_try(name, np.concatenate([values[column] for column in one.columns]))
    varied = {column: np.repeat(value, len(tried)) for column, value in values.items()}
    risk = model.risk_of(varied | dict.fromkeys(one.columns, tried))
    shown = ADMISSION_TYPES if name == "admission_type" else tried
    return pd.DataFrame({"value": shown, "risk": risk})


def out_of_range(model: SiculaModel, patient: pd.DataFrame) -> list[OutOfRange]:
    values, found = _one_patient(patient), []
    for name, one in INPUTS.items():
        low, high = model.ranges[name]
        given = sorted({float(values[column][0]) for column in one.columns})
        beyond = [value for value in given if value < low or value > high]
        found += [OutOfRange(name, one.label, value, low, high) for value in beyond]
    return found


def _one_patient(patient: pd.DataFrame) -> Values:
    if len(patient) != 1:
        raise Refusal(f"An explanation is for one patient, but {len(patient)} were given.")
    return given_values(patient)


def _values_to_try(name: str, own: np.ndarray) -> np.ndarray:
    if name == "admission_type":
        return np.arange(len(ADMISSION_TYPES), dtype=float)
    if not INPUTS[name].is_number:
        return np.array([0.0, 1.0])
    if name == "gcs":
        return np.arange(3.0, 16.0)
    knots = [knot for side in SIDES if side.name == name for knot in side.knots]
    marked = np.append(knots, own[~np.isnan(own)])
    return np.union1d(marked, np.linspace(marked.min(), marked.max(), CURVE_POINTS))
