"""Admission tables, timelines and flowsheets, alone and joined."""

import datetime

import pandas as pd
import pytest

from icu_models.clinical.chart import Chart
from icu_models.errors import Refusal
from icu_models.readers.question import Question
from icu_models.readers.read import read
from icu_models.variables.records import Admissions
from tests.readers.tables.made_up import causes, charted, read_lines, upload, values, workbook


def answers(question, sources):
    return [read(sources, mapping=mapping) for mapping in question.value.options.values()]


def test_stays_keep_their_order_and_ids_and_are_never_merged():
    records = read_lines("MRN,age,ward", "9,50,east", "007,60,", "9,50,west", "NA,70,east")
    assert values(records, "patient_id") == ["9", "007", "9", "NA"]
    assert records.extras["ward"].fillna("").tolist() == ["east", "", "west", "east"]
    assert "Not used: ward." in records.report.lines()


def test_titles_units_empty_rows_and_totals_are_not_patients():
    records = read_lines(
        "sep=;",
        "ICU export",
        "Patient ID;12;Age;3",
        "",
        ";Patient ID;Age;Temp;",
        ";;years;°F;",
        ";a;50;104;",
        ";;;;",
        ";Patient ID;Age;Temp;",
        ";b;60;oops;",
        ";Total;110;104;",
        ";-;-;-;",
        ";Printed on the ward;;;",
    )
    assert values(records, "temperature_max") == [40, None]
    assert records.report.discards["row"].tolist() == [10]


def test_minimum_and_maximum_under_a_merged_header():
    records = read_lines("age,Heart rate,", ",min,max", "50,60,130")
    assert records.stays.loc[0, ["heart_rate_min", "heart_rate_max"]].tolist() == [60, 130]


@pytest.mark.parametrize("bad", ["b,60,37,5,80", "b,60,80", "b,60,37,5,"])
def test_a_row_whose_cells_may_have_slid_costs_only_itself(bad):
    records = read_lines("patient_id,age,temp,HR", "a,50,37,80", bad, "c,70,38,")
    assert values(records, "age") == [50, None, 70]
    assert [problem[:6] for problem in records.stays["problem"]] == ["", "row 3:", ""]


def test_rows_may_all_leave_off_their_empty_ends():
    records = read_lines("age,temp,HR", "50,37", "60", "70,38,90")
    assert values(records, "age") == [50, 60, 70]


def test_an_open_quotation_mark_never_hides_patients():
    with pytest.raises(Refusal, match="row 2"):
        read_lines("age,HR,note", '50,80,"tall', "60,90,", '70,100,x"')


@pytest.mark.parametrize("headers", ["HR,Pulse", "HR,HR", "heart_rate,heart_rate_max"])
def test_two_columns_for_one_variable_are_refused_by_name(headers):
    file = upload(f"age,{headers}", "50,80,80", "60,70,110")
    with pytest.raises(Question, match="both give heart_rate, and differ in row 3") as caught:
        read(file)
    assert [values(r, "heart_rate_max")[1] for r in answers(caught, file)][:2] == [70, 110]


def test_two_columns_that_agree_or_take_turns_are_one():
    records = read_lines("age,Temp (C),Temp (F)", "50,37.2,99", "60,,104")
    assert values(records, "temperature_max") == [37.2, 40]


def test_a_namesake_column_is_left_to_the_user():
    records = read_lines("age,Ca", "50,lung", "60,colon", "70,lung")
    assert (causes(records), list(records.extras)) == ([], ["Ca"])


def test_a_date_beside_each_admission_does_not_make_a_timeline():
    for column in (("Date", "2024-01-05", "2024-01-06"), ("Hours", 50, 72)):
        lines = ("id,age,HR,{}", "a,50,80,{}", "b,60,90,{}")
        assert isinstance(read_lines(*map(str.format, lines, column)), Admissions)


HEART_RATES = [(0, 0, 80), (0, 1.5, 95)]


@pytest.mark.parametrize(
    "lines",
    [
        ("time,HR,Temp", "1.5,95,", "0,80,37", "0,80,37"),
        ("time,variable,value,unit", "1.5,Pulse,95,bpm", "0,HR,80,", "0,Temp,98.6,F", "0,Foo,1,"),
        ("Time,Name,Result", "0,HR,80", "0,Temp,37", "1.5,HR,95"),
        ("minutes,HR,Temp", "0,80,37", "90,95,"),
        ("Time,Parameter,Value,ID", "00:00,HR,80,a", "00:00,Temp,37,a", "01:30,HR,95,a"),
        ("Variable,0,1.5", "HR,80,95", "Temp,37"),
        ("Patient: 12", ",,23:00,00:30", "HR,bpm,80,95", "Temp,°F,98.6,"),
        ("Date,2024-01-05,2024-01-06", "Time,23:00,00:30", "HR,80,95", "Temp,37,"),
        ("MRN,Item,Unit,5 Jan 2024 08:00,5 Jan 2024 09:30", "a,HR,,80,95", "a,Temp,C,37,"),
        ("Date,Time,HR,Temp", "13/01/2024,23:00,80,37", "14/01/2024,00:30,95,"),
        ("Date,Time,HR,Temp", "2024-01-13,0800,80,37", ",0930,95,"),
        ("patient_id,time,HR,Temp", "a,0,80,37", ",1.5,95,"),
    ],
)
def test_every_shape_of_timeline_says_the_same(lines):
    records = read_lines(*lines)
    assert charted(records, "heart_rate") == HEART_RATES
    assert charted(records, "temperature") == [(0, 0, 37)]
    assert (len(records.stays), causes(records)) == (1, [])


def test_what_stands_above_a_flowsheet_is_about_its_patient():
    records = read_lines("MRN: 007,Age,67", ",0,1", "HR,80,95", "Temp,37,")
    assert (values(records, "patient_id"), values(records, "age")) == (["007"], [67])


def test_patients_across_the_top_are_not_hours():
    records = read_lines("patient_id,1,2", "age,50,60", "HR,80,95", "Temp,37,38")
    assert values(records, "heart_rate_max") == [80, 95]


def test_arterial_pressure_beats_the_cuff_at_one_time():
    records = read_lines("time,ABP systolic,NIBP", "0,100,120/80", "1,,110/70")
    assert Chart(records).series("systolic_bp").value.tolist() == [100, 110]


def test_challenge_column_names_in_an_ordinary_file():
    header = "id,ICULOS,O2Sat,Bilirubin_direct,Bilirubin_total,Gender,SepsisLabel"
    records = read_lines(header, "a,1,97,0.4,1.5,1,0", "a,2,NaN,NaN,NaN,1,1")
    assert charted(records, "bilirubin") == [(0, 1, 1.5)]
    assert (charted(records, "infection"), values(records, "sex")) == ([(0, 1, 1)], ["male"])


def test_sheets_are_joined_by_stay():
    noon = datetime.datetime(2024, 3, 1, 12)
    later = noon + datetime.timedelta(minutes=90)
    book = workbook(
        {
            "Read me": [["Exported for audit"], ["Ask the unit"]],
            "Drugs": [
                ["MRN", "Start", "Stop", "Drug", "Dose", "Unit"],
                [2, noon, later, "Noradrenaline", 7, "mcg/min"],
                [2, noon, later, "Potassium", 10, None],
            ],
            "Vitals": [["MRN", "Time", "HR"], [1, later, 95], [1, noon, 80]],
            "Patients": [
                ["MRN", "Age", "Weight", "admitted_at"],
                [1, 50, 70, noon],
                [2, 60, 50, noon],
            ],
        }
    )
    records = read(book)
    assert charted(records, "heart_rate") == HEART_RATES
    assert charted(records, "norepinephrine") == [(1, 0, 0.14, 1.5)]
    assert "potassium" not in records.observations


def test_tables_of_the_same_columns_are_stacked_and_others_joined():
    january, february = upload("id,age", "a,50", "b,60"), upload("id,age", "c,70")
    records = read([upload("id,sodium", "c,150", "a,130"), january, february])
    assert values(records, "sodium_max") == [130, None, 150]


def test_files_that_spell_ids_differently_are_refused():
    with pytest.raises(Refusal, match="leading zeros"):
        read([upload("id,age", "007,50"), upload("id,time,HR", "7,0,80")])


def test_a_patients_two_stays_are_told_apart_by_id_or_by_date_and_never_by_guess():
    by_id = read([upload("id,stay_id,time,HR", "a,x,0,80", "a,y,0,90"), upload("id,age", "a,50")])
    stays = upload("id,age,admitted_at", "a,50,2024-01-01 10:00", "a,50,2024-02-01 10:00")
    by_date = read([stays, upload("id,time,HR", "a,2024-02-01 10:00,90", "a,2024-01-01 10:00,80")])
    for records in (by_id, by_date):
        assert charted(records, "heart_rate") == [(0, 0, 80), (1, 0, 90)]
        assert values(records, "age") == [50, 50]
    unknown = read([stays, upload("id,time,HR", "a,0,80")])
    assert unknown.stays["problem"].str.contains("stay_id").all()


def test_several_patients_are_never_read_as_one():
    file = upload("Dossier,time,HR", "a,0,80", "a,1,81", "b,0,90", "b,1,91")
    with pytest.raises(Question, match="Dossier") as caught:
        read(file)
    assert [len(records.stays) for records in answers(caught, file)] == [2, 1]
    files = [upload("time,HR", "0,80", name=f"{name}.csv") for name in "ab"]
    with pytest.raises(Question, match="patient_id") as caught:
        read(files)
    assert [values(r, "patient_id") for r in answers(caught, files)] == [["a", "b"], ["1"]]
    assert "age" in read_lines("time,age,HR", "0,50,80", "1,70,90").stays["problem"][0]


def test_outcomes_fill_in_by_patient_and_empty_is_unknown():
    table = upload("patient_id,age", "1,50", "2,60", "3,70")
    challenge = upload(
        "RecordID,SAPS-I,Survival,In-hospital_death", "2,6,5,1", "1,6,-1,0", "9,1,1,1"
    )
    frame = pd.DataFrame({"patient_id": [1, 2, 3], "died": ["alive", "expired", None]})
    for outcomes in (challenge, frame):
        assert values(read(table, outcomes=outcomes), "died") == [0, 1, None]


def test_outcomes_that_disagree_or_match_nobody_are_not_used():
    table = upload("patient_id,age", "a,50", "b,60")
    records = read(table, outcomes=upload("patient_id,died", "a,1", "a,0", "b,1", "b,1"))
    assert values(records, "died") == [None, 1]
    with pytest.raises(Refusal, match="No stay has an outcome"):
        read(table, outcomes=upload("patient_id,died", "z,1"))


def test_the_report_says_how_each_column_was_understood():
    columns = read_lines("MRN,Temp (F),Foo", "a,99,1", "b,,2").report.columns
    assert columns.drop(columns="file").to_numpy().tolist() == [
        ["MRN", "patient_id", "", 2],
        ["Temp (F)", "temperature", "°F", 1],
        ["Foo", "", "", 0],
    ]


def test_a_second_table_of_the_same_patients_is_joined_even_if_it_repeats_columns():
    records = read([upload("id,age,sex", "a,50,f"), upload("id,age,sex,Na", "a,50,f,150")])
    assert values(records, "sodium_max") == [150]


def test_a_long_file_with_unknown_headers_takes_one_answer():
    file = upload("time,Messung,Wert", "0,Foo,1", "0,HR,80", "1.5,HR,95")
    with pytest.raises(Question, match="Which one is value") as caught:
        read(file)
    assert charted(read(file, mapping=caught.value.options["Wert"]), "heart_rate") == HEART_RATES
