"""Drugs under the names that a pharmacy gives them."""

import pandas as pd
import pytest

import icu_models
from icu_models.readers.question import Question


def sofa(drug, unit="mcg/kg/min"):
    rows = {"variable": ["MAP", drug], "value": [80, 0.3], "unit": ["", unit], "end": [None, 9]}
    return icu_models.score(pd.DataFrame({"age": 50, "time": 1} | rows))["sofa"][0]


@pytest.mark.parametrize(
    ("name", "points"),
    [
        ("norepinephrine (LEVOPHED) 8 mg in dextrose 5 % 250 mL infusion", 4),
        ("NORepinephrine bitartrate 16 mg/250 mL (64 mcg/mL) in 0.9% NaCl IV", 4),
        ("EPINEPHrine(Adrenalin)STD 4 mg Sodium Chloride 0.9% 250 ml", 4),
        ("Noradrénaline 0,5 mg/mL", 4),
        ("Noradrenaline tartrate", 3),
        ("Lidocaine 1% with epinephrine 5 mcg/mL", 0),
        ("Epinephrine 1 mg/mL injection", 0),
        ("Norepinephrine days", 0),
        ("Norepinephrine 48", 0),
    ],
)
def test_a_drug_is_known_by_how_it_is_made_up(name, points):
    assert sofa(name) == points


def test_a_unit_may_end_the_name():
    assert sofa("Dopamine 400 mg Dextrose 5% 250 ml Premix (mcg/kg/min)", "") == 2


def test_a_bare_rate_beside_a_strength_is_asked_about():
    with pytest.raises(Question, match="Which unit"):
        sofa("Noradrenaline 4mg/50ml", "")


def test_a_unit_may_be_written_with_powers():
    assert sofa("Noradrenaline", "µg.kg-1.min-1") == 4
