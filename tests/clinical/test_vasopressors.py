import numpy as np
import pandas as pd
import pytest

from icu_models.clinical.chart import Chart
from icu_models.clinical.first_day import first_day
from icu_models.clinical.series import Points
from icu_models.readers.read import read
from icu_models.variables.dictionary import DOSE_UNKNOWN


def day(**columns):
    frame = pd.DataFrame({"age": 60, "weight": 80, "heart_rate": [80], **columns})
    return first_day(read(frame)).iloc[0]


@pytest.mark.parametrize(
    ("header", "cell", "equivalent"),
    [
        ("norepinephrine", 0.2, 0.2),
        ("dopamine", 10, 0.1),
        ("vasopressin (units/min)", 0.04, 0.1),
        ("vasopressin (U/h)", 2.4, 0.1),
        ("vasopressin", "0.04 U/min", 0.1),
        ("phenylephrine (mcg/min)", 80, 0.1),
        ("metaraminol (mg/h)", 4.8, 0.125),
        ("angiotensin II (ng/kg/min)", 20, 0.2),
    ],
)
def test_each_stated_dose_has_its_equivalent(header, cell, equivalent):
    row = day(**{header: cell})
    assert row["norepinephrine_equivalent_max"] == pytest.approx(equivalent)
    assert not row["norepinephrine_equivalent_at_least"]


@pytest.mark.parametrize(
    ("header", "cell"),
    [
        ("vasopressin", "yes"),
        ("vasopressin", 1),
        ("vasopressin", 0.04),
        ("vasopressin (units)", 2),
        ("vasopressin (units/min)", 40),
        ("phenylephrine", 100),
        ("phenylephrine (mL/h)", 10),
        ("metaraminol", "5 mg"),
        ("terlipressin", 1),
    ],
)
def test_a_drug_is_never_given_a_dose_that_the_file_does_not_state(header, cell):
    alone, beside = day(**{header: cell}), day(norepinephrine=0.2, **{header: cell})
    assert alone["norepinephrine_equivalent_max"] == DOSE_UNKNOWN
    assert beside["norepinephrine_equivalent_max"] == 0.2
    assert alone["norepinephrine_equivalent_at_least"]
    assert beside["norepinephrine_equivalent_at_least"]


def test_drugs_add_up_only_while_they_run_together():
    timeline = {
        "time": [0, 2, 4, 6, 8],
        "norepinephrine": [0.3, 0.1, 0, 0, 0],
        "vasopressin (units/min)": [0, 0.04, 0.04, 0, 0],
        "phenylephrine": ["no", "no", "yes", "yes", "no"],
    }
    records = read(pd.DataFrame(timeline).assign(age=60, heart_rate=80))
    chart, hours = Chart(records), Points(np.zeros(5, int), np.array([0.0, 2, 4, 6, 8]))
    equivalent = chart.spans("norepinephrine_equivalent").at(hours)
    assert equivalent.tolist() == [0.3, 0.2, 0.1, DOSE_UNKNOWN, 0]
    assert chart.dose_unknown().at(hours).tolist() == [0, 0, 1, 1, 0]
    assert first_day(records)["norepinephrine_equivalent_max"].tolist() == [0.3]


def test_a_name_or_a_result_says_that_an_antibiotic_was_given_or_a_culture_taken():
    timeline = {
        "time": [0, 1, 2, 3],
        "antibiotic": ["no", "meropenem 1 g", "yes", None],
        "blood culture": ["negative", None, "0", "E. coli"],
    }
    chart = Chart(read(pd.DataFrame(timeline).assign(age=60, heart_rate=80)))
    assert chart.charted("antibiotic").value.tolist() == [0, 1, 1]
    assert chart.charted("culture").value.tolist() == [1, 0, 1]
