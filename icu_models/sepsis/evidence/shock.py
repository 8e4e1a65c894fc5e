"""Experiment 2: does the score rise in the 18 hours before septic shock?"""

import numpy as np

from icu_models.clinical.scores.sepsis_stage import FAST_HOURS, HYPOTENSION, STAGES
from icu_models.clinical.series import Points, Series
from icu_models.sepsis.evidence.events import contrast, matched, mean_trajectory, trend
from icu_models.sepsis.evidence.trial import Json, Trial
from icu_models.sepsis.model.trends import LEAD_HOURS, before_onset
from icu_models.sepsis.training.cohort import Cohort

DELTAS = ("delta1", "delta2")


def before_shock(trial: Trial, seed: int) -> Json:
    """Δ1 and Δ2 before each patient's first onset, and under each control."""
    cohort, ldss = trial.cohort, trial.scores["ldss"].to_numpy()
    onsets = first_onsets(cohort)
    onsets = onsets.where(before_onset(cohort.grid, ldss, onsets)["delta1"].notna().to_numpy())
    calm = matched_times(cohort, onsets, np.random.default_rng(seed))
    earlier = before_defining_readings(trial, onsets)
    # Pressure is negated so that, as for the scores, a positive Δ means getting worse.
    variants = {
        "ldss": (ldss, onsets),
        "nldss": (trial.scores["nldss"].to_numpy(), onsets),
        "no_shock": (ldss, calm),
        "earlier": (ldss, earlier),
        "systolic": (-trial.systolic, onsets),
        "systolic_earlier": (-trial.systolic, earlier),
    }
    deltas = {}
    for name, (scores, events) in variants.items():
        table = before_onset(cohort.grid, scores, events)
        deltas[name] = {key: (table[key].to_numpy(), trial.patients(events)) for key in DELTAS}
    offsets = np.arange(-LEAD_HOURS, 1)
    return trial.describe() | {
        "presumed_onsets": int(cohort.staging.presumed[onsets.stay].sum()),
        "trends": {name: {key: trend(*one[key]) for key in DELTAS} for name, one in deltas.items()},
        "less_controls": contrast(deltas["ldss"]["delta1"], deltas["no_shock"]["delta1"]),
        "cases": mean_trajectory(trial, onsets, offsets),
        "controls": mean_trajectory(trial, calm, offsets),
    }


def first_onsets(cohort: Cohort) -> Points:
    """A stay's first onset if 18 hours of record precede it, and one such onset per patient."""
    grid, rows = cohort.grid, np.flatnonzero(cohort.staging.onset)
    rows = rows[np.unique(grid.stay[rows], return_index=True)[1]]
    rows = rows[_has_lead(grid)[rows]]
    return grid.where(rows[np.unique(cohort.patient[grid.stay[rows]], return_index=True)[1]])


def matched_times(cohort: Cohort, onsets: Points, random: np.random.Generator) -> Points:
    """The same hours after admission, in patients who are never in shock."""
    grid, staging = cohort.grid, cohort.staging
    patient = cohort.patient[grid.stay]
    shocked = patient[staging.onset | (staging.stage == STAGES.index("septic_shock"))]
    usable = cohort.scorable & _has_lead(grid) & ~np.isin(patient, shocked)
    rows = random.permutation(np.flatnonzero(usable))
    hours = grid.hours[rows]
    chosen = matched(len(onsets), lambda case: rows[hours == onsets.hours[case]], patient)
    return grid.where(chosen)


def before_defining_readings(trial: Trial, onsets: Points) -> Points:
    """Earlier ends for the windows, before the readings that make an hour the onset.

    Those are the vital signs of the last two hours, and any run of low pressures leading to it.
    """
    grid = trial.cohort.grid
    not_low = Series(grid.stay, grid.hours, grid.hours).where(~(trial.systolic < HYPOTENSION))
    run_began = np.nan_to_num(not_low.latest(onsets) + 1)
    return Points(onsets.stay, np.minimum(onsets.hours - FAST_HOURS, run_began))


def _has_lead(grid: Points) -> np.ndarray:
    return np.arange(len(grid)) - np.searchsorted(grid.stay, grid.stay) >= LEAD_HOURS
