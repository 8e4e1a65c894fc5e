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
