"""Timing against a baseline from the same run, and printing the ratio."""

import os
import statistics
import subprocess
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import psutil

MEGABYTE = 2**20
ROOT = Path(__file__).parent.parent
SHARED = Path(os.environ.get("ICU_MODELS_SHARED", ROOT.parent / "shared")).resolve()


@dataclass
class Result:
    work: str
    seconds: float
    baseline_seconds: float
    target: float | None = None  # the highest acceptable ratio
    peak_megabytes: float | None = None


def show(results: list[Result]) -> None:
    table = pd.DataFrame(results).set_index("work").astype(float)
    table.insert(2, "ratio", table["seconds"] / table["baseline_seconds"])
    table["met"] = (table["ratio"] <= table["target"]).where(table["target"].notna(), "")
    digits = {"seconds": 3, "baseline_seconds": 3, "ratio": 2, "peak_megabytes": 0}
    print(table.round(digits).to_string(na_rep="", index_names=False), end="\n\n", flush=True)


def process(*command: object) -> tuple[float, float]:
    """A command's wall seconds, and its peak megabytes, sampled as it runs."""
    start, peak = time.perf_counter(), 0
    child = psutil.Popen(
        list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    while child.poll() is None:
        peak = max(peak, child.memory_info().rss)
        time.sleep(0.005)
    if child.returncode:
        raise subprocess.CalledProcessError(child.returncode, child.args)
    return time.perf_counter() - start, peak / MEGABYTE


def cpu(*command: object) -> tuple[float, float]:
    """As `process`, with the CPU seconds of all its threads."""
    before = os.times()
    peak = process(*command)[1]
    after = os.times()
    user = after.children_user - before.children_user
    return user + after.children_system - before.children_system, peak


def call(work: Callable[[], object], traced: bool = True) -> tuple[float, float]:
    """A function's wall seconds, and from a second call the peak megabytes that it allocates."""
    start = time.perf_counter()
    work()
    seconds = time.perf_counter() - start
    if not traced:  # Tracing makes pandas' own CSV writer many times slower.
        return seconds, float("nan")
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak / MEGABYTE


def compare(
    work: str,
    ours: Callable[[], tuple[float, float]],
    baseline: Callable[[], tuple[float, float]],
    target: float | None = None,
    repeats: int = 3,
) -> Result:
    """Medians of runs that take turns, so that a busy machine slows both alike."""
    runs = [(*ours(), baseline()[0]) for _ in range(repeats)]
    seconds, peak, baseline_seconds = map(statistics.median, zip(*runs, strict=True))
    return Result(work, seconds, baseline_seconds, target, peak)
