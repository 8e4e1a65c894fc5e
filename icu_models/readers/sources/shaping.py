"""From a database's entries to observations: what MIMIC and eICU have in common.

An entry's name is a variable's, perhaps with a qualifier after a colon: `systolic_bp:cuff`, or
`dopamine:mcg/min`. A treatment entry with no `end` was charted at a point in time.
"""

import numpy as np
import pandas as pd

from icu_models.variables.dictionary import DOSE_UNKNOWN, SPOT_CHECK_HOURS, VARIABLES
from icu_models.variables.records import ENTRY_DETAILS, ENTRY_FLAGS, ReadReport
from icu_models.variables.units import find_unit
from icu_models.variables.variable import Kind, Unit, tidy

PLACE = ["stay", "hours"]


class Entries(dict[str, pd.DataFrame]):
    """Frames of `stay`, `hours` and `value`, by name."""

    def add(self, name: str, frame: pd.DataFrame) -> None:
        self[name] = pd.concat([self.get(name), frame], ignore_index=True)

    def stays_with(self, name: str) -> np.ndarray:
        return self[name]["stay"].unique() if name in self else np.empty(0, dtype=int)

    def take(self, name: str) -> pd.DataFrame:
        """Remove and return a name's entries, if only an empty frame."""
        return self.pop(name) if name in self else none_at_first(np.empty(0, dtype=int))


def none_at_first(stays: np.ndarray | pd.Index) -> pd.DataFrame:
    """A 0 at admission, to show that a treatment is recorded. Its end makes it stop nothing."""
    return pd.DataFrame({"stay": stays, "hours": 0.0, "value": 0.0, "end": 0.0})


def variable_of(name: str) -> str:
    return name.partition(":")[0]


def count(report: ReadReport, name: str, cause: str, unwanted: np.ndarray | pd.Series) -> None:
    if total := int(unwanted.sum()):
        report.discard_counts[name, cause] = report.discard_counts.get((name, cause), 0) + total


def screened(stays: pd.DataFrame, report: ReadReport) -> pd.DataFrame:
    """`stays` without impossible numbers. A first-day `NAME_worst` becomes lowest and highest."""
    for column in list(stays):
        name = column.removesuffix("_worst")
        if name in VARIABLES and VARIABLES[name].possible:
            impossible = VARIABLES[name].impossible(stays[column])
            count(report, name, "impossible", impossible)
            stays[column] = stays[column].astype(float).mask(impossible)
        if name != column:
            stays[f"{name}_min"] = stays[f"{name}_max"] = stays.pop(column)
    return stays


def observations(entries: Entries, stays: pd.DataFrame) -> Entries:
    """Each variable's observations, ready for `assemble`."""
    shaped = Entries()
    for name, frame in entries.items():
        variable, colon, qualifier = name.partition(":")
        kind = VARIABLES[variable].kind
        if colon and kind is Kind.INFUSION:
            dose = _doses(frame, find_unit(variable, qualifier), stays)
            unusable = (dose == DOSE_UNKNOWN) | VARIABLES[variable].impossible(dose)
            given = frame["value"].where(unusable)
            frame = frame.assign(
                value=dose, given=given, given_unit=np.where(unusable, qualifier, "")
            )
        elif qualifier in ENTRY_FLAGS:
            frame = frame.assign(**{qualifier: True})
        if variable in SPOT_CHECK_HOURS:
            untimed = frame.reindex(columns=["end"])["end"].isna()
            frame = frame.assign(holds=np.where(untimed, SPOT_CHECK_HOURS[variable], np.nan))
        shaped.add(variable, frame)
    for name, frame in shaped.items():
        frame = frame.filter([*PLACE, *ENTRY_DETAILS]).assign(value=tidy(frame["value"]))
        if VARIABLES[name].kind in (Kind.INFUSION, Kind.VOLUME):
            # A database has each entry once, so equal ones are from two tubes or bags.
            frame["origin"] = np.arange(1, len(frame) + 1)
        shaped[name] = frame
    return shaped


def _doses(rates: pd.DataFrame, unit: Unit | None, stays: pd.DataFrame) -> np.ndarray:
    """In the default unit. An entry's `own_weight` comes before the stay's."""
    dose = np.full(len(rates), np.nan)
    if unit and unit.needs != "concentration":
        dose = rates["value"].to_numpy() * unit.factor
    if unit and unit.needs == "weight":
        own = rates.reindex(columns=["own_weight"])["own_weight"].to_numpy(float)
        dose /= np.where(np.isnan(own), stays["weight"].to_numpy(float)[rates["stay"]], own)
    return np.where(rates["value"] > 0, np.fmax(tidy(dose), DOSE_UNKNOWN), rates["value"])
