"""Why one patient has the bedside risk that they have. All of it is association, not effect."""

from dataclasses import dataclass
from functools import cache
from itertools import count

import numpy as np
import pandas as pd

from icu_models.errors import Refusal
from icu_models.mortality.model.inputs import POSSIBLE_INPUTS, Input, Values
from icu_models.mortality.model.sicula import NO_PHYSIOLOGY, SiculaModel

CURVE_POINTS = 60


@cache
def balanced_ranks(inputs: int) -> np.ndarray:
    """Orders in which to change the inputs: each comes before any other as often as after it."""
    # Multiplying by any stride permutes the numbers below a prime.
    prime = next(n for n in count(inputs + 1) if all(n % factor for factor in range(2, n)))
    places = np.outer(np.arange(1, prime), np.arange(1, inputs + 1)) % prime
    return places.argsort(axis=1).argsort(axis=1)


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
        variable = POSSIBLE_INPUTS[self.name]
        if not variable.possible:
            return (
                f"{self.label}: the training data had almost no such patients, so the effect rests "
                "on its weight in SAPS II or APACHE II."
            )
        unit = f" {variable.unit}".rstrip()
        return (
            f"{self.label} of {self.value:g}{unit} is outside the range of the training data "
            f"({self.low:g} to {self.high:g}{unit}), so this risk is less certain."
        )


def explain(model: SiculaModel, patient: pd.DataFrame) -> Explanation:
    """Shapley values over fixed orders: turn the reference into the patient an input at a time,
    and credit each input with the mean change in risk at its turn.

    The reference leaves the optional inputs out, so one that this patient lacks too gets nothing.
    An unknown input of the paper's gets its average's rise over normal.
    """
    values, inputs = _one_patient(model, patient), model.design.inputs
    if model.design.lacks_physiology(patient)[0]:
        raise Refusal(f"{NO_PHYSIOLOGY}.")
    ranks, turns = balanced_ranks(len(inputs)), np.arange(len(inputs) + 1)
    changed = (ranks[:, None, :] < turns[:, None]).reshape(-1, len(inputs))
    mixed = {
        column: np.where(
            changed[:, place], values[column], np.nan if one.optional else one.normal_number
        )
        for place, one in enumerate(inputs.values())
        for column in one.columns
    }
    paths = model.risk_of(mixed).reshape(len(ranks), len(turns))
    steps = np.take_along_axis(np.diff(paths, axis=1), ranks, axis=1)
    contributions = pd.Series(steps.mean(axis=0), list(inputs), name="contribution")
    ranked = contributions.sort_values(key=np.abs, ascending=False, kind="stable")
    reference = (
        f"a {inputs['age'].normal:.0f}-year-old {inputs['admission_type'].normal} patient with "
        "normal values, not ventilated, and with no chronic disease"
    )
    return Explanation(reference, float(paths[0, 0]), float(paths[0, -1]), ranked)


def risk_curve(model: SiculaModel, patient: pd.DataFrame, name: str) -> pd.DataFrame:
    """The risk had input `name` been each of a range of single values, with all else fixed."""
    inputs = model.design.inputs
    if name not in inputs:
        raise Refusal(f"SICULA has no input called {name}. Choose from {', '.join(inputs)}.")
    values, one = _one_patient(model, patient), inputs[name]
    tried = _values_to_try(model, one, np.concatenate([values[column] for column in one.columns]))
    varied = {column: np.repeat(value, len(tried)) for column, value in values.items()}
    risk = model.risk_of(varied | dict.fromkeys(one.columns, tried))
    return pd.DataFrame({"value": one.choices or tried, "risk": risk})


def out_of_range(model: SiculaModel, patient: pd.DataFrame) -> list[OutOfRange]:
    values, found = _one_patient(model, patient), []
    for name, one in model.design.inputs.items():
        low, high = model.ranges[name]
        given = sorted({float(values[column][0]) for column in one.columns})
        beyond = [value for value in given if value < low or value > high]
        found += [OutOfRange(name, one.label, value, low, high) for value in beyond]
    return found


def _one_patient(model: SiculaModel, patient: pd.DataFrame) -> Values:
    if len(patient) != 1:
        raise Refusal(f"An explanation is for one patient, but {len(patient)} were given.")
    return model.design.given(patient)


def _values_to_try(model: SiculaModel, one: Input, own: np.ndarray) -> np.ndarray:
    if not one.is_number:
        return np.arange(len(one.choices) or 2, dtype=float)
    if one.name == "gcs":
        return np.arange(3.0, 16.0)
    grades = [grade for grade in model.design.grades.values() if grade.column in one.columns]
    knots = [knot for grade in grades for knot in grade.knots] or [one.normal_number]
    marked = np.append(knots, own[~np.isnan(own)])
    return np.union1d(marked, np.linspace(marked.min(), marked.max(), CURVE_POINTS))
