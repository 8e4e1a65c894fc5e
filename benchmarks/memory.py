"""Peak memory of the commands on the largest files of each shape that they accept."""

import argparse
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from pyarrow import Table, csv

from benchmarks.measure import process
from icu_models.display.paths import ASSETS

MOST_MEGABYTES = 4096
VITALS = {
    "heart_rate": (60, 130),
    "systolic_bp": (90, 150),
    "diastolic_bp": (40, 80),
    "respiratory_rate": (10, 30),
    "spo2": (88, 100),
    "temperature": (36, 40),
    "gcs": (3, 16),
}
random = np.random.default_rng(0)


def timeline(stays: int, hours: np.ndarray) -> pd.DataFrame:
    rows = stays * len(hours)
    return pd.DataFrame(
        {
            "patient_id": np.repeat(np.arange(stays), len(hours)),
            "time": np.tile(hours, stays),
            "age": 60,
            **{name: random.integers(*usual, rows) for name, usual in VITALS.items()},
        }
    )


def admissions(stays: int) -> pd.DataFrame:
    example = pd.read_csv(ASSETS / "examples" / "cohort.csv", dtype=str)
    return example.iloc[random.integers(0, len(example), stays)].assign(patient_id=range(stays))


SHAPES: dict[str, Callable[[int], pd.DataFrame]] = {
    "hours": lambda hours: timeline(hours // 7200, np.array([0, 7199])),
    "short-rows": lambda stays: admissions(stays)[["patient_id", "age", "gcs", "died"]],
    "admissions": admissions,
    "hourly-rows": lambda rows: timeline(rows // 50, np.arange(50)),
    "long-rows": lambda rows: timeline(rows // 400, np.arange(50)).melt(["patient_id", "time"]),
}
# The shape, its size and the command.
CASES = (
    ("hours", 20_000_000, "trajectory"),
    ("short-rows", 2_000_000, "score --details"),
    ("admissions", 1_000_000, "score --details"),
    ("admissions", 760_000, "validate"),
    ("hourly-rows", 3_800_000, "trajectory"),
    ("long-rows", 9_500_000, "score"),
)


def write(shape: str, size: int, path: Path) -> None:
    table = Table.from_pandas(SHAPES[shape](size), preserve_index=False)
    csv.write_csv(table, path, csv.WriteOptions(quoting_style="none"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=SHAPES)
    only = parser.parse_args().only
    peaks = []
    for shape, size, command in (case for case in CASES if only in (None, case[0])):
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(scratch, "data.csv")
            write(shape, size, path)
            peaks.append(process(sys.executable, "-m", "icu_models", *command.split(), path)[1])
        print(f"{command}, {size:,} {shape}: {peaks[-1]:,.0f} MB", flush=True)
    if max(peaks) > MOST_MEGABYTES:
        sys.exit(f"Peak memory is over {MOST_MEGABYTES} MB.")


if __name__ == "__main__":
    main()
