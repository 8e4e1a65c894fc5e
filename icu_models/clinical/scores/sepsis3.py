"""Sepsis and septic shock at each hour, by the third consensus definitions.

Singer and others, JAMA 2016;315:801. doi:10.1001/jama.2016.0287
"""

import numpy as np

from icu_models.clinical.chart import Chart
from icu_models.clinical.infection import Infection
from icu_models.clinical.series import Points, Series
from icu_models.variables.dictionary import VARIABLES

STATES = ("none", "sepsis", "septic_shock", "unknown")
NONE, SEPSIS, SHOCK, UNKNOWN = range(len(STATES))
LOWEST_SOFA = 2  # over a baseline of 0
HIGH_LACTATE = 2


def sepsis3(chart: Chart, grid: Points, infection: Infection, sofa: np.ndarray) -> np.ndarray:
    """An index into STATES for each hour. `sofa` is that of the preceding 24 hours, or NaN."""
    sepsis = infection.present & (sofa >= LOWEST_SOFA)
    supported = infection.present & chart.vasopressor_running(grid)
    begins = sepsis & supported & (current_lactate(chart, grid) > HIGH_LACTATE)
    shock = _hours_since(grid, begins) < np.nan_to_num(_hours_since(grid, ~supported), nan=np.inf)
    unknown = ~infection.known[grid.stay] | np.isnan(sofa)
    return np.select([shock, unknown, sepsis], [SHOCK, UNKNOWN, SEPSIS], NONE).astype(np.int8)


def current_lactate(chart: Chart, points: Points) -> np.ndarray:
    return chart.series("lactate").latest(points, VARIABLES["lactate"].valid_hours or 0)


def _hours_since(grid: Points, happened: np.ndarray) -> np.ndarray:
    return Series(grid.stay, grid.hours, happened).where(happened).age(grid)
