"""icu-models train ldss"""

import argparse
from dataclasses import replace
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
from icu_models.clinical.scores.sepsis_stage import STAGES
from icu_models.metrics.estimate import Undefined
from icu_models.metrics.ordering import ordering_accuracy
from icu_models.sepsis.model.severity import SeverityModel
from icu_models.sepsis.training.cohort import Cohort
from icu_models.sepsis.training.comparison_file import REQUIRED, read_comparisons
from icu_models.sepsis.training.from_comparisons import train_from_comparisons
from icu_models.sepsis.training.from_stages import Split, judged_hours, train_from_stages

LABELS = {"ldss": "L-DSS", "nldss": "NL-DSS"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_cohort_arguments(parser)
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="the model file")
    parser.add_argument(
        "--comparisons",
        type=Path,
        metavar="FILE",
        help=f"learn from these, in place of sepsis stages: a table of {', '.join(REQUIRED)}",
    )
    parser.add_argument("--name", help="shown beside every score")


def add_cohort_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    parser.add_argument(
        "--seed", type=count_from(0), default=0, help="of the split and the pairs (default: 0)"
    )
    add_parallel_arguments(parser)


def read_cohort(args: argparse.Namespace) -> Cohort:
    records = read_input(args, hourly=True)
    cohort = Cohort.of(records)
    if left_out := len(records.stays) - len(cohort.patient):
        tell(f"Left out {left_out:,} stays: children, unreadable, or reserved for testing.")
    return cohort


def run(args: argparse.Namespace) -> None:
    check_target(args.out, args)
    cohort = read_cohort(args)
    with parallel(args):
        model, accuracy = (_from_comparisons if args.comparisons else _from_stages)(cohort, args)
    if args.name:
        model = replace(model, header={**model.header, "name": f"{args.name}: {model.name}"})
    write_file(args.out, model.to_bytes(), args)
    for name, (value, low, high) in accuracy.items():
        figure = f"{value:.3f} (95% interval {low:.3f} to {high:.3f})"
        tell(f"{LABELS[name]}: ordering accuracy {figure} on the held-out 40% of patients.")
    if not accuracy:
        tell("Too few patients were held out to measure accuracy: this model is untested.")
    tell(f"Wrote {model.name} to {args.out}. Use it with --model.")


def _from_stages(cohort: Cohort, args: argparse.Namespace) -> tuple[SeverityModel, dict]:
    split = Split(cohort, args.seed)
    model = train_from_stages(split)
    if absent := [stage for stage in STAGES if stage not in model.stage_ranges["ldss"]]:
        tell(f"No training hour is at the stage {' or '.join(absent)}: the model has not seen it.")
    if not model.sees_support:
        tell("No stay records a vasopressor or a death, so this model gives support no weight.")
    rows, stage, patient = judged_hours(test := split.test.only(split.test.stageable))
    scores = model.scores(test.chart, test.grid.where(rows))
    try:
        return model, {k: ordering_accuracy(scores[k].to_numpy(), stage, patient) for k in LABELS}
    except Undefined:
        return model, {}


def _from_comparisons(cohort: Cohort, args: argparse.Namespace) -> tuple[SeverityModel, dict]:
    comparisons, notes = read_comparisons(args.comparisons, cohort, args.date_order)
    tell(*notes)
    return train_from_comparisons(cohort, comparisons, args.seed)
