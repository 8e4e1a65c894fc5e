"""First-day SOFA-2 from the same CLIF tables, by `icu-models score` and by clifpy.

The tables are the MIMIC-IV demo, repeated to 10,000 stays. `score --only sofa2` does the same
work as clifpy, and plain `score` gives every other score and risk too. clifpy needs an older
pandas, so the first run installs it under `build/`.
"""

import argparse
import contextlib
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.measure import ROOT, SHARED, Result, cpu, show
from tools.exchange.clif import write_clif
from tools.exchange.source import Source

PEER = ("clifpy>=2.1", "duckdb<2")  # it calls methods that DuckDB 2 has dropped
ORGANS = {
    **{"respiratory": "resp", "coagulation": "hemo", "liver": "liver"},
    **{"cardiovascular": "cv", "neurological": "brain", "renal": "kidney"},
}


def peer_python() -> Path:
    folder = ROOT / "build" / "clifpy"
    python = folder / "bin" / "python"
    if not python.exists():
        venv.create(folder, with_pip=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", *PEER], check=True)
    return python


def agreement(ours: pd.DataFrame, theirs: pd.DataFrame) -> pd.Series:
    both = ours.merge(theirs, left_on="stay_id", right_on="hospitalization_id", validate="1:1")
    if len(both) < len(theirs):
        raise SystemExit("Some of clifpy's stays are not among ours.")
    pairs = {f"sofa2_{organ}_points": f"sofa2_{short}" for organ, short in ORGANS.items()}
    pairs["sofa2"] = "sofa2_total"
    same = {mine: (both[mine] == both[other].fillna(0)).mean() for mine, other in pairs.items()}
    near = (both["sofa2"] - both["sofa2_total"].fillna(0)).abs() <= 1
    return pd.Series(same | {"sofa2, within a point": near.mean()})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stays", type=int, default=10_000)
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()
    peer = (peer_python(), Path(__file__).with_name("clifpy_peer.py"))
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        write_clif(Source(SHARED / "data" / "mimic-iv-demo"), Path("clif"), args.stays)
        score = (sys.executable, "-m", "icu_models", "score", "clif", "--details", "--out")
        commands = {
            "SOFA-2 alone": (*score, "ours.csv", "--only", "sofa2"),
            "every score and risk": (*score, "whole.csv"),
            "clifpy": (*peer, "clif", "theirs.csv"),
        }
        runs = [[cpu(*each) for each in commands.values()] for _ in range(args.repeats)]
        alone, whole, theirs = np.median(runs, axis=0)
        results = [
            Result(f"{work}, {args.stays:,} CLIF stays", ours[0], theirs[0], target, ours[1])
            for work, ours, target in zip(commands, (alone, whole), (0.5, None), strict=False)
        ]
        ids = dict.fromkeys(("stay_id", "hospitalization_id"), "str")
        shares = agreement(pd.read_csv("ours.csv", dtype=ids), pd.read_csv("theirs.csv", dtype=ids))
    print("In CPU seconds, against clifpy's SOFA-2.")
    show(results)
    print("Share of stays with clifpy's points:", shares.round(3).to_string(), sep="\n")


if __name__ == "__main__":
    main()
