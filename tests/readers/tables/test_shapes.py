"""What R and spreadsheets leave in a file, dates that say more or less than they seem, archives."""

import datetime
import gzip
import io
import tarfile

import pandas as pd
import pytest

import icu_models
from icu_models.errors import Refusal
from icu_models.readers.files import Upload
from icu_models.readers.mapping import Mapping, Match
from icu_models.readers.read import read
from tests.readers.tables.made_up import charted, points, read_lines, upload, values, workbook


@pytest.mark.parametrize(
    "lines",
    [
        ('"id","age","HR"', '"1","a",64,122', '"2","b",51,NA'),
        ('"age"\t"HR"', '"17"\t64\t122', '"40"\t51\tNA'),
        ("age;HR;K", "Ann;64;122;4,1", "Bob;51;;"),
        ('"","age","HR"', '"1",64,122', '"2",51,NA'),
    ],
)
def test_row_names(lines):
    records = read_lines(*lines)
    assert (values(records, "age"), values(records, "heart_rate_max")) == ([64, 51], [122, None])


@pytest.mark.parametrize("first", ["id", "Dossier"])
def test_an_unquoted_decimal_comma_in_every_row_is_not_taken_for_row_names(first):
    stays = read_lines(f"{first},age,temp", "1,50,37,5", "2,60,38,1").stays
    assert stays["problem"].str.contains("decimal comma").all()


def test_na_is_sodium_only_as_a_name():
    assert values(read_lines("AGE,NA,K", "50,150,NA", "60,NA,4"), "sodium_max") == [150, None]
    assert charted(read_lines("time,test,value", "0,NA,150", "0,K,4"), "sodium") == [(0, 0, 150)]


@pytest.mark.parametrize(
    "header",
    [
        [
            ["Age", "GCS", "", "Blood pressure", "", "Gas"],
            ["", "Eye", "Total", "Systolic", "Mean", "pH"],
        ],
        [["Age", "Coma", "Coma", "BP", "BP", "pH"], ["", "GCS eye", "GCS", "SBP", "MAP", ""]],
        [["Age", "GCS eye", "GCS", "Pressure", "", "pH"], ["", "", "", "SBP", "MAP", ""]],
        [["Age", "GCS eye", "GCS", "SBP", "MAP", "pH"], ["", "", "min", "min", "min", "min"]],
        [["", "Neuro", "", "Circulation", "", ""], ["Age", "GCS eye", "GCS", "SBP", "MAP", "pH"]],
    ],
)
def test_a_header_of_two_rows(header):
    row = [50, 3, 12, 95, 65, 7.2]
    names = ("gcs_eye", "gcs", "systolic_bp", "mean_arterial_pressure", "ph")
    text = upload(*(",".join(map(str, each)) for each in [*header, row]))
    for source in (text, workbook({"Data": [["Audit"], [], *header, row]})):
        assert read(source).stays[["age", *(f"{n}_min" for n in names)]].values.tolist() == [row]


@pytest.mark.parametrize(
    ("born", "age"),
    [("1954-03-15", 69), ("14/03/1954", 70), ("14/03/45", 79), ("16510", 79), ("1954", None)],
)
def test_a_date_of_birth_gives_the_age_and_is_never_written_out(born, age):
    records = read_lines("DOB,admitted_at,HR", f"{born},2024-03-14 18:00,80")
    assert values(records, "age") == [age]
    assert born not in points(records).to_csv() + " ".join(records.report.lines())


def test_a_date_of_birth_in_another_sheet_or_beside_an_age():
    noon = datetime.datetime(2024, 3, 1, 12)
    people = [["MRN", "Date of birth"], [1, datetime.datetime(1950, 3, 2)]]
    book = workbook({"People": people, "Vitals": [["MRN", "Time", "HR"], [1, noon, 80]]})
    assert values(read(book), "age") == [73]
    records = read_lines("age,DOB,HR", "60,01/02/1950,80")
    assert (values(records, "age"), "1950" in points(records).to_csv()) == ([60], False)


def test_midnight_is_a_time_of_death_unless_the_chart_goes_on_that_day():
    rows = ("a,2024-03-14 22:00", "a,2024-03-15 06:00", "b,2024-03-14 22:00", "b,2024-03-17 06:00")
    records = read_lines("id,time,died_at,HR", *(f"{row},2024-03-15 00:00,80" for row in rows))
    assert charted(records, "heart_rate") == [(0, 0, 80), (0, 8, 80), (1, 0, 80)]


def test_onsets_that_are_apart_stay_apart():
    flags = {0: 1, 1: 1, 2: 0, 3: 1, 40: 1}
    records = read_lines(
        "time,variable,value", *(f"{h},shock_onset,{on}" for h, on in flags.items())
    )
    assert records.observations["shock_onset"]["hours"].tolist() == [0, 3, 40]


def test_the_report_keeps_a_date_order_that_the_dates_showed():
    assert read_lines("age,admitted_at", "50,13/01/2024").report.date_order == "dmy"
    assert read_lines("age,admitted_at", "50,2024-01-13").report.date_order is None


def test_a_mapping_among_the_files_is_applied():
    mapping = Upload("mapping.json", Mapping({"Alter": Match("age")}).to_bytes())
    assert values(read([upload("Alter", "50"), mapping]), "age") == [50]


def test_the_report_puts_losses_first_and_conversions_last():
    lines = read_lines("time,temp (F),K", "0,99,4", "0,99,4", "1,99,40").report.lines()
    assert "K = 40" in lines[0]
    assert ("converted" in lines[-2], "repeated" in lines[-1]) == (True, True)


def test_a_file_in_which_no_stay_can_be_scored_is_refused_but_a_frame_keeps_its_rows():
    with pytest.raises(Refusal, match=r"No stay can be scored. No usable age \(2\).*Alter"):
        icu_models.score(upload("Alter,HR", "50,80", "60,90"))
    assert "Under 16" in icu_models.score(pd.DataFrame({"age": [9], "HR": [80]}))["problem"][0]


def test_no_flipped_bit_in_an_archive_changes_a_value():
    table, packed = upload("age,HR", *(f"{20 + n},{60 + 3 * n}" for n in range(40))), io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        entry = tarfile.TarInfo("stays.csv")
        entry.size = len(table.data)
        archive.addfile(entry, io.BytesIO(table.data))
    good = gzip.compress(packed.getvalue())
    for place in range(10, len(good)):  # gzip's first ten bytes hold a date, and no checksum
        damaged = bytearray(good)
        damaged[place] ^= 1 << place % 8
        try:
            records = read(Upload("stays.tar.gz", bytes(damaged)))
        except Refusal:
            continue
        assert gzip.decompress(damaged) == packed.getvalue(), records.stays


@pytest.mark.parametrize("group", ["Pre-ICU", "At discharge", "SOFA points", "Day 3", "CSF"])
def test_values_under_a_group_of_another_time_or_kind_are_not_the_first_day_s(group):
    records = read_lines(f"ID,Age,HR,{group},", ",,,Creatinine,WBC", "1,54,80,4,2")
    assert values(records, "heart_rate_max") == [80]
    assert records.report.unused_columns == [f"{group} Creatinine", f"{group} WBC"]
