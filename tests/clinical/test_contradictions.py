"""Values that cannot be true together are flagged on every path."""

import pandas as pd
import pytest

import icu_models

CLASHES = [
    ({"SBP": 80, "MAP": 95}, "mean pressure is above"),
    ({"SBP": 80, "DBP": 120}, "diastolic pressure is above"),
    ({"PaO2": 300, "FiO2": 0.21}, "more than its FiO2 allows"),
    ({"PaO2": 60, "FiO2": 0.6, "pao2_fio2": 400}, "differs from the PaO2"),
    ({"pao2_fio2 (kPa)": 150, "ventilated": "yes"}, "more than lungs give"),
]


@pytest.mark.parametrize(("given", "said"), CLASHES)
def test_a_contradiction_is_flagged_for_its_stay_alone(given, said):
    stays = pd.DataFrame([{"id": "a", "HR": 80}, {"id": "b"} | given]).assign(age=50)
    timeline = stays.assign(time=1)
    for data in (stays, timeline):
        assert icu_models.score(data)["problem"].str.contains(said).tolist() == [False, True]
    assert said in " ".join(icu_models.trajectory(timeline).attrs["report"])


@pytest.mark.parametrize(
    "columns",
    [
        {"SBP_min": [80], "SBP_max": 160, "MAP_min": 55, "MAP_max": 110},
        {"PaO2": [140], "FiO2": 0.21, "pao2_fio2": 660, "PaCO2": 15},
        {"time": [0, 1], "SBP": [80, 150], "MAP": [None, 100]},
    ],
)
def test_values_that_can_be_true_are_not(columns):
    assert "check" not in icu_models.score(pd.DataFrame(columns | {"age": 50}))["problem"][0]


def test_unanswered_ventilation_is_noted_as_on_the_form():
    table = icu_models.score(pd.DataFrame({"age": 50, "pao2_fio2": 90, "vent": [None, "no"]}))
    assert table["notes"].str.contains("Ventilation was not answered").tolist() == [True, False]


@pytest.mark.parametrize("timed", [{}, {"time": 1}])
def test_the_parts_of_a_gcs_overrule_its_total_in_any_layout(timed):
    stays = {"patient_id": ["a", "b", "c"], "age": 50, "gcs": [15, 15, 8]}
    parts = {"gcs_eye": [2, 4, 1], "gcs_verbal": [2, 5, None], "gcs_motor": [4, 6, 5]}
    table = icu_models.score(pd.DataFrame(stays | parts | timed))
    assert table["sofa"].tolist() == [3, 0, 3]
    assert table["problem"].str.contains("sum of its parts").tolist() == [True, False, False]


def test_the_lowest_parts_of_a_gcs_need_not_come_from_one_time():
    parts = {"gcs_eye_min": 1, "gcs_eye_max": 4, "gcs_verbal": 3, "gcs_motor_min": 4}
    table = icu_models.score(pd.DataFrame([{"age": 50, "gcs": 10, "gcs_motor_max": 6} | parts]))
    assert table["sofa"][0] == 2
    assert "sum of its parts" not in table["problem"][0]


@pytest.mark.parametrize(("systolic", "flagged"), [("ABP systolic", True), ("NIBP sys", False)])
def test_a_cuff_does_not_contradict_an_arterial_line(systolic, flagged):
    table = icu_models.score(pd.DataFrame([{"age": 50, "time": 1, "ABP mean": 95, systolic: 90}]))
    assert ("mean pressure is above" in table["problem"][0]) == flagged
