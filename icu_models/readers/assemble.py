"""The last step of every timeline reader: loose observations become ordered `Timelines`."""

import numpy as np
import pandas as pd

from icu_models.variables.dictionary import DOSE_UNKNOWN, VARIABLES
from icu_models.variables.records import ENTRY_DETAILS, ENTRY_FLAGS, ReadReport, Timelines
from icu_models.variables.variable import Kind

ORDER = ["stay", "hours", "value"]


def assemble(
    stays: pd.DataFrame, observations: dict[str, pd.DataFrame], report: ReadReport
) -> Timelines:
    """Screen and order each variable's observations, counting what is left out.

    Each frame has `stay`, `hours` and `value` in the default unit, and may have the details that
    `Timelines` lists. It may also have `si`, true for a unit with its own printed cuts, and
    `origin`, a number above 0 that tells apart the tubes or pumps whose entries are equal. Nothing
    is kept from a stay's `died_hours` on, or after its `discharged_hours`.
    """
    stays = stays.reset_index(drop=True)
    kept = {}
    for name, frame in observations.items():
        if frame["hours"].hasnans or frame["value"].hasnans:
            frame = frame.dropna(subset=["hours", "value"])
        frame = frame.assign(**{f: frame[f].eq(True) for f in (*ENTRY_FLAGS, "si") if f in frame})
        frame = _screen(name, frame, stays, report)
        if "si" in frame:
            charted_in_si = stays.index.isin(frame["stay"][frame["si"]])
            stays[f"{name}_si"] = charted_in_si | stays.get(f"{name}_si", False)
        if len(frame):
            kept[name] = pd.DataFrame(
                {c: frame[c].array for c in (*ORDER, *ENTRY_DETAILS) if c in frame}, copy=False
            )
    return Timelines(stays, kept, report)


def _screen(
    name: str, frame: pd.DataFrame, stays: pd.DataFrame, report: ReadReport
) -> pd.DataFrame:
    def counted(unwanted: np.ndarray | pd.Series, cause: str) -> bool:
        if count := int(unwanted.sum()):
            report.discard_counts[name, cause] = report.discard_counts.get((name, cause), 0) + count
        return count > 0

    def without(unwanted: np.ndarray | pd.Series, cause: str) -> pd.DataFrame:
        return frame[~unwanted] if counted(unwanted, cause) else frame

    variable = VARIABLES[name]
    if variable.kind is Kind.INFUSION:
        too_high = variable.impossible(frame["value"]) & (frame["value"] > 0)
        if counted(too_high, "impossible dose, kept as running at an unknown dose"):
            frame = frame.assign(value=frame["value"].mask(too_high, DOSE_UNKNOWN))
    if variable.possible:
        frame = without(variable.impossible(frame["value"]), "impossible")
    if "died_hours" in stays:
        death = stays["died_hours"].to_numpy()[frame["stay"]]
        frame = without(frame["hours"] >= death, "charted from the time of death on")
    if "discharged_hours" in stays:
        discharge = stays["discharged_hours"].to_numpy()[frame["stay"]]
        frame = without(frame["hours"] > discharge + 1e-6, "charted after ICU discharge")
    frame, tied = _in_order(frame)
    repeats = np.zeros(len(frame), dtype=bool)
    if len(tied):
        repeats[tied] = _repeats(frame.take(tied))
    return without(repeats, "repeated")


def _in_order(frame: pd.DataFrame) -> tuple[pd.DataFrame, np.ndarray]:
    """The entries by stay, time and value, and the places of those that share a time."""
    stay, hours = frame["stay"].to_numpy(), frame["hours"].to_numpy(float)
    # One key sorts many times faster than several, and a chart is nearly in order already.
    key = stay * (4 * np.abs(hours).max(initial=1)) + hours
    if (key[1:] > key[:-1]).all():
        return frame, np.arange(0)
    order = np.argsort(key, kind="stable")
    same = np.diff(key[order]) == 0
    tied = np.flatnonzero(np.append(same, False) | np.append(False, same))
    # Of two entries that are otherwise equal, the one that says more comes first.
    telling = [column for column in ("end", "holds", "cuff", "origin") if column in frame]
    rising = [column != "origin" for column in (*ORDER, *telling)]
    ties = frame.take(order[tied]).set_axis(order[tied])
    order[tied] = ties.sort_values([*ORDER, *telling], ascending=rising).index
    return frame.take(order), tied


def _repeats(frame: pd.DataFrame) -> pd.Series:
    """The entries that an earlier one already gives. One with no origin or end matches any."""
    same = frame.filter([*ORDER, "holds", "cuff", "checked"])
    said = {"end": frame["end"]} if "end" in frame else {}
    if "origin" in frame:
        said["origin"] = frame["origin"].where(frame["origin"] > 0)
    repeats = same.assign(**said).duplicated()
    for column, values in said.items():
        rest = {other: said[other] for other in said if other != column}
        repeats |= values.isna() & same.assign(**rest).duplicated()
    return repeats
