"""Many small files are read together, and give what each would give alone."""

import io
import json

import numpy as np
import pandas as pd
import pytest

from icu_models.errors import Refusal
from icu_models.readers import read as reader
from icu_models.readers.files import Upload
from icu_models.readers.mapping import Mapping
from icu_models.readers.sheets.sheet import MANY_FILES

HOURS = 8
ODD = 7
EACH_ITS_OWN = Mapping(stay_per_file=True)


def chart(number):
    random = np.random.default_rng(number)
    return pd.DataFrame(
        {
            "patient_id": f"p{number}",
            "time": [f"2024-03-13 {hour:02}:30" for hour in range(HOURS)],
            "age": 40 + number,
            "ward": "East",
            "heart_rate": random.integers(60, 140, HOURS),
            "gcs": ["8T", "9T", *random.integers(3, 16, HOURS - 2)],
            "bilirubin": random.uniform(0.5, 1.9, HOURS).round(1),
            "norepinephrine": random.uniform(0, 0.3, HOURS).round(2),
            "urine_output": [60, 35, 80, 20, 55, 40, 90, 30],
            "ventilated": "no",
        }
    )


def wide(frame):
    return frame.to_csv(index=False).encode()


def nameless(frame):
    return wide(frame.drop(columns="patient_id"))


def long(frame):
    return wide(frame.melt(["patient_id", "time", "age", "ward"]))


def flowsheet(frame):
    grid = frame.drop(columns=["patient_id", "age", "ward"]).set_index("time").T
    facts = f"Patient ID: {frame['patient_id'][0]}\nAge: {frame['age'][0]}\n\n"
    return (facts + grid.rename_axis("time").to_csv()).encode()


def workbook(frame):
    frame.to_excel(stream := io.BytesIO(), index=False)
    return stream.getvalue()


def folder(write, **oddity):
    frames = [chart(n).assign(**oddity if n == ODD else {}) for n in range(MANY_FILES)]
    ending = "xlsx" if write is workbook else "csv"
    return [Upload(f"bed {n}.{ending}", write(frame)) for n, frame in enumerate(frames)]


def outcome(files, mapping=EACH_ITS_OWN):
    try:
        records = reader.read(files, mapping=mapping)
    except Refusal as refusal:
        return str(refusal)
    discards = records.report.discards.sort_values(["stay", "row", "column", "text"])
    frames = {"stays": records.stays, "extras": records.extras, "discards": discards}
    return {name: f.to_csv(index=False) for name, f in (frames | records.observations).items()}


@pytest.fixture
def assert_as_if_alone(monkeypatch):
    def check(files):
        together = outcome(files)
        monkeypatch.setattr(reader, "MANY_FILES", np.inf)
        assert together == outcome(files)

    return check


@pytest.mark.parametrize("write", [wide, nameless, long, flowsheet, workbook])
def test_alike_files_are_read_as_one_table(write, assert_as_if_alone):
    files = folder(write, heart_rate=[80, 81, 999, 82, 83, 84, 85, 86])
    report = reader.read(files, mapping=EACH_ITS_OWN).report
    assert report.columns["file"].unique().tolist() == [f"{files[0].name} and 19 more files"]
    row = 5 if write is flowsheet else 4
    assert report.discards[["stay", "file", "row"]].to_numpy().tolist() == [[7, files[7].name, row]]
    assert_as_if_alone(files)


ODDITIES = {
    "another unit": {"bilirubin": [70, 85, 90, 120, 75, 66, 80, 95]},
    "a running total": {"urine_output": np.arange(1, 9) * 60},
    "litres": {"urine_output": [0.1, 0.2, 0.05, 0.1, 0.3, 0.1, 0.2, 0.1]},
    "thousands": {"urine_output": ["1.200", 35, 80, 20.5, 55, 40, 90, 30]},
    "a pump's rate": {"norepinephrine": [8, 9, 12, 10, 8, 7, 9, 8]},
    "codes": {"bilirubin": [1, 2, 1, 2, 3, 1, 2, 0]},
    "classes": {"bilirubin": ["<2", ">=2"] * 4},
    "another rule for a tube": {"gcs": "11T"},
    "an unknown word": {"ventilated": "perhaps"},
    "hours": {"time": range(HOURS)},
    "dates alone": {"time": [f"2024-03-{day}" for day in range(13, 21)]},
    "no patient": {"patient_id": ""},
    "a patient named once": {"patient_id": ["once", *[""] * 7]},
    "a remark": {"ward": ["East", "West"] * 4},
    "a total": {"patient_id": [*["p7"] * 7, "Total"]},
}


@pytest.mark.parametrize("oddity", ODDITIES)
def test_a_file_with_habits_of_its_own_is_not_lost_among_the_others(oddity, assert_as_if_alone):
    assert_as_if_alone(folder(wide, **ODDITIES[oddity]))


@pytest.mark.parametrize(
    "rewrite",
    [
        lambda data: data.replace(b",no\n", b",no,stray\n", 1),
        lambda data: data.replace(b"East", b'"East', 1),
        lambda data: data.replace(b",", b";"),
        lambda data: data.replace(b"\n", b"\n\n---\n", 2),
        lambda data: data + data + b"Printed by the night nurse\n",
        lambda data: data.decode().encode("utf-16"),
        lambda data: data.partition(b"\n")[0],
        lambda data: b"",
    ],
)
def test_so_is_a_file_that_was_saved_in_another_way(rewrite, assert_as_if_alone):
    files = folder(wide)
    files[ODD] = Upload(files[ODD].name, rewrite(files[ODD].data))
    assert_as_if_alone(files)


def test_a_flowsheet_in_si_units_casts_doubt_on_its_bare_numbers(assert_as_if_alone):
    files = folder(flowsheet, **{"creatinine (umol/L)": 90, "bilirubin": np.linspace(8.5, 15.5, 8)})
    assert 'bed 7.csv: "bilirubin" fits two units' in outcome(files)
    assert_as_if_alone(files)


def test_files_that_name_nobody_are_asked_about(assert_as_if_alone):
    assert "bed 1.csv: Several tables hold the same" in outcome(folder(nameless), Mapping())
    twice = {"time": ["2024-03-13 08:30", "2024-03-13 09:30"] * 4, "ward": list("AABBCCDD")}
    assert_as_if_alone(folder(nameless, **twice))


def test_among_many_bundles_a_loss_names_its_own():
    def bundle(number):
        whose = {"subject": {"reference": f"Patient/{number}"}}
        stay = {"type": [{"text": "Intensive care"}], "period": {"start": "2024-03-01T08:00:00Z"}}
        pulse = {"code": {"text": "Heart rate"}, "effectiveDateTime": "2024-03-01T09:00:00Z"}
        rates = [80 + number] + [999] * (number == ODD)
        resources = [
            {"resourceType": "Encounter", "id": f"e{number}", **whose, **stay},
            *(
                {"resourceType": "Observation", "valueQuantity": {"value": rate}, **whose, **pulse}
                for rate in rates
            ),
        ]
        entries = [{"resource": resource} for resource in resources]
        return json.dumps({"resourceType": "Bundle", "entry": entries}).encode()

    records = reader.read([Upload(f"{n}.json", bundle(n)) for n in range(MANY_FILES)])
    assert sorted(records.observations["heart_rate"]["value"]) == list(range(80, 100))
    assert records.report.discards[["file", "row"]].to_numpy().tolist() == [["7.json", 3]]
