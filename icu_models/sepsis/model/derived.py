"""What the score reads besides plain measurements: organ support, urine, and GCS off sedation.

Model files hold these names. Add new ones, and never change one or what it computes.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from icu_models.clinical import urine
from icu_models.clinical.chart import Chart
from icu_models.clinical.series import Points, Series
from icu_models.clinical.spans import Spans
from icu_models.clinical.vasopressors import EQUIVALENT
from icu_models.variables.dictionary import DOSE_UNKNOWN, VARIABLES
from icu_models.variables.variable import tidy

ROOM_AIR = 0.21
URINE_HOURS = 6
# A vasopressor at an unknown dose counts as the middle of SOFA's lowest norepinephrine band.
UNKNOWN_EQUIVALENT = 0.05
FLUSH_HOURS = 5 / 60
_GCS_LEVELS = 16
# Counted from a model's other variables, so it has no history of its own.
SIRS_SIGNS = "sirs_signs"
SIRS_INPUTS = ("temperature", "heart_rate", "respiratory_rate", "paco2", "wbc")


@dataclass(frozen=True)
class Derived:
    label: str
    unit: str
    history: Callable[[Chart], Series | Spans]  # readings can lapse, and stretches cannot
    valid_hours: float | None = None  # for a new model; None for stretches
    support: bool = False
    paused_by: str = ""  # a state during which a reading does not age

    def in_words(self, value: float) -> str:
        if not self.valid_hours:
            return "on" if value else "off"
        return f"{value:.0f} {self.unit}" if self.unit else f"{value:.2g}"


def without_flushes(doses: Spans) -> Spans:
    """A rate that lasts moments is a flush, or two syringes overlapping."""
    return doses.where(tidy(doses.end - doses.start) >= tidy(FLUSH_HOURS))


def _equivalent(chart: Chart) -> Spans:
    # The sum leaves out a drug at an unknown dose, which must still add something.
    doses, unknown = chart.spans(EQUIVALENT), chart.dose_unknown()
    known = doses.where(doses.value > DOSE_UNKNOWN)
    return without_flushes(Spans.added(known, unknown.valued(UNKNOWN_EQUIVALENT)))


def _running(name: str, chart: Chart) -> Spans:
    return chart.spans(name).valued(1.0)


def _inspired_oxygen(chart: Chart) -> Series:
    """The settings, and room air from where one ends with none to follow."""
    settings, ends = chart.charted("fio2"), chart.ends("fio2")
    ended = Points(settings.stay, ends).where(~np.isnan(ends))
    ended = ended.where(np.isnan(chart.fio2_at(ended)))
    return settings.completed_by(Series.ordered(ended, np.full(len(ended), ROOM_AIR)))


def _urine_rate(chart: Chart) -> Series:
    """At each entry, mL/h over the 6 hours or more that end there."""
    at = chart.series("urine_output").joined(chart.series("urine_daily")).one_per_time.at
    return Series.ordered(at, urine.daily(chart, at.preceding(URINE_HOURS))["urine_per_day"] / 24)


def _gcs_off_sedation(chart: Chart) -> Series:
    """Sedation only lowers a GCS, so a value under it counts only if it beats the one before.

    Values under sedation with none before them say nothing.
    """
    gcs = chart.series("gcs").one_per_time
    awake = chart.spans("sedated").at(gcs.at) == 0
    opens = awake | (np.diff(gcs.stay, prepend=-1) != 0)
    run = np.cumsum(opens) - 1
    best = np.maximum.accumulate(gcs.value + _GCS_LEVELS * run) - _GCS_LEVELS * run
    return Series(gcs.stay, gcs.hours, best).where(awake[opens][run])


def _support(name: str) -> Derived:
    return Derived(VARIABLES[name].label, "", partial(_running, name), support=True)


DERIVED = {
    EQUIVALENT: Derived("Vasopressors, as norepinephrine", "µg/kg/min", _equivalent, support=True),
    **{name: _support(name) for name in ("dobutamine", "mechanical_circulatory_support", "ecmo")},
    **{name: _support(name) for name in ("ventilated", "high_flow_oxygen", "renal_replacement")},
    "inspired_oxygen": Derived("FiO₂", "", _inspired_oxygen, 26, support=True),
    "urine_rate": Derived("Urine", "mL/h", _urine_rate, 26),
    "gcs_off_sedation": Derived("GCS off sedation", "", _gcs_off_sedation, 24, paused_by="sedated"),
}


def described(name: str) -> tuple[str, str]:
    """The label and the unit of anything that a feature reads."""
    if name == SIRS_SIGNS:
        return "Signs of SIRS", ""
    known = DERIVED.get(name) or VARIABLES[name]
    return known.label, known.unit
