"""The viewer's tables: each organ score by day, and the scored hours."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from icu_models.clinical.scores.registry import score_windows
from icu_models.clinical.scores.score import Published
from icu_models.clinical.series import Windows
from icu_models.sepsis.viewer.endings import DAY
from icu_models.sepsis.viewer.stay import Stay
from icu_models.sepsis.viewer.ward import Ward

ONE_SECOND = 1 / 3600


class Day(NamedTuple):
    number: int
    until: str
    partial: bool
    points: list[int | None]  # None where nothing was measured
    total: int | None


@dataclass(frozen=True)
class DailyScore:
    organs: list[str]
    days: list[Day]
    notes: list[str]


def daily_score(stay: Stay, published: Published) -> DailyScore:
    """An organ score for each 24 hours in the ICU, and for the 24 up to the last hour."""
    hours = stay.grid.hours
    ends = hours[(hours % DAY == 0) & (hours > 0) | (hours == hours[-1])]
    # The first day takes in the readings of hour 0, as the first-day scores do.
    starts = np.where(ends == DAY, -ONE_SECOND, ends - DAY)
    windows = Windows(np.full(len(ends), stay.row), starts, ends)
    score = score_windows(stay.trajectory.chart, windows, [published])[published.key]
    points = score.points.astype(object).mask(score.missing, None).to_numpy().tolist()
    days = [
        Day(
            max(int(np.ceil(end / DAY)), 1),
            stay.clock.tell(end),
            bool(end % DAY or not end),
            by_organ,
            None if set(by_organ) == {None} else int(total),
        )
        for end, by_organ, total in zip(ends, points, score.total, strict=True)
    ]
    notes = [note for note, applies in score.notes.items() if applies.any()]
    if any(one.name == "renal_replacement" for one in stay.treatments):
        notes.append("On dialysis, renal points understate the failure")
    return DailyScore([organ.label for organ in score.components.values()], days, notes)


def scored_hours(ward: Ward, hidden: bool, rows: slice = slice(None)) -> pd.DataFrame:
    """What `icu-models trajectory` prints, with clock times or with no identifiers."""
    table, grid = ward.trajectory.table.iloc[rows], ward.trajectory.grid.where(rows)
    stays = ward.trajectory.timelines.stays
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
