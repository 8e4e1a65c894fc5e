"""Data is worked through in batches, or refused before it takes the memory."""

import gzip

import pandas as pd
import pytest

import icu_models
from icu_models.cli.main import main
from icu_models.display.dataset import Dataset
from icu_models.display.export import to_excel
from icu_models.display.paths import ASSETS
from icu_models.errors import Refusal
from icu_models.readers import limits, memory
from icu_models.readers.files import Upload
from icu_models.readers.read import read

TIMELINES = sorted((ASSETS / "examples").glob("timeline-*.csv"))
COHORT = ASSETS / "examples" / "cohort.csv"
FOR_A_SMALL_FILE = memory.Room(100_000, "no room")


@pytest.mark.parametrize(
    ("work", "data", "batch_bytes"),
    [
        (icu_models.trajectory, TIMELINES, 1),
        (lambda data: icu_models.score(data, details=True), TIMELINES, 1),
        (lambda data: icu_models.score(data, details=True), COHORT, 400 * memory.PER_STAY),
    ],
)
def test_batches_give_the_table_that_one_pass_gives(work, data, batch_bytes, monkeypatch):
    whole = work(data)
    monkeypatch.setattr(limits, "BATCH_BYTES", batch_bytes)
    pd.testing.assert_frame_equal(work(data), whole, check_categorical=False)


def test_a_batch_without_a_score_refuses_only_if_all_are(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(limits, "BATCH_BYTES", 1)
    ward, out = tmp_path / "ward.csv", tmp_path / "scores.csv"
    ward.write_text("patient_id,age,gcs\nchild,9,15\nadult,72,9\nbaby,1,15\n")
    assert main(["score", str(ward), "--out", str(out)]) == 0
    assert pd.read_csv(out)["saps2"].notna().tolist() == [False, True, False]

    ward.write_text("patient_id,age,gcs\nchild,9,15\nbaby,1,15\n")
    assert main(["score", str(ward), "--out", str(out)]) == 1
    assert "No stay can be scored" in capsys.readouterr().err
    assert len(pd.read_csv(out)) == 3


def test_the_app_refuses_a_tiny_file_of_endless_stays_that_a_command_takes():
    rows = "".join(f"{stay},{hour},60,90\n" for stay in range(2700) for hour in (0, 7199))
    file = Upload("long.csv", f"patient_id,time,age,heart_rate\n{rows}".encode())
    assert len(read(file).stays) == 2700
    with pytest.raises(Refusal, match="too much data for the app"):
        _ = Dataset([file]).records


def test_files_that_fit_one_by_one_are_counted_together():
    def ward(name):
        rows = "".join(f"{name}{row},70,9\n" for row in range(200))
        return Upload(f"{name}.csv", f"patient_id,age,gcs\n{rows}".encode())

    with memory.within(FOR_A_SMALL_FILE):
        assert len(read(ward("a")).stays) == 200
        with pytest.raises(Refusal, match="no room"):
            read([ward("a"), ward("b")])


def test_a_packed_file_is_judged_by_its_unpacked_size():
    packed = gzip.compress(b"age,gcs,note\n70,9," + b"x" * 50_000)
    with memory.within(FOR_A_SMALL_FILE), pytest.raises(Refusal, match="no room"):
        read(Upload("ward.csv.gz", packed))


def test_validation_and_workbooks_made_in_memory_refuse_sooner(tmp_path, capsys):
    ward = tmp_path / "ward.csv"
    ward.write_text("age,gcs,died\n" + "70,9,0\n60,5,1\n" * 50)
    with memory.within(FOR_A_SMALL_FILE):
        assert main(["score", str(ward), "--out", str(tmp_path / "scores.csv")]) == 0
        assert main(["score", str(ward), "--out", str(tmp_path / "scores.xlsx")]) == 0
        with pytest.raises(Refusal, match="Write it as CSV"):
            to_excel(pd.read_csv(tmp_path / "scores.csv"))
        assert main(["validate", str(ward)]) == 1
        assert "no room" in capsys.readouterr().err
