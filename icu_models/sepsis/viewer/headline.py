"""The answer in words: where a stay stands, and what that rests on."""

from dataclasses import dataclass

import numpy as np

from icu_models.clinical.scores.sepsis_stage import FAST_HOURS
from icu_models.sepsis.model.signals import TOO_THIN
from icu_models.sepsis.viewer import words
from icu_models.sepsis.viewer.state_words import (
    organ_scores,
    shock_history,
    state_label,
    state_note,
)
from icu_models.sepsis.viewer.stay import Stay
from icu_models.sepsis.viewer.support_words import support_at
from icu_models.sepsis.viewer.ward import STATE_NAMES

LEAST_SUPPORT_NAMED = 0.25
LOW_MEAN_PRESSURE = 65
DEFINITIONS = "Sepsis-3 takes the baseline SOFA as 0, so chronic organ failure counts as new."
BAND = "The band across L-DSS holds the middle half of its scores in the training data's shock."
BLIND = "This model does not see support, so its L-DSS can understate the illness."
UNDOSED = "L-DSS takes a rate that gives no dose as a low one, so it cannot rise with that drug."


@dataclass(frozen=True)
class Summary:
    ending: str
    when: str  # empty where the figures are the worst of the last day of life
    state: str  # one of STATE_NAMES
    label: str
    organs: str
    score: str
    support: str
    alert: str
    shock: str
    who: str


def summarise(stay: Stay) -> Summary:
    """A stay at its last hour, or over its last day if it ends in death."""
    hour, state = int(stay.grid.hours[-1]), STATE_NAMES[int(stay.latest["state"])]
    dying = stay.ward.endings.dying[stay.row]
    stated = _last_hour_in(stay, state)
    infected = stay.trajectory.stages.infection.present[stay.row_of(stated)]
    if (note := state_note(stay, stated)) and stated != hour and infected:
        note = f"At {stay.clock.tell(stated)}: {words.in_prose(note)}"
    alerts = [note, _low_pressure(stay, hour), _unseen(stay, hour), _old_data(stay)]
    return Summary(
        _ending(stay),
        "" if dying else stay.clock.tell_both(hour),
        state,
        state_label(stay, stated, state),
        organ_scores(stay, hour),
        _score(stay),
        support_at(stay, hour),
        " ".join(filter(None, alerts)),
        " ".join(filter(None, [shock_history(stay), _peak(stay)])),
        _who(stay),
    )


def caveats(stay: Stay) -> list[str]:
    stages, notes = stay.trajectory.stages, [DEFINITIONS]
    if "septic_shock" in stay.trajectory.model.stage_ranges.get("ldss", {}):
        notes.append(BAND)
    if stages.infection.assumed[stay.row]:
        notes.append("Infection is not in the record: it was marked as suspected throughout.")
    if np.isfinite(paired := stages.infection.paired_from[stay.row]):
        when = stay.clock.tell(paired)
        notes.append(f"A culture and an antibiotic make infection suspected from {when} onwards.")
    if stages.presumed[stay.row]:
        notes.append("No fluids or vasopressors are recorded, so any shock is presumed.")
    if stay.fact("hour_zero") is not None and stay.fact("admitted_at") is None:
        notes.append("With no admission time, hour 0 is the first vital sign.")
    if np.isnan(stay.scores()).any():
        notes.append(f"Gaps in the curve are hours with too little data. {TOO_THIN}")
    return [*notes, f"Model: {stay.trajectory.model.name}."]


def _last_hour_in(stay: Stay, state: str) -> int:
    return int(stay.grid.hours[stay.scores("state") == STATE_NAMES.index(state)][-1])


def _score(stay: Stay) -> str:
    now = stay.latest
    if np.isnan(now["ldss"]):
        return "too little data for an L-DSS"
    least = "at least " if _undosed(stay, stay.ward.scored_hour.hours[stay.row]) else ""
    text = f"L-DSS {least}{now['ldss']:.1f}"
    if now["ldss_support"] >= LEAST_SUPPORT_NAMED:
        text += f" ({now['ldss_support']:.1f} from support)"
    if now["score_age"]:
        return f"{text} when last scored, {words.duration(now['score_age'])} earlier"
    if not stay.ward.change_is_told[stay.row]:
        return text
    note = words.lapse_note(now["change"], now["lapsed"])
    return f"{text}, {words.movement(now['change'])} over six hours" + (note and f" ({note})")


def _peak(stay: Stay) -> str:
    hour = int(stay.ward.worst_hour.hours[stay.row])
    worst = stay.ward.hourly["ldss"][stay.row_of(hour)]
    # "Peaked" would say that the worst is over.
    over = stay.ward.endings.dying[stay.row] or not stay.latest["unsettled"]
    if not (over and worst >= stay.latest["ldss"] + 1):
        return ""
    return f"L-DSS peaked at {worst:.1f} at {stay.clock.tell(hour)}."


def _unseen(stay: Stay, hour: int) -> str:
    """Support that the score cannot weigh."""
    if not stay.trajectory.model.sees_support:
        return BLIND if stay.treatments else ""
    return UNDOSED if _undosed(stay, hour) else ""


def _undosed(stay: Stay, hour: float) -> bool:
    unknown = stay.ward.support.undosed.at(stay.at(hour))[0]
    return stay.trajectory.model.sees_support and bool(unknown)


def _low_pressure(stay: Stay, hour: int) -> str:
    """No definition calls it shock until it is treated, and it must not go unsaid."""
    at = stay.at(hour)
    mean = stay.trajectory.chart.series("mean_arterial_pressure").latest(at, FAST_HOURS)[0]
    return f"The last mean pressure is {mean:.0f} mmHg." if mean < LOW_MEAN_PRESSURE else ""


def _old_data(stay: Stay) -> str:
    endings = stay.ward.endings
    if endings.status[stay.row] or not (age := endings.data_age[stay.row]) > 4:
        return ""
    return f"The last pulse or pressure is {words.duration(age)} older than the file's last entry."


def _ending(stay: Stay) -> str:
    """So that a record which has ended never reads as a patient still in the bed."""
    endings = stay.ward.endings
    if not endings.died[stay.row]:
        return "Discharged from the ICU." if endings.status[stay.row] == "Discharged" else ""
    if np.isnan(death := endings.death[stay.row]):
        return "Died in hospital."
    later = death - stay.grid.hours[-1]
    after = f", {words.duration(later)} after this record ends" if later >= 2 else ""
    return f"Died at {stay.clock.tell(death)}{after}."


def _who(stay: Stay) -> str:
    if stay.hidden:
        return ""
    age, admitted = stay.fact("age"), stay.fact("admitted_at")
    parts = [
        age and f"age {int(age)}",
        stay.fact("sex"),
        admitted and f"admitted {admitted.day} {admitted:%b %Y}",
    ]
    return words.sentence(", ".join(filter(None, parts)))
