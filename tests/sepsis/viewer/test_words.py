import pandas as pd
import pytest

import icu_models
from icu_models.clinical.scores.sofa import SOFA
from icu_models.sepsis.ui.source import EXAMPLES
from icu_models.sepsis.ui.ward_list import ward_table
from icu_models.sepsis.viewer import words
from icu_models.sepsis.viewer.hour import describe_hour
from icu_models.sepsis.viewer.tables import daily_score

SEPTIC = {"heart_rate": 120, "temperature": 39, "infection": "yes"}
RANGES = {"none": (0, 1, 1.5), "sirs": (2, 2.5, 3), "severe_sepsis": (2.8, 3.5, 4)}


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"systolic_bp": {4: 85, 5: 84}}, "hour 5, presumed"),
        ({"norepinephrine": {0: 0, 6: 0.1}}, "hour 6, derived from the chart"),
        ({"norepinephrine": {6: 0.1}, "shock_onset": {2.5: "yes"}}, "hour 2.5, as recorded"),
    ],
)
def test_an_onset_says_where_it_comes_from(chart, stay_of, columns, expected):
    stay = stay_of(chart([0, 1, 2, 2.5, 3, 4, 5, 6, 7], **SEPTIC, **columns))
    assert words.summarise(stay).shock.startswith(f"Shock began at {expected}")


def test_without_infection_the_absence_of_shock_is_not_claimed(chart, stay_of):
    frame = chart(range(8), heart_rate=120, temperature=39, norepinephrine=0.2)
    silent = words.summarise(stay_of(frame))
    assert (silent.stage, silent.shock) == ("sirs", "")
    assert "cannot be staged beyond SIRS" in silent.unstaged
    suspected = words.summarise(stay_of(frame, assume_infection=True))
    assert (suspected.stage, suspected.unstaged) == ("septic_shock", "")


def test_an_old_score_is_not_passed_off_as_current(chart, stay_of):
    late_test = pd.DataFrame({"patient_id": ["P"], "time": [20], "sodium": [140]})
    stay = stay_of(pd.concat([chart(range(4), **SEPTIC), late_test]))
    summary = words.summarise(stay)
    assert summary.score.startswith("Too little data for a score now. At hour 7 ")
    assert summary.last_stage == "The last known stage was SIRS, at hour 5."
    assert ward_table(stay.ward, hidden=False)["Note"][0].startswith(
        "Score is 13 h old; SIRS 15 h before"
    )
    assert "recently enough: heart rate (2 h)" in describe_hour(stay, 20).rule


def test_a_death_is_said(chart, stay_of):
    times = pd.date_range("2026-01-05 08:00", periods=6, freq="h")
    stay = stay_of(chart(times, admitted_at=times[0], died_at="2026-01-05 13:20"))
    assert words.summarise(stay).ending == "The patient died at Mon 5 Jan 13:20."
    assert ward_table(stay.ward, hidden=False)["Note"][0].startswith("Died")


def test_a_fall_that_comes_only_from_a_lapse_is_labelled(chart, stay_of):
    stay = stay_of(chart(range(30), lactate={0: 8}))
    hour = describe_hour(stay, 29)
    assert hour.change.startswith("down") and hour.change.endswith("only because a value lapsed")
    assert [(line.label, line.note) for line in hour.changes] == [
        ("Lactate", "lapsed, not remeasured")
    ]
    assert "Creatinine" in hour.unmeasured and "Heart rate" not in hour.unmeasured
    assert "only because a value lapsed" in words.summarise(stay).score
    assert "only because a value lapsed" in ward_table(stay.ward, hidden=False)["Note"][0]


def test_a_fall_from_a_new_reading_is_not_called_a_lapse(chart, stay_of):
    hour = describe_hour(stay_of(chart(range(30), lactate={0: 8, 26: 1})), 29)
    assert "lapsed" not in hour.change
    assert hour.changes[0].value == "8.0 → 1.0"


def test_the_listed_drivers_add_up_to_the_curve(examples):
    stay = examples[0]
    for hour in range(0, 79, 6):
        listed = sum(line.points for line in describe_hour(stay, hour).drivers)
        assert listed == pytest.approx(stay.scores()[hour], abs=words.STEADY)


def test_values_are_shown_in_the_unit_of_the_file(chart, stay_of):
    stay = stay_of(chart(range(3), **{"creatinine (umol/L)": {1: 420}}))
    assert "420 µmol/L" in [line.value for line in describe_hour(stay, 2).drivers]
    assert stay.readings("creatinine").value == pytest.approx([420], abs=0.001)


@pytest.mark.parametrize(
    ("score", "expected"),
    [
        (2.2, "typical of SIRS"),
        (2.9, "typical of SIRS or severe sepsis"),
        (1.7, "between the ranges typical of no SIRS and SIRS"),
        (9, "above the range typical of severe sepsis"),
    ],
)
def test_a_score_is_placed_among_the_stages(score, expected):
    assert words.typical_of(score, RANGES) == expected
    assert words.typical_of(score, {}) == ""


def test_the_ward_is_ordered_by_stage_and_then_score(chart, ward_of):
    hours = range(8)
    ward = ward_of(
        chart(hours, patient_id="child", age=9, **SEPTIC),
        chart(hours, patient_id="calm"),
        chart(hours, patient_id="mild", **SEPTIC),
        chart(hours, patient_id="supported", norepinephrine=0.3, **SEPTIC),
        chart(hours, patient_id="unknown", heart_rate=100, temperature=None),
        chart(hours, patient_id="marked", respiratory_rate=36, systolic_bp=93, **SEPTIC),
    )
    table = ward_table(ward, hidden=False).set_index("Stay")
    assert list(table.index) == ["supported", "marked", "mild", "unknown", "calm", "child"]
    assert list(table["Support"][:2]) == ["Norepinephrine", "Not recorded"]
    assert pd.isna(table.loc["child", "L-DSS"]) and "Under 16" in table.loc["child", "Note"]


def test_daily_sofa_of_the_decline_matches_the_table_worked_by_hand(examples):
    first, second, *_, last = daily_score(examples[0], SOFA).days
    # P/F 314, platelets 221, bilirubin 0.8 at hour 0, no low pressure, GCS 15, creatinine 1.2.
    assert first.points == [1, 0, 0, 0, 0, 1]
    assert first.total == icu_models.score(EXAMPLES["Decline into shock"][0])["sofa"][0]
    # P/F 153 ventilated, platelets 92, bilirubin 1.9, norepinephrine 0.45, GCS 13, urine < 500.
    assert second.points == [3, 2, 1, 4, 1, 3]
    assert (last.number, last.partial) == (4, True)


def test_an_organ_that_was_not_measured_is_not_a_zero(chart, stay_of):
    (day,) = daily_score(stay_of(chart(range(25), platelets={3: 40})), SOFA).days
    assert (day.points, day.total) == ([None, 3, None, None, None, None], 3)
