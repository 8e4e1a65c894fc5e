"""One hour of a stay: what drives the score, what changed it, and what set the stage."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from icu_models.clinical.scores.sepsis_stage import VITAL_SIGN_HOURS
from icu_models.display.text import listed
from icu_models.sepsis.model.explain import CHANGE_HOURS, explain
from icu_models.sepsis.model.signals import TOO_THIN
from icu_models.sepsis.viewer import words
from icu_models.sepsis.viewer.state_words import organ_scores, state_label, state_note
from icu_models.sepsis.viewer.stay import Stay
from icu_models.sepsis.viewer.support_words import support_at
from icu_models.sepsis.viewer.ward import STAGE_NAMES, STATE_NAMES
from icu_models.variables.dictionary import VARIABLES

LISTED = 6
_SHOCK = "Shock begins with a vasopressor and lactate over 2 mmol/L, and lasts while one runs."
_STATES = {
    "no_infection": "The record gives no infection at this hour.",
    "other_shock": _SHOCK,
    "infection": "SOFA is under 2.",
    "sepsis": "Infection, and SOFA of 2 or more.",
    "septic_shock": _SHOCK,
}
_STAGES = {
    "none": "Fewer than two signs of SIRS.",
    "sirs": "Two or more signs of SIRS, without both infection and organ dysfunction.",
    "severe_sepsis": "Infection, SIRS and organ dysfunction.",
    "septic_shock": "Infection, SIRS, and low pressure despite fluids.",
}
_SUPPORTED = "Infection and a vasopressor."
_PRESUMED = "Presumed from infection, SIRS and low pressure: fluids are not recorded."


class Line(NamedTuple):
    label: str
    value: str
    note: str
    points: float
    kind: str = "rest"  # or physiology, or support


@dataclass(frozen=True)
class Hour:
    when: str
    dot: int  # its place among the curve's dots, from 1, or 0 with no score
    score: float
    drivers: list[Line]
    no_drivers: str  # why, if there are none
    unmeasured: list[str]
    unweighted: list[str]
    change: str
    support: str
    changes: list[Line]
    happenings: list[tuple[str, str]]  # the marks of those six hours
    state: str
    state_label: str
    organs: str
    state_rule: str
    stage: str
    stage_rule: str
    met: list[str]
    not_met: list[str]


def describe_hour(stay: Stay, hour: int) -> Hour:
    trajectory, row = stay.trajectory, stay.row_of(hour)
    found = explain(trajectory.model, trajectory.chart, stay.row, hour)
    drivers, changes = (list(table.itertuples()) for table in (found.drivers, found.changes))
    state = STATE_NAMES[stay.ward.hourly["state"][row]]
    stage, criteria = STAGE_NAMES[trajectory.stages.stage[row]], trajectory.stages.criteria
    scored = np.isfinite(stay.scores()[stay.grid.hours <= hour])
    compared = hour - CHANGE_HOURS >= stay.grid.hours[0]  # the curve begins at admission
    change, changes = (found.score - found.earlier_score, changes) if compared else (np.nan, [])
    return Hour(
        when=stay.clock.tell_both(hour),
        dot=int(scored.sum() * scored[-1]),
        score=found.score,
        drivers=_largest([_driver(stay, line) for line in drivers]),
        no_drivers=TOO_THIN if np.isnan(found.score) else "Nothing that L-DSS weighs is abnormal.",
        unmeasured=[line.label for line in drivers if line.status == "not measured"],
        unweighted=trajectory.model.unweighted,
        change=_trend(stay, hour, change, changes),
        support=support_at(stay, hour),
        changes=_largest([_change(stay, line) for line in changes]),
        happenings=_happenings(stay, hour),
        state=state,
        state_label=state_label(stay, hour, state),
        organs=organ_scores(stay, hour),
        state_rule=f"{_STATES.get(state, '')} {state_note(stay, hour)}".strip(),
        stage=stage,
        stage_rule=_stage_rule(stay, hour, stage),
        met=[criterion for criterion, holds in criteria.items() if holds[row]],
        not_met=[criterion for criterion, holds in criteria.items() if not holds[row]],
    )


def _trend(stay: Stay, hour: int, change: float, changes: list[Any]) -> str:
    if np.isnan(change):
        return "no score to compare"
    if change < words.STEADY and (instead := stay.ward.no_recovery(stay.at(hour))[0]):
        return str(instead)
    note = words.lapse_note(change, sum(line.change for line in changes if line.lapsed))
    return ", ".join(filter(None, [words.movement(change), note]))


def _happenings(stay: Stay, hour: int) -> list[tuple[str, str]]:
    """The first hour takes in all that came before it, and the last all that came after."""
    first, last = stay.grid.hours[[0, -1]]
    since = -np.inf if hour == first else hour - CHANGE_HOURS
    until = np.inf if hour == last else hour
    marks = (mark for kind in stay.marks.values() for mark in zip(*kind, strict=True))
    return [(stay.clock.tell(at), text) for at, text in sorted(marks) if since < at <= until]


def _largest(lines: list[Line]) -> list[Line]:
    """The first few, and the rest as one line, so that they still add up."""
    shown = [line for line in lines[:LISTED] if abs(line.points) >= words.STEADY]
    rest = sum(line.points for line in lines[len(shown) :])
    if abs(rest) < words.STEADY:
        return shown
    return [*shown, Line("All others" if shown else "Small parts together", "", "", rest)]


def _driver(stay: Stay, line: Any) -> Line:
    age = f"{line.age_hours:.0f}\N{NBSP}h\N{NBSP}old"
    notes = {"measured": "", "carried forward": age, "fading": f"{age}, fading"}
    value = "" if line.text == "on" else line.text or _reading(stay, line.variable, line.value)
    return Line(line.label, value, notes.get(line.status, line.status), line.points, _kind(line))


def _change(stay: Stay, line: Any) -> Line:
    before, after = (
        text.removesuffix(line.unit).strip() or _reading(stay, line.variable, value, False)
        for text, value in ((line.before_text, line.before), (line.after_text, line.after))
    )
    if line.lapsed:
        value, note = before, "lapsed, not remeasured"
    elif not before:
        value, note = after, "newly measured"
    elif before == after:
        value, note = after, "by its recent course"
    else:
        value, note = f"{before} → {after}", ""
    return Line(line.label, value, note, line.change, _kind(line))


def _kind(line: Any) -> str:
    return "support" if line.support else "physiology"


def _reading(stay: Stay, name: str, value: float, with_unit: bool = True) -> str:
    if np.isnan(value) or (name == "age" and stay.hidden):
        return ""
    return stay.worded(name, value, with_unit)


def _stage_rule(stay: Stay, hour: int, stage: str) -> str:
    at = stay.at(hour)
    if stage == "unknown":
        lapsed = [
            f"{VARIABLES[name].label.lower()} ({valid} h)"
            for name, valid in VITAL_SIGN_HOURS.items()
            if not stay.readings(name).age(at)[0] <= valid
        ]
        return f"Not measured recently enough: {listed(lapsed)}."
    if stage == "septic_shock" and stay.trajectory.stages.presumed[stay.row]:
        return _PRESUMED
    if stage == "septic_shock" and stay.trajectory.chart.vasopressor_running(at)[0]:
        return _SUPPORTED
    return _STAGES[stage]
