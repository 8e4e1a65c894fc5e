"""`python -m tools.mimic_code DEMO PEER` prints every kind of difference."""

import argparse
import sys
from pathlib import Path

from tools.mimic_code.compare import compare

parser = argparse.ArgumentParser(prog="python -m tools.mimic_code")
parser.add_argument("demo", type=Path, help="the MIMIC-III demo's folder")
parser.add_argument("peer", type=Path, help="mimic-code's sapsii.csv, sofa.csv and so on")
parser.add_argument("--stays", action="store_true", help="one row per stay, in place of counts")
args = parser.parse_args()
rows = compare(args.demo, args.peer)
if not args.stays:
    rows = rows.groupby(["score", "component", "verdict"], sort=False).size().reset_index(name="n")
rows.to_csv(sys.stdout, index=False)
