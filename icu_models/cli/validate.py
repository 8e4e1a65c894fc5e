"""icu-models validate"""

import argparse
from pathlib import Path

from icu_models.cli.options import add_input_arguments, read_input
from icu_models.cli.output import add_table_argument, check_target, write_file, write_table
from icu_models.cli.terminal import tell
from icu_models.errors import Refusal
from icu_models.mortality.model.sicula import SiculaModel
from icu_models.mortality.scoring import EXTENDED_WINDOWS, score_records
from icu_models.mortality.validation.cohort import validate_scored
from icu_models.mortality.validation.exclusions import Exclusion
from icu_models.mortality.validation.recalibration import recalibrate
from icu_models.mortality.validation.report import validation_report
from icu_models.mortality.validation.summary import summary
from icu_models.mortality.validation.verdict import verdict


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    parser.add_argument(
        "--hours", type=int, choices=EXTENDED_WINDOWS, default=24, help="extended_risk's window"
    )
    parser.add_argument(
        "--model", type=Path, metavar="FILE", help="a trained or recalibrated model"
    )
    parser.add_argument(
        "--exclude",
        action="append",
        default=[],
        metavar="RULE",
        help="leave out stays, such as icu_type=burns or 'age<18'; may be repeated",
    )
    parser.add_argument(
        "--keep-readmissions", action="store_true", help="though a death may then count twice"
    )
    parser.add_argument(
        "--by",
        action="append",
        default=[],
        metavar="COLUMN",
        help="also give results by this column, in the table and the report; may be repeated",
    )
    parser.add_argument(
        "--report", type=Path, metavar="FILE.html", help="every analysis, in one offline file"
    )
    parser.add_argument(
        "--recalibrate",
        type=Path,
        metavar="FILE.icumodel",
        help="write SICULA, recalibrated to these stays, for --model and the app",
    )
    parser.add_argument("--name", default="", help="your ICU, shown beside each recalibrated risk")
    add_table_argument(parser)


def run(args: argparse.Namespace) -> None:
    _check_targets(args)
    exclude = [Exclusion.parse(rule) for rule in args.exclude]
    model = SiculaModel.load(args.model)
    validation = validate_scored(
        score_records(read_input(args), hours=args.hours, model=model),
        exclude=exclude,
        by=args.by,
        keep_readmissions=args.keep_readmissions,
    )
    result, said = validation.result, verdict(validation.result)
    for step in result["flow"]:
        tell(f"{step['step']}: removed {step['stays']:,} stays and {step['deaths']:,} deaths.")
    tell(f"Fitted models: {model.name}.", said.headline, *said.findings, *result["cautions"])
    if args.report:
        write_file(args.report, validation_report(result), args)
    write_table(summary(result), args)
    if args.recalibrate:
        recalibration = recalibrate(validation, args.name)
        write_file(args.recalibrate, recalibration.model.to_bytes(), args)
        tell(*recalibration.findings)


def _check_targets(args: argparse.Namespace) -> None:
    targets = [path for path in (args.out, args.report, args.recalibrate) if path]
    if len({path.resolve() for path in targets}) < len(targets):
        raise Refusal("--out, --report and --recalibrate must name different files.")
    for path in targets:
        check_target(path, args)
