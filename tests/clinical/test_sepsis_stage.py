"""Stages, onsets, boluses and hourly SOFA."""

import numpy as np
import pandas as pd
import pytest

from icu_models.clinical.boluses import boluses
from icu_models.readers.read import read
from icu_models.sepsis.trajectory import follow

NORMAL = {"heart_rate": 80, "respiratory_rate": 16, "systolic_bp": 120, "temperature": 37}
SIRS = {"heart_rate": 115, "respiratory_rate": 26}
SEPTIC = SIRS | {"infection": 1}


def staged(hours, always=None, at=None, **options):
    """Hourly normal vital signs, changed throughout by `always` and at some times by `at`."""
    base = {"age": 60, **NORMAL, **(always or {})}
    rows = dict.fromkeys(range(hours + 1), base)
    rows |= {time: base | changes for time, changes in (at or {}).items()}
    frame = pd.DataFrame([{"time": time, **row} for time, row in rows.items()])
    return follow(read(frame), **options).table.set_index("hours")


def hours_of(table, stage):
    return table.index[table["stage"] == stage].tolist()


def onsets(table):
    return table.index[table["shock_onset"] == 1].tolist()


@pytest.mark.parametrize(
    ("name", "meets", "does_not"),
    [
        ("systolic_bp", 89, 90),
        ("lactate", 2.1, 2),
        ("creatinine", 2.1, 2),
        ("bilirubin", 2.1, 2),
        ("platelets", 99, 100),
        ("inr", 1.6, 1.5),
        ("pao2_fio2", 249, 250),
    ],
)
def test_one_failing_organ_makes_sepsis_severe(name, meets, does_not):
    assert staged(1, SEPTIC, {1: {name: meets}})["stage"][1] == "severe_sepsis"
    assert staged(1, SEPTIC, {1: {name: does_not}})["stage"][1] == "sirs"
    assert staged(1, {"infection": 1}, {1: {name: meets}})["stage"][1] == "none"


def test_without_infection_nothing_is_staged_beyond_sirs():
    sick = SIRS | {"lactate": 5}
    assert set(staged(2, sick)["stage"]) == {"sirs"}
    assert set(staged(2, sick, assume_infection=True)["stage"]) == {"severe_sepsis"}
    assert set(staged(2, sick | {"infection": 0}, assume_infection=True)["stage"]) == {"sirs"}


def test_daily_blood_tests_leave_no_gap_and_then_lapse():
    daily = {1: {"creatinine": 3}, 25: {"creatinine": 3}}
    assert hours_of(staged(55, SEPTIC, daily), "severe_sepsis") == list(range(1, 52))


@pytest.mark.parametrize(
    ("lapsed", "others", "expected"),
    [
        ("temperature", {}, "none"),
        ("temperature", {"heart_rate": 115}, "unknown"),
        ("temperature", SEPTIC | {"systolic_bp": 70}, "septic_shock"),
        ("systolic_bp", SIRS, "sirs"),
        ("systolic_bp", SEPTIC, "unknown"),
        ("systolic_bp", SEPTIC | {"lactate": 4, "fluid_input": 10}, "severe_sepsis"),
        ("heart_rate", {"infection": 1, "norepinephrine": 0.2}, "septic_shock"),
    ],
)
def test_a_lapsed_vital_sign_matters_only_if_it_could_change_the_stage(lapsed, others, expected):
    assert staged(2, others | {lapsed: np.nan})["stage"][2] == expected


def test_lapsed_vital_signs_leave_the_stage_unknown():
    table = staged(0, at={6: {}})
    assert hours_of(table, "unknown") == [3, 4, 5]


def test_oliguria_counts_only_despite_fluids():
    dry = SEPTIC | {"urine_output": 10, "weight": 70}
    assert hours_of(staged(4, dry), "severe_sepsis") == []
    assert hours_of(staged(4, dry, {3: {"fluid_bolus": 1500}}), "severe_sepsis") == [3, 4]


def test_shock_waits_for_adequate_fluids():
    low = SEPTIC | {"systolic_bp": 80}
    fluids = {2: {"fluid_bolus": 1000}, 5: {"fluid_input": 200}}
    assert onsets(staged(8, low, fluids)) == [5]
    assert onsets(staged(8, low | {"weight": 50}, fluids)) == [2]


@pytest.mark.parametrize(("minutes", "expected"), [(10, []), (29, []), (30, [3])])
def test_hypotension_must_last_half_an_hour(minutes, expected):
    low = {"systolic_bp": 85}
    at = {0: {"fluid_bolus": 2000}, 2.25: low, 2.25 + minutes / 60: low}
    assert onsets(staged(5, SEPTIC, at)) == expected


def test_with_no_record_of_fluids_shock_is_presumed_from_two_readings():
    low = {"systolic_bp": 85}
    table = staged(8, SEPTIC, {2: low, 5: low, 6: low})
    assert onsets(table) == [6]
    assert set(table["shock_basis"]) == {"presumed"}


def test_a_vasopressor_keeps_shock_whatever_the_vital_signs():
    at = {0: SIRS, 6: {"phenylephrine": 1}, 40: {"phenylephrine": 0}}
    table = staged(70, {"infection": 1}, at)
    assert hours_of(table, "septic_shock") == list(range(6, 40))
    assert table["sofa"][[5, 6, 63, 64]].tolist() == [0, 2, 2, 0]


def test_a_vasopressor_needs_infection_but_not_sirs_and_dobutamine_is_not_one():
    assert onsets(staged(3, {"infection": 1}, {2: {"norepinephrine": 0.1}})) == [2]
    assert onsets(staged(3, SIRS | {"norepinephrine": 0.1})) == []
    assert onsets(staged(3, SEPTIC | {"dobutamine": 5})) == []


def test_a_rate_repeated_by_the_clock_lapses_after_four_hours():
    table = staged(9, SEPTIC, {hour: {"norepinephrine": 0.1} for hour in (1, 2, 3)})
    assert hours_of(table, "septic_shock") == [1, 2, 3, 4, 5, 6]


@pytest.mark.parametrize(("restart", "expected"), [(26, [1]), (27, [1, 27])])
def test_a_new_episode_needs_a_day_free_of_shock(restart, expected):
    at = {1: {"norepinephrine": 0.1}, 3: {"norepinephrine": 0}, restart: {"norepinephrine": 0.1}}
    assert onsets(staged(30, SEPTIC, at)) == expected


def test_a_recorded_onset_replaces_the_derived_one():
    table = staged(6, SEPTIC | {"norepinephrine": 0.1}, {3.5: {"shock_onset": 1}})
    assert onsets(table) == [4]
    assert set(table["shock_basis"]) == {"recorded"}


def test_every_charted_bolus_is_shown_and_the_experiments_need_250_ml_within_an_hour():
    given = {0.5: 500, 2: 249, 4.2: 125, 4.6: 125, 4.9: 125, 7: 125, 8: 125}
    followed = follow(read(pd.DataFrame({"time": given.keys(), "fluid_bolus": given.values()})))
    shown = followed.table.set_index("hours")["fluid_bolus"]
    assert shown[shown > 0].to_dict() == {1: 500, 2: 249, 5: 375, 7: 125, 8: 125}
    counted = boluses(followed.chart)
    assert (counted.hours.tolist(), counted.value.tolist()) == ([0.5, 4.6], [500, 250])


def test_a_day_with_nothing_charted_has_no_sofa():
    sofa = staged(0, {"gcs": 9}, {30: {}})["sofa"]
    assert sofa.index[sofa.isna()].tolist() == list(range(24, 30))


def test_a_child_gets_a_reason_and_no_score():
    table = staged(2, SEPTIC | {"age": 9, "norepinephrine": 0.2})
    assert table[["ldss", "nldss", "sofa"]].isna().all(axis=None)
    assert (set(table["stage"]), onsets(table)) == ({"unknown"}, [])
    assert "adults" in table["problem"][0]


def random_ward(seed):
    rng, count = np.random.default_rng(seed), 400
    ranges = {
        **{"heart_rate": (70, 130), "respiratory_rate": (14, 30), "systolic_bp": (70, 115)},
        **{"temperature": (36, 40), "lactate": (1, 4), "gcs": (3, 15), "urine_output": (0, 60)},
        **{"fluid_bolus": (0, 400), "pao2": (60, 200), "fio2": (30, 90), "sedated": (0, 2)},
        **{"ventilated": (0, 2), "diastolic_bp": (35, 65)},
    }
    cells = {name: rng.integers(*limits, count) for name, limits in ranges.items()}
    ward = pd.DataFrame(cells).mask(rng.random((count, len(cells))) < 0.3)
    ward = ward.assign(patient_id=rng.choice(list("abcd"), count), age=60, weight=80, infection=1)
    return ward.assign(time=rng.integers(0, 240, count) / 4)


@pytest.mark.parametrize("seed", range(4))
def test_an_hour_depends_on_neither_the_future_nor_other_stays(seed):
    ward = random_ward(seed)
    whole = follow(read(ward)).table.query("patient_id == 'b'").set_index("hours")
    alone = follow(read(ward.query("patient_id == 'b' and time <= 30"))).table.set_index("hours")
    assert alone["stage"].nunique() > 1
    pd.testing.assert_frame_equal(alone, whole.loc[alone.index], check_categorical=False)


def test_no_hour_is_scored_after_death(followed):
    rows = "time,heart_rate\n2024-03-01 10:00,90\n2024-03-01 12:05,60"
    assert followed(rows, died_at="2024-03-01 12:10").index.tolist() == [0, 1, 2]
