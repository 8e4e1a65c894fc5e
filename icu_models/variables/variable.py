"""What the dictionary knows about one clinical variable."""

from dataclasses import dataclass
from enum import Enum

import numpy as np
from numpy.typing import ArrayLike


class Kind(Enum):
    """How a variable is stored, and how it behaves over time."""

    TEXT = "text"
    MOMENT = "date and time"
    CHOICE = "choice"
    FLAG = "yes/no"
    NUMBER = "number"
    MEASUREMENT = "measurement"  # valid for `valid_hours`
    STATE = "state"  # yes/no that holds until changed
    INFUSION = "infusion"  # a rate that holds until changed
    VOLUME = "volume"  # mL that add up
    MARK = "mark"  # something that happened at one time


PER_STAY_KINDS = frozenset({Kind.TEXT, Kind.MOMENT, Kind.CHOICE, Kind.FLAG, Kind.NUMBER})


def tidy(values: ArrayLike) -> np.ndarray:
    """Drop the floating-point dust of a division, which would move a value across a band edge."""
    return np.round(np.asarray(values, dtype=float), 6)


@dataclass(frozen=True)
class Unit:
    """One unit: default = (value + offset) × factor."""

    name: str
    factor: float = 1.0
    offset: float = 0.0
    si_cuts: bool = False  # the point tables print their own cuts for this unit
    needs: str = ""  # what else the conversion takes: "weight", "interval", "duration"...

    def to_default(self, values: ArrayLike) -> np.ndarray:
        return tidy((np.asarray(values, dtype=float) + self.offset) * self.factor)

    def from_default(self, values: ArrayLike) -> np.ndarray:
        return tidy(np.asarray(values, dtype=float) / self.factor - self.offset)


@dataclass(frozen=True)
class Variable:
    """A clinical variable. Every number is in the default unit, which is `units[0]`."""

    name: str
    label: str
    kind: Kind
    units: tuple[Unit, ...] = ()
    aliases: tuple[str, ...] = ()
    normal: float | None = None
    normal_range: tuple[float, float] | None = None
    possible: tuple[float, float] | None = None  # wide enough to keep the sickest patient
    valid_hours: float | None = None  # how long a value is carried forward
    choices: tuple[str, ...] = ()

    @property
    def unit(self) -> str:
        return self.units[0].name if self.units else ""

    def unit_named(self, name: str) -> Unit:
        return next(unit for unit in self.units if unit.name == name)

    def impossible(self, values: ArrayLike) -> np.ndarray:
        """Which values no living patient has. A missing value is not impossible."""
        low, high = self.possible or (-np.inf, np.inf)
        numbers = np.asarray(values, dtype=float)
        return (numbers < low) | (numbers > high)
