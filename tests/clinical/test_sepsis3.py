"""Sepsis-3, suspected infection and the dose, hour by hour."""

import numpy as np
import pandas as pd
import pytest

from icu_models.readers.read import read
from icu_models.sepsis.trajectory import follow
from tests.clinical.test_sepsis_stage import staged

FAILING = {"creatinine": 2.5}
SEPSIS = FAILING | {"infection": 1}


def hours_in(table, state):
    return table.index[table["sepsis3"] == state].tolist()


@pytest.mark.parametrize(
    ("always", "expected"),
    [
        (SEPSIS, "sepsis"),
        ({"infection": 1, "creatinine": 1.5, "heart_rate": 130, "temperature": 40}, "none"),
        (FAILING | {"infection": 0}, "none"),
        (FAILING, "unknown"),
        (SEPSIS | {"lactate": 9}, "sepsis"),
        (SEPSIS | {"norepinephrine": 0.5}, "sepsis"),
        (SEPSIS | {"norepinephrine": 0.5, "lactate": 2}, "sepsis"),
        (SEPSIS | {"norepinephrine": 0.5, "lactate": 2.1}, "septic_shock"),
        (SEPSIS | {"dobutamine": 5, "lactate": 4}, "sepsis"),
        ({"infection": 0, "norepinephrine": 0.5, "lactate": 4}, "none"),
        (SEPSIS | {"age": 9}, "unknown"),
    ],
)
def test_each_state_needs_all_of_its_parts(always, expected):
    assert staged(3, always)["sepsis3"][2] == expected


def test_shock_outlasts_the_lactate_but_not_the_vasopressor():
    doses = {hour: {"norepinephrine": 0.2 * (hour not in (6, 7))} for hour in range(2, 12)}
    doses[3] |= {"lactate": 4}
    doses[5] |= {"lactate": 1}
    table = staged(11, SEPSIS, doses)
    assert hours_in(table, "septic_shock") == [3, 4, 5]


def test_a_change_of_syringe_on_the_hour_does_not_end_shock():
    at = {1: {"norepinephrine": 0.2, "lactate": 4}, 2: {"lactate": 1}}
    at |= {3.9: {"norepinephrine": 0}, 4.2: {"epinephrine": 0.1}}
    assert hours_in(staged(6, SEPSIS, at), "septic_shock") == [1, 2, 3, 4, 5, 6]


def test_a_discharge_code_says_whether_and_the_first_pair_says_from_when():
    def suspected(code, **given):
        rows = pd.DataFrame({"time": range(6), "heart_rate": 80, "infection": code, **given})
        records = read(rows)
        records.stays["infection_in_hindsight"] = float(code)
        return follow(records).stages.infection.present.tolist()

    pair = {"culture": [0, 0, 0, 1, 0, 0], "antibiotic": [0, 0, 0, 0, 1, 0]}
    assert suspected(1, **pair) == [False] * 3 + [True] * 3
    assert (suspected(0, **pair), suspected(1)) == ([False] * 6, [True] * 6)


def test_a_lactate_from_days_ago_does_not_confirm_shock():
    table = staged(40, SEPSIS, {0: {"lactate": 5}, 39: {"norepinephrine": 0.2}})
    assert hours_in(table, "septic_shock") == []


@pytest.mark.parametrize(
    ("culture", "antibiotic", "suspected_from"),
    [(2, 2, 2), (2, 74, 2), (2, 75, None), (26, 2, 2), (27, 2, None)],
)
def test_a_culture_and_an_antibiotic_close_together_are_suspected_infection(
    culture, antibiotic, suspected_from
):
    at = {culture: {"culture": "blood"}}
    at[antibiotic] = at.get(antibiotic, {}) | {"antibiotic": "meropenem"}
    table = staged(80, FAILING, at)
    assert min(hours_in(table, "sepsis"), default=None) == suspected_from
    assert hours_in(table, "unknown") == []


def test_antibiotics_alone_say_nothing_and_an_infection_entry_wins():
    assert set(staged(3, FAILING | {"antibiotic": "yes"})["sepsis3"]) == {"unknown"}
    both = FAILING | {"antibiotic": "yes", "culture": "yes"}
    assert set(staged(3, both | {"infection": 0})["sepsis3"]) == {"none"}
    assert set(staged(3, both | {"culture": "no"})["sepsis3"]) == {"none"}
    assert set(staged(3, both | {"norepinephrine": 0.1})["stage"]) == {"septic_shock"}


def test_the_equivalent_adds_the_drugs_and_says_when_a_dose_is_unknown():
    at = {
        1: {"norepinephrine": 0.2, "vasopressin (units/min)": 0.04},
        2: {"other_vasopressor": "yes"},
        3: {"norepinephrine": 0, "vasopressin (units/min)": 0},
    }
    table = staged(3, at=at)
    np.testing.assert_allclose(table["norepinephrine_equivalent"], [0, 0.3, 0.3, np.nan])
    assert table["norepinephrine_equivalent_at_least"].tolist() == [0, 0, 1, 1]
