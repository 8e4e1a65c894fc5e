"""Experiment 3: does the score's trend turn down after a fluid bolus?"""

import numpy as np

from icu_models.clinical.boluses import boluses
from icu_models.clinical.scores.sepsis_stage import STAGES
from icu_models.clinical.series import Points, Windows
from icu_models.sepsis.evidence.events import contrast, matched, mean_trajectory, trend
from icu_models.sepsis.evidence.trial import Json, Trial
from icu_models.sepsis.model.trends import TREATMENT_HOURS, around_treatment, hours_around, isolated

LOW_SYSTOLIC = 100
MATCH_MMHG = 5


def after_bolus(trial: Trial, seed: int) -> Json:
    """Δtreat around the boluses that meet the paper's criteria, and around untreated hours."""
    cohort = trial.cohort
    given = boluses(cohort.chart).one_per_time.at
    alone = given.where(isolated(given))
    indicated = (cohort.stage >= STAGES.index("sirs")) & (trial.systolic < LOW_SYSTOLIC)
    cases = alone.where(_at(trial, indicated, alone) == 1)
    cases = cases.where(~np.isnan(_delta_treat(trial, cases)))
    controls = untreated_hours(trial, indicated, cases, np.random.default_rng(seed))
    groups = {"bolus": cases, "no_bolus": controls}
    deltas = {name: (_delta_treat(trial, at), trial.patients(at)) for name, at in groups.items()}
    offsets = np.arange(-2 * TREATMENT_HOURS, 2 * TREATMENT_HOURS + 1)
    return trial.describe() | {
        "boluses": len(given),
        "isolated": len(alone),
        "trends": {name: trend(*delta, sign=-1) for name, delta in deltas.items()},
        "less_controls": contrast(deltas["bolus"], deltas["no_bolus"], sign=-1),
        "cases": mean_trajectory(trial, cases, offsets),
        "controls": mean_trajectory(trial, controls, offsets),
    }


def untreated_hours(
    trial: Trial, indicated: np.ndarray, cases: Points, random: np.random.Generator
) -> Points:
    """Hours that meet the same criteria at nearly the same pressure, with no bolus near them."""
    chart, grid = trial.cohort.chart, trial.cohort.grid
    rows = np.flatnonzero(indicated & chart.recorded("fluid_bolus", "fluid_input")[grid.stay])
    hours = grid.where(rows)
    reach = TREATMENT_HOURS + 1  # a bolus counts from the whole hour before it
    nearby = Windows(hours.stay, hours.hours - reach, hours.hours + reach)
    untreated = (boluses(chart).count(nearby) == 0) & ~np.isnan(_delta_treat(trial, hours))
    rows = random.permutation(rows[untreated])
    pressure, wanted = trial.systolic[rows], _at(trial, trial.systolic, cases)

    def nearest(case: int) -> np.ndarray:
        gap = np.abs(pressure - wanted[case])
        return rows[np.argsort(gap, kind="stable")[: np.count_nonzero(gap <= MATCH_MMHG)]]

    return grid.where(matched(len(cases), nearest, np.arange(len(grid))))


def _at(trial: Trial, hourly: np.ndarray, events: Points) -> np.ndarray:
    return hours_around(trial.cohort.grid, hourly, events, np.zeros(1))[:, 0]


def _delta_treat(trial: Trial, events: Points) -> np.ndarray:
    table = around_treatment(trial.cohort.grid, trial.scores["ldss"].to_numpy(), events)
    return table["delta_treat"].to_numpy()
