"""The ward list's rows: who is in each list, in which order, and what is said of each."""

from enum import StrEnum

import numpy as np
import pandas as pd

from icu_models.clinical import phrases
from icu_models.clinical.scores.registry import BY_ORGAN
from icu_models.clinical.series import Points
from icu_models.clinical.vasopressors import EQUIVALENT
from icu_models.sepsis import styles
from icu_models.sepsis.model.trends import hours_around
from icu_models.sepsis.viewer import words
from icu_models.sepsis.viewer.charts.sparkline import sparklines
from icu_models.sepsis.viewer.endings import DAY
from icu_models.sepsis.viewer.support import SUPPORT
from icu_models.sepsis.viewer.ward import STATE_NAMES, Ward
from icu_models.variables.dictionary import DOSE_UNKNOWN, VASOPRESSORS

NOT_SCORED = "Not scored"


class Listing(StrEnum):
    CURRENT = "In the unit"
    ENDED = "Died or left"
    WORST = "All, by worst hour"


def ranked(ward: Ward, listing: Listing) -> np.ndarray:
    """The stays of a list, sickest first."""
    trajectory, ended = ward.trajectory, ward.endings.status != ""
    if listing is Listing.WORST:
        score, unseen = ward.at("ldss", ward.worst_hour), np.zeros(len(ward), bool)
    else:
        score = ward.latest["ldss"]
        # A vasopressor that the score cannot show must not leave a patient low in the list.
        shown = trajectory.model.sees_support & np.isfinite(score) & (ward.latest["score_age"] == 0)
        shown &= ward.support.undosed.at(ward.last_hour) == 0
        unseen = trajectory.chart.vasopressor_running(ward.last_hour) & ~shown
        unseen |= ward.support.lapsed(ward.last_hour, DAY)
    silent = (listing is Listing.CURRENT) & (ward.endings.data_age > DAY)
    order = np.lexsort((-score, ~unseen, silent, trajectory.problems != ""))
    return order if listing is Listing.WORST else order[ended[order] == (listing is Listing.ENDED)]


def ward_table(ward: Ward, listing: Listing, hidden: bool) -> pd.DataFrame:
    """Indexed by stay."""
    order, worst = ranked(ward, listing), listing is Listing.WORST
    at = ward.worst_hour if worst else ward.last_hour
    now = {name: ward.at(name, at) for name in ward.hourly} if worst else ward.latest
    states = np.array([style.label for style in styles.STATES.values()])[now["state"].astype(int)]
    dose = ward.trajectory.chart.spans(EQUIVALENT).at(at)
    known = ward.trajectory.chart.recorded(*VASOPRESSORS) & ~ward.support.lapsed(at, DAY)
    dosed = (dose > DOSE_UNKNOWN) | ((dose == 0) & known)
    columns = {
        "Stay": ward.names(hidden),
        "Outcome": np.where(ward.endings.status == "", Listing.CURRENT, ward.endings.status),
        "Sepsis-3": [[s] for s in np.where(ward.trajectory.problems != "", NOT_SCORED, states)],
        "L-DSS": now["ldss"],
        **{published.label: now[published.key] for published in BY_ORGAN},
        "Dose": np.where(dosed, dose, np.nan),
        **({"At hour": at.hours} if worst else _course(ward)),
        "Data age": ward.endings.data_age.round(),
        "Support": _support(ward, at),
        "Ever in shock": ward.ever_in_shock,
        "Note": _notes(ward, hidden, worst),
    }
    left_out = ["Outcome", "Ever in shock"] if listing is Listing.CURRENT else ["Data age"]
    table = pd.DataFrame(columns).iloc[order].drop(columns=left_out)
    return table if table["Note"].any() else table.drop(columns="Note")


def _course(ward: Ward) -> dict[str, object]:
    latest, last_day = ward.latest, np.arange(-DAY, 1)
    return {
        # Adding 0 turns −0.0 into 0.0.
        "6 h change": np.where(ward.change_is_told, latest["change"].round(1) + 0.0, np.nan),
        "Last 24 h": sparklines(
            hours_around(ward.trajectory.grid, ward.hourly["ldss"], ward.last_hour, last_day)
        ),
    }


def _support(ward: Ward, at: Points) -> np.ndarray:
    found = {"": np.zeros(len(ward), bool)}
    for one in ward.support.treatments:
        rising = one.rising(at)
        found[f"{one.label} ↑"] = rising
        found[one.label] = (one.running.at(at) > 0) & ~rising
        found[f"{one.label}?"] = one.lapsed_within(at, DAY)
    running = phrases.listed(found)
    otherwise = np.where(ward.trajectory.chart.recorded(*SUPPORT), "None", "Not recorded")
    return np.where(running == "", otherwise, running)


def _notes(ward: Ward, hidden: bool, worst: bool) -> list[str]:
    notes = np.full(len(ward), "") if worst else _latest_notes(ward)
    return [
        ward.problem(stay, hidden) or note[:1].upper() + note[1:] for stay, note in enumerate(notes)
    ]


def _latest_notes(ward: Ward) -> np.ndarray:
    latest, support, at = ward.latest, ward.support, ward.last_hour
    possible = (latest["state"] == STATE_NAMES.index("possible_shock")) & ~ward.endings.dying
    supported = ward.trajectory.chart.vasopressor_running(at)
    silent = sum(support.silence(one, at) for one in support.treatments) > 0
    only_lapsed = np.abs(latest["change"] - latest["lapsed"]) < words.STEADY
    moved = ward.change_is_told & (np.abs(latest["change"]) >= words.STEADY)
    found = {
        "low pressure, no vasopressor": possible & ~supported,
        "no lactate": possible & supported,
        "no stop recorded": silent | support.lapsed(at, DAY),
        "a dose is unknown, so scores may be too low": support.undosed.at(at) > 0,
        "support stopped before death": np.isfinite(ward.endings.withdrawal),
        "too little data for a score": np.isnan(latest["ldss"]),
        "L-DSS is from an earlier hour": latest["score_age"] > 0,
        "the change is due to a lapsed value": moved & only_lapsed,
        "infection not recorded": ~ward.trajectory.stages.infection.known,
    }
    return phrases.listed(found)
