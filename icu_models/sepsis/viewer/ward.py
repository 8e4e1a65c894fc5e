"""Every stay of an upload, scored once, and how each stands at any of its hours."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from icu_models.clinical.boluses import shown
from icu_models.clinical.scores import sepsis3
from icu_models.clinical.scores.caveats import UNDER_AGE
from icu_models.clinical.scores.registry import BY_ORGAN
from icu_models.clinical.scores.sepsis_stage import SHOCK, STAGES
from icu_models.clinical.series import Points, Series
from icu_models.clinical.worst import per_stay
from icu_models.sepsis import styles
from icu_models.sepsis.model.explain import CHANGE_HOURS, lapse_change
from icu_models.sepsis.trajectory import Trajectory
from icu_models.sepsis.viewer.endings import DAY, Endings
from icu_models.sepsis.viewer.support import Support
from icu_models.sepsis.viewer.words import STEADY
from icu_models.variables.dictionary import VARIABLES
from icu_models.variables.variable import Unit

STAGE_NAMES = (*STAGES, "unknown")  # UNKNOWN is -1, the last
STATE_NAMES = tuple(styles.STATES)  # the sickest is last
_DAILY_TESTS = ("platelets", "bilirubin", "creatinine")


@dataclass(frozen=True, eq=False)
class Ward:
    """Arrays have one value per stay, unless they say that they are hourly."""

    trajectory: Trajectory

    def __len__(self) -> int:
        return len(self.trajectory.problems)

    @cached_property
    def support(self) -> Support:
        return Support(self.trajectory.chart)

    @cached_property
    def endings(self) -> Endings:
        return Endings(self.trajectory.chart, self.last_hour)

    @cached_property
    def hourly(self) -> dict[str, np.ndarray]:
        table = self.trajectory.table
        names = ("ldss", "ldss_support", "nldss", *(published.key for published in BY_ORGAN))
        scores = {name: table[name].to_numpy(float, na_value=np.nan) for name in names}
        return scores | {"state": self._states(), "stage": self.trajectory.stages.stage}

    @cached_property
    def with_old_tests(self) -> dict[str, np.ndarray]:
        """Hourly, each organ score as it would be if a blood test counted for a second day. The
        score itself dips whenever the morning's bloods come a little later than the day before."""
        grid, totals = self.trajectory.grid, {}
        for key, score in self.trajectory.organ_scores.items():
            totals[key] = self.hourly[key].copy()
            for organ in score.components.values():
                if tests := [one.points for one in organ.readings if one.variable in _DAILY_TESTS]:
                    points = np.fmax.reduce(tests)
                    old = Series.ordered(grid, points).latest(grid, DAY)
                    totals[key] += np.fmax(old - organ.points, 0) * np.isnan(points)
        return totals

    @cached_property
    def boluses(self) -> Series:
        return shown(self.trajectory.chart)

    @cached_property
    def onsets(self) -> Points:
        """A clinician's own mark keeps its exact time; a derived onset falls on the hour."""
        stages, grid = self.trajectory.stages, self.trajectory.grid
        derived = grid.where(stages.onset & ~stages.onset_recorded[grid.stay])
        marks = self.trajectory.chart.series("shock_onset")
        both = marks.where(marks.value > 0).joined(Series.ordered(derived, np.ones(len(derived))))
        return both.at

    @cached_property
    def ever_in_shock(self) -> np.ndarray:
        """Of any cause, by either definition, or by the file's own mark."""
        shocked = self.hourly["state"] >= STATE_NAMES.index("other_shock")
        in_shock = self.trajectory.grid.stay[shocked | (self.hourly["stage"] == SHOCK)]
        return np.isin(np.arange(len(self)), np.append(in_shock, self.onsets.stay))

    @cached_property
    def first_charted(self) -> np.ndarray:
        """The hour of the first entry that is neither an antibiotic nor a culture."""
        first = np.full(len(self), np.nan)
        for name, frame in self.trajectory.timelines.observations.items():
            if name not in ("antibiotic", "culture"):
                stays = frame["stay"].to_numpy()
                opens = np.flatnonzero(np.diff(stays, prepend=-1))
                np.fmin.at(first, stays[opens], frame["hours"].to_numpy()[opens])
        return first

    @cached_property
    def last_hour(self) -> Points:
        return self._hour_of_highest(self.trajectory.grid.hours)

    @cached_property
    def worst_hour(self) -> Points:
        """A dose counts for an hour after it stops, so a tie goes to an hour in which it ran."""
        running = self.trajectory.chart.vasopressor_running(self.trajectory.grid)
        return self._hour_of_highest(self.hourly["ldss"] + 1e-9 * running)

    @cached_property
    def scored_hour(self) -> Points:
        """The last hour with an L-DSS. Before a death it is the worst of the last day, since
        the score falls when support is withdrawn."""
        grid, scores = self.trajectory.grid, self.hourly["ldss"]
        latest = self._hour_of_highest(np.where(np.isnan(scores), np.nan, grid.hours))
        last_day = grid.hours >= latest.hours[grid.stay] - DAY
        worst = self._hour_of_highest(np.where(last_day, scores, np.nan))
        return Points(latest.stay, np.where(self.endings.dying, worst.hours, latest.hours))

    @cached_property
    def latest(self) -> dict[str, np.ndarray]:
        """How each stay stands at its end. Before a death, the state is the last day's worst."""
        grid, scored = self.trajectory.grid, self.scored_hour
        now = {name: self.at(name, self.last_hour) for name in self.hourly}
        states = Series(grid.stay, grid.hours, self.hourly["state"])
        last_day = states.highest(self.last_hour.preceding(DAY))
        earlier = scored.preceding(CHANGE_HOURS).opening
        return now | {
            "state": np.where(self.endings.dying, last_day, now["state"]),
            **{name: self.at(name, scored) for name in ("ldss", "ldss_support")},
            "score_age": np.where(self.endings.dying, 0, self.last_hour.hours - scored.hours),
            "change": self.at("ldss", scored) - self.at("ldss", earlier),
            "lapsed": lapse_change(self.trajectory.model, self.trajectory.chart, scored),
            "unsettled": self.no_recovery(self.last_hour) != "",
        }

    @cached_property
    def change_is_told(self) -> np.ndarray:
        """Whether the latest change of L-DSS is current, and would not pass for recovery."""
        now = self.latest
        current = np.isfinite(now["change"]) & (now["score_age"] == 0) & ~self.endings.dying
        return current & ((now["change"] >= STEADY) | ~now["unsettled"])

    def at(self, name: str, points: Points) -> np.ndarray:
        """One of `hourly` at whole hours, and NaN outside the stay."""
        keys = self.trajectory.grid.key
        rows = np.minimum(np.searchsorted(keys, points.key), len(keys) - 1)
        return np.where(keys[rows] == points.key, self.hourly[name][rows], np.nan)

    def no_recovery(self, points: Points) -> np.ndarray:
        """Why a fall in L-DSS over the six hours up to each point is no recovery, or ""."""
        support, near_death = self.support, self.endings.near_death(points)
        blind = not self.trajectory.model.sees_support
        reasons = {
            "support rose": support.rising(points),
            "a drug lapsed with no stop recorded": support.lapsed(points),
            "the vasopressor was only paused": support.paused(points),
            "support was reduced or stopped before death": near_death & support.eased(points),
            "the patient did not survive": near_death,
            "this model does not see the support": blind & support.running(points),
        }
        return np.select(list(reasons.values()), list(reasons), "")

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

    def _states(self) -> np.ndarray:
        """Hourly, an index into STATE_NAMES."""
        chart, grid, state = self.trajectory.chart, self.trajectory.grid, self.trajectory.sepsis3
        infected = self.trajectory.stages.infection.present
        # Only a normal lactate on a vasopressor sets the 2012 definition's shock aside.
        refuted = chart.vasopressor_running(grid) & (
            sepsis3.current_lactate(chart, grid) <= sepsis3.HIGH_LACTATE
        )
        scored = self.trajectory.problems[grid.stay] == ""
        found = {
            "other_shock": scored & ~infected & sepsis3.in_shock(chart, grid),
            "unknown": state == sepsis3.UNKNOWN,
            "septic_shock": state == sepsis3.SHOCK,
            "possible_shock": (self.trajectory.stages.stage == SHOCK) & ~refuted,
            "sepsis": state == sepsis3.SEPSIS,
            "infection": infected,
            "no_infection": ~infected,
        }
        return np.select(list(found.values()), [STATE_NAMES.index(name) for name in found])

    def _hour_of_highest(self, hourly: np.ndarray) -> Points:
        """The latest such hour, which is the stay's last where all are NaN."""
        grid, values = self.trajectory.grid, np.nan_to_num(hourly, nan=-np.inf)
        firsts = np.flatnonzero(np.diff(grid.stay, prepend=-1))
        highest = values == np.maximum.reduceat(values, firsts)[grid.stay]
        hours = np.maximum.reduceat(np.where(highest, grid.hours, 0), firsts)
        return Points(np.arange(len(self)), hours)
