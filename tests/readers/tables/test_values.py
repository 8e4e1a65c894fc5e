"""Single cells and columns: numbers, units and words."""

import pandas as pd
import pytest

from icu_models.readers.question import Question
from icu_models.readers.read import read
from icu_models.variables.dictionary import DOSE_UNKNOWN
from tests.readers.tables.made_up import causes, points, read_columns, read_lines, values


@pytest.mark.parametrize(
    ("header", "column", "typed", "expected"),
    [
        (
            "temperature",
            "temperature",
            ["37,5", "37.5", "38.5 C", "104°F", "３６.５"],
            [37.5, 37.5, 38.5, 40, 36.5],
        ),
        ("fio2", "fio2", ["0.5", "50", "50%", "1", "21", ",4"], [0.5, 0.5, 0.5, 1, 0.21, 0.4]),
        (
            "potassium",
            "potassium",
            ["8", "6.1 H", "2.9 (L)", "5.5*", "4 mEq/L"],
            [8, 6.1, 2.9, 5.5, 4],
        ),
        ("base_excess", "base_excess", ["−3", "+2", "-1", "1e1"], [-3, 2, -1, 10]),
        ("wbc (/uL)", "wbc", ["12,500", "850", "8 200"], [12.5, 0.85, 8.2]),
        ("wbc", "wbc", ["12.5 x10^9/L", "8×10⁹/L", "9000/mm3"], [12.5, 8, 9]),
        ("ph", "ph", ["7.350", "7,412"], [7.35, 7.412]),
        ("urine", "urine_output", ["1,200", "850", "2,050"], [1200, 850, 2050]),
        ("urine", "urine_output", ["1.200", "850", "2.050"], [1200, 850, 2050]),
        ("urine", "urine_output", ["1,200"], [1200]),
        (
            "urine",
            "urine_output",
            ["1'200", "1,200.5", "1.200,5", "1.2 L"],
            [1200, 1200.5, 1200.5, 1200],
        ),
        ("urine (mL)", "urine_output", ["1.200"], [1200]),
        ("urine (L)", "urine_output", ["1,200"], [1200]),
        ("urine", "urine_output", ["16.667", "50", "30"], [16.667, 50, 30]),
        ("platelets", "platelets", ["1,200", "250"], [1200, 250]),
        ("creatinine", "creatinine", ["1.234"], [1.234]),
        ("creatinine (umol/L)", "creatinine", ["1,326"], [15]),
        ("BP", "systolic_bp", ["120/80", "90 / 50 (63)", "100/60 mmHg"], [120, 90, 100]),
        ("BP", "diastolic_bp", ["120/80", "90 / 50 (63)"], [80, 50]),
        ("BP", "mean_arterial_pressure", ["120/80", "90 / 50 (63)"], [None, 63]),
        ("SBP", "systolic_bp", ["120/80", "95"], [120, 95]),
        (
            "gcs",
            "gcs",
            ["10T", "3T", "14/15", "E3V4M5", "E1 VT M1", "E4M6V5"],
            [11, 4, 14, 12, 3, 15],
        ),
        ("gcs", "gcs", ["10T", "3T", "11T"], [10, 3, 11]),
        ("gcs_verbal", "gcs_verbal", ["T", "NT", "1T", "4 - Confused"], [1, 1, 1, 4]),
        ("sodium", "sodium", ["N/A", "-", "", "NaN", "#N/A", "—"], [None] * 6),
        ("dopamine", "dopamine", ["yes", "no", "off", "0", "6"], [DOSE_UNKNOWN, 0, 0, 0, 6]),
        ("dopamine (mL/h)", "dopamine", ["12", "0", ""], [DOSE_UNKNOWN, 0, None]),
        ("vasopressin", "vasopressin", ["Y", "0.04 U/min", "FALSE"], [DOSE_UNKNOWN, 0.04, 0]),
    ],
)
def test_numbers_as_typed(header, column, typed, expected):
    records = read_columns({header: typed})
    assert values(records, f"{column}_min") == expected
    assert causes(records) == []


@pytest.mark.parametrize(
    ("header", "typed", "expected"),
    [
        ("age", [">89", "> 89", "90+", "18 months", "67 y"], [90, 90, 90, 1.5, 67]),
        ("aids", ["Y", "TRUE", "1", "1.0", "no", "False", "0", ""], [1, 1, 1, 1, 0, 0, 0, None]),
        ("aids", ["-1", "maybe", *"0" * 40], [None, None, *[0] * 40]),
        ("died", ["expired", "Alive", "unknown", ""], [1, 0, None, None]),
        ("sex", ["F", "Male", "1"], ["female", "male", None]),
        ("admission_type", ["Emergency surgery", "med"], ["unscheduled_surgical", "medical"]),
        ("apache_diagnosis", ["copd", "Drug Overdose"], ["COPD", "drug overdose"]),
    ],
)
def test_words_as_typed(header, typed, expected):
    assert values(read_columns({header: typed}), header) == expected


def test_survival_is_the_opposite_of_death():
    assert values(read_columns({"survived": ["yes", "0", "dead"]}), "died") == [0, 1, 1]


@pytest.mark.parametrize(
    ("header", "typed", "cause"),
    [
        ("temperature", "98.9", "looks like °F"),
        ("temperature (°C)", "101", "looks like °F"),
        ("fio2", "4", "flow rate"),
        ("potassium", "hemolyzed", "not a number"),
        ("potassium", "4.1 hemolyzed", "not a number"),
        ("potassium", "3-4", "not a number"),
        ("potassium", "4.1.2", "not a number"),
        ("potassium", "inf", "not a number"),
        ("potassium", "***", "not a number"),
        ("platelets", "10³", "not a number"),
        ("lactate", "2 mg", "not a number"),
        ("heart_rate", "900", "outside 1 to 350"),
        ("heart_rate", "80/90", "not a number"),
        ("heart_rate", "-1", "code for no value"),
        ("gcs", "7.5", "whole"),
        ("urine_output (mL)", "1,5", "looks like L"),
        ("BP", "80/120", "120/80"),
        ("BP", "120", "120/80"),
    ],
)
def test_an_unusable_value_is_reported_with_its_place_and_never_kept(header, typed, cause):
    records = read_columns({header: ["", typed]})
    (discard,) = records.report.discards.to_dict("records")
    assert cause in discard.pop("cause")
    assert discard == {"stay": 1, "file": "file.csv", "row": 3, "column": header, "text": typed}
    assert records.stays.filter(regex="_(min|max)$").isna().all(axis=None)


def test_rare_but_possible_values_are_scored():
    records = read_columns({"temperature": [31], "potassium": [8], "bilirubin": [45]})
    assert causes(records) == []
    assert points(records)["apache2"][0] == 2 + 3 + 4


def test_a_bound_falls_on_its_own_side_of_a_band_edge():
    records = read_columns({"platelets": ["<20", "20", "≤20"], "bilirubin": ["<0.2", "", ""]})
    assert points(records)["sofa"].tolist() == [4, 3, 3]
    assert values(records, "bilirubin_max")[0] == pytest.approx(0.2, abs=1e-4)


@pytest.mark.parametrize(
    ("columns", "named"),
    [
        ({"creatinine": [80, 150, 400]}, "creatinine (umol/L)"),
        ({"creatinine": [150]}, "creatinine (umol/L)"),
        ({"creatinine": [30]}, "creatinine (umol/L)"),
        ({"creatinine (g/mol)": [1.2]}, "creatinine (mg/dL)"),
        ({"temperature": [98.6, 101.2]}, "temperature (F)"),
        ({"pao2": [9.5, 12, 22]}, "pao2 (kPa)"),
        ({"pao2_fio2": [40, 52, 38, 45, 60]}, "pao2_fio2 (kPa)"),
        ({"bilirubin": [8, 12, 15, 20, 35]}, "bilirubin (umol/L)"),
        ({"bilirubin": [15], "creatinine (umol/L)": [90]}, "bilirubin (umol/L)"),
        ({"bilirubin": [15], "urea (mmol/L)": [9]}, "bilirubin (umol/L)"),
        ({"bilirubin": [15], "pao2": ["12 kPa"]}, "bilirubin (umol/L)"),
        ({"pao2": [30], "creatinine (umol/L)": [90]}, "pao2 (kPa)"),
        ({"urea": [20]}, "urea (mmol/L)"),
        ({"wbc": [12500, 8000]}, "wbc (/uL)"),
        ({"hematocrit": [0.42, 0.3]}, "hematocrit (L/L)"),
        ({"urine_output": [1.2, 0.85]}, "urine_output (L)"),
        ({"norepinephrine": [8, 12, 0]}, "norepinephrine (ug/min)"),
        ({"norepinephrine": [1, 0, 1, 1]}, "norepinephrine (yes/no)"),
    ],
)
def test_a_doubtful_unit_is_asked_about_and_either_cure_works(columns, named):
    with pytest.raises(Question) as caught:
        read_columns(columns)
    question = caught.value
    assert f'"{named}"' in str(question)
    renamed = read_columns({named if k == question.column else k: v for k, v in columns.items()})
    answered = [read_columns(columns, mapping=mapping) for mapping in question.options.values()]
    assert causes(renamed) == []
    assert any(records.stays.equals(renamed.stays) for records in answered)


@pytest.mark.parametrize(
    "columns",
    [
        {"bilirubin": [15], "creatinine": [1.2], "sodium (mmol/L)": [140]},
        {"bilirubin": [0.8], "creatinine (umol/L)": [90], "pao2": [95]},
        {"pao2": [55], "paco2": [45], "creatinine (umol/L)": [90]},
        {"bilirubin (mg/dL)": [15], "creatinine (umol/L)": [90]},
        {"creatinine (mg/dL)": [80, 150, 400]},
        {"creatinine": [1.1, 0.9, 150]},
        {"urine_output": [0, 5], "norepinephrine": [0, 1], "wbc": [0.1, 400]},
    ],
)
def test_no_needless_question(columns):
    assert len(read_columns(columns).stays) == len(next(iter(columns.values())))


def test_a_separator_that_nothing_settles_is_asked_about():
    lines = ("age;platelets", "50;1,200")
    with pytest.raises(Question, match="row 2") as caught:
        read_lines(*lines)
    answers = [read_lines(*lines, mapping=mapping) for mapping in caught.value.options.values()]
    assert [values(records, "platelets_min") for records in answers] == [[1200], [1.2]]


def test_the_files_other_numbers_settle_a_separator():
    assert values(read_lines("age;K;platelets", "50;4.1;1,200"), "platelets_min") == [1200]
    assert values(read_lines("age;K;platelets", "50;4,1;1.200"), "platelets_min") == [1200]


def test_a_form_is_a_row_of_texts():
    typed = {"age (years)": "67", "temperature_min (°C)": "39,5", "temperature_max (°C)": "35.5"}
    typed |= {"bun (urea mmol/L)": "10", "urine_output (mL)": "1,200", "sodium (mmol/L)": ""}
    stay = read(pd.DataFrame([typed])).stays.iloc[0]
    wanted = ["temperature_min", "temperature_max", "bun_max", "urine_output_min"]
    assert stay[wanted].tolist() == [35.5, 39.5, 28, 1200]


def test_single_precision_numbers_keep_their_band():
    frame = pd.DataFrame({"age": [50], "bilirubin (umol/L)": [102.6]}, dtype="float32")
    assert points(read(frame))["saps2_bilirubin_points"][0] == 9


def test_one_patient_may_stay_where_no_cohort_does():
    course = {"time": range(5), "bilirubin": [8, 12, 15, 20, 35], "lactate": [12, 14, 17, 21, 25]}
    assert read_columns(course).observations["bilirubin"]["value"].max() == 35
