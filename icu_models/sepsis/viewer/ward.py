"""Every stay of an upload, scored once, and where each stands at its last hour."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from icu_models.clinical.boluses import boluses
from icu_models.clinical.scores.caveats import UNDER_AGE
from icu_models.clinical.scores.registry import BY_ORGAN
from icu_models.clinical.scores.sepsis_stage import STAGES, UNKNOWN
from icu_models.clinical.series import Points, Series
from icu_models.clinical.worst import per_stay
from icu_models.sepsis.model.explain import CHANGE_HOURS, lapse_change
from icu_models.sepsis.model.trends import hours_around
from icu_models.sepsis.trajectory import Trajectory
from icu_models.variables.dictionary import VARIABLES
from icu_models.variables.variable import Kind, Unit

DRUGS = tuple(name for name, variable in VARIABLES.items() if variable.kind is Kind.INFUSION)
SUPPORT = {
    **{drug: VARIABLES[drug].label for drug in DRUGS},
    "ventilated": "Ventilation",
    "renal_replacement": "Dialysis",
}
STAGE_NAMES = (*STAGES, "unknown")  # UNKNOWN is -1, the last
SPARKLINE_HOURS = 24


@dataclass(frozen=True, eq=False)
class Ward:
    """Arrays have one value per stay, unless they say that they are hourly."""

    trajectory: Trajectory

    def __len__(self) -> int:
        return len(self.trajectory.problems)

    @cached_property
    def hourly(self) -> dict[str, np.ndarray]:
        table = self.trajectory.table
        names = ("ldss", "nldss", *(published.key for published in BY_ORGAN))
        return {name: table[name].to_numpy(float, na_value=np.nan) for name in names}

    @cached_property
    def boluses(self) -> Series:
        return boluses(self.trajectory.chart)

    @cached_property
    def onsets(self) -> Points:
        """A clinician's own mark keeps its exact time; a derived onset falls on the hour."""
        stages, grid = self.trajectory.stages, self.trajectory.grid
        derived = grid.where(stages.onset & ~stages.onset_recorded[grid.stay])
        marks = self.trajectory.chart.series("shock_onset")
        both = marks.where(marks.value > 0).joined(Series.ordered(derived, np.ones(len(derived))))
        return both.at

    @cached_property
    def last_hour(self) -> Points:
        grid = self.trajectory.grid
        return self._last_of(np.ones(len(grid), bool))

    @cached_property
    def last_scored_hour(self) -> Points:
        """The last hour with an L-DSS, or hour 0 for a stay that has none."""
        return self._last_of(np.isfinite(self.hourly["ldss"]))

    @cached_property
    def latest(self) -> pd.DataFrame:
        """Stage and support at the last hour, and the last known stage and score, with ages."""
        trajectory, scored = self.trajectory, self.last_scored_hour
        staged = self._last_of(trajectory.stages.stage != UNKNOWN)
        earlier, score = self._around(self.hourly["ldss"], scored, [-CHANGE_HOURS, 0]).T
        return pd.DataFrame(
            {
                "stage": self._stage_at(self.last_hour),
                "known_stage": self._stage_at(staged),
                "stage_age": self.last_hour.hours - staged.hours,
                "score": score,
                "score_age": self.last_hour.hours - scored.hours,
                "change": score - earlier,
                "lapsed": lapse_change(trajectory.model, trajectory.chart, scored),
                **{name: trajectory.chart.spans(name).at(self.last_hour) for name in SUPPORT},
            }
        )

    @cached_property
    def order(self) -> np.ndarray:
        """Sickest first. An unknown stage comes before no SIRS, because it is not reassuring."""
        stage = self.latest["stage"].to_numpy()
        urgency = np.where(
            self.trajectory.problems != "", -1, np.where(stage == UNKNOWN, 0.5, stage)
        )
        return np.lexsort((-self.latest["score"].to_numpy(), -urgency))

    def last_day(self) -> np.ndarray:
        """A row per stay: L-DSS over its last hours."""
        offsets = list(range(-SPARKLINE_HOURS, 1))
        return self._around(self.hourly["ldss"], self.last_hour, offsets)

    def names(self, hidden: bool) -> list[str]:
        return self._numbers if hidden else self._identifiers

    def problem(self, stay: int, hidden: bool) -> str:
        """Why a stay has no score. The reader's reasons may quote the file."""
        reason = self.trajectory.problems[stay]
        if hidden and reason and reason != UNDER_AGE:
            return "The reason is hidden with the identifiers"
        return reason

    @cached_property
    def units(self) -> dict[str, Unit]:
        """Each variable's unit in the file, so that values read as they do on the user's chart."""
        columns = self.trajectory.timelines.report.columns.reindex(columns=["variable", "unit"])
        given = set(zip(columns["variable"], columns["unit"], strict=True))
        units = {}
        for name, variable in VARIABLES.items():
            used = [unit for unit in variable.units if (name, unit.name) in given]
            units[name] = (*used, *variable.units, Unit(""))[0]
        return units

    @cached_property
    def _numbers(self) -> list[str]:
        return [f"Stay {number}" for number in range(1, len(self) + 1)]

    @cached_property
    def _identifiers(self) -> list[str]:
        stays = self.trajectory.timelines.stays
        patient, stay = (per_stay(stays, name).fillna("") for name in ("patient_id", "stay_id"))
        names = (patient + (" / " + stay).where(stay != "", "")).str.strip()
        names = names.mask(names == "", pd.Series(self._numbers))
        repeat = " (" + (names.groupby(names).cumcount() + 1).astype(str) + ")"
        return (names + repeat.where(names.duplicated(keep=False), "")).tolist()

    def _last_of(self, chosen: np.ndarray) -> Points:
        points, hours = self.trajectory.grid.where(chosen), np.zeros(len(self))
        np.maximum.at(hours, points.stay, points.hours)
        return Points(np.arange(len(self)), hours)

    def _stage_at(self, points: Points) -> np.ndarray:
        stage = self._around(self.trajectory.stages.stage, points, [0])[:, 0]
        return np.nan_to_num(stage, nan=UNKNOWN).astype(int)

    def _around(self, hourly: np.ndarray, points: Points, offsets: list[int]) -> np.ndarray:
        return hours_around(self.trajectory.grid, hourly, points, np.array(offsets))
