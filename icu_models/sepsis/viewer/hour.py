"""One hour of a stay: what drives the score, what changed it, and what set the stage."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from icu_models.clinical.scores.sepsis_stage import FAST_HOURS, SLOW_HOURS
from icu_models.sepsis.model.explain import CHANGE_HOURS, explain
from icu_models.sepsis.model.signals import TOO_THIN
from icu_models.sepsis.viewer import words
from icu_models.sepsis.viewer.stay import Stay
from icu_models.sepsis.viewer.ward import STAGE_NAMES
from icu_models.variables.dictionary import VARIABLES

LISTED = 5
_RULES = {
    "none": "Fewer than two signs of SIRS.",
    "sirs": "Two or more signs of SIRS, without both infection and organ dysfunction.",
    "severe_sepsis": "Infection, SIRS and organ dysfunction.",
    "septic_shock": "Infection, SIRS, and low pressure despite fluids.",
}
_SUPPORTED_RULE = "A vasopressor for infection, within 24 h of SIRS. Shock lasts while it runs."
_PRESUMED_RULE = "Presumed from infection, SIRS and low pressure: fluids are not recorded."
_NEEDED_FOR_A_STAGE = {
    **dict.fromkeys(("heart_rate", "respiratory_rate", "systolic_bp"), FAST_HOURS),
    "temperature": SLOW_HOURS,
}


class Line(NamedTuple):
    label: str
    value: str
    note: str
    points: float


@dataclass(frozen=True)
class Hour:
    when: str
    score: float
    drivers: list[Line]
    no_drivers: str  # why, if there are none
    unmeasured: list[str]
    unweighted: list[str]
    change: str
    changes: list[Line]
    happenings: list[tuple[str, str]]  # the boluses and events of those six hours
    stage: str
    rule: str
    met: list[str]
    not_met: list[str]


def describe_hour(stay: Stay, hour: int) -> Hour:
    trajectory = stay.trajectory
    row = stay.rows.start + hour - int(stay.grid.hours[0])
    found = explain(trajectory.model, trajectory.chart, stay.row, hour)
    change, lapsed = found.score - found.earlier_score, found.changes["lapsed"].to_numpy(bool)
    note = words.lapse_note(change, found.changes["change"].to_numpy(float)[lapsed].sum())
    stage, criteria = STAGE_NAMES[trajectory.stages.stage[row]], trajectory.stages.criteria
    return Hour(
        when=stay.clock.tell_both(hour),
        score=found.score,
        drivers=_largest([_driver(stay, line) for line in found.drivers.itertuples()]),
        no_drivers=TOO_THIN if np.isnan(found.score) else "Nothing that L-DSS weighs is abnormal.",
        unmeasured=found.drivers["label"][found.drivers["value"].isna()].tolist(),
        unweighted=trajectory.model.unweighted,
        change=(
            "no score to compare"
            if np.isnan(change)
            else ", ".join(filter(None, [words.movement(change), note]))
        ),
        changes=_largest([_change(stay, line) for line in found.changes.itertuples()]),
        happenings=_happenings(stay, hour),
        stage=stage,
        rule=_rule(stay, hour, stage),
        met=[criterion for criterion, holds in criteria.items() if holds[row]],
        not_met=[criterion for criterion, holds in criteria.items() if not holds[row]],
    )


def _happenings(stay: Stay, hour: int) -> list[tuple[str, str]]:
    boluses = zip(stay.boluses.hours, stay.boluses.value, strict=True)
    everything = [(at, f"{ml:,.0f} mL bolus") for at, ml in boluses]
    everything += zip(*stay.events, strict=True)
    recent = sorted(entry for entry in everything if hour - CHANGE_HOURS < entry[0] <= hour)
    return [(stay.clock.tell(at), text) for at, text in recent]


def _largest(lines: list[Line]) -> list[Line]:
    """The first few, and the rest as one line, so that they still add up."""
    shown = [line for line in lines[:LISTED] if abs(line.points) >= words.STEADY]
    rest = sum(line.points for line in lines[len(shown) :])
    if abs(rest) < words.STEADY:
        return shown
    return [*shown, Line("All others" if shown else "Small parts together", "", "", rest)]


def _driver(stay: Stay, line: Any) -> Line:
    notes = {"measured": "", "carried forward": f"{line.age_hours:.0f}\N{NBSP}h\N{NBSP}old"}
    value = "" if np.isnan(line.value) else line.text or _reading(stay, line.variable, line.value)
    return Line(line.label, value, notes.get(line.status, line.status), line.points)


def _change(stay: Stay, line: Any) -> Line:
    before, after = (
        "" if np.isnan(value) else text or _reading(stay, line.variable, value, False)
        for value, text in ((line.before, line.before_text), (line.after, line.after_text))
    )
    if line.lapsed:
        return Line(line.label, before, "lapsed, not remeasured", line.change)
    if np.isnan(line.before):
        return Line(line.label, after, "newly measured", line.change)
    note = "" if line.cause in ("new reading", "support") else line.cause
    return Line(line.label, f"{before} → {after}", note, line.change)


def _reading(stay: Stay, name: str, value: float, with_unit: bool = True) -> str:
    if name == "age" and stay.hidden:
        return ""
    unit = stay.ward.units[name]
    number = words.reading(name, float(unit.from_default(value)))
    if not with_unit or unit.name in ("", "fraction"):
        return number
    return f"{number} {'×' if unit.name[0].isdigit() else ''}{unit.name}"


def _rule(stay: Stay, hour: int, stage: str) -> str:
    at = stay.grid.where(stay.grid.hours == hour)
    if stage == "unknown":
        lapsed = [
            f"{VARIABLES[name].label.lower()} ({valid} h)"
            for name, valid in _NEEDED_FOR_A_STAGE.items()
            if not stay.readings(name).age(at)[0] <= valid
        ]
        return f"Not measured recently enough: {words.listed(lapsed)}."
    if stage == "septic_shock" and stay.trajectory.stages.presumed[stay.row]:
        return _PRESUMED_RULE
    if stage == "septic_shock" and stay.trajectory.chart.vasopressor_running(at)[0]:
        return _SUPPORTED_RULE
    return _RULES[stage]
