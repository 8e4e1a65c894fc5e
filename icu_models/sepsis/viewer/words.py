"""The answer in words: where a stay stands, and what that rests on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from icu_models.clinical.scores.sepsis_stage import STAGES, UNKNOWN
from icu_models.sepsis.model.signals import TOO_THIN
from icu_models.sepsis.viewer.stay import Stay
from icu_models.sepsis.viewer.ward import STAGE_NAMES, SUPPORT
from icu_models.variables.dictionary import DOSE_UNKNOWN, VARIABLES

Ranges = Mapping[str, Sequence[float]]  # each stage's quartiles

STEADY = 0.05  # a change that rounds to 0.0
LISTED_ONSETS = 3
DEFINITIONS = "Stages follow the 2012 Surviving Sepsis definitions, not Sepsis-3."
BANDS = (
    "The bands behind a score hold the middle half of each stage's scores in the training data. "
    "Shock held up by a vasopressor can score well below the shock band."
)
NO_INFECTION = "The record says nothing about infection, so sepsis cannot be staged beyond SIRS."
IN_PROSE = dict(zip(STAGES, ("no SIRS", "SIRS", "severe sepsis", "septic shock"), strict=True))
_WHOLE = ("respiratory_rate", "heart_rate", "gcs", "gcs_eye", "gcs_verbal", "gcs_motor", "age")
_ONSET_BASIS = {
    "recorded": "as recorded in the file",
    "derived": "derived from the chart",
    "presumed": "presumed from low pressure, as no fluids or vasopressors are recorded",
}


@dataclass(frozen=True)
class Summary:
    stage: str
    presumed: bool
    unstaged: str
    when: str
    score: str
    support: str
    shock: str
    last_stage: str  # where the stage is unknown now
    ending: str
    who: str


def summarise(stay: Stay) -> Summary:
    """A stay at its last hour."""
    latest = stay.ward.latest
    now = dict(zip(latest, latest.to_numpy()[stay.row], strict=True))
    stage = STAGE_NAMES[int(now["stage"])]
    return Summary(
        stage,
        stage == "septic_shock" and bool(stay.trajectory.stages.presumed[stay.row]),
        NO_INFECTION if lacks_infection(stay) else "",
        stay.clock.tell_both(stay.grid.hours[-1]),
        _score_sentence(stay, now),
        _support_sentence(now),
        _shock_sentence(stay),
        _last_known_stage(stay, now),
        _ending(stay),
        _who(stay),
    )


def caveats(stay: Stay) -> list[str]:
    stages, notes = stay.trajectory.stages, [DEFINITIONS]
    if stay.trajectory.model.stage_ranges:
        notes.append(BANDS)
    if stay.trajectory.assume_infection and not stages.infection.recorded[stay.row]:
        notes.append("Infection is not in the record: it was marked as suspected throughout.")
    if stages.presumed[stay.row]:
        notes.append("No fluids or vasopressors are recorded, so any shock is presumed.")
    if not stay.trajectory.chart.recorded(*SUPPORT)[stay.row]:
        notes.append("Organ support is not recorded.")
    if stay.fact("hour_zero") is not None and stay.fact("admitted_at") is None:
        notes.append("With no admission time, hour 0 is the first vital sign.")
    if np.isnan(stay.scores()).any():
        notes.append(f"Gaps in the curve are hours with too little data. {TOO_THIN}")
    return [*notes, f"Model: {stay.trajectory.model.name}."]


def lacks_infection(stay: Stay) -> bool:
    return not (
        stay.trajectory.assume_infection or stay.trajectory.stages.infection.recorded[stay.row]
    )


def typical_of(score: float, ranges: Ranges) -> str:
    """Where a score lies among the stages' middle halves."""
    stages = [stage for stage in STAGES if stage in ranges]
    if within := [stage for stage in stages if ranges[stage][0] <= score <= ranges[stage][2]]:
        return "typical of " + " or ".join(IN_PROSE[stage] for stage in within)
    lower = [IN_PROSE[stage] for stage in stages if ranges[stage][2] < score]
    higher = [IN_PROSE[stage] for stage in stages if ranges[stage][0] > score]
    if lower and higher:
        return f"between the ranges typical of {lower[-1]} and {higher[0]}"
    if lower:
        return f"above the range typical of {lower[-1]}"
    return "which is not raised" if higher else ""


def movement(change: float) -> str:
    if abs(change) < STEADY:
        return "steady"
    return f"{'up' if change > 0 else 'down'} {abs(change):.1f}"


def lapse_note(change: float, lapsed: float) -> str:
    """Says when a change is not news about the patient."""
    if not abs(lapsed) >= STEADY:
        return ""
    if abs(change - lapsed) < STEADY:
        return "only because a value lapsed"
    return f"{movement(change - lapsed)} leaving lapsed values aside"


def support_phrase(name: str, rate: float) -> str:
    label, given = SUPPORT[name].lower(), dose(name, rate)
    return f"{label} {given} {VARIABLES[name].unit}" if given else label


def dose(name: str, rate: float) -> str:
    """Empty where only the fact of running is known."""
    if not VARIABLES[name].unit or rate <= DOSE_UNKNOWN:
        return ""
    return f"{round(rate, 3 if rate < 0.1 else 2):g}"


def reading(name: str, value: float) -> str:
    """With as many decimals as a chart would have."""
    if name in ("ph", "fio2") or 0 < abs(value) < 0.1:
        return f"{value:.3g}" if value < 0.1 or value > 10 else f"{value:.2f}"
    if name == "temperature" or (abs(value) < 10 and name not in _WHOLE):
        return f"{value:.1f}"
    return f"{value:.0f}" if abs(value) >= 50 or name in _WHOLE else f"{round(value, 1):g}"


def signed(number: float, decimals: int = 1) -> str:
    if np.isnan(number):
        return "–"
    text = f"{abs(number):.{decimals}f}"
    return text if float(text) == 0 else ("+" if number > 0 else "−") + text


def listed(phrases: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(phrases[:-1]), *phrases[-1:]]))


def _score_sentence(stay: Stay, now: dict[str, float]) -> str:
    if np.isnan(now["score"]):
        return "No hour has enough data for an L-DSS."
    opening = "L-DSS is"
    if now["score_age"]:
        when = stay.clock.tell(stay.last_scored_hour)
        opening = f"Too little data for a score now. At {when} L-DSS was"
    parts = [f"{opening} {now['score']:.1f}"]
    parts.append(typical_of(now["score"], stay.trajectory.model.stage_ranges.get("ldss", {})))
    if np.isfinite(now["change"]):
        note = lapse_note(now["change"], now["lapsed"])
        parts.append(f"{movement(now['change'])} over six hours" + (f" ({note})" if note else ""))
    return ", ".join(filter(None, parts)) + "."


def _support_sentence(now: dict[str, float]) -> str:
    running = [support_phrase(name, now[name]) for name in SUPPORT if now[name] > 0]
    if not running:
        return ""
    return f"On {listed(running)}: L-DSS does not see support, so it can understate the illness."


def _last_known_stage(stay: Stay, now: dict[str, float]) -> str:
    if now["stage"] != UNKNOWN or now["known_stage"] == UNKNOWN:
        return ""
    when = stay.clock.tell(stay.grid.hours[-1] - now["stage_age"])
    return f"The last known stage was {IN_PROSE[STAGES[int(now['known_stage'])]]}, at {when}."


def _ending(stay: Stay) -> str:
    """So that a record which ends in death never reads as a patient still in the bed."""
    if (died := stay.fact("died_hours")) is not None:
        return f"The patient died at {stay.clock.tell(died)}."
    return "The patient died in hospital." if stay.fact("died") else ""


def _who(stay: Stay) -> str:
    if stay.hidden:
        return ""
    age, admitted = stay.fact("age"), stay.fact("admitted_at")
    parts = [
        age and f"age {int(age)}",
        stay.fact("sex"),
        admitted and f"admitted {admitted.day} {admitted:%b %Y}",
    ]
    text = ", ".join(filter(None, parts))
    return text and f"{text[0].upper()}{text[1:]}."


def _shock_sentence(stay: Stay) -> str:
    times = [stay.clock.tell(hours) for hours in stay.onsets.hours]
    if not times:
        if stay.onset_basis == "recorded":
            return "The file records no shock onset."
        return "" if lacks_infection(stay) else "No hour meets the rule for septic shock."
    if len(times) > LISTED_ONSETS:
        times = [f"{times[-1]}, the last of {len(times)}"]
    return f"Shock began at {listed(times)}, {_ONSET_BASIS[stay.onset_basis]}."
