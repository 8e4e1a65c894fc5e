from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from icu_models.clinical import infusions
from icu_models.clinical.chart import Chart
from icu_models.clinical.hourly import hour_grid
from icu_models.clinical.series import Points
from icu_models.mortality.scoring import score_records
from icu_models.readers.read import read
from icu_models.sepsis.trajectory import follow

CHARTS = Path(__file__).with_name("charts")
NO_STOP, PUSH = infusions.NOTES["no_stop"], infusions.NOTES["push_only"]


@pytest.fixture
def given(timeline):
    """A stay with these entries of "start,rate,end", and a pulse at hour 0 and at `last`."""

    def records(*entries, last=40, header="norepinephrine"):
        rows = [f"{entry}," for entry in entries]
        return timeline("\n".join([f"time,{header},end_time,HR", "0,,,80", *rows, f"{last},,,80"]))

    return records


def stretches(records):
    spans = Chart(records).spans("norepinephrine")
    return np.column_stack([spans.start, spans.value, spans.end]).round(4).tolist()


def sofa_and_notes(records):
    return score_records(records).table.loc[0, ["sofa", "notes"]].tolist()


def test_two_pumps_add_up_and_the_short_one_does_not_end_the_long():
    records = read(CHARTS / "two-pumps.csv")
    assert stretches(records) == [[2, 0.08, 5], [5, 0.15, 8], [8, 0.08, 10]]
    assert sofa_and_notes(records)[0] == 4


def test_a_dose_charted_on_change_is_still_running_at_the_last_hour():
    trajectory = follow(read(CHARTS / "dose-charted-on-change.csv"))
    chart, grid = trajectory.chart, trajectory.grid
    assert chart.spans("norepinephrine").at(grid)[-1] == 0.8
    assert trajectory.table["stage"].iloc[-1] == "septic_shock"
    assert infusions.notes(chart, grid.preceding(1))[NO_STOP][-1]


@pytest.mark.parametrize(
    ("entries", "expected", "unstopped"),
    [
        (["2,0.1,", "9,0,"], [[2, 0.1, 9]], False),
        (["2,0.1,"], [[2, 0.1, 26]], True),
        (["2,0.1,", "3,0.1,"], [[2, 0.1, 27]], True),
        (["2,0.1,", "3,0.1,", "4,0.1,"], [[2, 0.1, 8]], True),
        (["2,0.1,", "3,0.1,", "4,0.1,", "14,0,"], [[2, 0.1, 14]], False),
        (["2,0.1,", "3,0.1,", "4,0.1,", "35,0,"], [[2, 0.1, 8]], True),
        (["2,0.1,", "35,0,"], [[2, 0.1, 35]], False),
        (["2,0.1,20", "5,0,"], [[2, 0.1, 5]], False),
        (["2,0.1,10", "2,0.1,10", "2,0.1,"], [[2, 0.1, 10]], False),
        (["2,0.1,", "5,1,5.1", "9,0,"], [[2, 0.1, 5], [5, 1.1, 5.1], [5.1, 0.1, 9]], False),
    ],
)
def test_how_long_a_rate_holds(given, entries, expected, unstopped):
    records = given(*entries)
    assert stretches(records) == expected
    assert (NO_STOP in sofa_and_notes(records)[1]) == unstopped
    assert Chart(records).lapsed().start.tolist() == [expected[-1][-1]] * unstopped


def test_changing_rates_in_ml_per_hour_are_not_repeats(given):
    records = given("2,5,", "3,8,", "4,12,", "5,15,", header="norepinephrine (mL/h)")
    assert stretches(records) == [[2, 0, 29]]
    rows = records.observations["norepinephrine"]
    assert rows[["given", "given_unit"]].to_numpy().tolist()[-1] == [15, "mL/h"]


@pytest.mark.parametrize("last", [10, 10.4])
def test_an_end_at_the_records_last_moment_means_still_running(given, last):
    chart = Chart(given(f"2,0.2,{last}", last=last))
    assert chart.spans("norepinephrine").at(hour_grid(chart))[-1] == 0.2


@pytest.mark.parametrize(("death", "running"), [(11.1, False), (10.5, True), (200, True)])
def test_a_stop_shortly_before_death_is_a_stop(given, death, running):
    records = given("2,0.2,10.5", last=10.2)
    records.stays["died_hours"] = death
    assert (Chart(records).spans("norepinephrine").end[-1] > 10.5) == running


@pytest.mark.parametrize(("following", "ends"), [(17, [10, 20]), (14, [17])])
def test_only_a_spot_check_that_another_follows_outlasts_a_charted_end(given, following, ends):
    records = given("2,0.2,3", last=30)
    entries = {"hours": [1.0, 8, following], "end": [10, np.nan, np.nan], "holds": [np.nan, 8, 3]}
    records.observations["ventilated"] = pd.DataFrame({"stay": 0, "value": 1.0, **entries})
    assert Chart(records).spans("ventilated").end.tolist() == ends


def test_a_rate_changed_at_the_last_moment_is_not_doubled(given):
    chart = Chart(given("2,0.2,10", "10,0.3,11", last=10))
    assert chart.spans("norepinephrine").at(hour_grid(chart))[-1] == 0.3


@pytest.mark.parametrize(
    ("entries", "sofa", "push"),
    [
        (["2,0.5,2.2"], 0, True),
        (["2,0.5,2"], 0, True),
        (["2,0.5,", "2.9,0,"], 0, True),
        (["2,0.5,3"], 4, False),
        (["2,0.05,2.5", "2.5,0.2,3"], 4, False),
        (["2,0.05,12", "5,2,5.02"], 3, False),
    ],
)
def test_sofa_counts_an_infusion_that_ran_for_an_hour(given, entries, sofa, push):
    points, notes = sofa_and_notes(given(*entries))
    assert (points, PUSH in notes) == (sofa, push)


def test_a_known_pump_beside_an_unknown_one_is_at_least_its_dose(given):
    points, notes = sofa_and_notes(given("2,0.05,12", "5,4 mL/h,8"))
    assert points == 3
    assert "SOFA is at least this" in notes


def test_random_pumps_add_up_as_they_do_minute_by_minute():
    random = np.random.default_rng(0)
    start = random.integers(0, 600, 400)
    pumps = pd.DataFrame(
        {
            "patient_id": random.integers(0, 40, 400),
            "time": start / 60,
            "end_time": (start + random.integers(1, 300, 400)) / 60,
            "norepinephrine": random.integers(1, 50, 400) / 100,
        }
    )
    pulses = pd.DataFrame({"patient_id": np.repeat(range(40), 2), "time": [0, 24] * 40, "HR": 80})
    spans = Chart(read(pd.concat([pulses, pumps]))).spans("norepinephrine")
    hours = (np.arange(1000) + 0.5) / 60
    for stay, own in pumps.groupby("patient_id"):
        running = (own[["time"]].to_numpy() <= hours) & (hours < own[["end_time"]].to_numpy())
        expected = own["norepinephrine"].to_numpy() @ running
        assert spans.at(Points(np.full(len(hours), stay), hours)) == pytest.approx(expected)
