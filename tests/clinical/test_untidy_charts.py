"""Charts with slips, stretches of time and facts in a second table score as tidy ones do."""

import numpy as np
import pytest

import icu_models
from icu_models.errors import Refusal
from icu_models.readers.files import Upload


def files(*tables):
    return [
        Upload(f"{number}.csv", rows.replace("|", "\n").encode())
        for number, rows in enumerate(tables)
    ]


def scored(*tables):
    return icu_models.score(files(*tables), details=True).iloc[0]


def test_ventilation_in_an_admission_table_supports_the_first_days_gases():
    tables = (
        "patient_id,age,ventilated|1,30,yes",
        "patient_id,time,HR,pao2,fio2,gcs|1,1,80,70,0.8,3|1,20,80,,,14|1,50,80,70,0.8,15",
    )
    stay = scored(*tables)
    assert (stay["saps2_pao2_fio2_points"], stay["sofa_respiratory_points"]) == (11, 4)
    assert stay["saps2_gcs_value"] == 14
    assert icu_models.trajectory(files(*tables))["sofa"].iloc[-1] == 2


def test_a_charted_ventilation_beats_the_admission_tables():
    chart = "patient_id,time,ventilated,pao2,fio2|1,1,no,70,0.8|1,2,yes,240,0.8"
    assert scored("patient_id,age,ventilated|1,30,yes", chart)["saps2_pao2_fio2_points"] == 6


@pytest.mark.parametrize(
    ("chart", "per_day"),
    [
        ("time,urine (mL/h)|6,45|12,45|18,45|24,45", 1080),
        ("time,end_time,urine|0,12,600|12,24,600|24,36,0", 1200),
        ("time,end_time,urine|16,20,200|20,24,200", 1200),
        ("time,end_time,urine (mL/h)|0,18,50|18,24,10", 960),
        ("time,urine,urine_hours|8,300,8|16,600,8|24,0,8", 900),
        ("time,urine,urine_hours|" + "|".join(f"{hour},50,1" for hour in range(12, 25)), 1200),
        ("time,urine|6,300|12,spilled|18,-300|24,300", 1200),
        ("time,urine (mL/h)|6,50|12,spilled|18,50", 1200),
        ("HR,urine,urine_hours|80,400,eight", np.nan),
    ],
)
def test_urine_counts_over_the_time_that_it_was_collected(chart, per_day):
    found = scored("age|30", chart)["saps2_urine_output_value"]
    assert found == pytest.approx(per_day, nan_ok=True)


@pytest.mark.parametrize(
    ("fluid", "stage"), [("2000,mL,20", "severe_sepsis"), ("750,mL/h,2", "septic_shock")]
)
def test_fluid_with_an_end_counts_once_it_has_run(fluid, stage):
    chart = (
        "time,variable,value,unit,end_time|0,infection,yes,,|2,HR,110,,|2,RR,25,,|2,Temp,39,,"
        f"|1,SBP,80,,|2,SBP,80,,|0,fluid_input,{fluid}"
    )
    assert icu_models.trajectory(files(chart))["stage"].iloc[-1] == stage


@pytest.mark.parametrize("after", ["face mask", "high-flow oxygen", "RA"])
def test_a_ventilator_mode_is_support_and_oxygen_alone_ends_it(after):
    stay = scored(f"time,age,ventilated,pao2,fio2|0,30,SIMV,150,0.8|5,30,{after},70,0.8")
    assert stay["sofa_respiratory_points"] == 3


def test_an_oxygen_flow_ends_the_fio2_before_it():
    chart = "time,age,pao2,fio2|0,30,400,1|10,30,,2 L|11,30,80,"
    assert scored(chart)["sofa_respiratory_value"] == 400
    assert scored(chart + "|12,30,90,0.3")["sofa_respiratory_value"] == 300


def test_an_arterial_pressure_without_its_mean_beats_the_cuffs_mean():
    chart = "time,age,ABP,NIBP|0,30,110/70,70/45 (55)"
    assert scored(chart)["sofa_cardiovascular_points"] == 0
    assert scored(chart + "|1,30,,70/45 (56)")["sofa_cardiovascular_value"] == 56


def test_a_rate_in_an_unknown_unit_counts_at_the_lowest_band():
    stay = scored("time,variable,value,unit|0,age,30,|0,MAP,80,|0,noradrenaline,7,gtt/min")
    assert stay["sofa"] == 3
    assert "at least" in stay["notes"]
    assert np.isnan(stay["sofa_cardiovascular_value"])


def test_later_renal_failure_does_not_double_the_first_days_points():
    chart = "time,age,acute_renal_failure,creatinine|0,30,no,2|{},30,yes,"
    assert [scored(chart.format(hour))["apache2"] for hour in (20, 90)] == [6, 3]


def test_a_mistyped_month_does_not_become_hour_zero():
    chart = "time,age,HR|2024-03-13 08:00,30,80|2024-02-13 09:00,30,35|2024-03-13 10:00,30,165"
    assert scored(chart)["saps2_heart_rate_value"] == 165


def test_one_mistyped_age_costs_only_that_cell():
    stay = scored("time,age,HR|0,76,165|1,67,80|2,67,80|3,67,80")
    assert stay["saps2"] == 12 + 7 + 6
    assert "Row 2, age = 76" in stay["problem"]
    with pytest.raises(Refusal, match="different values"):
        scored("time,age,HR|0,76,80|1,76,80|2,67,80|3,67,80|4,67,80")


def test_details_keep_the_columns_that_no_score_takes():
    stay = scored("age,lactate,INR min,INR max,acute_renal_failure,ward|50,3.5,1.1,2,yes,East")
    names = ["lactate", "inr_min", "inr_max", "acute_renal_failure", "ward"]
    assert stay[names].tolist() == [3.5, 1.1, 2, 1, "East"]
