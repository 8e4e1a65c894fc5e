"""Timelines to sepsis severity, stage and events, one row per stay and hour."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from icu_models.clinical import infusions, phrases
from icu_models.clinical.boluses import shown
from icu_models.clinical.chart import Chart
from icu_models.clinical.contradictions import as_lines, contradictions
from icu_models.clinical.hourly import hour_grid
from icu_models.clinical.rows import identifiers, only_where
from icu_models.clinical.scores.caveats import MISCOUNTED, UNDER_AGE
from icu_models.clinical.scores.registry import BY_ORGAN, score_windows
from icu_models.clinical.scores.score import Score
from icu_models.clinical.scores.sepsis3 import STATES, sepsis3
from icu_models.clinical.scores.sepsis_stage import UNKNOWN, Staging, stage_hours
from icu_models.clinical.scores.sofa import SOFA
from icu_models.clinical.series import Points, Windows
from icu_models.clinical.vasopressors import EQUIVALENT
from icu_models.clinical.worst import per_stay
from icu_models.errors import Refusal
from icu_models.readers.batches import in_batches
from icu_models.sepsis.model.severity import SeverityModel
from icu_models.variables.dictionary import ADULT_AGE, DOSE_UNKNOWN
from icu_models.variables.records import Records, Timelines

# Programs may read these by position, so any other column follows them.
FIRST_COLUMNS = (
    *("patient_id", "stay_id", "hours", "ldss", "nldss", "stage", "sofa"),
    *("shock_onset", "fluid_bolus", "shock_basis", "problem"),
)


@dataclass(frozen=True, eq=False)
class Trajectory:
    """Every stay, hour by hour. All but `problems` are row for row with `grid`."""

    timelines: Timelines
    chart: Chart
    grid: Points
    model: SeverityModel
    problems: np.ndarray  # for each stay, why it gets no score, or an empty string
    assume_infection: bool

    @cached_property
    def _scored(self) -> np.ndarray:
        return (self.problems == "")[self.grid.stay]

    @cached_property
    def stages(self) -> Staging:
        stages = stage_hours(self.chart, self.grid, self.assume_infection)
        stage = np.where(self._scored, stages.stage, UNKNOWN).astype(np.int8)
        return replace(stages, stage=stage, onset=stages.onset & self._scored)

    @cached_property
    def organ_scores(self) -> dict[str, Score]:
        """The published scores of organ failure, each over the preceding 24 hours."""
        return score_windows(self.chart, self.grid.preceding(24), BY_ORGAN)

    @cached_property
    def organ_totals(self) -> dict[str, np.ndarray]:
        """NaN for a day with nothing charted: a 0 would read as recovery."""
        ages = [self.chart.series(sign).age(self.grid) for sign in ("heart_rate", "systolic_bp")]
        monitored, totals = np.fmin(*ages) < 24, {}
        for key, score in self.organ_scores.items():
            charted = monitored | ~np.all([part.missing for part in score.components.values()], 0)
            totals[key] = np.where(self._scored & charted, score.total, np.nan)
        return totals

    @cached_property
    def sepsis3(self) -> np.ndarray:
        """An index into `sepsis3.STATES`."""
        return sepsis3(self.chart, self.grid, self.stages.infection, self.organ_totals[SOFA.key])

    @cached_property
    def table(self) -> pd.DataFrame:
        """What `icu-models trajectory` prints."""
        columns: dict[str, object] = {
            name: ids.array.take(self.grid.stay)
            for name, ids in identifiers(self.timelines).items()
        }
        columns["hours"] = self.grid.hours.astype(int)
        # NumPy lets go of the interpreter, so the two halves of the work use two cores.
        with ThreadPoolExecutor(1) as beside:
            stages = beside.submit(self._stage_and_organs)
            columns |= self._severity() | stages.result()
        columns |= self._vasopressors() | self._events()
        first = {name: columns.pop(name) for name in FIRST_COLUMNS if name in columns}
        return pd.DataFrame(first | columns, copy=False)

    def notes(self) -> list[str]:
        """What the stages rest on, where the record leaves something open."""
        stages = self.stages
        unstaged = (~stages.infection.known).sum()
        counts = {
            "no infection is recorded, so sepsis cannot be staged beyond SIRS. Add an `infection` "
            "column, or `antibiotic` and `culture`, or mark infection as suspected "
            "(--assume-infection)": unstaged,
            "no fluids or vasopressors are recorded, so any shock is presumed": (
                stages.presumed.sum()
            ),
        }
        stays = len(self.problems)
        lines = [f"In {n:,} of {stays:,} stays {note}." for note, n in counts.items() if n]
        first, last = np.nan_to_num(self.chart.extent)
        whole = Windows(np.arange(stays), first, np.ceil(last))
        found = {
            note: applies.sum() for note, applies in infusions.notes(self.chart, whole).items()
        }
        found[MISCOUNTED] = len(np.unique(self.chart.miscounted_gcs.stay))
        lines += [f"{note} ({n:,} of {stays:,} stays)." for note, n in found.items() if n]
        return as_lines(contradictions(self.timelines)) + lines

    def _severity(self) -> dict[str, object]:
        scores = self.model.scores(self.chart, self.grid)
        return {name: only_where(self._scored, scores[name].to_numpy()) for name in scores}

    def _stage_and_organs(self) -> dict[str, object]:
        totals = {key: pd.array(total, "Int64") for key, total in self.organ_totals.items()}
        return {
            "stage": self.stages.labels,
            **totals,
            "sepsis3": pd.Categorical.from_codes(self.sepsis3, pd.Index(STATES)),
        }

    def _vasopressors(self) -> dict[str, object]:
        dose = self.chart.spans(EQUIVALENT).at(self.grid)
        return {
            # With no known dose at all, 0 would read as no vasopressor.
            EQUIVALENT: np.where(dose == DOSE_UNKNOWN, np.nan, dose),
            f"{EQUIVALENT}_at_least": self.chart.dose_unknown().at(self.grid).astype(int),
        }

    def _events(self) -> dict[str, object]:
        stages = self.stages
        basis = np.select(
            [stages.onset_recorded, stages.presumed], ["recorded", "presumed"], "derived"
        )
        return {
            "shock_onset": stages.onset.astype(int),
            "fluid_bolus": np.nan_to_num(shown(self.chart).total(self.grid.preceding(1))),
            "shock_basis": pd.Categorical(basis)[self.grid.stay],
            "problem": pd.Categorical(self.problems)[self.grid.stay],
        }


def follow(
    records: Records, *, model: SeverityModel | None = None, assume_infection: bool = False
) -> Trajectory:
    """Follow every stay. `assume_infection` applies to stays that record nothing about it."""
    if not isinstance(records, Timelines):
        raise Refusal(
            "This is an admission table, with one row per stay. A trajectory needs a timeline: "
            "many rows per stay, with a `time` column."
        )
    chart = Chart(records)
    reasons = {
        UNDER_AGE: per_stay(records.stays, "age").to_numpy(float) < ADULT_AGE,
        "No usable measurement": np.isnan(chart.extent[0]),
    }
    problems = phrases.joined(phrases.row_problems(records), phrases.listed(reasons))
    model = model or SeverityModel.load()
    return Trajectory(records, chart, hour_grid(chart), model, problems, assume_infection)


def trajectory_tables(
    records: Records,
    model: SeverityModel,
    assume_infection: bool,
    take_notes: Callable[[list[str]], None],
    must_yield: bool = True,
) -> Iterator[pd.DataFrame]:
    """What `icu-models trajectory` prints, a group of stays at a time."""

    def work(part: Records) -> tuple[pd.DataFrame, np.ndarray]:
        trajectory = follow(part, model=model, assume_infection=assume_infection)
        table = trajectory.table
        take_notes(trajectory.notes())
        return table, trajectory.problems

    return in_batches(records, work, hourly=True, must_yield=must_yield)
