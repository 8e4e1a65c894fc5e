"""The zeros of an admission row that are an arrest. Any other is a lost signal, and impossible."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from icu_models.readers.tables.table import Table
from icu_models.variables.dictionary import ARREST_SIGNS, VARIABLES

_SIGNS = (*ARREST_SIGNS, "diastolic_bp")


@contextmanager
def arrests_spared(tables: list[Table]) -> Iterator[None]:
    """Keep those zeros out of sight while the values are checked."""
    spared = [
        (field, (field.values == 0) & arrested[field.rows])
        for table in tables
        if table.is_stay_per_row and (arrested := _arrested(table)).any()
        for field in table.fields
        if field.name in _SIGNS
    ]
    for field, cells in spared:
        field.values[cells] = np.nan
    yield
    for field, cells in spared:
        field.values[cells] = 0


def _arrested(table: Table) -> np.ndarray:
    """Rows that say so, and rows with no pulse and no pressure that use 0 for nothing else."""
    stated, pulseless, no_pressure, other_zero = np.zeros((4, len(table.sheet)), bool)
    for field in table.fields:
        if field.name == "zero_is_arrest":
            stated[field.rows] |= field.values == 1
        elif field.name == "heart_rate":
            pulseless[field.rows] |= field.values == 0
        elif field.name in ("systolic_bp", "mean_arterial_pressure"):
            no_pressure[field.rows] |= field.values == 0
        elif field.name not in _SIGNS and VARIABLES[field.name].impossible(0):
            other_zero[field.rows] |= field.values == 0
    return stated | pulseless & no_pressure & ~other_zero
