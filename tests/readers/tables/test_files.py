"""Folders, archives, limits and the mapping file."""

import gzip
import io
import tarfile
import zipfile
from pathlib import Path

import pytest
import xlsxwriter

from icu_models.errors import Refusal
from icu_models.readers import limits
from icu_models.readers.files import Upload, members
from icu_models.readers.mapping import Mapping, Match
from icu_models.readers.read import read
from tests.readers.tables.made_up import read_lines, upload, values

FILES = {"a/stays.csv": b"id,age\nx,50\n", "a/labs.csv.gz": gzip.compress(b"id,Na\nx,150\n")}
FILES |= {"a/.DS_Store": b"\0", "a/notes.pdf": b'%PDF "'}


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return Upload("files.zip", buffer.getvalue())


def tarred(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, data in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return Upload("files.tar.gz", buffer.getvalue())


def test_a_folder_and_its_archives_read_alike(tmp_path):
    (tmp_path / "a").mkdir()
    for name, data in FILES.items():
        (tmp_path / name).write_bytes(data)
    assert not any(member.data for member in members([tmp_path]))
    for source in (tmp_path, zipped(FILES), tarred(FILES)):
        assert values(read(source), "sodium_max") == [150]


@pytest.mark.parametrize(
    "pack", [zipped, tarred, lambda files: Upload("a.csv.gz", gzip.compress(files["a.csv"]))]
)
def test_a_small_file_that_unpacks_past_the_limit_is_refused(pack, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", limits.MEGABYTE)
    with pytest.raises(Refusal, match="over 1 MB"):
        read(pack({"a.csv": b"age\n" + b"50\n" * limits.MEGABYTE}))


@pytest.mark.parametrize(
    ("limit", "source", "message"),
    [
        ("MAX_UPLOAD_BYTES", upload("age", "50"), "Split it"),
        ("MAX_FILES", zipped(dict.fromkeys("abcdef", b"")), "over 5 files"),
        ("MAX_COLUMNS", upload("age,a,b,c,d,e"), "over 5 columns"),
        ("MAX_CELLS", upload("age,a", "1,2", "3,4"), "over 5 cells"),
        ("MAX_ROWS", upload("age", *"123456"), "over 5 rows"),
        ("MAX_STAYS", upload("age", *"123456"), "over 5 stays"),
        ("MAX_UNEVEN_ROWS", upload("age,a", *"123456"), "over 5 rows"),
        ("MAX_HOURS", upload("time,HR", "6,80"), "over 5 hours"),
    ],
)
def test_each_limit_is_refused_by_name(limit, source, message, monkeypatch):
    monkeypatch.setattr(limits, limit, 5)
    with pytest.raises(Refusal, match=message):
        read(source)


def test_a_stray_cell_far_out_in_a_workbook_is_refused_before_it_is_laid_out():
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer) as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["age", 50])
        sheet.write(1_000_000, 4000, "x")
    with pytest.raises(Refusal, match="stray cells"):
        read(Upload("book.xlsx", buffer.getvalue()))


def test_a_long_text_counts_towards_a_workbooks_size_in_every_cell_that_holds_it(monkeypatch):
    def workbook(rows):
        buffer = io.BytesIO()
        with xlsxwriter.Workbook(buffer) as book:
            sheet = book.add_worksheet()
            sheet.write_column(0, 0, ["age", *[50] * rows])
            sheet.write_column(0, 1, ["letter", *["x" * 20_000] * rows])
        return Upload("book.xlsx", buffer.getvalue())

    monkeypatch.setattr(limits, "MAX_WORKBOOK_BYTES", limits.MEGABYTE)
    assert len(read(workbook(10)).stays) == 10
    with pytest.raises(Refusal, match="unpacks to over 1 MB"):
        read(workbook(100))


@pytest.mark.parametrize("lines", [(), ("patient_id,age",), (";;", ";;")])
def test_a_file_without_rows_is_refused(lines):
    with pytest.raises(Refusal, match="no rows"):
        read_lines(*lines)


EXPORT = ("Dossier;Alter;Krea;Puls;HR;Eintritt", "007;50;176,8;80;1;01.02.2024 10:00")


def test_a_version_1_mapping_always_opens():
    records = read_lines(*EXPORT, mapping=Path(__file__).with_name("mapping-version-1.json"))
    stay = records.stays.iloc[0]
    assert stay[["patient_id", "age", "creatinine_max", "heart_rate_max"]].tolist() == [
        "007",
        50,
        2,
        80,
    ]
    assert (stay["admitted_at"].month, list(records.extras)) == (2, ["HR"])


def test_a_mapping_survives_saving_and_applies_to_a_long_files_names():
    mapping = Mapping({"Krea": Match("creatinine", "µmol/L", ",")}, "mdy", stay_per_file=True)
    assert Mapping.from_bytes(mapping.to_bytes()) == mapping
    records = read_lines("time,variable,value", "0,KREA,88.4", mapping=mapping)
    assert records.observations["creatinine"]["value"].tolist() == [1]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[1]", "not a mapping"),
        ('{\n"version" 1}', "line 2, column 11"),
        ('{"format": "icu-models mapping", "version": 3}', "newer"),
        (
            '{"format": "icu-models mapping", "version": 1, "columns": {"a": {"variable": "b"}}}',
            "unknown",
        ),
    ],
)
def test_a_bad_mapping_is_refused(content, message):
    with pytest.raises(Refusal, match=message):
        Mapping.from_bytes(content.encode())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["Müller", "±µ°", "O’Neil—é"])
def test_a_few_accents_among_numbers_are_read_as_they_were_saved(encoding, name):
    text = f"patient_id;age;creatinine (µmol/L)\r\n{name};70;176,8\r\n"
    stays = read(Upload("file.csv", text.encode(encoding))).stays
    assert (stays["patient_id"][0], stays["creatinine_max"][0]) == (name, 2)


def test_an_unknown_encoding_is_named_as_the_cause():
    with pytest.raises(Refusal, match="unknown text encoding"):
        read(Upload("file.csv", "patient_id,age\n、,70\n".encode("shift_jis")))
