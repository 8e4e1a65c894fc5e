"""Rules that other calculators have got wrong, on one row of worst values."""

import itertools

import numpy as np
import pytest


def points(score, component):
    return score.points[component][0]


def test_no_value_falls_between_bands(admit):
    result = admit(bun=83.5, sodium=129.5, pao2=60.5, fio2=0.21, creatinine=1.95)
    assert points(result.scores["saps2"], "bun") == 6
    assert points(result.scores["apache2"], "sodium") == 2
    assert points(result.scores["apache2"], "oxygenation") == 1
    assert points(result.scores["sofa"], "renal") == 1


def test_a_ratio_of_exactly_200_is_never_just_under_it(admit):
    for percent in range(25, 101, 5):
        result = admit(ventilated=1, pao2=2 * percent, fio2=percent / 100)
        assert (
            points(result.scores["sofa"], "respiratory"),
            points(result.scores["saps2"], "pao2_fio2"),
        ) == (2, 6)


def test_each_score_takes_the_extreme_that_is_worse_for_it(admit):
    result = admit(
        temperature_min=31.5,
        temperature_max=39.5,
        systolic_bp_min=60,
        systolic_bp_max=205,
        mean_arterial_pressure_min=62,
        mean_arterial_pressure_max=135,
    )
    assert (
        points(result.scores["saps2"], "temperature"),
        result.scores["saps2"].values["temperature"][0],
    ) == (3, 39.5)
    assert (
        points(result.scores["saps2"], "systolic_bp"),
        result.scores["saps2"].values["systolic_bp"][0],
    ) == (13, 60)
    assert result.scores["sofa"].values["cardiovascular"][0] == 62
    assert points(result.scores["sofa"], "cardiovascular") == 1
    assert result.scores["apache2"].values["mean_arterial_pressure"][0] == 135


def test_only_the_gravest_chronic_disease_counts(admit):
    worth = {"aids": 17, "hematologic_malignancy": 10, "metastatic_cancer": 9}
    for present in itertools.product([0, 1], repeat=3):
        result = admit(dict(zip(worth, present, strict=True)))
        assert points(result.scores["saps2"], "chronic_disease") == max(
            np.multiply(present, [17, 10, 9])
        )
        assert points(result.scores["apache2"], "chronic_health") == (5 if any(present[:2]) else 0)


def test_chronic_health_counts_two_after_scheduled_surgery(admit):
    result = admit(chronic_organ_failure=1, aids=1, admission_type="scheduled_surgical")
    assert points(result.scores["apache2"], "chronic_health") == 2


def test_half_oxygen_takes_the_gradient_which_needs_a_paco2(admit):
    at_half = admit(fio2=0.5, pao2=58, paco2=40).scores["apache2"]
    assert (points(at_half, "oxygenation"), at_half.values["oxygenation"][0]) == (2, 248.5)
    assert points(admit(fio2=0.49, pao2=58, paco2=40).scores["apache2"], "oxygenation") == 3
    assert admit(fio2=0.5, pao2=58).scores["apache2"].missing["oxygenation"][0]


@pytest.mark.parametrize("oxygen", [{}, {"fio2_min": 0.3, "fio2_max": 1.0}])
def test_a_pao2_without_its_own_fio2_gives_no_ratio(admit, oxygen):
    result = admit(oxygen, pao2=90, ventilated=1)
    assert result.scores["sofa"].missing["respiratory"][0]
    assert "at least 6 points too low" in result.table["notes"][0]
    assert "PaO2/FiO2 is unknown" in result.table["problem"][0]


def test_a_gas_in_kilopascals(admit):
    result = admit({"pao2 (kPa)": 12}, fio2=0.3, ventilated=1)
    assert result.scores["sofa"].values["respiratory"][0] == pytest.approx(300, abs=0.1)
    assert points(result.scores["sofa"], "respiratory") == 1


@pytest.mark.parametrize("drug", ["norepinephrine", "dopamine", "dobutamine", "vasopressin"])
def test_a_zero_dose_is_no_drug(admit, drug):
    assert admit({drug: 0}, mean_arterial_pressure=85).scores["sofa"].total[0] == 0


def test_the_higher_of_an_organs_rules_wins(admit):
    sofa = admit(
        mean_arterial_pressure=60, norepinephrine=0.5, creatinine=0.8, urine_output=100
    ).scores["sofa"]
    assert (points(sofa, "cardiovascular"), points(sofa, "renal")) == (4, 4)
    assert sofa.components["cardiovascular"].variable[0] == "norepinephrine"
    assert sofa.components["renal"].variable[0] == "urine_output"


def test_a_dose_that_cannot_be_converted_counts_at_its_lowest_band(admit):
    unknown = admit({"norepinephrine (µg/min)": 7})
    assert points(unknown.scores["sofa"], "cardiovascular") == 3
    assert "at least" in unknown.table["notes"][0]
    assert (
        points(admit({"norepinephrine (µg/min)": 7}, weight=50).scores["sofa"], "cardiovascular")
        == 4
    )


def test_a_missing_mean_pressure_is_worked_out(admit):
    assert admit(systolic_bp=90, diastolic_bp=45).scores["sofa"].values["cardiovascular"][0] == 60


def test_urine_is_scaled_to_a_day_from_six_hours_on(admit):
    assert admit(urine_output=400, urine_hours=8).first_day["urine_per_day"][0] == 1200
    stay = {"admitted_at": "2024-03-01 10:00", "discharged_at": "2024-03-01 18:00"}
    assert admit(stay, urine_output=400).first_day["urine_per_day"][0] == 1200
    short = admit(urine_output=20, urine_hours=5.9)
    assert short.scores["saps2"].missing["urine_output"][0]
    assert "too short" in short.table["problem"][0]


def test_an_intubated_verbal_score_counts_one(admit):
    assert points(admit(gcs_eye=1, gcs_motor=1, ventilated=1).scores["saps2"], "gcs") == 26
    assert admit(gcs_eye=4, gcs_motor=6).scores["saps2"].missing["gcs"][0]


def test_what_is_missing_scores_nothing_and_is_named(admit):
    row = admit(heart_rate=80).table.iloc[0]
    assert (row["saps2"], row["apache2"], row["sofa"]) == (6, 0, 0)
    assert {"admission_type", "gcs", "bilirubin"} <= set(row["missing"].split("; "))
    assert "heart_rate" not in row["missing"]
    assert "counted as medical" in row["notes"]


def test_renal_caveats_are_stated(admit):
    assert "not doubled" in admit(creatinine=1.5).table["notes"][0]
    assert "not doubled" not in admit(creatinine=1.5, acute_renal_failure=0).table["notes"][0]
    assert "understate" in admit(renal_replacement=1).table["notes"][0]
