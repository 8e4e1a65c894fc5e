"""SICULA's inputs: SAPS II's 17 variables, with ventilation apart from PaO2/FiO2."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from icu_models.variables.dictionary import VARIABLES

ADMISSION_TYPES = VARIABLES["admission_type"].choices


@dataclass(frozen=True)
class Input:
    """One variable, and the first-day columns through which it can raise the risk."""

    name: str
    normal: float | str
    """What stands in when it was not measured."""
    low: str | None = None
    high: str | None = None

    @property
    def label(self) -> str:
        return VARIABLES[self.name].label

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(column for column in (self.low, self.high) if column)

    @property
    def is_number(self) -> bool:
        return bool(VARIABLES[self.name].possible)


def _measurement(name: str, low: str | None = None, high: str | None = None) -> Input:
    normal = VARIABLES[name].normal
    assert normal is not None
    return Input(name, normal, low, high)


def _two_sided(name: str) -> Input:
    return _measurement(name, f"{name}_min", f"{name}_max")


def _flag(name: str) -> Input:
    return Input(name, 0.0, high=name)


INPUTS = {
    one.name: one
    for one in (
        # Age has no normal, and no stay is scored without it. This is the reference patient's.
        Input("age", 40.0, high="age"),
        Input("admission_type", "medical", high="admission_type"),
        _measurement("gcs", low="gcs"),
        _two_sided("heart_rate"),
        _two_sided("systolic_bp"),
        _two_sided("temperature"),
        _flag("ventilated"),
        _measurement("pao2_fio2", low="pao2_fio2_min"),
        _measurement("urine_output", low="urine_per_day"),
        _measurement("bun", high="bun_max"),
        _two_sided("wbc"),
        _two_sided("potassium"),
        _two_sided("sodium"),
        _two_sided("bicarbonate"),
        _measurement("bilirubin", high="bilirubin_max"),
        _flag("aids"),
        _flag("metastatic_cancer"),
        _flag("hematologic_malignancy"),
    )
}

Values = dict[str, np.ndarray]
"""A number per stay for each input column. An admission type is its place in ADMISSION_TYPES."""


def given_values(table: pd.DataFrame) -> Values:
    """The inputs of a first-day table, NaN where not measured."""
    values: Values = {}
    for one in INPUTS.values():
        columns = [as_numbers(one, table[column]) for column in one.columns]
        # A lone lowest or highest value is both.
        values[one.columns[0]] = np.fmin(columns[0], columns[-1])
        values[one.columns[-1]] = np.fmax(columns[0], columns[-1])
    return values


def as_numbers(one: Input, column: pd.Series) -> np.ndarray:
    if one.name != "admission_type":
        return column.to_numpy(dtype=float, na_value=np.nan)
    codes = pd.Index(ADMISSION_TYPES).get_indexer(column)
    return np.where(codes < 0, np.nan, codes)


NORMAL_VALUES = {
    column: float(ADMISSION_TYPES.index(one.normal) if isinstance(one.normal, str) else one.normal)
    for one in INPUTS.values()
    for column in one.columns
}


def completed(values: Values) -> Values:
    """`values` with normal ones for the unmeasured, so that ordering a test is no signal."""
    return {
        column: np.where(np.isnan(values[column]), normal, values[column])
        for column, normal in NORMAL_VALUES.items()
    }


def unmeasured(values: Values) -> np.ndarray:
    """Stays by inputs: true where the input was not given."""
    return np.column_stack([np.isnan(values[one.columns[0]]) for one in INPUTS.values()])


def not_measured(table: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(unmeasured(given_values(table)), table.index, list(INPUTS))
