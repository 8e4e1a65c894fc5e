"""icu-models train sicula"""

import argparse
from pathlib import Path

from icu_models.cli.options import (
    add_input_arguments,
    add_parallel_arguments,
    count_from,
    parallel,
    read_input,
)
from icu_models.cli.output import check_target, write_file
from icu_models.cli.terminal import tell
from icu_models.mortality.model.card import cautions
from icu_models.mortality.training.cohort import Cohort
from icu_models.mortality.training.recipe import LOCAL_TITLE, train


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_cohort_arguments(parser)
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="the model file")
    parser.add_argument("--name", default=LOCAL_TITLE, help="shown beside every risk")
    parser.add_argument(
        "--population",
        default="",
        metavar="TEXT",
        help='where the patients were, such as "Leeds ICUs between 2020 and 2025"',
    )


def add_cohort_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    parser.add_argument(
        "--folds",
        type=count_from(2),
        default=10,
        metavar="N",
        help="of each Super Learner (default: 10)",
    )
    parser.add_argument(
        "--seed", type=count_from(0), default=0, help="of folds and learners (default: 0)"
    )
    parser.add_argument(
        "--keep-test-split",
        action="store_true",
        help="also use PhysioNet 2012's set C, which is otherwise kept for testing",
    )
    add_parallel_arguments(parser)


def read_cohort(args: argparse.Namespace) -> Cohort:
    cohort = Cohort.of(read_input(args), seed=args.seed, keep_test_split=args.keep_test_split)
    tell(
        *(f"{step['step']}: left out {step['stays']:,} stays." for step in cohort.flow),
        f"Using {len(cohort):,} stays with {cohort.died.sum():,.0f} deaths.",
    )
    return cohort


def run(args: argparse.Namespace) -> None:
    check_target(args.out, args)
    cohort = read_cohort(args)
    with parallel(args):
        model = train(cohort, folds=args.folds, title=args.name, population=args.population)
    write_file(args.out, model.to_bytes(), args)
    for fit in model.header["models"]:
        tell(f"{fit['model']}: cross-validated AUROC {fit['auroc']:.3f} on {fit['stays']:,} stays.")
        failed = [one for one in fit["learners"] if one["failure"]]
        tell(*(f"  {one['learner']} was left out: {one['failure']}" for one in failed))
    tell(*cautions(model), f"Wrote {model.name} to {args.out}. Use it with --model.")
