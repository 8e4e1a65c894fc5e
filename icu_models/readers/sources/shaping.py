"""From a database's entries to observations: what MIMIC and eICU have in common.

An entry's name is a variable's, perhaps with a qualifier after a colon: `systolic_bp:cuff`, or
`dopamine:mcg/min`. A treatment entry with no `end` was charted at a point in time.
"""

import numpy as np
import pandas as pd

from icu_models.variables.dictionary import DOSE_UNKNOWN, VARIABLES
from icu_models.variables.records import ReadReport
from icu_models.variables.units import find_unit
from icu_models.variables.variable import Kind, Unit, tidy

PLACE = ["stay", "hours"]
# How long a charted state holds when nothing follows it. Infection holds for good.
STATE_HOURS = {"ventilated": 6.0, "renal_replacement": 6.0, "sedated": 4.0, "infection": np.inf}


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


def observations(entries: Entries, stays: pd.DataFrame, report: ReadReport) -> Entries:
    """Each variable's observations, ready for `assemble`."""
    shaped = Entries()
    for name, frame in entries.items():
        variable, colon, qualifier = name.partition(":")
        if colon and VARIABLES[variable].kind is Kind.INFUSION:
            frame = frame.assign(value=_doses(frame, find_unit(variable, qualifier), stays))
        if f"{variable}:cuff" in entries:
            frame = frame.assign(cuff=qualifier == "cuff")
        shaped.add(variable, frame)
    for name, frame in shaped.items():
        kind = VARIABLES[name].kind
        if kind is Kind.INFUSION:
            shaped[name] = _infusion(name, frame, report)
        elif kind is Kind.STATE:
            shaped[name] = _state(frame, STATE_HOURS[name])
        elif kind is Kind.VOLUME:
            shaped[name] = _volumes(frame)
        else:
            shaped[name] = frame.filter([*PLACE, "value", "cuff"]).assign(
                value=tidy(frame["value"])
            )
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


def _stretches(frame: pd.DataFrame, hold: float) -> pd.DataFrame:
    """When something ran. A point entry holds until the next, and for `hold` hours at most."""
    frame = frame.reindex(columns=[*PLACE, "value", "end"])
    points = frame[frame["end"].isna()].groupby(PLACE, as_index=False)["value"].max()
    points["end"] = np.fmin(points.groupby("stay")["hours"].shift(-1), points["hours"] + hold)
    both = pd.concat([points, frame.dropna(subset="end")], ignore_index=True)
    return both[(both["value"] > 0) & (both["end"] > both["hours"])]


def _with_noughts(running: pd.DataFrame, frame: pd.DataFrame) -> pd.DataFrame:
    """Keep the first 0 of each stay, which shows that the source records this treatment."""
    first = frame[frame["value"] == 0].groupby("stay")["hours"].min()
    first = first[~(running.groupby("stay")["hours"].min().reindex(first.index) <= first)]
    return pd.concat([running, first.reset_index().assign(value=0.0)], ignore_index=True)


def _state(frame: pd.DataFrame, hold: float) -> pd.DataFrame:
    stretches = _stretches(frame, hold).sort_values([*PLACE, "end"])
    reached = stretches.groupby("stay")["end"].cummax().groupby(stretches["stay"]).shift()
    episode = (~(stretches["hours"] <= reached)).cumsum()
    united = stretches.groupby(episode).agg({"stay": "first", "hours": "min", "end": "max"})
    return _with_noughts(united.assign(value=1.0, end=united["end"].replace(np.inf, np.nan)), frame)


def _infusion(name: str, frame: pd.DataFrame, report: ReadReport) -> pd.DataFrame:
    """The rate of a drug over time, with the bags that run together added up."""
    impossible = VARIABLES[name].impossible(frame["value"])
    count(report, name, "impossible dose, kept as running at an unknown dose", impossible)
    frame = frame.assign(value=frame["value"].mask(impossible, DOSE_UNKNOWN))
    runs = _stretches(frame, VARIABLES[name].valid_hours or 0).sort_values([*PLACE, "value"])
    dose = runs["value"].mask(runs["value"] == DOSE_UNKNOWN, 0)
    starts = runs[PLACE].assign(dose=dose, bags=1)
    stops = runs[PLACE].assign(hours=runs["end"], dose=-dose, bags=-1)
    level = pd.concat([starts, stops]).groupby(PLACE).sum().groupby("stay").cumsum().reset_index()
    level["end"] = level["hours"].shift(-1)
    level["value"] = np.maximum(tidy(level["dose"]), DOSE_UNKNOWN)
    return _with_noughts(level.loc[level["bags"] > 0, [*PLACE, "value", "end"]], frame)


def _volumes(frame: pd.DataFrame) -> pd.DataFrame:
    """Volumes of one time as one, because `assemble` would take equal ones for a repeat."""
    summed = frame.groupby(PLACE, as_index=False)["value"].sum()
    return summed.assign(value=tidy(summed["value"]))
