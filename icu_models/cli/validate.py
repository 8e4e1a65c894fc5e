"""icu-models validate"""

import argparse
from pathlib import Path

from threadpoolctl import threadpool_limits

from icu_models.cli.options import add_input_arguments, read_input
from icu_models.cli.output import add_table_argument, check_target, write_file, write_tables
from icu_models.cli.score import add_model_arguments
from icu_models.cli.terminal import tell
from icu_models.errors import Refusal
from icu_models.mortality.model.sicula import SiculaModel
from icu_models.mortality.scoring import score_records
from icu_models.mortality.validation.answers import in_words
from icu_models.mortality.validation.cohort import put_to_use, validate_scored
from icu_models.mortality.validation.deaths import UNEXPECTED, unexpected_deaths
from icu_models.mortality.validation.exclusions import Exclusion
from icu_models.mortality.validation.recalibration import hidden_by, recalibrate
from icu_models.mortality.validation.report import validation_report
from icu_models.mortality.validation.summary import summary


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    add_model_arguments(parser)
    parser.add_argument(
        "--risk",
        action="append",
        default=[],
        metavar="COLUMN",
        help="also judge your own predicted risk, a fraction or a percentage; may be repeated",
    )
    parser.add_argument(
        "--lead", metavar="MODEL", help="the audit's model (default: the first --risk, or SICULA)"
    )
    parser.add_argument(
        "--units", metavar="COLUMN", help="the funnel plot's units (default: hospital or icu_type)"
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
        help="also give results by this column, or by month, quarter or year; may be repeated",
    )
    parser.add_argument(
        "--report", type=Path, metavar="FILE.html", help="the audit and every analysis, offline"
    )
    parser.add_argument(
        "--deaths", type=Path, metavar="FILE", help="list the unexpected deaths, as .csv or .xlsx"
    )
    parser.add_argument(
        "--deaths-under",
        type=float,
        default=UNEXPECTED,
        metavar="RISK",
        help=f"the risk under which a death is unexpected (default: {UNEXPECTED})",
    )
    parser.add_argument(
        "--recalibrate",
        type=Path,
        metavar="FILE.icumodel",
        help="write SICULA, recalibrated to these stays, for --model and the app",
    )
    parser.add_argument("--name", default="", help="your ICU, for the report and a recalibration")
    add_table_argument(parser)


def run(args: argparse.Namespace) -> None:
    _check_targets(args)
    exclude = [Exclusion.parse(rule) for rule in args.exclude]
    model = SiculaModel.load(args.model)
    records = read_input(args, also_used=put_to_use(args.risk, args.by, args.units, exclude))
    scored = score_records(records, hours=args.hours, model=model)
    # The calibration fits have two columns, so further threads only spin.
    with threadpool_limits(1, "blas"):
        validation = validate_scored(
            scored,
            exclude=exclude,
            by=args.by,
            keep_readmissions=args.keep_readmissions,
            risk=args.risk,
            lead=args.lead,
            units=args.units,
            name=args.name,
        )
    result = validation.result
    for step in result["flow"]:
        tell(f"{step['step']}: removed {step['stays']:,} stays and {step['deaths']:,} deaths.")
    tell(*in_words(result))
    if args.deaths:
        write_tables(args.deaths, [unexpected_deaths(validation, args.deaths_under)], args)
    if args.report:
        write_file(args.report, validation_report(result), args)
    write_tables(args.out, [summary(result)], args)
    if args.recalibrate:
        recalibration = recalibrate(validation, args.name)
        write_file(args.recalibrate, recalibration.model.to_bytes(), args)
        tell(*recalibration.findings, hidden_by(validation))


def _check_targets(args: argparse.Namespace) -> None:
    targets = [path for path in (args.out, args.report, args.deaths, args.recalibrate) if path]
    if len({path.resolve() for path in targets}) < len(targets):
        raise Refusal("--out, --report, --deaths and --recalibrate must name different files.")
    for path in targets:
        check_target(path, args)
