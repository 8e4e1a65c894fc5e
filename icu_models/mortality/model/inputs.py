"""SICULA's inputs: SAPS II's 17 variables, ventilation apart from PaO2/FiO2, and optional ones."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from icu_models.clinical.vasopressors import EQUIVALENT
from icu_models.variables.dictionary import VARIABLES
from icu_models.variables.variable import Kind, Variable

# What every file of design version 1 was trained on. Never edit it: build new designs beside it.
DESIGN_1 = json.loads(Path(__file__).with_name("design-1.json").read_text(encoding="utf-8"))
PAPER_DESIGN = DESIGN_1 | {
    "inputs": [
        one | {"optional": False, "only_if": "ventilated" if one["name"] == "pao2_fio2" else None}
        for one in DESIGN_1["inputs"]
    ],
    "weights": [],
}
"""The same, in today's layout."""

POSSIBLE_INPUTS = VARIABLES | {
    EQUIVALENT: replace(VARIABLES["norepinephrine"], name=EQUIVALENT, label="Vasopressor dose")
}

Values = dict[str, np.ndarray]
"""A number per stay for each column. A choice is its place among the input's choices."""


@dataclass(frozen=True)
class Input:
    """One variable, and the first-day columns through which it can raise the risk."""

    name: str
    normal: float | str
    """The harmless value. For age and admission type, it is only the reference patient's."""
    low: str | None
    high: str | None
    choices: Sequence[str]
    optional: bool = False
    """Beyond the paper's form, which is complete without it."""
    only_if: str | None = None
    """A yes/no column. Where that is no, an empty value is normal and not unknown."""

    @property
    def variable(self) -> Variable:
        return POSSIBLE_INPUTS[self.name]

    @property
    def label(self) -> str:
        return self.variable.label

    @property
    def unit(self) -> str:
        return self.variable.unit

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(column for column in (self.low, self.high) if column)

    @property
    def is_number(self) -> bool:
        return bool(self.variable.possible)

    @property
    def is_physiology(self) -> bool:
        return self.variable.kind in (Kind.MEASUREMENT, Kind.VOLUME)

    @property
    def normal_number(self) -> float:
        return float(self.choices.index(self.normal) if self.choices else self.normal)

    def given(self, table: pd.DataFrame) -> Values:
        """Its columns of a first-day table, NaN where not measured."""
        if self.choices:
            rows, distinct = pd.factorize(table[self.columns[0]], use_na_sentinel=False)
            codes = pd.Index(self.choices).get_indexer(distinct)[rows]
            return {self.columns[0]: np.where(codes < 0, np.nan, codes)}
        found = [table[column].to_numpy(dtype=float, na_value=np.nan) for column in self.columns]
        # A lone lowest or highest value is both.
        low, high = np.fmin(found[0], found[-1]), np.fmax(found[0], found[-1])
        return {self.columns[0]: low, self.columns[-1]: high}

    def unknown(self, values: Values) -> np.ndarray:
        empty = np.isnan(values[self.columns[0]])
        return empty & (values[self.only_if] != 0) if self.only_if else empty

    def completed(self, values: Values) -> Values:
        """With the normal value in each gap."""
        normal = self.normal_number
        filled = {
            name: np.where(np.isnan(values[name]), normal, values[name]) for name in self.columns
        }
        if self.low and self.high:
            # A lone heart rate of 130 is the day's worst, and does not say that it was never lower.
            filled[self.low] = np.minimum(filled[self.low], normal)
            filled[self.high] = np.maximum(filled[self.high], normal)
        for place, choice in enumerate(self.choices):
            filled[f"{self.name}={choice}"] = filled[self.columns[0]] == place
        return filled


INPUTS = {one["name"]: Input(**one) for one in PAPER_DESIGN["inputs"]}
"""The paper's form. To run a model, use the inputs of its own design."""
