"""The answer in words: where a stay stands, and what that rests on."""

from dataclasses import dataclass

import numpy as np

from icu_models.clinical.scores import sepsis3
from icu_models.clinical.scores.registry import BY_ORGAN
from icu_models.clinical.scores.sepsis_stage import FAST_HOURS, SHOCK
from icu_models.clinical.scores.sofa import SOFA
from icu_models.display.text import listed
from icu_models.sepsis import styles
from icu_models.sepsis.model.signals import TOO_THIN
from icu_models.sepsis.viewer import words
from icu_models.sepsis.viewer.endings import DAY
from icu_models.sepsis.viewer.stay import Stay
from icu_models.sepsis.viewer.support_words import support_at
from icu_models.sepsis.viewer.ward import STATE_NAMES

LISTED_ONSETS = 2
LEAST_SUPPORT_NAMED = 0.25
LOW_MEAN_PRESSURE = 65
DEFINITIONS = "Sepsis-3 takes the baseline SOFA as 0, so chronic organ failure counts as new."
BAND = "The band across L-DSS holds the middle half of its scores in the training data's shock."
BLIND = "This model does not see support, so its L-DSS can understate the illness."
UNDOSED = "L-DSS takes a rate that gives no dose as a low one, so it cannot rise with that drug."
NO_INFECTION = "The record does not say whether there is infection, so sepsis cannot be staged."
UNCONFIRMED = "There were cultures and antibiotics, but the record does not confirm infection."
_LABELS = {"unknown": "Sepsis-3 state unknown", "other_shock": "Shock, no known infection"}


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
    if (note := state_note(stay, stated)) and stated != hour:
        note = f"At {stay.clock.tell(stated)}: {words.in_prose(note)}"
    alerts = [note, _low_pressure(stay, hour), _unseen(stay, hour), _old_data(stay)]
    return Summary(
        _ending(stay),
        "" if dying else stay.clock.tell_both(hour),
        state,
        state_label(stay, stated, state),
        organ_scores(stay, hour),
        _score(stay, dying),
        support_at(stay, hour),
        " ".join(filter(None, alerts)),
        " ".join(filter(None, [_sepsis3_shock(stay), _onsets(stay), _peak(stay)])),
        _who(stay),
    )


def state_label(stay: Stay, hour: int, state: str) -> str:
    """Sepsis-3's own word comes first."""
    if state == "possible_shock":
        septic = stay.trajectory.sepsis3[stay.row_of(hour)] != sepsis3.NONE
        return f"{'Sepsis' if septic else 'Infection'}, possible shock"
    return _LABELS.get(state) or styles.STATES[state].label


def organ_scores(stay: Stay, hour: int) -> str:
    """For example "SOFA 7"."""
    row, at = stay.row_of(hour), stay.at(hour)
    least = "at least " if stay.ward.support.undosed.highest(at.preceding(DAY))[0] else ""
    told = []
    for one in BY_ORGAN:
        total, with_old = stay.ward.hourly[one.key][row], stay.ward.with_old_tests[one.key][row]
        older = f" ({with_old:.0f} with older blood tests)" if with_old > total else ""
        told.append(
            f"no {one.label}" if np.isnan(total) else f"{one.label} {least}{total:.0f}{older}"
        )
    return " · ".join(told)


def state_note(stay: Stay, hour: int) -> str:
    """What the Sepsis-3 state alone would leave out."""
    row, at, chart = stay.row_of(hour), stay.at(hour), stay.trajectory.chart
    state = STATE_NAMES[stay.ward.hourly["state"][row]]
    if not stay.trajectory.stages.infection.known[stay.row]:
        return NO_INFECTION
    if not stay.trajectory.stages.infection.present[row]:
        treated = {"antibiotic", "culture"} <= {
            k for k, (h, _) in stay.marks.items() if h[0] <= hour
        }
        return UNCONFIRMED if treated and state == "other_shock" else ""
    lactate, notes = sepsis3.current_lactate(chart, at)[0], []
    tested = (
        "no current lactate" if np.isnan(lactate) else f"lactate {stay.worded('lactate', lactate)}"
    )
    if not chart.vasopressor_running(at)[0]:
        if state == "possible_shock":
            notes.append(
                f"sustained low pressure with {tested}; Sepsis-3 shock needs a vasopressor"
            )
    elif np.isnan(lactate) and state == "possible_shock":
        notes.append(f"on a vasopressor with {tested}, so Sepsis-3 shock cannot be confirmed")
    elif state == "sepsis":
        notes.append(f"on a vasopressor with {tested}, too low for Sepsis-3 shock")
    if stay.trajectory.sepsis3[row] == sepsis3.NONE:
        organs = stay.trajectory.organ_scores[SOFA.key].components.values()
        if missing := sum(organ.missing[row] for organ in organs):
            notes.append(f"sepsis is not ruled out: SOFA lacks {missing} of its 6 organs")
    return " ".join(map(words.sentence, notes))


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


def _score(stay: Stay, dying: bool) -> str:
    now = stay.latest
    if np.isnan(now["ldss"]):
        return "too little data for an L-DSS"
    least = "at least " if _undosed(stay, stay.ward.scored_hour.hours[stay.row]) else ""
    text = f"L-DSS {least}{now['ldss']:.1f}"
    if now["ldss_support"] >= LEAST_SUPPORT_NAMED:
        text += f" ({now['ldss_support']:.1f} from support)"
    if now["score_age"]:
        return f"{text} when last scored, {words.duration(now['score_age'])} earlier"
    if dying or now["instead"] or np.isnan(now["change"]):
        return text
    note = words.lapse_note(now["change"], now["lapsed"])
    return f"{text}, {words.movement(now['change'])} over six hours" + (note and f" ({note})")


def _peak(stay: Stay) -> str:
    hour = int(stay.ward.worst_hour.hours[stay.row])
    worst = stay.ward.hourly["ldss"][stay.row_of(hour)]
    # "Peaked" would say that the worst is over.
    unsettled = stay.ward.no_recovery(stay.at(stay.grid.hours[-1]))[0]
    if not worst >= stay.latest["ldss"] + 1 or (
        unsettled and not stay.ward.endings.dying[stay.row]
    ):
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


def _sepsis3_shock(stay: Stay) -> str:
    hours = stay.grid.hours[stay.trajectory.sepsis3[stay.rows] == sepsis3.SHOCK]
    if not len(hours):
        return ""
    first, last = map(stay.clock.tell, hours[[0, -1]])
    breaks = ", on and off" if len(hours) <= hours[-1] - hours[0] else ""
    if hours[-1] == stay.grid.hours[-1]:
        return f"Sepsis-3 shock since {first}{breaks}."
    return (
        f"Sepsis-3 shock {f'at {first}' if first == last else f'from {first} to {last}'}{breaks}."
    )


def _onsets(stay: Stay) -> str:
    times = [stay.clock.tell(hours) for hours in stay.onsets.hours]
    if not times:
        return "The file records no shock onset." if stay.onset_basis == "recorded" else ""
    if len(times) > LISTED_ONSETS:
        times = [f"{times[0]}, the first of {len(times)} episodes"]
    began = listed(times)
    agreed = stay.grid.hours[stay.trajectory.sepsis3[stay.rows] == sepsis3.SHOCK][:1]
    if stay.onset_basis == "recorded":
        return f"Shock began at {began}, as recorded in the file."
    lasts = stay.stages[-1] == SHOCK and stay.trajectory.sepsis3[stay.rows][-1] != sepsis3.SHOCK
    if not lasts and np.array_equal(agreed, stay.onsets.hours):
        return ""
    shock = "presumed shock" if stay.onset_basis == "presumed" else "shock"
    return f"By the 2012 definition, {shock} began at {began}{', and has not ended' * bool(lasts)}."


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
