"""From a timeline to the first day's worst values."""

import numpy as np
import pandas as pd
import pytest

from icu_models.clinical.first_day import first_day
from icu_models.readers.read import read


def value(scored, column):
    return scored.first_day[column][0]


def test_each_pao2_pairs_with_the_fio2_in_force(charted):
    result = charted("time,pao2,fio2\n1,,1.0\n2,400,\n7,,0.3\n8,90,", ventilated=1)
    assert result.scores["sofa"].values["respiratory"][0] == 300


def test_a_gas_counts_as_supported_only_if_it_was_then(charted):
    result = charted("time,pao2,fio2,ventilated\n1,60,0.8,0\n2,,,1\n3,150,0.6,")
    assert result.scores["saps2"].points["pao2_fio2"][0] == 6
    assert result.scores["sofa"].points["respiratory"][0] == 2


def test_apache_takes_the_worse_of_its_two_oxygen_rules(charted):
    result = charted("time,pao2,fio2,paco2\n1,50,0.3,40\n5,100,0.6,40")
    assert result.scores["apache2"].points["oxygenation"][0] == 4
    assert value(result, "aado2_high_oxygen") == pytest.approx(277.8)


@pytest.mark.parametrize(
    ("rows", "gcs", "note"),
    [
        ("1,15,0,0\n4,3,1,1", 15, "lowest off sedation"),
        ("1,12,0,1\n4,3,1,\n9,14,0,", 12, "lowest off sedation"),
        ("-3,9,0,0\n-2,13,0,0\n-1,,1,1\n4,3,,", 13, "last before sedation"),
        ("1,3,,1\n20,11,,", 11, "last charted"),
        ("1,3,,1\n20,11,,\n90,,1,", 11, "last charted"),
        ("1,7,,0\n20,11,,", 7, "lowest charted"),
        ("3,15,,\n90,3,,", 15, "lowest charted"),
    ],
)
def test_gcs_follows_the_sedation_rule_and_names_it(charted, rows, gcs, note):
    result = charted("time,gcs,sedated,ventilated\n" + rows)
    assert value(result, "gcs") == gcs
    assert note in result.table["notes"][0]


def test_gcs_charted_only_under_sedation_is_missing(charted):
    result = charted("time,gcs,sedated\n0,3,1\n5,3,\n40,15,0")
    assert result.scores["saps2"].missing["gcs"][0]
    assert "only under sedation" in result.table["problem"][0]


def test_an_unsedated_intubated_coma_scores_in_full(charted):
    result = charted("time,gcs_eye,gcs_motor,sedated\n1,1,1,0\n5,4,6,0", ventilated=1)
    assert result.scores["saps2"].points["gcs"][0] == 26


@pytest.mark.parametrize(
    ("rows", "per_day"),
    [
        ("2,100\n4,100\n6,100\n8,100", 1200),
        ("0,900\n8,400", 1200),
        ("12,300\n24,300\n30,5000", 600),
        ("2,10\n5,10", np.nan),
        ("2,\n24,", np.nan),
    ],
)
def test_urine_is_scaled_by_the_time_it_covers(charted, rows, per_day):
    result = charted("time,urine_output\n" + rows, heart_rate=80)
    assert value(result, "urine_per_day") == pytest.approx(per_day, nan_ok=True)


def test_a_daily_total_is_never_added_to_entries(charted):
    header = "time,urine_output,urine_hours\n"
    assert value(charted(header + "10,200,\n20,200,\n24,480,24"), "urine_per_day") == 480
    assert value(charted(header + "1,20,\n24,480,24"), "urine_per_day") == 480


def test_a_short_record_is_provisional(charted):
    assert "Provisional" in charted("time,heart_rate\n0,80\n8,90").table["notes"][0]
    assert "Provisional" not in charted("time,heart_rate\n0,80\n24,90").table["notes"][0]


def test_nothing_charted_from_death_on_is_scored(charted):
    rows = "time,heart_rate\n2024-03-01 10:00,90\n2024-03-01 15:00,20"
    assert value(charted(rows, died_at="2024-03-01 15:00"), "heart_rate_min") == 90


@pytest.mark.parametrize("seed", range(3))
def test_worst_values_equal_a_plain_group_by_whatever_the_row_order(seed):
    rng = np.random.default_rng(seed)
    rows = pd.DataFrame(
        {
            "patient_id": rng.choice(list("abcdefgh"), 200),
            "time": rng.integers(-8, 160, 200) / 4,
            "heart_rate": rng.integers(30, 190, 200),
            "sodium": np.where(rng.random(200) < 0.9, np.nan, rng.integers(115, 160, 200)),
        }
    )
    day = first_day(read(rows)).set_index("patient_id").sort_index()
    expected = rows[rows["time"].between(0, 24)].groupby("patient_id").agg(["min", "max"])
    for name, side in expected.columns.drop("time", level=0):
        np.testing.assert_array_equal(day[f"{name}_{side}"], expected[name, side])


def test_a_long_pause_is_noted_on_the_stays_own_row(charted):
    notes = charted("patient_id,time,heart_rate\na,0,80\na,30,80\nb,0,80\nb,24,80").table["notes"]
    assert notes.str.contains("second stay").tolist() == [True, False]


@pytest.mark.parametrize("header", ["propofol", "Propofol (mg/h)", "Diprivan (mcg/kg/min)"])
def test_a_running_sedative_is_a_record_of_sedation(charted, header):
    result = charted(f"time,gcs,{header}\n1,15,\n4,3,2.5\n8,3,40\n20,14,0\n22,15,")
    assert value(result, "gcs") == 14
