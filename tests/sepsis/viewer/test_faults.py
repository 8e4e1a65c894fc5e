"""Made-up charts on which a viewer can mislead, each with what a clinician must see."""

from pathlib import Path

import numpy as np
import pytest

from icu_models.readers.read import read
from icu_models.sepsis.trajectory import follow
from icu_models.sepsis.viewer.charts.timeline import timeline
from icu_models.sepsis.viewer.episodes import around_boluses
from icu_models.sepsis.viewer.headline import summarise
from icu_models.sepsis.viewer.stay import Stay
from icu_models.sepsis.viewer.ward import Ward
from icu_models.sepsis.viewer.ward_table import Listing, ward_table
from tests.sepsis.viewer.figures import heights, in_view, titles, trace

FAULTS = Path(__file__).with_name("faults")


def opened(name):
    return Stay(Ward(follow(read(FAULTS / f"{name}.csv"))), 0)


def listed(name, listing=Listing.CURRENT):
    return ward_table(opened(name).ward, listing, hidden=False).set_index("Stay")


def test_shock_on_a_high_dose_is_far_above_a_fever():
    shock, fever = (row for _, row in listed("shock-and-fever").iterrows())
    assert shock.name.startswith("A") and shock["Sepsis-3"] == ["Septic shock"]
    assert shock["L-DSS"] > 3 * fever["L-DSS"]
    assert (shock["Dose"], fever["Sepsis-3"]) == (1, ["Infection"])


def test_a_rising_dose_raises_the_score_and_is_told():
    stay = opened("dose-rising")
    summary = summarise(stay)
    assert summary.support == "Noradrenaline up from 0.1 to 0.8 µg/kg/min in six hours."
    assert summary.label == "Sepsis, possible shock" and "down" not in summary.score
    assert (np.diff(stay.scores()[-6:]) > 0).all()
    assert stay.scores()[-1] > stay.scores()[:-6].max()


def test_a_late_rise_is_drawn_to_scale():
    figure = timeline(opened("dose-late-rise"))
    drawn = heights(figure, "Noradrenaline")
    assert drawn[-1] / drawn[0] == pytest.approx(16)
    low, high = figure["layout"][f"yaxis{trace(figure, 'Noradrenaline')['yaxis'][1:]}"]["range"]
    assert low == 0 and drawn[-1] <= high < 1.1 * drawn[-1]


def test_rates_in_millilitres_are_drawn_and_named_as_the_file_has_them():
    stay = opened("dose-in-ml-per-hour")
    figure, summary = timeline(stay), summarise(stay)
    assert heights(figure, "Noradrenaline") == [6, 12, 18, 24, 30, 39, 48]
    assert any("Noradrenaline" in title and "mL/h" in title for title in titles(figure))
    assert summary.support == "Noradrenaline up from 6 to 48 mL/h in six hours."
    assert "SOFA at least 3" in summary.organs and "L-DSS at least" in summary.score
    assert "down" not in summary.score and "peaked" not in summary.shock
    assert "cannot rise with that drug" in summary.alert


def test_a_dose_charted_only_on_change_is_still_running():
    stay = opened("dose-charted-on-change")
    last, summary = stay.trajectory.table.iloc[-1], summarise(stay)
    assert (last["norepinephrine_equivalent"], last["stage"]) == (0.8, "septic_shock")
    assert summary.support == (
        "Noradrenaline 0.8 µg/kg/min. "
        "Last charted, with no stop recorded: noradrenaline 6 h earlier."
    )
    assert summary.label == "Sepsis, possible shock"


def test_the_ward_leads_with_the_sickest_and_sets_ended_stays_apart():
    current, ended = listed("ward"), listed("ward", Listing.ENDED)
    assert {"CRASHING", "RISING", "ONCHANGE"} <= set(current.index[:5])
    assert ended["Outcome"].to_dict() == {"DEAD": "Died", "LEFT-3-DAYS-AGO": "Discharged"}
    assert len(current) == 18 and current.index[-1] == "CHILD"
    assert current.loc["RISING", "Support"] == "Noradrenaline ↑"
    assert current.loc["CRASHING", "Sepsis-3"] == ["Possible shock"]
    worst = listed("ward", Listing.WORST)
    assert worst.index[0] == "DEAD" and worst["Ever in shock"].sum() == 7


def test_the_first_minutes_are_on_the_chart():
    figure = timeline(opened("early-boluses"))
    assert len(in_view(figure, "Fluid bolus")) == 3
    assert in_view(figure, "Systolic pressure")[0] == 78
    assert in_view(figure, "Lactate")[0] == 4.5


def test_what_came_before_admission_is_on_the_chart():
    figure = timeline(opened("before-admission"))
    assert (len(in_view(figure, "Fluid bolus")), len(in_view(figure, "Shock onset"))) == (2, 1)


def test_a_small_bolus_is_shown():
    stay = opened("small-boluses")
    assert len(in_view(timeline(stay), "Fluid bolus")) == 2
    assert [episode.title[:6] for episode in around_boluses(stay)] == ["200 mL"] * 2


def test_a_flag_that_stays_on_is_one_onset():
    stay = opened("onset-flag-stays-on")
    assert len(in_view(timeline(stay), "Shock onset")) == 1
    assert "Shock began at Wed 14 Jan 00:00, as recorded" in summarise(stay).shock
