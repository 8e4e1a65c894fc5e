"""A point score with its working: components, the values behind them, and what was missing."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, reduce

import numpy as np
import pandas as pd

from icu_models.clinical.chart import Chart
from icu_models.clinical.series import Windows
from icu_models.clinical.worst import Columns
from icu_models.variables.dictionary import VARIABLES

Rules = dict[str, np.ndarray]
"""Sentences, each with the rows of a table that it applies to."""


Stated = Callable[[str], np.ndarray]
"""A column of the table of stays, by name."""


def above(cut: float) -> float:
    """A cut for a band that starts just over `cut`, not at it."""
    return float(np.nextafter(cut, np.inf))


def in_si(name: str, cut: float) -> float:
    """A cut printed in the variable's other unit, converted exactly as a reading in it is."""
    return float(next(unit for unit in VARIABLES[name].units if unit.si_cuts).to_default(cut))


@dataclass(frozen=True)
class Bands:
    """Gapless bands: `scores[i]` applies from `cuts[i - 1]` up to, not including, `cuts[i]`."""

    cuts: tuple[float, ...]
    scores: tuple[int, ...]
    si_cuts: tuple[float, ...] = ()

    def points(self, values: np.ndarray, si: np.ndarray | None = None) -> np.ndarray:
        """The points for each value, NaN where it is missing."""
        band = _band(self.cuts, values)
        if si is not None and self.si_cuts and si.any():
            band = np.where(si, _band(self.si_cuts, values), band)
        return np.where(np.isnan(values), np.nan, np.take(self.scores, band))


def _band(cuts: tuple[float, ...], values: np.ndarray) -> np.ndarray:
    """With so few cuts, comparing with each is quicker than a search."""
    return sum((values >= cut for cut in cuts), np.zeros(np.shape(values), np.int8))


@dataclass(frozen=True, eq=False)
class Reading:
    """One variable's claim on a component. `points` is NaN where it has none."""

    variable: str
    value: np.ndarray
    points: np.ndarray


def banded(table: pd.DataFrame, variable: str, bands: Bands, *columns: str) -> list[Reading]:
    """Readings from the named columns, by default the variable's lowest and highest values."""
    si = table[f"{variable}_si"].to_numpy() if bands.si_cuts else None
    values = [table[name].to_numpy() for name in columns or (f"{variable}_min", f"{variable}_max")]
    return [Reading(variable, value, bands.points(value, si)) for value in values]


def flagged(table: pd.DataFrame, variable: str, points: np.ndarray | int) -> Reading:
    flag = table[variable].to_numpy(float)
    return Reading(variable, flag, flag * points)


@dataclass(frozen=True, eq=False)
class Component:
    """One line of a score: the reading with the most points wins, and the first wins a tie."""

    label: str
    readings: list[Reading]
    if_missing: int = 0

    @cached_property
    def _most(self) -> np.ndarray:
        return reduce(np.fmax, (reading.points for reading in self.readings))

    @property
    def missing(self) -> np.ndarray:
        return np.isnan(self._most)

    @property
    def points(self) -> np.ndarray:
        return np.where(self.missing, self.if_missing, self._most).astype(int)

    @cached_property
    def _winner(self) -> np.ndarray:
        return np.argmax([reading.points == self._most for reading in self.readings], axis=0)

    @property
    def variable(self) -> np.ndarray:
        """For each row, the dictionary's name of the variable that set the points."""
        return np.array([reading.variable for reading in self.readings], object)[self._winner]

    @property
    def value(self) -> np.ndarray:
        """For each row, that variable's value in its default unit."""
        value = np.choose(self._winner, [reading.value for reading in self.readings])
        return np.where(self.missing, np.nan, value)


@dataclass(frozen=True, eq=False)
class Score:
    """One score for every row of a table. `notes` says which rows each caveat applies to."""

    name: str
    components: dict[str, Component]
    notes: dict[str, np.ndarray] = field(default_factory=dict)

    @cached_property
    def total(self) -> np.ndarray:
        return reduce(np.add, (component.points for component in self.components.values()))

    @property
    def points(self) -> pd.DataFrame:
        return pd.DataFrame({key: part.points for key, part in self.components.items()})

    @property
    def values(self) -> pd.DataFrame:
        return pd.DataFrame({key: part.value for key, part in self.components.items()})

    @property
    def missing(self) -> pd.DataFrame:
        return pd.DataFrame({key: part.missing for key, part in self.components.items()})


@dataclass(frozen=True)
class Published:
    """A published score, as the registry lists it."""

    key: str  # its column, and the start of its other columns' names
    label: str
    year: int
    highest: int
    points: Callable[[pd.DataFrame], Score]
    colour: str
    marker: str  # a Plotly symbol
    # The variables that it takes, by their names in the dictionary. They are reported if missing.
    variables: tuple[str, ...]
    # Hospital mortality from the total and the table, where the authors gave an equation.
    equation: Callable[[np.ndarray, pd.DataFrame], np.ndarray] | None = None
    # The columns of worst values that `points` needs, where it is also scored hour by hour.
    inputs: tuple[str, ...] = ()
    # Its components are organs. Such a score is followed in a trajectory.
    by_organ: bool = False
    # Treatments and conditions that bear on it when stated, and are not reported if missing.
    modifiers: tuple[str, ...] = ()
    # Why it cannot use a value that was given, and what else a person at the form could enter.
    unscored: Callable[[pd.DataFrame], Rules] = lambda _: {}
    hints: Callable[[pd.DataFrame], Rules] = lambda _: {}
    # Columns that only this score takes: from what a table of stays states, and from a chart.
    # Where both give one, the worse counts if its name ends in _min or _max, else the stated one.
    stated: Callable[[Stated, Columns], Columns] = lambda *_: {}
    charted: Callable[[Chart, Windows], Columns] = lambda *_: {}

    @property
    def risk_column(self) -> str:
        return f"{self.key}_risk"
