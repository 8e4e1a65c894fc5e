"""`icu-models score` on the MIMIC-IV demo, copied until it has 50 million chart rows.

The baseline is the same command on a quarter of the copies, its time multiplied by four, so a ratio
of 1 means that time grows in line with size. Times are CPU seconds.
"""

import argparse
import gzip
import io
import math
import os
import sys
import tempfile
from pathlib import Path

import duckdb
import pandas as pd
from pyarrow import csv

from benchmarks.measure import SHARED, Result, process, show
from icu_models.readers.sources.mimic_iv import DATABASE

IDS = {"subject_id", "hadm_id", "stay_id"}
ID_STEP = 10**8  # above every id of the demo
MOST_MEGABYTES = 4096


def replicate(demo: Path, copies: dict[Path, int]) -> None:
    """Write each folder with its number of copies of every patient, as compressed CSV."""
    for table in DATABASE.schema:
        rows = duckdb.read_csv(str(next(demo.rglob(f"{table}.csv.gz"))), all_varchar=True)
        duckdb.register("rows", rows.to_arrow_table())
        for copy in range(max(copies.values())):
            moved = ", ".join(
                f"{c}::BIGINT + {copy * ID_STEP} AS {c}" for c in IDS & {*rows.columns}
            )
            text = io.BytesIO()
            csv.write_csv(
                duckdb.sql(f"SELECT * REPLACE ({moved}) FROM rows").to_arrow_table(),
                text,
                csv.WriteOptions(include_header=not copy),
            )
            packed = gzip.compress(text.getvalue(), compresslevel=1)
            for folder in (folder for folder, count in copies.items() if copy < count):
                folder.mkdir(exist_ok=True)
                with (folder / f"{table}.csv.gz").open("ab") as file:
                    file.write(packed)


def scored(folder: Path, out: Path) -> tuple[float, float, pd.DataFrame]:
    """CPU seconds, peak megabytes and the scores."""
    before = os.times()
    _, megabytes = process(sys.executable, "-m", "icu_models", "score", folder, "--out", out)
    after = os.times()
    seconds = after.children_user + after.children_system
    return seconds - before.children_user - before.children_system, megabytes, pd.read_csv(out)


def main() -> None:
    shared = SHARED / "data"
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default="data" if Path("data").is_dir() else shared)
    parser.add_argument("--rows", type=int, default=50_000_000)
    args = parser.parse_args()
    demo = args.data / "mimic-iv-demo"
    chart_rows = len(duckdb.read_csv(str(demo / "icu/chartevents.csv.gz"), all_varchar=True))
    quarter = math.ceil(args.rows / chart_rows / 4)
    with tempfile.TemporaryDirectory() as scratch:
        small, large, out = (Path(scratch, name) for name in ("small", "large", "scores.csv"))
        replicate(demo, {small: quarter, large: 4 * quarter})
        original = scored(demo, out)[2]
        small_seconds, small_megabytes, _ = scored(small, out)
        seconds, megabytes, scores = scored(large, out)
    work = f"score, {4 * quarter * chart_rows:,} chart rows, {len(scores):,} stays"
    show([Result(work, seconds, 4 * small_seconds, 1.25, megabytes)])
    print(f"Peak memory on a quarter of the rows: {small_megabytes:.0f} MB")
    # Every copy of a stay must score as the stay itself does, whichever batch it fell in.
    checked = ["saps2", "apache2", "sofa", "sicula_risk"]
    expected = pd.concat([original[checked]] * 4 * quarter, ignore_index=True)
    pd.testing.assert_frame_equal(scores[checked], expected)
    if megabytes > MOST_MEGABYTES:
        sys.exit(f"Peak memory is over {MOST_MEGABYTES} MB.")


if __name__ == "__main__":
    main()
