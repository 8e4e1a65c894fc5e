"""What happened to a stay's support in the six hours up to an hour, in sentences."""

import numpy as np

from icu_models.clinical.pumps import SECOND
from icu_models.clinical.series import Points
from icu_models.display.text import listed
from icu_models.sepsis.model.explain import CHANGE_HOURS
from icu_models.sepsis.viewer.endings import DAY, NEAR_DEATH_HOURS
from icu_models.sepsis.viewer.stay import Stay
from icu_models.sepsis.viewer.support import FIO2_STEP, REBOUND, SUPPORT, Treatment
from icu_models.sepsis.viewer.words import dose, duration, in_prose, sentence
from icu_models.variables.dictionary import DRUGS
from icu_models.variables.variable import tidy


def support_at(stay: Stay, hour: float) -> str:
    at = stay.at(hour)
    running = [one for one in stay.treatments if one.running.at(at)[0]]
    drugs = [_drug(stay, one, at) for one in running if one.name in DRUGS]
    machines = [
        in_prose(one.label) + _since(stay, one, at) for one in running if one.name not in DRUGS
    ]
    ended = [_ended(stay, one, at) for one in stay.treatments if one not in running]
    found = [*drugs, _unstopped(stay, running, at), f"on {listed(machines)}" * bool(machines)]
    found += [_oxygen(stay, at), *ended]
    if not running and not any(ended):
        found.insert(0, _none(stay))
    return " ".join(sentence(text) for text in found if text)


def _drug(stay: Stay, drug: Treatment, at: Points) -> str:
    for unit, rates in drug.rates.items():
        if rates.at(at)[0]:
            return f"{drug.label} {_rate_in_words(stay, drug, unit, at)}"
    return f"{drug.label} at an unknown dose{_since(stay, drug, at)}"


def _unstopped(stay: Stay, running: list[Treatment], at: Points) -> str:
    silences = {in_prose(one.label): stay.ward.support.silence(one, at)[0] for one in running}
    told = [f"{drug} {duration(hours)} earlier" for drug, hours in silences.items() if hours]
    return f"last charted, with no stop recorded: {listed(told)}" if told else ""


def _rate_in_words(stay: Stay, drug: Treatment, unit: str, at: Points) -> str:
    rates, hour = drug.rates[unit], at.hours[0]
    recent = rates.where((tidy(rates.end - hour) > -CHANGE_HOURS) & (tidy(rates.start - hour) <= 0))
    now, since = recent.value[-1], 0
    # A dose that was weaned and has gone up again is told from its lowest.
    if REBOUND * recent.value.min() < now <= recent.value[0]:
        since = int(recent.value.argmin())
    first, highest = recent.value[since], recent.value[since:].max()
    if dose(first) == dose(now):
        text = f"{dose(now)} {unit}{_since(stay, drug, at)}"
    else:
        hours = min(hour - recent.start[since], CHANGE_HOURS)
        within = "six hours" if round(hours) == CHANGE_HOURS else duration(hours)
        way = "up" if now > first else "down"
        text = f"{way} from {dose(first)} to {dose(now)} {unit} in {within}"
    peaked = highest > REBOUND * max(first, now)
    return f"{text}, after a peak of {dose(highest)}" if peaked else text


def _since(stay: Stay, one: Treatment, at: Points) -> str:
    """Says so if it was started within the six hours."""
    if one.running.at(at.preceding(CHANGE_HOURS).opening)[0]:
        return ""
    started = one.running.start[tidy(one.running.start - at.hours[0]) > -CHANGE_HOURS][0]
    return f" (since {stay.clock.tell(started)})"


def _ended(stay: Stay, one: Treatment, at: Points) -> str:
    ends = one.running.end[tidy(one.running.end - at.hours[0]) <= 0]
    if not len(ends):
        return ""
    end, hour, before = ends[-1], at.hours[0], stay.at(ends[-1] - SECOND)
    rates = {unit: spans.at(before)[0] for unit, spans in one.rates.items()}
    last = "".join(f"{dose(rate)} {unit}" for unit, rate in rates.items() if rate)
    if one.lapsed_within(at, DAY)[0]:
        charted = stay.clock.tell(hour - stay.trajectory.chart.charted(one.name).age(at)[0])
        drug = f"{one.label} {last}".strip()
        return f"{drug} was last charted at {charted}, with no stop recorded: it may have gone on"
    stopped = f"{one.label} stopped" + (last and f" from {last}")
    before_death = stay.ward.endings.death[stay.row] - end
    # Dialysis often comes in sessions, so the end of one is no withdrawal.
    for_good = end == one.running.end[-1] and one.name != "renal_replacement"
    if for_good and before_death <= NEAR_DEATH_HOURS and hour - end <= DAY:
        return f"{stopped}{last and ','} {duration(before_death)} before death"
    return f"{stopped} at {stay.clock.tell(end)}" if hour - end < CHANGE_HOURS else ""


def _oxygen(stay: Stay, at: Points) -> str:
    (then,), (now,) = stay.ward.support.fio2(at)
    withdrawn = now < then and stay.ward.endings.near_death(at)[0]
    if withdrawn or not tidy(np.abs(now - then)) >= FIO2_STEP:
        return ""
    return f"FiO₂ {'up' if now > then else 'down'} from {then:.0%} to {now:.0%}"


def _none(stay: Stay) -> str:
    """Only what the record can rule out."""
    chart = stay.trajectory.chart
    kinds = {"vasopressor": DRUGS, "ventilation": ("ventilated",)}
    if not chart.recorded(*SUPPORT)[stay.row]:
        return "organ support is not recorded"
    return "no " + " or ".join(
        [kind for kind, names in kinds.items() if chart.recorded(*names)[stay.row]] or ["support"]
    )
