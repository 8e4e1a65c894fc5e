import pytest

import icu_models
from icu_models.clinical.scores.sofa import SOFA
from icu_models.sepsis.ui.source import EXAMPLES
from icu_models.sepsis.viewer import words
from icu_models.sepsis.viewer.headline import summarise
from icu_models.sepsis.viewer.hour import describe_hour
from icu_models.sepsis.viewer.tables import daily_score
from icu_models.sepsis.viewer.ward_table import Listing, ward_table


def test_a_fall_that_comes_only_from_a_lapse_is_labelled(chart, stay_of):
    stay = stay_of(chart(range(40), lactate={0: 8}))
    hour = describe_hour(stay, 39)
    assert hour.change.startswith("down") and hour.change.endswith("only because a value lapsed")
    assert [(line.label, line.note) for line in hour.changes] == [
        ("Lactate", "lapsed, not remeasured")
    ]
    assert "Creatinine" in hour.unmeasured and "Heart rate" not in hour.unmeasured
    assert "only because a value lapsed" in summarise(stay).score
    assert "lapsed value" in ward_table(stay.ward, Listing.CURRENT, hidden=False)["Note"][0]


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


def test_the_first_hour_lists_what_came_before_admission(chart, stay_of):
    stay = stay_of(chart([-20, 0, 1], culture={-20: "blood"}, fluid_bolus={1: 100}))
    assert describe_hour(stay, 0).happenings == [("hour -20", "Culture")]
    assert describe_hour(stay, 1).happenings == [("hour 1", "100 mL bolus")]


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
