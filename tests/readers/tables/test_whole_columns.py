"""Codes, classes and running totals are no measurements; honest small files draw no question."""

import numpy as np
import pandas as pd
import pytest

from icu_models.readers.own_columns import own_values
from icu_models.readers.question import Question
from icu_models.readers.read import read
from icu_models.variables.dictionary import DOSE_UNKNOWN
from tests.readers.tables.made_up import causes, charted, points, read_columns, read_lines, values


@pytest.mark.parametrize(
    ("header", "codes"),
    [
        ("resp", [0, 1, 1, 0]),
        ("urine", [1, 3, 2]),
        ("UOP", [2, 3, 3, 99, 2]),
        ("bilirubin", [0, 1, 1, 0]),
        ("platelets", [0, 2, 4, 0]),
        ("GCS", [0, 1, 3, 4]),
        ("FiO2", [0, 1, 1]),
        ("WBC", [1, 2, 2, 1]),
        ("creatinine", [0, 1, 4, 2]),
        ("bilirubin", [1, 2, 1, 3, 1, 2]),
        ("INR", [1, 2, 1, 2, 2, 1]),
        ("dopamine", [1, 2, 2]),
        ("noradrenaline", [0, 1, 3, 2]),
        ("dopamine (yes/no)", [1, 2, 2]),
        ("pressors", [2, 2, 2]),
        ("pressors", ["used", "not used", "used"]),
    ],
)
def test_codes_are_asked_about_and_every_answer_settles_it(header, codes):
    with pytest.raises(Question) as caught:
        read_columns({header: codes})
    assert caught.value.column == header
    for mapping in caught.value.options.values():
        assert len(read_columns({header: codes}, mapping=mapping).stays) == len(codes)


def test_codes_in_a_timeline_are_asked_about():
    with pytest.raises(Question, match="codes"):
        read_columns({"time": range(4), "fluid_bolus": [0, 1, 0, 1]})
    with pytest.raises(Question, match="codes"):
        read_lines("time,variable,value", *(f"{hour},resp,{hour % 2}" for hour in range(6)))


@pytest.mark.parametrize(
    "columns",
    [
        {"gcs": [15] * 9, "creatinine": [1] * 9, "lactate": [1] * 9, "fio2": [1] * 9},
        {"gcs": [3, 4, 3, 5], "gcs_eye": [1, 1, 1, 2], "potassium": [3, 4, 5, 4]},
        {"creatinine": [1, 2, 3], "lactate": [1, 2, 1], "urine": [0, 0, 0]},
        {"wbc": [4, 5, 6], "gcs": [3, 3, 3], "bun": [5, 6, 6], "base excess": [-1, 0, 1]},
        {"creatinine": ["1.0", "2.0"] * 4},
        {"urine (mL)": [1, 2, 3], "vasopressors": [0, 1, 2]},
        {"time": range(6), "urine": [2, 0, 1, 0, 3, 0], "lactate": [1, 1, 2, 2, 3, 3]},
        {"time": range(8), "urine": [50] * 8, "fluid_bolus": [250, 500, 500, 1000] + [None] * 4},
        {"time": range(6), "urine": [40, 45, 50, 55, 60, 65]},
        {"time": range(9), "urine (mL/h)": range(10, 100, 10)},
        {"noradrenaline": [0.1] * 20 + [32]},
    ],
)
def test_no_needless_question(columns):
    assert len(read_columns(columns).stays)


@pytest.mark.parametrize(
    ("header", "classes"),
    [
        ("platelets", ["≥150", "<50", "50-149"]),
        ("creatinine (umol/L)", ["<=110", "<=110"]),
        ("HR", ["<100", "100+", "N/A"]),
        ("urine", ["<500", ">=500"]),
        ("weight", ["<70", ">=70"]),
    ],
)
def test_a_column_of_classes_gives_no_value(header, classes):
    stays = read_columns({header: classes}).stays
    assert stays.filter(regex="_min|_max|weight").isna().all(axis=None)


def test_limits_of_detection_are_scored_and_printed_as_typed():
    columns = {"platelets": ["<20", "<5"], "bilirubin": ["<0.1", 2.5], "lactate": ["<0.1", 0.1]}
    table = points(read_columns(columns))
    assert table["sofa"].tolist() == [4, 6]
    assert table["sofa_coagulation_value"].tolist() == ["<20", "<5"]
    assert table["saps2_bilirubin_value"].tolist() == ["<0.1", "2.5"]
    assert table["lactate"].tolist() == ["<0.1", "0.1"]


@pytest.mark.parametrize("seed", range(10))
def test_a_running_total_is_asked_about_and_gives_back_its_volumes(seed):
    random = np.random.default_rng(seed)
    step = random.choice([1, 2, 4])
    rows = pd.DataFrame(
        [(p, h) for p in "ab" for h in range(step, 49, step)], columns=["id", "time"]
    )
    rows["urine"] = random.integers(20, 120, len(rows))
    volumes = charted(read(rows), "urine_output")
    day = (rows["time"] - 1) // 24 if seed % 2 else rows["id"]
    rows["urine"] = rows.groupby(["id", day])["urine"].cumsum()
    rows = pd.concat([rows, rows[:3]]).sample(frac=1, random_state=seed).sort_values("id")
    if seed % 3:
        rows = rows.melt(["id", "time"])
    with pytest.raises(Question, match="running total") as caught:
        read(rows)
    total, each = (read(rows, mapping=mapping) for mapping in caught.value.options.values())
    assert charted(total, "urine_output") == volumes != charted(each, "urine_output")


@pytest.mark.parametrize(
    ("header", "last"),
    [("cumulative urine", 30), ("urine (running total)", 30), ("urine (mL, per entry)", 240)],
)
def test_a_header_can_say_whether_it_is_a_running_total(header, last):
    records = read_columns({"time": range(8), header: range(30, 241, 30)})
    assert charted(records, "urine_output")[-1] == (0, 7, last)


def test_a_total_that_is_charted_four_times_a_day_is_asked_about():
    with pytest.raises(Question, match="running total"):
        read_columns({"time": [6, 12, 18, 24], "urine": [90, 180, 270, 360]})


def test_no_urine_is_zero_unless_none_marks_every_gap():
    assert values(read_columns({"urine": ["none", "Anuric"]}), "urine_output_min") == [0, 0]
    gaps = read_columns({"urine": ["None", 900], "HR": [80, "None"]})
    assert values(gaps, "urine_output_min") == [None, 900]


def test_an_intubated_coma_score_is_never_raised_without_a_word():
    assert "5T counts as 6" in " ".join(read_columns({"gcs": ["5T"]}).report.lines())


@pytest.mark.parametrize(
    ("dose", "unit", "end", "expected"),
    [
        (0.96, "mg/Std", "", 0.2),
        (16, "microgram/minuut", "", 0.2),
        (0.2, "gamma/kg/mn", "", 0.2),
        (1920, "mcg", 2, 0.2),
        (9.6, "mg", "", DOSE_UNKNOWN),
        (5, "gouttes", "", DOSE_UNKNOWN),
        (32, "mcg/kg/min", "", DOSE_UNKNOWN),
        ("0.1-0.2", "", "", DOSE_UNKNOWN),
    ],
)
def test_a_dose_is_converted_or_still_counts(dose, unit, end, expected):
    header = "time,variable,value,unit,end_time"
    records = read_lines(header, "0,weight,80,,", f"0,noradrenaline,{dose},{unit},{end}")
    assert charted(records, "norepinephrine")[0][2] == pytest.approx(expected)


def test_a_dose_that_only_counts_as_running_is_reported_with_its_row():
    records = read_columns({"noradrenaline (ug/kg/min)": ["0.1 amp", 32]})
    assert values(records, "norepinephrine_max") == [DOSE_UNKNOWN] * 2
    assert points(records)["problem"].str.contains("counts as running").all()


def test_a_push_of_adrenaline_is_no_infusion():
    records = read_lines("time,variable,value,unit", "0,HR,80,", "1,adrenaline,1,mg")
    assert causes(records) == ["a single dose, not an infusion"]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (["24,9", "31", "NA"], [24.9, 31, None]),
        (["1,200", "850"], [1200, 850]),
        (["0,125", "1,250"], [0.125, 1.25]),
        (["North", "north ", "North", None], ["North", "North", "North", None]),
        (["038", "38"], ["038", "38"]),
    ],
)
def test_the_users_own_columns_are_read_as_ours(typed, expected):
    assert [
        None if pd.isna(v) else v for v in own_values(pd.Series(typed, dtype="str"))
    ] == expected


@pytest.mark.parametrize(
    ("header", "saps_points"),
    [("WBC", [0, 3, 12]), ("GCS", [0, 5, 13, 26]), ("HR", [0, 2, 4, 11]), ("urine", [0, 4, 11])],
)
def test_a_score_s_points_are_no_measurements(header, saps_points):
    with pytest.raises(Question, match="codes or classes"):
        read_columns({header: saps_points * 4})


def test_a_coma_scale_with_zeros_for_gaps_is_still_a_coma_scale():
    assert values(read_columns({"GCS": [15, 0, 7] * 4}), "gcs_min")[:3] == [15, None, 7]


@pytest.mark.parametrize(
    ("name", "cells"),
    [("ph", ["<7.25", ">=7.25"] * 10 + ["7.31"]), ("platelets", ["<100", "normal"] * 3)],
)
def test_classes_stay_classes_beside_a_stray_number_or_a_word(name, cells):
    assert values(read_columns({name: cells}), f"{name}_min")[:2] == [None, None]
