"""A stay's Sepsis-3 state, organ scores and spells of shock, in sentences."""

import numpy as np

from icu_models.clinical.scores import sepsis3
from icu_models.clinical.scores.registry import BY_ORGAN
from icu_models.clinical.scores.sepsis_stage import SHOCK
from icu_models.clinical.scores.sofa import SOFA
from icu_models.display.text import listed
from icu_models.sepsis import styles
from icu_models.sepsis.viewer import words
from icu_models.sepsis.viewer.endings import DAY
from icu_models.sepsis.viewer.stay import Stay
from icu_models.sepsis.viewer.ward import STATE_NAMES

LISTED_ONSETS = 2
NO_INFECTION = "The record does not say whether there is infection, so sepsis cannot be staged."
UNCONFIRMED = "There were cultures and antibiotics, but the record does not confirm infection."
_LABELS = {"unknown": "Sepsis-3 state unknown", "other_shock": "Shock, no known infection"}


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
        begun = {kind for kind, (hours, _) in stay.marks.items() if hours[0] <= hour}
        treated = {"antibiotic", "culture"} <= begun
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


def shock_history(stay: Stay) -> str:
    return f"{_sepsis3_shock(stay)} {_onsets(stay)}".strip()


def _sepsis3_shock(stay: Stay) -> str:
    hours = stay.grid.hours[stay.trajectory.sepsis3[stay.rows] == sepsis3.SHOCK]
    if not len(hours):
        return ""
    first, last = map(stay.clock.tell, hours[[0, -1]])
    breaks = ", on and off" if len(hours) <= hours[-1] - hours[0] else ""
    if hours[-1] == stay.grid.hours[-1]:
        return f"Sepsis-3 shock since {first}{breaks}."
    when = f"at {first}" if first == last else f"from {first} to {last}"
    return f"Sepsis-3 shock {when}{breaks}."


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
