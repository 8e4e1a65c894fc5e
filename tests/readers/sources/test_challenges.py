import io
import tarfile

import numpy as np
import pandas as pd
import pytest

from icu_models.clinical.chart import Chart
from icu_models.clinical.hourly import hour_grid
from icu_models.errors import Refusal
from icu_models.readers.assemble import ORDER
from icu_models.readers.files import Upload
from icu_models.readers.read import read
from icu_models.readers.sources.combine import subset
from icu_models.readers.sources.reserved import reserved_for_testing

OUTCOMES = b"RecordID,SAPS-I,SOFA,Length_of_stay,Survival,In-hospital_death\n"
PSV_HEADER = "HR|O2Sat|Temp|Calcium|FiO2|Age|Gender|ICULOS|SepsisLabel"


def record(*lines, number=140000, unit=3, name=None):
    opening = [f"00:00,RecordID,{number}", "00:00,Age,61", "00:00,Gender,1", "00:00,Weight,-1"]
    text = "\n".join(["Time,Parameter,Value", *opening, f"00:00,ICUType,{unit}", *lines, ""])
    return Upload(name or f"{number}.txt", text.encode())


def psv(*rows, name="p000001.psv", header=PSV_HEADER):
    return Upload(name, "\n".join([header, *rows, ""]).encode())


def test_a_2012_record_gives_its_values_at_their_hours(entries):
    records = read(record("01:30,HR,88", "26:15,Mg,2.1", "30:00,Weight,70"))
    stay = records.stays.iloc[0]
    assert (stay.patient_id, stay.age, stay.sex, stay.source) == (
        "140000",
        61,
        "male",
        "challenge-2012",
    )
    assert np.isnan(stay.weight)
    assert entries(records, "heart_rate") == [(1.5, 88)]
    assert entries(records, "magnesium") == [(26.25, 2.1)]


@pytest.mark.parametrize(
    ("unit", "expected"),
    [(1, "medical"), (2, "scheduled_surgical"), (3, "medical"), (4, "unscheduled_surgical")],
)
def test_the_unit_stands_in_for_the_admission_type(unit, expected):
    assert read(record(unit=unit)).stays["admission_type"].tolist() == [expected]


def test_an_arterial_pressure_beats_the_cuff_unless_it_is_impossible(read_as):
    lines = ["01:00,SysABP,110", "01:00,NISysABP,60", "02:00,SysABP,0", "02:00,NISysABP,95"]
    assert read_as(read(record(*lines)), "systolic_bp") == [(1, 110), (2, 95)]


def test_equal_urine_entries_of_one_minute_are_added(read_as):
    assert read_as(read(record("01:00,Urine,50", "01:00,Urine,50")), "urine_output") == [(1, 100)]


def test_ventilation_ends_when_it_is_no_longer_charted(read_as):
    assert read_as(read(record("02:00,MechVent,1")), "ventilated") == [(2, 1, 8)]


def test_each_unusable_cell_is_listed_with_its_file_and_row(entries):
    bad = record("01:00,Temp,-17.8", "", "02:00,HR", "03:00,HR,fast", "04:00,,7", "05:00,HR,70")
    records = read([record("01:00,HR,80", number=139999), bad])
    listed = records.report.discards[["stay", "file", "row", "cause"]].to_numpy().tolist()
    assert listed == [
        [1, "140000.txt", 7, "impossible"],
        [1, "140000.txt", 9, "a row with too many or few cells"],
        [1, "140000.txt", 10, "not a number"],
        [1, "140000.txt", 11, "no parameter is named"],
    ]
    assert entries(records, "heart_rate", stay=1) == [(5, 70)]


def test_a_renamed_windows_file_keeps_its_outcome(entries):
    data = b"\xef\xbb\xbf" + record("01:00,HR,80").data.replace(b"\n", b"\r\n")
    outcomes = Upload("Outcomes-a.txt", OUTCOMES + b"139999,1,1,5,-1,0\n140000,9,9,5,4,1\n")
    records = read([Upload("bed 4.v2.csv", data), outcomes])
    assert records.stays[["patient_id", "died"]].to_numpy().tolist() == [["bed 4.v2", 1]]
    assert entries(records, "heart_rate") == [(1, 80)]


def test_a_folder_and_an_archive_read_alike(tmp_path):
    files = [record("01:00,HR,80", number=139999), record("02:00,HR,90")]
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for file in files:
            (tmp_path / file.name).write_bytes(file.data)
            archive.add(tmp_path / file.name, f"set-a/{file.name}")
    folder, archive = read(tmp_path), read(Upload("set-a.tar.gz", packed.getvalue()))
    pd.testing.assert_frame_equal(folder.stays, archive.stays)
    assert archive.observations["heart_rate"][ORDER].to_numpy().tolist() == [[0, 1, 80], [1, 2, 90]]


def test_a_record_given_twice_is_one_stay_but_a_namesake_is_another():
    records = read([record("01:00,HR,80"), record("01:00,HR,80"), record("01:00,HR,90")])
    assert records.observations["heart_rate"][ORDER].to_numpy().tolist() == [[0, 1, 80], [1, 1, 90]]


def test_the_rows_of_a_2012_record_may_come_in_any_order(entries):
    header, *rows = record(*(f"{hour:02}:00,HR,80" for hour in range(48))).data.splitlines()
    records = read(Upload("140000.txt", b"\n".join([header, *reversed(rows)])))
    assert entries(records, "heart_rate") == [(hour, 80) for hour in range(48)]
    assert records.stays["age"].tolist() == [61]


def test_every_2019_row_is_an_hour_even_when_it_is_empty(entries):
    empty = "NaN|NaN|NaN|NaN|NaN|100|0"
    records = read(psv(f"{empty}|3|0", "90|97|NaN|NaN|NaN|100|0|4|0", f"{empty}|5|0"))
    assert hour_grid(Chart(records)).hours.tolist() == [3, 4, 5]
    assert entries(records, "heart_rate") == [(4, 90)]
    assert records.stays[["age", "sex"]].to_numpy().tolist() == [[90, "female"]]


def test_the_sepsis_label_reaches_only_the_infection(entries):
    row = "90|97|37|NaN|NaN|50|1"
    well, septic = (read(psv(f"{row}|1|0", f"{row}|2|{label}")) for label in (0, 1))
    assert (entries(well, "infection"), entries(septic, "infection")) == ([(1, 0)], [(1, 1)])
    pd.testing.assert_frame_equal(well.stays, septic.stays)
    for name in well.observations.keys() - {"infection"}:
        pd.testing.assert_frame_equal(well.observations[name], septic.observations[name])


def test_a_file_without_labels_says_nothing_of_infection(entries):
    unlabelled = psv("90|97|37|1", name="p000002.psv", header="HR|O2Sat|Temp|ICULOS")
    records = read([psv("80|97|37|NaN|NaN|50|1|1|1"), unlabelled])
    assert [entries(records, "infection", stay) for stay in (0, 1)] == [[(1, 1)], []]
    assert entries(records, "heart_rate", stay=1) == [(1, 90)]


def test_ionised_calcium_and_oxygen_flows_are_not_read_as_their_columns(entries):
    values = [(1.15, 0.4), (4.6, 4), (8.8, 50)]
    records = read(psv(*(f"80|97|37|{c}|{f}|50|1|{h}|0" for h, (c, f) in enumerate(values, 1))))
    assert entries(records, "calcium") == [(3, 8.8)]
    assert entries(records, "fio2") == [(1, 0.4), (3, 0.5)]
    assert len(records.report.discards) == 3


def test_the_test_split_is_recognised_among_mixed_sources(entries):
    row = "|97|37|NaN|NaN|50|1|1|0"
    files = [record(number=number) for number in (132539, 152864, 152871)]
    files += [psv(f"80{row}", name="p000004.psv"), psv(f"99{row}", name="p100001.psv")]
    records = read(files)
    reserved = reserved_for_testing(records.stays)
    assert reserved.tolist() == [False, False, True, True, False]
    kept = subset(records, ~reserved)
    assert kept.stays["challenge_set"].tolist()[:2] == ["A", "B"]
    assert kept.stays["hospital"].tolist()[2] == "B"
    assert kept.observations["heart_rate"][ORDER].to_numpy().tolist() == [[2, 1, 99]]


@pytest.mark.parametrize("file", [record("01:00,HR,80"), psv("80|97|37|9|0.4|50|1|1|0")])
def test_a_damaged_file_gives_a_result_or_a_refusal(file):
    random = np.random.default_rng(0)
    pieces = [
        b"\xff",
        b"\n",
        b",",
        b"|",
        b":",
        b'"',
        b"-",
        b"e999",
        b"true",
        b"\x00",
        b"2020-01-01",
    ]
    for _ in range(25):
        data = bytearray(file.data[: random.integers(40, len(file.data) + 20)])
        for place in random.integers(14, len(data), 3).clip(38 if b"Time" in data else 0):
            data[place:place] = pieces[random.integers(len(pieces))]
        try:
            assert len(read(Upload(file.name, bytes(data))).stays) == 1
        except Refusal:
            continue


def test_set_a_has_its_published_stays_and_deaths_and_no_value_goes_uncounted(shared):
    folder = shared / "data" / "challenge-2012"
    records = read([folder / "set-a.tar.gz", folder / "Outcomes-a.txt"])
    assert (len(records.stays), records.stays["died"].sum()) == (4000, 554)
    with tarfile.open(folder / "set-a.tar.gz") as archive:
        text = b"".join(archive.extractfile(file).read() for file in archive if file.isfile())
    charted = text.count(b"SysABP,") - text.count(b"SysABP,-1\n")
    listed = records.report.discards["column"].isin(["SysABP", "NISysABP"]).sum()
    counts = records.report.discard_counts
    counted = sum(count for (name, _), count in counts.items() if name == "systolic_bp")
    assert len(records.observations["systolic_bp"]) + listed + counted == charted
