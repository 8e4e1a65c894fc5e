"""Inputs that other tools misread, from the file to the points."""

import pytest

from icu_models.clinical.boluses import boluses, fluids
from icu_models.clinical.first_day import first_day
from icu_models.sepsis.trajectory import follow
from tests.readers.tables.made_up import charted, points, read_columns, read_lines


def sofa(columns):
    return points(read_columns(columns))["sofa"].tolist()


@pytest.mark.parametrize(
    "lines",
    [
        ("time,pao2,venous pO2,fio2", "1,180,,0.4", "2,,40,0.4"),
        ("time,pO2,fio2,Sample type", "1,180,0.4,Arterial", "2,40,0.4,Venous"),
        ("time,variable,value", "1,PaO2,180", "1,FiO2,0.4", "2,pO2 (venous),40", "2,PvO2,40"),
        ("time,test,result,specimen", "1,pO2,180,ART.", "1,FiO2,40,", "2,pO2,40,VEN."),
        (",Arterial,,Venous", "time,pO2,FiO2,pO2", "1,180,0.4,", "2,,,40"),
    ],
)
def test_a_venous_gas_is_not_arterial(lines):
    assert first_day(read_lines(*lines))["pao2_fio2_min"][0] == 450


def test_fio2_spellings():
    records = read_columns({"pao2": 100, "fio2": ["0.5", "50", "50%", "1", "4", ""]})
    assert first_day(records)["pao2_fio2_min"].fillna(0).tolist() == [200, 200, 200, 100, 0, 0]


@pytest.mark.parametrize(
    ("unit", "dose"), [("µg/min", 7), ("mcg/min", 7), ("mg/h", 0.42), ("ug/kg/h", 8.4)]
)
def test_a_dose_is_divided_by_the_weight(unit, dose):
    records = read_columns({f"noradrenaline ({unit})": [dose], "weight": [50]})
    assert first_day(records)["norepinephrine_max"][0] == 0.14
    assert points(records)["sofa"][0] == 4


def test_a_dose_without_a_weight_counts_at_least_and_zero_is_no_drug():
    scored = points(read_columns({"norepinephrine (µg/min)": [7, 0], "MAP": 85}))
    assert scored["sofa"].tolist() == [3, 0]
    assert ["at least" in notes for notes in scored["notes"]] == [True, False]


def test_yes_or_no_for_drugs():
    assert sofa({"phenylephrine": ["yes", "no"]}) == [2, 0]
    assert sofa({"norepinephrine": ["yes", "no"]}) == [3, 0]


@pytest.mark.parametrize(
    ("header", "value", "expected"),
    [("BUN", 20, 0), ("urea (mmol/L)", 20, 6), ("urea (mg/dL)", 50, 0), ("urée (g/L)", 1.9, 10)],
)
def test_urea_or_bun(header, value, expected):
    age_and_admission = 7 + 6
    assert points(read_columns({header: [value]}))["saps2"][0] == age_and_admission + expected


def test_urea_and_bun_in_one_long_file():
    rows = ("1,BUN,20,mg/dL", "2,Urea,10,mmol/l", "3,Urea,60.06,mg/dl")
    records = read_lines("time,variable,value,unit", *rows)
    assert charted(records, "bun") == [(0, 1, 20), (0, 2, 28), (0, 3, 28)]


def test_fahrenheit_under_celsius_is_reported_and_never_scored():
    scored = points(read_columns({"temperature": [37, 98.9, 39.5]}))
    assert scored["saps2_temperature_points"].tolist() == [0, 0, 3]
    assert "°F" in scored["problem"][1]


def test_kilopascals():
    assert sofa({"pao2 (kPa)": [12], "fio2": 0.3, "ventilated": "yes"}) == [1]


def test_si_values_take_their_own_cuts():
    assert sofa({"creatinine (µmol/L)": [170, 171, 300]}) == [1, 2, 3]
    assert sofa({"bilirubin": ["19 umol/L", "20 umol/L", "33 umol/L", "1.19 mg/dL"]}) == [
        0,
        1,
        2,
        0,
    ]


def test_intubated_gcs():
    records = read_columns({"GCS E": [1], "GCS V": "T", "GCS M": 1, "intubated": "yes"})
    assert points(records)["saps2_gcs_points"][0] == 26


@pytest.mark.parametrize("name", ["OR crystalloid", "Theatre fluids", "ED fluids", "fluid_input"])
def test_a_theatre_total_is_no_bolus(name):
    rows = ("0,HR,80", f"1,{name},5000", "2,fluid_bolus,500")
    records = read_lines("time,variable,value", *rows)
    assert charted(records, "fluid_input") == [(0, 1, 5000)]
    assert follow(records).table["fluid_bolus"].sum() == 500


def test_a_daily_urine_total_is_not_added_to_hourly_entries():
    records = read_lines("time,urine,urine (mL/24h)", "12,600,", "24,600,1200")
    assert first_day(records)["urine_per_day"][0] == 1200


def test_a_urine_rate_is_not_a_volume():
    records = read_lines("time,urine (mL/kg/h),weight", "1,0.5,80", "5,1,")
    assert charted(records, "urine_output") == [(0, 1, 40), (0, 5, 320)]
    assert first_day(read_columns({"urine (mL/h)": [50]}))["urine_per_day"][0] == 1200


@pytest.mark.parametrize(
    ("event", "bolus"),
    [("OR crystalloid", 0), ("Theatre total", 0), ("back from theatre", 5000), ("saline", 5000)],
)
def test_a_bolus_whose_event_names_a_theatre_total_is_no_bolus(event, bolus):
    records = read_lines("time,HR,fluid_bolus,event", "0,80,,", f"1,80,5000,{event}")
    assert follow(records).table["fluid_bolus"].sum() == bolus


@pytest.mark.parametrize("air", ["RA", "Room air", "air"])
def test_room_air_is_21_percent(air):
    assert first_day(read_lines("age,pao2,fio2", f"50,84,{air}"))["pao2_fio2_min"][0] == 400


def test_a_slow_bolus_is_no_bolus_and_counts_as_fluid_hour_by_hour():
    rows = ("0,,80,", "1,5,,800", "6,8,,600", "9,,80,")
    trajectory = follow(read_lines("time,end_time,HR,fluid_bolus", *rows))
    given = fluids(trajectory.chart)
    assert given.hours.tolist() == [2, 3, 4, 5, 6, 8]
    assert given.value.tolist() == [200, 200, 200, 200, 300, 300]
    assert boluses(trajectory.chart).hours.tolist() == [6]
