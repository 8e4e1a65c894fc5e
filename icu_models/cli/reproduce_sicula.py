"""icu-models reproduce sicula"""

import argparse
import json
from pathlib import Path

from icu_models.cli.options import count_from, parallel
from icu_models.cli.output import evidence_files, write_file
from icu_models.cli.terminal import tell
from icu_models.cli.train_sicula import add_cohort_arguments, read_cohort
from icu_models.mortality.evidence.report import evidence_report
from icu_models.mortality.evidence.reproduce import Plan, reproduce

DIGITS = 6


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_cohort_arguments(parser)
    parser.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="for sicula-evidence.json and .html"
    )
    parser.add_argument(
        "--outer-folds",
        type=count_from(2),
        default=Plan.outer_folds,
        metavar="N",
        help="each refits every model (default: %(default)s)",
    )
    parser.add_argument(
        "--simulations",
        type=count_from(0),
        default=Plan.simulations,
        metavar="N",
        help="of the interval's coverage (default: %(default)s)",
    )


def run(args: argparse.Namespace) -> None:
    cohort = read_cohort(args)
    figures, report = evidence_files("sicula", args)
    with parallel(args):
        evidence = reproduce(cohort, Plan(args.outer_folds, args.folds, args.simulations))
    rounded = json.loads(
        json.dumps(evidence), parse_float=lambda x: float(f"{float(x):.{DIGITS}g}")
    )
    write_file(figures, json.dumps(rounded, allow_nan=False).encode() + b"\n", args)
    write_file(report, evidence_report(evidence), args)
    tell(f"Wrote {figures} and {report}.")
