"""icu-models trajectory"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from icu_models.cli.options import add_input_arguments, read_batches
from icu_models.cli.output import add_table_argument, write_tables
from icu_models.cli.terminal import tell
from icu_models.sepsis.model.severity import SeverityModel
from icu_models.sepsis.trajectory import trajectory_tables


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    parser.add_argument(
        "--assume-infection",
        action="store_true",
        help="treat infection as suspected in stays that record nothing about it",
    )
    parser.add_argument("--model", type=Path, metavar="FILE", help="a model from `train ldss`")
    add_table_argument(parser)


def run(args: argparse.Namespace) -> None:
    write_tables(args.out, _tables(args), args)


def _tables(args: argparse.Namespace) -> Iterator[pd.DataFrame]:
    model = SeverityModel.load(args.model)
    for records in read_batches(args):
        yield from trajectory_tables(
            records, model, args.assume_infection, lambda notes: tell(*notes)
        )
