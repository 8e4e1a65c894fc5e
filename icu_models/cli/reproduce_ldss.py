"""icu-models reproduce ldss"""

import argparse
import json
from pathlib import Path

from icu_models.cli.options import parallel
from icu_models.cli.output import evidence_files, write_file
from icu_models.cli.terminal import tell
from icu_models.cli.train_ldss import add_cohort_arguments, read_cohort
from icu_models.sepsis.evidence.report import conclusions, ldss_report
from icu_models.sepsis.evidence.reproduce import reproduce


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_cohort_arguments(parser)
    parser.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="for ldss-evidence.json and .html"
    )


def run(args: argparse.Namespace) -> None:
    cohort = read_cohort(args)
    figures, report = evidence_files("ldss", args)
    with parallel(args):
        evidence = reproduce(cohort, args.seed)
    write_file(figures, json.dumps(evidence, allow_nan=False).encode() + b"\n", args)
    write_file(report, ldss_report(evidence), args)
    tell(*conclusions(evidence), f"Wrote {figures} and {report}.")
