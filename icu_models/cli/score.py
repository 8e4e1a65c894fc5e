"""icu-models score"""

import argparse
from pathlib import Path

from icu_models.cli.options import add_input_arguments, read_batches
from icu_models.cli.output import add_table_argument, write_tables
from icu_models.clinical.horizon import bears_on_first_day
from icu_models.clinical.scores.registry import SCORES
from icu_models.mortality.model.sicula import SiculaModel
from icu_models.mortality.model.summaries import WINDOWS
from icu_models.mortality.scoring import chosen_scores, score_tables


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    add_model_arguments(parser)
    parser.add_argument(
        "--only",
        action="append",
        default=[],
        choices=list(SCORES),
        help="give just this published score and no fitted risk, which is faster; may be repeated",
    )
    parser.add_argument(
        "--details",
        action="store_true",
        help="add each component's points and value, and your other columns",
    )
    add_table_argument(parser)


def add_model_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--hours", type=int, choices=WINDOWS, default=24, help="extended_risk's window"
    )
    parser.add_argument(
        "--model", type=Path, metavar="FILE", help="a trained or recalibrated model"
    )


def run(args: argparse.Namespace) -> None:
    model = SiculaModel.load(args.model)
    only = chosen_scores(args.only, args.model)
    batches = read_batches(args, bears_on_first_day if only else None)
    tables = (
        table
        for records in batches
        for table in score_tables(records, model, hours=args.hours, details=args.details, only=only)
    )
    write_tables(args.out, tables, args)
