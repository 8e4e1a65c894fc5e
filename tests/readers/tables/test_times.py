import pandas as pd
import pytest

from icu_models.errors import Refusal
from icu_models.readers.question import Question
from icu_models.readers.read import read
from tests.readers.tables.made_up import causes, charted, read_lines, values


def hours(records):
    return [hour for _, hour, _ in charted(records, "heart_rate")]


def chart(*times, **options):
    return read_lines("time;HR", *(f"{time};80" for time in times), **options)


@pytest.mark.parametrize(
    "times",
    [
        ("2024-01-13 23:00", "2024-01-14T00:30:00.000"),
        ("2024/01/13 23:00", "2024/1/14 0:30"),
        ("13/01/2024 23:00", "14/01/2024 00:30"),
        ("13.01.24 23:00", "14.01.24 00:30"),
        ("1/13/2024 11:00 PM", "1/14/2024 12:30 am"),
        ("13-Jan-2024 23h00", "14 janv. 2024 00h30"),
        ("Sat, Jan 13, 2024 11pm", "January 14th 2024 at 12:30 a.m."),
        ("13JAN2024:23:00:00", "14JAN2024:00:30:00"),
        ("20240113T230000Z", "20240114 0030"),
        ("202401132300", "202401140030"),
        ("45304.9583333333", "45305,0208333333"),
        ("1705186800", "1705192200"),
        ("2024-01-13 23:00+01:00", "2024-01-14 05:00 +0530"),
    ],
)
def test_dates_in_any_form(times):
    records = chart(*times)
    assert hours(records) == [0, 1.5]
    assert values(records, "hour_zero") == [pd.Timestamp("2024-01-13 23:00")]
    assert any("first vital sign" in note for note in records.report.notes)


def test_a_clock_change_keeps_the_true_interval():
    assert hours(chart("2024-10-27 02:30 CEST", "2024-10-27 02:30 CET")) == [0, 1]
    times = pd.date_range("2024-03-31 01:00", periods=3, freq="h", tz="Europe/Paris")
    assert hours(read(pd.DataFrame({"HR": 80}, index=times))) == [0, 1, 2]


def test_day_and_month_are_never_guessed():
    times = ("01/02/2024 10:00", "02/02/2024 10:00")
    with pytest.raises(Question, match="--date-order") as caught:
        chart(*times)
    options = caught.value.options.values()
    assert [hours(chart(*times, mapping=mapping))[1] for mapping in options] == [24, 31 * 24]
    assert hours(chart(*times, date_order="dmy")) == [0, 24]
    with pytest.raises(Question, match="both day-first and month-first"):
        chart("13/01/2024 10:00", "01/14/2024 10:00")
    with pytest.raises(Refusal, match="cannot be mdy"):
        chart("13/01/2024 10:00", date_order="mdy")


def test_times_of_day_without_dates_are_asked_about():
    with pytest.raises(Question, match="time of day") as caught:
        chart("23:00", "00:30")
    options = caught.value.options.values()
    assert [hours(chart("23:00", "00:30", mapping=m)) for m in options] == [[0.5, 23], [0, 1.5]]


def test_dates_without_times_are_refused():
    with pytest.raises(Refusal, match="dates without times"):
        chart("2024-01-13", "2024-01-14")


def test_hour_zero_is_the_first_vital_sign_and_not_an_earlier_test():
    records = read_lines("time,HR,lactate", "2024-01-13 08:00,,3", "2024-01-13 10:00,80,")
    assert charted(records, "lactate") == [(0, -2, 3)]


def test_admission_in_two_columns_sets_hour_zero():
    header = "Admission date,Admission time,time,HR"
    records = read_lines(header, "2024-01-13,09:30,2024-01-13 08:00,80", ",,2024-01-13 10:00,80")
    assert hours(records) == [-1.5, 0.5]


@pytest.mark.parametrize(("died_at", "kept"), [("2024-01-13 12:00", [1]), ("2024-01-13", [1, 2])])
def test_nothing_is_kept_from_death_on(died_at, kept):
    first = f"1,80,2024-01-13 10:00,{died_at}"
    assert hours(read_lines("time,HR,admitted_at,died_at", first, "2,80,,", "14,80,,")) == kept


@pytest.mark.parametrize("year", [2023, 2025, 2042, 1024])
def test_a_mistyped_year_costs_only_its_row(year):
    records = chart("2024-01-13 10:00", f"{year}-01-13 11:00", "2024-01-13 12:00")
    assert hours(records) == [0, 2]
    assert set(records.report.discards["row"]) == {3}


def test_a_mistyped_admission_leaves_a_reason_and_no_score():
    records = read_lines("time,HR,admitted_at", "2024-01-13 10:00,80,2014-01-13 09:00")
    assert "admitted_at" in records.stays["problem"][0]
    assert "days from admission" in causes(records)[0]


def test_a_long_gap_in_vital_signs_is_a_possible_second_stay():
    assert not chart(0, 24).report.notes
    assert "gap of 25 h" in chart(0, 1, 26).report.notes[0]


def test_hours_and_clock_times_are_not_lined_up_by_guess():
    counted = pd.DataFrame({"time": [0], "HR": [80]})
    dated = pd.DataFrame({"time": ["2024-01-13 10:00"], "lactate": [3]})
    with pytest.raises(Refusal, match="admitted_at"):
        read([counted, dated])
