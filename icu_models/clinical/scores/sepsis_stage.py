"""The stage of sepsis at each hour, by the 2012 Surviving Sepsis definitions (not Sepsis-3).

Dellinger and others, Crit Care Med 2013;41:580. doi:10.1097/CCM.0b013e31827e83af
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from icu_models.clinical import urine
from icu_models.clinical.boluses import fluids
from icu_models.clinical.chart import Chart
from icu_models.clinical.infection import Infection, infection_at
from icu_models.clinical.series import Points, Series
from icu_models.clinical.worst import per_stay
from icu_models.variables.dictionary import VARIABLES, VASOPRESSORS
from icu_models.variables.variable import tidy

STAGES = ("none", "sirs", "severe_sepsis", "septic_shock")
UNKNOWN = -1
SHOCK = STAGES.index("septic_shock")

FAST_HOURS = 2
SLOW_HOURS = 8
VITAL_SIGN_HOURS = {
    **dict.fromkeys(("heart_rate", "respiratory_rate", "systolic_bp"), FAST_HOURS),
    "temperature": SLOW_HOURS,
}
_TESTS = ("paco2", "pao2_fio2", "wbc", "lactate", "creatinine", "bilirubin", "platelets", "inr")
# A test counts for as long as it does in the score, or daily bloods would recover every afternoon.
_VALID_HOURS = VITAL_SIGN_HOURS | {name: VARIABLES[name].valid_hours or 0 for name in _TESTS}
HYPOTENSION = 90
HOURS_BETWEEN_EPISODES = 24

Criteria = dict[str, np.ndarray]


@dataclass(frozen=True, eq=False)
class Staging:
    """`stage`, `onset` and `criteria` have one value per hour; the other arrays one per stay."""

    stage: np.ndarray  # an index into STAGES, or UNKNOWN
    onset: np.ndarray
    criteria: Criteria
    presumed: np.ndarray  # no fluids or vasopressors are recorded
    infection: Infection
    onset_recorded: np.ndarray  # onsets are the user's own

    @property
    def labels(self) -> pd.Categorical:
        return pd.Categorical.from_codes(self.stage + 1, ["unknown", *STAGES])


def stage_hours(chart: Chart, grid: Points, assume_infection: bool = False) -> Staging:
    """Stage every hour. `assume_infection` applies to stays that record nothing about it."""
    now = {name: chart.series(name).latest(grid, hours) for name, hours in _VALID_HOURS.items()}
    infection = infection_at(chart, grid, assume_infection)
    presumed = ~chart.recorded("fluid_bolus", "fluid_input", *VASOPRESSORS)
    infected = infection.present

    weight = per_stay(chart.stays, "weight").to_numpy(float)[grid.stay]
    filled = _adequate_fluids(chart, grid, weight)
    signs, organs = sirs_criteria(now), _organ_criteria(now)
    dry = filled.copy()
    dry[filled] = _oliguria(chart, grid.where(filled), weight[filled])
    organs["Urine under 0.5 mL/kg/h for 2 h despite fluids"] = dry
    failing = np.any(list(organs.values()), axis=0)
    hypotensive, running = _sustained_hypotension(chart, grid), chart.vasopressor_running(grid)

    def staged(signs: Criteria, low_pressure: np.ndarray | bool) -> np.ndarray:
        sirs = np.sum(list(signs.values()), axis=0) >= 2
        refractory = (hypotensive | low_pressure) & (filled | presumed[grid.stay])
        shock = infected & (running | (sirs & refractory))
        return np.select([shock, infected & sirs & (failing | low_pressure), sirs], [3, 2, 1], 0)

    # The stage is known if it would be the same with every lapsed vital sign at its worst.
    lapsed = {name: np.isnan(now[name]) for name in VITAL_SIGN_HOURS}
    feared = now | {name: np.where(gone, np.inf, now[name]) for name, gone in lapsed.items()}
    least, most = staged(signs, False), staged(sirs_criteria(feared), lapsed["systolic_bp"])
    stage = np.where(least == most, least, UNKNOWN).astype(np.int8)

    onset_recorded = chart.recorded("shock_onset")
    marked = chart.series("shock_onset").highest(grid.preceding(1)) > 0
    criteria = {
        "Infection suspected or proven": infected,
        **signs,
        **organs,
        "Systolic pressure under 90 for at least 30 min": hypotensive,
        "Adequate fluids in the last 24 h (20 mL/kg or 1,200 mL)": filled,
        "On a vasopressor": running,
    }
    onset = np.where(onset_recorded[grid.stay], marked, _onsets(grid, stage == SHOCK))
    return Staging(stage, onset, criteria, presumed, infection, onset_recorded)


def sirs_criteria(now: dict[str, np.ndarray]) -> Criteria:
    temperature, wbc = now["temperature"], now["wbc"]
    return {
        "Temperature over 38 or under 36 °C": (temperature > 38) | (temperature < 36),
        "Heart rate over 90": now["heart_rate"] > 90,
        "Respiratory rate over 20, or PaCO₂ under 32 mmHg": (
            (now["respiratory_rate"] > 20) | (now["paco2"] < 32)
        ),
        "White cells over 12 or under 4": (wbc > 12) | (wbc < 4),
    }


def _organ_criteria(now: dict[str, np.ndarray]) -> Criteria:
    return {
        "Systolic pressure under 90": now["systolic_bp"] < HYPOTENSION,
        "Lactate over 2 mmol/L": now["lactate"] > 2,
        "Creatinine over 2 mg/dL": now["creatinine"] > 2,
        "Bilirubin over 2 mg/dL": now["bilirubin"] > 2,
        "Platelets under 100": now["platelets"] < 100,
        "INR over 1.5": now["inr"] > 1.5,
        "PaO₂/FiO₂ under 250 mmHg": now["pao2_fio2"] < 250,
    }


def _adequate_fluids(chart: Chart, grid: Points, weight: np.ndarray) -> np.ndarray:
    return tidy(fluids(chart).total(grid.preceding(24))) >= np.fmin(20 * weight, 1200)


def _oliguria(chart: Chart, grid: Points, weight: np.ndarray) -> np.ndarray:
    volume, hours = urine.collected(chart, grid.preceding(2))
    return tidy(volume / np.where(tidy(hours) >= 2, hours, np.nan) / weight) < 0.5


def _sustained_hypotension(chart: Chart, grid: Points) -> np.ndarray:
    """Whether low readings, with no normal one between them, had spanned 30 minutes this hour."""
    systolic = chart.series("systolic_bp").one_per_time
    low, seconds = systolic.value < HYPOTENSION, systolic.at.key
    continues = low & np.roll(low, 1) & (np.diff(seconds, prepend=-(2**62)) <= FAST_HOURS * 3600)
    began = np.maximum.accumulate(np.where(continues, 0, np.arange(len(low))))
    sustained = Series(systolic.stay, systolic.hours, 1.0 * (seconds - seconds[began] >= 1800))
    return (sustained.latest(grid, FAST_HOURS) > 0) | (sustained.highest(grid.preceding(1)) > 0)


def _onsets(grid: Points, shock: np.ndarray) -> np.ndarray:
    since_shock = np.diff(grid.key[shock], prepend=-(2**62)) / 3600
    onset = np.zeros(len(grid), bool)
    onset[shock] = since_shock > HOURS_BETWEEN_EPISODES
    return onset
