from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from icu_models.sepsis.model.severity import SeverityModel
from icu_models.sepsis.viewer.charts.timeline import timeline
from icu_models.sepsis.viewer.episodes import around_boluses
from icu_models.sepsis.viewer.headline import BLIND, summarise
from icu_models.sepsis.viewer.hour import describe_hour
from icu_models.sepsis.viewer.ward_table import Listing, ward_table
from tests.sepsis.viewer.figures import titles

SEPTIC = {"heart_rate": 120, "temperature": 39, "infection": "yes"}
SHOCKED = {"norepinephrine": 0.5, "lactate": 9}
TIMES = pd.date_range("2026-01-05 00:00", periods=60, freq="h")
RELEASED = Path(__file__).parents[1] / "released" / "stages.icumodel"


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"systolic_bp": {4: 85, 5: 84}}, "presumed shock began at hour 5"),
        ({"norepinephrine": {0: 0, 6: 0.1}}, "2012 definition, shock began at hour 6, and has not"),
        ({"norepinephrine": {6: 0.1}, "shock_onset": {2.5: "yes"}}, "hour 2.5, as recorded"),
        ({"norepinephrine": {3: 0.2}, "lactate": {5: 4}}, "Sepsis-3 shock since hour 5."),
        ({"norepinephrine": {2: 0.2, 5: 0}, "lactate": 4}, "Sepsis-3 shock from hour 2 to hour 4."),
    ],
)
def test_an_onset_says_where_it_comes_from(chart, stay_of, columns, expected):
    stay = stay_of(chart([0, 1, 2, 2.5, 3, 4, 5, 6, 7], **SEPTIC, **columns))
    assert expected in summarise(stay).shock


@pytest.mark.parametrize(
    ("columns", "label", "alert"),
    [
        ({"norepinephrine": 0.2, "lactate": 4}, "Septic shock", ""),
        ({"norepinephrine": 0.2}, "Sepsis, possible shock", "shock cannot be confirmed"),
        ({"norepinephrine": 0.2, "lactate": 1.5}, "Sepsis", "lactate 1.5 mmol/L, too low"),
        ({"systolic_bp": 70, "lactate": 6}, "Infection, possible shock", "needs a vasopressor"),
        ({"creatinine": 1}, "Infection", "SOFA lacks 5 of its 6 organs"),
        ({"infection": "no", "creatinine": 4}, "No known infection", ""),
        (SHOCKED | {"infection": "no"}, "Shock, no known infection", ""),
        (SHOCKED | {"infection": None}, "Shock, no known infection", "does not say whether"),
        (
            SHOCKED | {"infection": "no", "culture": "yes", "antibiotic": "yes"},
            "Shock, no known infection",
            "does not confirm infection",
        ),
        ({"infection": None}, "Sepsis-3 state unknown", "does not say whether there is infection"),
    ],
)
def test_the_state_says_what_it_leaves_open(chart, stay_of, columns, label, alert):
    summary = summarise(stay_of(chart(range(8), **SEPTIC | columns)))
    assert summary.label == label
    assert alert in summary.alert and bool(alert) == bool(summary.alert)


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({}, "Organ support is not recorded."),
        ({"dopamine": 0}, "No vasopressor."),
        ({"dopamine": 5}, "Dopamine 5 µg/kg/min."),
        ({"dopamine": {12: 5}}, "Dopamine 5 µg/kg/min (since hour 12)."),
        ({"dopamine": {10: 2, 12: 5}}, "Dopamine up from 2 to 5 µg/kg/min in 2 h."),
        ({"dopamine": {0: 9, 12: 5}}, "Dopamine down from 9 to 5 µg/kg/min in six hours."),
        ({"dopamine": {0: 9, 8: 1, 12: 5}}, "Dopamine up from 1 to 5 µg/kg/min in 4 h."),
        (
            {"dopamine": {0: 2, 8: 15, 12: 5}},
            "Dopamine up from 2 to 5 µg/kg/min in six hours, after a peak of 15.",
        ),
        ({"dopamine": {0: 5, 9: 0}}, "Dopamine stopped from 5 µg/kg/min at hour 9."),
        ({"vasopressin": "yes"}, "Vasopressin at an unknown dose."),
        (
            {"ventilated": {0: "no", 9: "yes"}, "ecmo": "yes"},
            "On ventilation (since hour 9) and ECMO.",
        ),
        (
            {"ventilated": "yes", "fio2": {0: 40, 11: 80}},
            "On ventilation. FiO₂ up from 40% to 80%.",
        ),
    ],
)
def test_what_happened_to_support_is_told(chart, stay_of, columns, expected):
    assert summarise(stay_of(chart(range(13), **columns))).support == expected


@pytest.mark.parametrize("seed", range(8))
def test_no_text_tells_of_a_fall_while_support_rises(chart, stay_of, seed):
    random = np.random.default_rng(seed)
    doses = np.cumsum(random.uniform(0.005, 0.02, 13)).round(3)
    column = random.choice(["norepinephrine", "norepinephrine (mL/h)", "dobutamine"])
    mending = {"lactate": np.linspace(12, 1, 13), "heart_rate": np.linspace(170, 80, 13)}
    mending["systolic_bp"] = np.linspace(40, 110, 13)
    stay = stay_of(chart(range(13), **mending, **{column: doses}, fluid_bolus={6: 500}))
    assert stay.scores()[-1] < stay.scores()[-7] - 0.2
    assert "six hours" not in summarise(stay).score
    assert describe_hour(stay, 12).change == "support rose"
    assert "support rose" in around_boluses(stay)[0].finding
    assert ward_table(stay.ward, Listing.CURRENT, hidden=False)["6 h change"].isna().all()


def test_weaning_is_told_as_a_fall(chart, stay_of):
    stay = stay_of(chart(range(13), **SEPTIC, norepinephrine=np.linspace(0.6, 0.05, 13)))
    assert ", down " in summarise(stay).score


def test_a_drug_that_lapsed_is_not_taken_for_stopped(chart, stay_of):
    stay = stay_of(chart(range(18), **SEPTIC, norepinephrine=dict.fromkeys(range(10), 0.5)))
    summary = summarise(stay)
    assert stay.scores()[-1] < stay.scores()[-7] - 1 and "down" not in summary.score
    assert "last charted at hour 9, with no stop recorded" in summary.support
    row = ward_table(stay.ward, Listing.CURRENT, hidden=False).iloc[0]
    assert (row["Support"], row["Note"]) == ("Norepinephrine?", "No stop recorded")
    assert np.isnan(row["Dose"])


def test_a_pause_in_the_vasopressor_is_no_recovery(chart, stay_of):
    stay = stay_of(chart(range(14), norepinephrine={0: 0.5, 8: 0, 11: 0.5}))
    assert describe_hour(stay, 10).change == "the vasopressor was only paused"


def test_an_untreated_low_pressure_is_said(chart, stay_of):
    stay = stay_of(chart(range(3), infection="no", mean_arterial_pressure={2: 48}))
    assert summarise(stay).alert == "The last mean pressure is 48 mmHg."


def test_support_withdrawn_before_death_is_no_recovery(chart, stay_of):
    doses = {TIMES[0]: 0.9, TIMES[10]: 0}
    known = {"admitted_at": TIMES[0], "died_at": "2026-01-05 13:20", "lactate": 8}
    stay = stay_of(chart(TIMES[:14], **SEPTIC, **known, norepinephrine=doses))
    summary = summarise(stay)
    assert (summary.ending, summary.label) == ("Died at Mon 5 Jan 13:20.", "Septic shock")
    assert summary.support == "Norepinephrine stopped from 0.9 µg/kg/min, 3 h before death."
    assert f"L-DSS {stay.scores().max():.1f}" in summary.score and "down" not in summary.score
    assert describe_hour(stay, 13).change == "support was reduced or stopped before death"
    assert "support stopped, then died" in titles(timeline(stay))


def test_a_death_on_the_ward_after_support_was_stopped_is_no_recovery(chart, stay_of):
    known = {"admitted_at": TIMES[0], "died_at": "2026-01-07 12:00"}
    stay = stay_of(chart(TIMES[:20], **known, ventilated={TIMES[0]: "yes", TIMES[8]: "no"}))
    assert summarise(stay).support == "Ventilation stopped 52 h before death."


def test_a_death_long_after_the_record_leaves_its_end_as_it_was(chart, stay_of):
    known = {"admitted_at": TIMES[0], "died_at": "2026-01-25 12:00"}
    summary = summarise(stay_of(chart(TIMES[:13], **known, dopamine={TIMES[0]: 9, TIMES[9]: 0})))
    assert summary.ending == "Died at Sun 25 Jan 12:00, 20 days after this record ends."
    assert (
        ", down " in summary.score
        and summary.support == "Dopamine stopped from 9 µg/kg/min at Mon 5 Jan 09:00."
    )


def test_an_old_score_is_not_passed_off_as_current(chart, stay_of):
    late_test = pd.DataFrame({"patient_id": ["P"], "time": [20], "sodium": [140]})
    stay = stay_of(pd.concat([chart(range(4), **SEPTIC), late_test]))
    summary = summarise(stay)
    assert summary.score.endswith("when last scored, 13 h earlier")
    assert "The last pulse or pressure is 17 h older" in summary.alert
    assert "recently enough: heart rate (2 h)" in describe_hour(stay, 20).stage_rule


def test_sofa_says_when_it_fell_only_because_the_bloods_are_late(chart, stay_of):
    stay = stay_of(chart(range(27), platelets={0: 40}, creatinine={0: 4, 20: 1}))
    assert "SOFA 0 (3 with older blood tests)" in summarise(stay).organs
    assert "older" not in describe_hour(stay, 23).organs


def test_a_model_that_does_not_see_support_says_so(chart, ward_of, stay_of):
    model = SeverityModel.load(RELEASED)
    supported = chart(range(13), norepinephrine=0.5, heart_rate={6: 150}, infection="yes")
    stay = stay_of(supported, model=model)
    summary = summarise(stay)
    assert BLIND in summary.alert and summary.score == f"L-DSS {stay.scores()[-1]:.1f}"
    assert not any("Support" in title for title in titles(timeline(stay)))
    assert BLIND not in summarise(stay_of(supported)).alert
    ward = ward_of(chart(range(13), patient_id="fever", **SEPTIC), supported, model=model)
    table = ward_table(ward, Listing.CURRENT, hidden=False)
    assert table["Stay"].tolist() == ["P", "fever"] and table["L-DSS"].is_monotonic_increasing


def test_times_of_day_without_dates_are_told_as_such(chart, stay_of):
    frame = chart(["22:00", "23:00", "00:30", "01:00"], fluid_bolus={"23:00": 500})
    stay = stay_of(frame.rename(columns={"time": "time (time of day)"}))
    assert summarise(stay).when == "01:00 on day 2 (hour 3)"
    assert around_boluses(stay)[0].title == "500 mL at 23:00 on day 1"


def test_a_new_blood_test_replaces_an_old_one_in_every_organ_score(chart, ward_of):
    ward = ward_of(chart(range(45), **{"bilirubin (mg/dL)": {1: 8, 40: 0.5}}))
    assert [ward.with_old_tests[key][30] for key in ("sofa", "sofa2")] == [3, 3]
    assert [ward.with_old_tests[key][44] for key in ("sofa", "sofa2")] == [0, 0]
