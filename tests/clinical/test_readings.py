"""Which of a chart's readings count."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from icu_models.clinical.boluses import boluses, shown
from icu_models.clinical.chart import Chart
from icu_models.clinical.first_day import first_day
from icu_models.mortality.scoring import score_records
from icu_models.readers.read import read

CHARTS = Path(__file__).with_name("charts")


def test_equal_volumes_from_two_tubes_add_up():
    assert first_day(read(CHARTS / "urine-two-tubes.csv"))["urine_per_day"][0] == 800


@pytest.mark.parametrize(
    ("header", "cells", "volume"),
    [
        ("site", ("A", "B"), 1000),
        ("remark", ("Foley", "urostomy"), 1000),
        ("site", ("Foley", "foley"), 500),
        ("site", ("Foley", ""), 500),
        ("entered_by", ("AB", "CD"), 500),
        ("source_file", ("monday", "tuesday"), 500),
    ],
)
def test_only_a_named_tube_tells_equal_volumes_apart(timeline, header, cells, volume):
    rows = [f"time,HR,urine,{header}", "0,80,,", *(f"24,,500,{cell}" for cell in cells)]
    assert first_day(timeline("\n".join(rows)))["urine_per_day"][0] == volume


@pytest.mark.parametrize(
    ("first", "every", "per_day"),
    [((16, 60), 1, 1440), ((16, 480), 1, 960), ((2, 0), 1, 1320), ((8, 20), 8, 140)],
)
def test_a_late_first_urine_entry_covers_the_wait_only_if_it_can(timeline, first, every, per_day):
    later = [f"{hour},,60" for hour in range(first[0] + every, 25, every)]
    rows = ["time,HR,urine", "0,80,", f"{first[0]},,{first[1]}", *later]
    assert first_day(timeline("\n".join(rows)))["urine_per_day"][0] == per_day


def test_a_gcs_total_that_is_not_the_sum_of_its_parts_is_reported():
    scored = score_records(read(CHARTS / "gcs-conflict.csv"))
    assert scored.first_day["gcs"][0] == 8
    assert "GCS total is not the sum of its parts" in scored.table["problem"][0]


@pytest.mark.parametrize("bad_row", [0, 1, 100, 288])
def test_one_bad_row_of_a_monitor_is_no_worst_value(bad_row):
    feed = pd.DataFrame({"time": np.arange(299) / 12, "age": 30, "HR": 80, "SBP": 120, "DBP": 60})
    feed.loc[bad_row, ["HR", "SBP", "DBP"]] = (20, 40, 20)
    scored = score_records(read(feed))
    lowest = ["heart_rate_min", "systolic_bp_min", "mean_arterial_pressure_min"]
    assert scored.first_day.loc[0, lowest].tolist() == [80, 120, 80]
    assert "hourly median" in scored.table["notes"][0]


def test_close_readings_in_a_crisis_are_no_monitor_feed():
    hours = np.union1d(np.arange(25), 5 + np.arange(12) / 12)
    chart = pd.DataFrame({"time": hours, "age": 30, "SBP": np.where(hours == 5.5, 55, 120)})
    assert first_day(read(chart))["systolic_bp_min"][0] == 55


def test_an_arterial_pressure_beats_the_cuffs_mean(timeline):
    records = timeline("time,ABP,NIMAP\n0,110/80,50\n1,,75")
    assert Chart(records).series("mean_arterial_pressure").value.tolist() == [90, 75]


@pytest.mark.parametrize(
    ("discharged", "highest"), [("2026-01-01 14:00", 90), ("2026-01-01", 130), ("2026-01-02", 170)]
)
def test_nothing_after_discharge_is_scored(timeline, discharged, highest):
    text = """time,HR
        2026-01-01 08:00,80
        2026-01-01 14:00,90
        2026-01-01 18:00,130
        2026-01-02 06:00,170"""
    assert first_day(timeline(text, discharged_at=discharged))["heart_rate_max"][0] == highest


@pytest.mark.parametrize(
    ("cells", "points"),
    [
        ({"HR": 0, "SBP": 0}, 11 + 13),
        ({"HR": 0, "MAP": 0, "urine": 0, "norepinephrine": 0}, 11 + 13 + 11),
        ({"HR": 0, "SBP": 0, "sodium": 0, "temp": 37}, 0),
        ({"HR": 0, "SBP": 120}, 0),
        ({"HR": 80, "SBP": 0}, 0),
        ({"HR": 0, "SBP": 120, "zero_is_arrest": "yes"}, 11),
    ],
)
def test_a_zero_is_an_arrest_or_a_lost_signal(admit, cells, points):
    row = admit(cells, admission_type="scheduled_surgical").table.iloc[0]
    assert row["saps2"] == points
    assert ("arrest" in row["notes"], "= 0" in row["problem"]) == (points > 0, points == 0)


def test_a_zero_in_a_timeline_is_a_lost_signal(timeline):
    day = first_day(timeline("time,HR,SBP\n0,80,120\n1,0,0"))
    assert day.loc[0, ["heart_rate_min", "systolic_bp_min"]].tolist() == [80, 120]


@pytest.mark.parametrize(
    ("header", "values"),
    [("urea (g/L)", (0.59, 0.6, 1.79, 1.8)), ("urea (mg/dL)", (59.9, 60, 179.9, 180))],
)
def test_urea_takes_the_cuts_printed_for_its_unit(admit, header, values):
    scores = [admit({header: value}).scores["saps2"] for value in values]
    assert [score.points["bun"][0] for score in scores] == [0, 6, 6, 10]


def test_a_small_bolus_is_shown_but_is_none_for_the_experiment():
    chart = Chart(read(CHARTS / "small-boluses.csv"))
    assert shown(chart).value.tolist() == [200, 200]
    assert not len(boluses(chart))
