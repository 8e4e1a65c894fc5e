"""Reading: many small files against one table, and large tables against the first release."""

import json
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.commands import made_up_timeline
from benchmarks.measure import ROOT, Result, compare, cpu, show
from icu_models.variables.dictionary import VARIABLES
from tests.mortality.validation.made_up import made_up_cohort

FIRST_RELEASE = "e899a8e"
READ = """
import sys, time
sys.path.insert(0, sys.argv[1])
from icu_models.readers.read import read
start = time.process_time()
read(sys.argv[2])
print(time.process_time() - start)
"""
ADMITTED = pd.Timestamp("2024-03-01 08:00Z")


def long(timeline: pd.DataFrame) -> pd.DataFrame:
    rows = timeline.drop(columns="infection").melt(["patient_id", "time", "age"]).dropna()
    return rows.sort_values(["patient_id", "time"], kind="stable")


def flowsheet(stay: pd.DataFrame) -> str:
    facts = f"Patient ID: {stay['patient_id'].iloc[0]}\nAge: {stay['age'].iloc[0]}\n"
    grid = stay.drop(columns=["patient_id", "age"]).set_index("time").T.rename_axis("time")
    return facts + grid.to_csv()


def resources(patient: str, rows: pd.DataFrame) -> Iterator[dict]:
    whose = {"subject": {"reference": f"Patient/{patient}"}}
    stay = {"type": [{"text": "Intensive care"}], "period": {"start": ADMITTED.isoformat()}}
    yield {"resourceType": "Patient", "id": patient, "birthDate": "1960-01-01"}
    yield {"resourceType": "Encounter", "id": patient, **whose, **stay}
    for hour, name, value in zip(rows["time"], rows["variable"], rows["value"], strict=True):
        yield {"resourceType": "Observation", **whose, "code": {"text": name}} | {
            "effectiveDateTime": f"2024-03-01T{8 + hour:02}:00:00Z",
            "valueQuantity": {"value": value, "unit": VARIABLES[name].unit},
        }


def bundle(found: list[dict]) -> str:
    return json.dumps({"resourceType": "Bundle", "entry": [{"resource": one} for one in found]})


def many_files(folder: Path, timeline: pd.DataFrame) -> Iterator[Result]:
    stays = [stay for _, stay in timeline.groupby("patient_id")]
    early = long(timeline[timeline["time"] < 12].drop(columns=["norepinephrine", "fluid_bolus"]))
    fhir = [list(resources(*stay)) for stay in early.groupby("patient_id")]
    table, ndjson = timeline.to_csv(index=False), (json.dumps(one) for each in fhir for one in each)
    cases = [
        ("small CSV files", [stay.to_csv(index=False) for stay in stays], "csv", table, "csv", 2),
        ("flowsheets", map(flowsheet, stays), "csv", table, "csv", 2),
        ("FHIR Bundles", map(bundle, fhir), "json", "\n".join(ndjson), "ndjson", None),
    ]
    score = partial(cpu, sys.executable, "-m", "icu_models", "score")
    for name, texts, ending, whole, its_ending, target in cases:
        (many := folder / name).mkdir()
        for number, text in enumerate(texts):
            (many / f"{number:04}.{ending}").write_text(text, encoding="utf-8")
        (one := folder / f"all.{its_ending}").write_text(whole, encoding="utf-8")
        work = f"score, {len(stays):,} {name} (against one file)"
        yield compare(work, partial(score, many), partial(score, one), target)


def reading(package: Path, path: Path) -> tuple[float, float]:
    return float(subprocess.check_output([sys.executable, "-c", READ, package, path])), np.nan


def large_tables(folder: Path, random: np.random.Generator) -> Iterator[Result]:
    archive, first = folder / "first.tar", folder / "first"
    command = ["git", "archive", "--output", archive, FIRST_RELEASE, "icu_models"]
    if subprocess.run(command, cwd=ROOT).returncode:
        print("The large tables are not run: their baseline needs the repository's history.")
        return
    with tarfile.open(archive) as packed:
        packed.extractall(first, filter="data")
    timeline, path = made_up_timeline(10_000, 50, random), folder / "large.csv"
    for name, frame in (
        ("a wide timeline of 500,000 hours", timeline),
        ("the same as a long table", long(timeline).drop(columns="age")),
        ("100,000 admissions", made_up_cohort(100_000, seed=random)),
    ):
        frame.to_csv(path, index=False)
        ours, theirs = (partial(reading, package, path) for package in (ROOT, first))
        yield compare(f"read {name} (against 0.1.0)", ours, theirs, 1)


def main() -> None:
    # A few charts in a thousand rise by chance like a running total, and would be asked about.
    random = np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        print("In CPU seconds.")
        show(
            [*many_files(folder, made_up_timeline(1000, 48, random)), *large_tables(folder, random)]
        )


if __name__ == "__main__":
    main()
