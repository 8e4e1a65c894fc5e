"""Runs the benchmarks named, or all of them, each in a process of its own."""

import shutil
import subprocess
import sys
from pathlib import Path

R_ANSWERS = Path(__file__).parent.parent / "build" / "superlearner"
BENCHMARKS = ("commands", "reading", "pages", "viewer", "ldss", "clif", "scale", "superlearner")

failed = False
for name in sys.argv[1:] or BENCHMARKS:
    print(f"== {name}\n", flush=True)
    if name == "superlearner" and not (shutil.which("Rscript") or R_ANSWERS.is_dir()):
        print("Not run: its baseline needs Rscript on the PATH (see docs/speed.md).")
        continue
    failed |= subprocess.run([sys.executable, "-m", f"benchmarks.{name}"]).returncode != 0
sys.exit(failed)
