"""SICULA's inputs: SAPS II's 17 variables, with ventilation apart from PaO2/FiO2."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from icu_models.variables.dictionary import VARIABLES

# What every file of design version 1 was trained on. Never edit it: build new designs beside it.
DESIGN_1 = json.loads(Path(__file__).with_name("design-1.json").read_text(encoding="utf-8"))

Values = dict[str, np.ndarray]
"""A number per stay for each column. A choice is its place among the input's choices."""


@dataclass(frozen=True)
class Input:
    """One variable, and the first-day columns through which it can raise the risk."""

    name: str
    normal: float | str
    """What stands in when it was not measured. For age, it is only the reference patient's."""
    low: str | None
    high: str | None
    choices: Sequence[str]

    @property
    def label(self) -> str:
        return VARIABLES[self.name].label

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(column for column in (self.low, self.high) if column)

    @property
    def is_number(self) -> bool:
        return bool(VARIABLES[self.name].possible)

    @property
    def normal_number(self) -> float:
        return float(self.choices.index(self.normal) if self.choices else self.normal)

    def given(self, table: pd.DataFrame) -> Values:
        """Its columns of a first-day table, NaN where not measured."""
        if self.choices:
            codes = pd.Index(self.choices).get_indexer(table[self.columns[0]])
            return {self.columns[0]: np.where(codes < 0, np.nan, codes)}
        found = [table[column].to_numpy(dtype=float, na_value=np.nan) for column in self.columns]
        # A lone lowest or highest value is both.
        low, high = np.fmin(found[0], found[-1]), np.fmax(found[0], found[-1])
        return {self.columns[0]: low, self.columns[-1]: high}

    def completed(self, values: Values) -> Values:
        """With the normal value for the unmeasured, so that ordering a test is no signal."""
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


INPUTS = {one["name"]: Input(**one) for one in DESIGN_1["inputs"]}
"""The paper's form. To run a model, use the inputs of its own design."""


def not_measured(table: pd.DataFrame) -> pd.DataFrame:
    gaps = {name: np.isnan(one.given(table)[one.columns[0]]) for name, one in INPUTS.items()}
    return pd.DataFrame(gaps, table.index)
