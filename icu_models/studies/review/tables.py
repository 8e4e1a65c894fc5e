"""The review's tables: daily SOFA by organ, and the scored hours."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from icu_models.studies.review.stay import Stay
from icu_models.studies.review.ward import Ward

DAY = 24


class SofaDay(NamedTuple):
    number: int
    until: str
    partial: bool
    points: list[int | None]  # None where nothing was measured
    total: int | None


@dataclass(frozen=True)
class DailySofa:
    organs: list[str]
    days: list[SofaDay]
    notes: list[str]


def daily_sofa(stay: Stay) -> DailySofa:
    """SOFA at the end of each 24 hours in the ICU, and at the last hour."""
    hours, sofa = stay.grid.hours, stay.course.sofa
    ends = np.flatnonzero((hours % DAY == 0) & (hours > 0) | (hours == hours[-1]))
    rows, organs = stay.rows.start + ends, list(sofa.components.values())
    points = np.column_stack([np.where(o.missing[rows], None, o.points[rows]) for o in organs])
    days = [
        SofaDay(
            max(int(np.ceil(hour / DAY)), 1),
            stay.clock.tell(hour),
            bool(hour % DAY or not hour),
            by_organ.tolist(),
            None if np.isnan(total) else int(total),
        )
        for hour, by_organ, total in zip(
            hours[ends], points, stay.scores("sofa")[ends], strict=True
        )
    ]
    notes = [note for note, applies in sofa.notes.items() if applies[rows].any()]
    if "renal_replacement" in stay.support:
        notes.append("On dialysis, renal points understate the failure")
    return DailySofa([organ.label for organ in organs], days, notes)


def scored_hours(ward: Ward, hidden: bool, rows: slice = slice(None)) -> pd.DataFrame:
    """What `icu-models trajectory` prints, with clock times or with no identifiers."""
    table, grid = ward.course.table.iloc[rows], ward.course.grid.where(rows)
    stays = ward.course.timelines.stays
    if hidden:
        problems = [ward.problem(stay, hidden) for stay in range(len(ward))]
        return table.drop(columns="stay_id", errors="ignore").assign(
            patient_id=pd.Categorical(ward.names(hidden))[grid.stay],
            problem=pd.Categorical(problems)[grid.stay],
        )
    if "hour_zero" not in stays or stays["hour_zero"].isna().all():
        return table
    elapsed = grid.hours.astype("timedelta64[h]")
    return table.assign(time=stays["hour_zero"].to_numpy()[grid.stay] + elapsed)
