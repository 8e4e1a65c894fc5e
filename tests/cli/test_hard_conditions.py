"""Commands in a read-only container, and commands that are stopped."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import psutil
import pytest

from icu_models.display.paths import ASSETS

COHORT = ASSETS / "examples" / "cohort.csv"

# `score`, kept waiting once it has begun its file, with two workers that never finish.
STUCK = """
import sys, time
from icu_models.cli import score
from icu_models.cli.main import main
from icu_models.learners.parallel import run_all

def work():
    print("working", flush=True)
    time.sleep(600)

score.score_tables = lambda *_, **__: run_all(work, [(), ()], "Waiting", n_jobs=2)
sys.exit(main())
"""
# Ctrl-C arrives while pandas loads.
INTERRUPTED = """
import signal, sys
from icu_models.cli.main import main

def interrupt(event, details):
    if event == "import" and details[0] == "pandas":
        signal.raise_signal(signal.SIGINT)

signal.signal(signal.SIGINT, signal.default_int_handler)
sys.addaudithook(interrupt)
sys.exit(main())
"""


def python(*words, **variables):
    return subprocess.run([sys.executable, *words], capture_output=True, env=os.environ | variables)


def test_scoring_needs_no_folder_for_compiled_code(tmp_path):
    # Not even root can make a folder inside a file.
    (tmp_path / "file").touch()
    nowhere = {
        "NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator",
        "NUMBA_CACHE_DIR": str(tmp_path / "file" / "cache"),
    }
    locked = python("-X", "importtime", "-m", "icu_models", "score", COHORT, **nowhere)
    assert b"numba" in locked.stderr
    assert locked.returncode == 0
    assert locked.stdout == python("-m", "icu_models", "score", COHORT).stdout


@contextmanager
def stuck_command(out):
    words = [sys.executable, "-c", STUCK, "score", COHORT, "--out", out]
    with psutil.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as command:
        assert b"working" in command.stdout.readline()
        workers = command.children(recursive=True)
        try:
            yield command, workers
        finally:
            for process in filter(is_alive, [command, *workers]):
                process.kill()


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.skipif(sys.platform == "win32", reason="Windows ends a process without telling it")
def test_sigterm_ends_the_workers_and_leaves_no_file(tmp_path):
    with stuck_command(tmp_path / "scores.csv") as (command, workers):
        assert workers
        assert [path.suffix for path in tmp_path.iterdir()] == [".partial"]
        command.terminate()
        assert command.wait(60) == 128 + signal.SIGTERM
        deadline = time.monotonic() + 30
        while any(map(is_alive, workers)) and time.monotonic() < deadline:
            time.sleep(0.05)
        assert not any(map(is_alive, workers))
    assert list(tmp_path.iterdir()) == []


def test_ctrl_c_during_start_up_prints_nothing():
    stopped = python("-c", INTERRUPTED, "score", COHORT)
    assert (stopped.returncode, stopped.stderr) == (130, b"")
