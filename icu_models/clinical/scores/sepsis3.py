"""Sepsis and septic shock at each hour, by the third consensus definitions.

Singer and others, JAMA 2016;315:801. doi:10.1001/jama.2016.0287
"""

from dataclasses import replace

import numpy as np

from icu_models.clinical.chart import Chart
from icu_models.clinical.infection import Infection
from icu_models.clinical.series import Points, Series
from icu_models.clinical.spans import Spans
from icu_models.clinical.vasopressors import EQUIVALENT
from icu_models.variables.dictionary import VARIABLES
from icu_models.variables.variable import tidy

STATES = ("none", "sepsis", "septic_shock", "unknown")
NONE, SEPSIS, SHOCK, UNKNOWN = range(len(STATES))
LOWEST_SOFA = 2  # over a baseline of 0
HIGH_LACTATE = 2
PAUSE_HOURS = 1


def sepsis3(chart: Chart, grid: Points, infection: Infection, sofa: np.ndarray) -> np.ndarray:
    """An index into STATES for each hour. `sofa` is that of the preceding 24 hours, or NaN."""
    sepsis = infection.present & (sofa >= LOWEST_SOFA)
    shock = in_shock(chart, grid, sepsis)
    unknown = ~infection.known[grid.stay] | np.isnan(sofa)
    return np.select([shock, unknown, sepsis], [SHOCK, UNKNOWN, SEPSIS], NONE).astype(np.int8)


def in_shock(chart: Chart, grid: Points, eligible: np.ndarray | bool = True) -> np.ndarray:
    """From a vasopressor with a high lactate, for as long as one runs."""
    supported = eligible & (_without_pauses(chart.spans(EQUIVALENT)).at(grid) > 0)
    begins = supported & (current_lactate(chart, grid) > HIGH_LACTATE)
    return _hours_since(grid, begins) < np.nan_to_num(_hours_since(grid, ~supported), nan=np.inf)


def current_lactate(chart: Chart, points: Points) -> np.ndarray:
    return chart.series("lactate").latest(points, VARIABLES["lactate"].valid_hours or 0)


def _without_pauses(spans: Spans) -> Spans:
    """A change of syringe or of drug that happens to fall on the hour must not end shock."""
    restart = np.roll(spans.start, -1)
    pause = np.where(np.diff(spans.stay, append=-1) == 0, tidy(restart - spans.end), np.inf)
    return replace(spans, end=np.where(pause < PAUSE_HOURS, restart, spans.end))


def _hours_since(grid: Points, happened: np.ndarray) -> np.ndarray:
    return Series(grid.stay, grid.hours, happened).where(happened).age(grid)
