"""The commands and the Python API, on made-up files drawn afresh for every run."""

import compileall
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import icu_models
from benchmarks.measure import Result, call, compare, process, show
from tests.mortality.validation.made_up import made_up_cohort

PANDAS = "import sys, pandas; pandas.read_csv(sys.argv[1]).to_csv(sys.stdout, index=False)"
# Writes the rows of a JSON file, a given number of times over, in XlsxWriter's quickest way.
XLSXWRITER = """
import json, sys, xlsxwriter
with xlsxwriter.Workbook(sys.argv[3], {"constant_memory": True}) as book:
    sheet = book.add_worksheet()
    for number, row in enumerate(json.load(open(sys.argv[1])) * int(sys.argv[2])):
        sheet.write_row(number, 0, row)
"""
# column: (mean, standard deviation, decimals, share of hours charted)
SIGNALS = {
    "heart_rate": (92, 15, 0, 0.95),
    "respiratory_rate": (20, 4, 0, 0.9),
    "systolic_bp": (115, 18, 0, 0.9),
    "diastolic_bp": (62, 10, 0, 0.9),
    "spo2": (95, 1.5, 0, 0.9),
    "temperature": (37.3, 0.7, 1, 0.3),
    "gcs": (12, 1, 0, 0.25),
    "urine_output": (70, 22, 0, 0.6),
    "fio2": (0.5, 0.09, 2, 0.15),
    "pao2": (100, 20, 0, 0.08),
    "lactate": (2.5, 0.7, 1, 0.06),
    "wbc": (12, 3, 1, 0.06),
    "platelets": (200, 55, 0, 0.06),
    "creatinine": (1.6, 0.4, 1, 0.06),
    "bilirubin": (1.4, 0.4, 1, 0.03),
    "fluid_bolus": (500, 100, -2, 0.02),
    "norepinephrine": (0.1, 0.03, 2, 0.05),
}


def made_up_timeline(stays: int, hours: int, random: np.random.Generator) -> pd.DataFrame:
    stay = np.repeat(np.arange(stays), hours)
    columns = {
        "patient_id": np.char.add("stay-", stay.astype(str)),
        "time": np.tile(np.arange(hours), stays),
        "age": random.integers(18, 95, stays)[stay],
        "infection": random.integers(0, 2, stays)[stay],
    }
    for name, (mean, spread, decimals, share) in SIGNALS.items():
        level = 0.8 * random.normal(size=stays)[stay] + 0.6 * random.normal(size=len(stay))
        values = (mean + spread * level.clip(-3, 3)).round(decimals)
        columns[name] = np.where(random.random(len(stay)) < share, values, np.nan)
    return pd.DataFrame(columns)


def without_gaps(cohort: pd.DataFrame) -> pd.DataFrame:
    """The hardest case: pandas now keeps whole numbers as integers, which it writes quickly."""
    return cohort.fillna(cohort.median(numeric_only=True)).convert_dtypes()


def command(*words: object) -> partial:
    return partial(process, sys.executable, "-m", "icu_models", *words)


def workbook(cohort: pd.DataFrame, folder: Path) -> Result:
    """The baseline writes a hundredth of the same results a hundred times, and scores nothing."""
    path, rows, out = (folder / name for name in ("input.csv", "rows.json", "scores.xlsx"))
    cohort.to_csv(path, index=False)
    sample = icu_models.score(cohort.head(len(cohort) // 100), details=True)
    sample.to_json(rows, orient="values", date_format="iso", double_precision=6)
    ours = command("score", path, "--details", "--out", out)
    alone = partial(process, sys.executable, "-c", XLSXWRITER, rows, 100, out)
    work = f"score --details to .xlsx, {len(cohort):,} stays (against XlsxWriter)"
    return compare(work, ours, alone, 1.2, repeats=1)


def measure(folder: Path) -> list[Result]:
    random = np.random.default_rng()
    cohort = partial(made_up_cohort, seed=random)
    cases = [
        ("score", "one patient", cohort(1), 1.3),
        ("score", "100,000 stays", cohort(100_000), 2),
        ("score", "100,000 stays with no gaps", without_gaps(cohort(100_000)), 2),
        ("score", "a timeline of 500,000 hours", made_up_timeline(10_000, 50, random), None),
        ("trajectory", "one stay of 72 hours", made_up_timeline(1, 72, random), None),
        ("trajectory", "500,000 hours", made_up_timeline(5000, 100, random), 1),
    ]
    path, results = folder / "input.csv", []
    for name, size, frame, target in cases:
        frame.to_csv(path, index=False)
        repeats = 7 if len(frame) < 1000 else 3
        pandas = partial(process, sys.executable, "-c", PANDAS, path)
        results.append(compare(f"{name}, {size}", command(name, path), pandas, target, repeats))
        api = partial(call, partial(getattr(icu_models, name), frame))
        round_trip = partial(call, lambda: pd.read_csv(path).to_csv(), traced=False)
        results.append(compare("  through the Python API", api, round_trip))
    for stays, target in ((1000, None), (25_000, 3)):
        cohort(stays).to_csv(path, index=False)
        validate = command("validate", path, "--report", folder / "report.html")
        work = f"validate with report, {stays:,} stays (against score)"
        results.append(compare(work, validate, command("score", path), target))
        api, scoring = (
            partial(call, partial(f, path)) for f in (icu_models.validate, icu_models.score)
        )
        results.append(compare("  through the Python API", api, scoring))
    return [*results, workbook(cohort(100_000), folder)]


def main() -> None:
    # As pip does when it installs, and has done for pandas.
    compileall.compile_dir(Path(icu_models.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as folder:
        show(measure(Path(folder)))


if __name__ == "__main__":
    main()
