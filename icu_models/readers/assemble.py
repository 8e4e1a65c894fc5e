"""The last step of every timeline reader: loose observations become ordered `Timelines`."""

import numpy as np
import pandas as pd

from icu_models.variables.dictionary import VARIABLES
from icu_models.variables.records import ReadReport, Timelines

ORDER = ["stay", "hours", "value"]


def assemble(
    stays: pd.DataFrame, observations: dict[str, pd.DataFrame], report: ReadReport
) -> Timelines:
    """Screen, order and merge each variable's observations, counting what is left out.

    Each frame has `stay`, `hours` and `value` in the default unit. It may have `end`; `cuff`, true
    for a non-invasive pressure; and `si`, true for a unit with its own printed cuts. `stays` may
    have `died_hours`, from which nothing is kept.
    """
    stays = stays.reset_index(drop=True)
    kept = {}
    for name, frame in observations.items():
        frame = _screen(name, frame.dropna(subset=["hours", "value"]), stays, report)
        if "si" in frame:
            charted_in_si = stays.index.isin(frame["stay"][frame["si"]])
            stays[f"{name}_si"] = charted_in_si | stays.get(f"{name}_si", False)
        if len(frame):
            kept[name] = frame.filter([*ORDER, "end"]).reset_index(drop=True)
    return Timelines(stays, kept, report)


def _screen(
    name: str, frame: pd.DataFrame, stays: pd.DataFrame, report: ReadReport
) -> pd.DataFrame:
    def without(unwanted: np.ndarray | pd.Series, cause: str) -> pd.DataFrame:
        if not (count := int(unwanted.sum())):
            return frame
        report.discard_counts[name, cause] = report.discard_counts.get((name, cause), 0) + count
        return frame[~unwanted]

    if VARIABLES[name].possible:
        frame = without(VARIABLES[name].impossible(frame["value"]), "impossible")
    if "died_hours" in stays:
        death = stays["died_hours"].to_numpy()[frame["stay"]]
        frame = without(frame["hours"] >= death, "charted from the time of death on")
    if _strictly_ordered(frame):
        return frame
    frame = frame.sort_values(ORDER)
    if "cuff" in frame:
        only_cuff = frame.groupby(["stay", "hours"])["cuff"].transform("all")
        frame = without(frame["cuff"] & ~only_cuff, "cuff pressure beside an arterial one")
    return without(frame.filter([*ORDER, "end"]).duplicated(), "repeated")


def _strictly_ordered(frame: pd.DataFrame) -> bool:
    stay_step, time_step = np.diff(frame["stay"]), np.diff(frame["hours"])
    return bool(((stay_step > 0) | ((stay_step == 0) & (time_step > 0))).all())
