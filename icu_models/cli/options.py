"""Options that several commands share."""

import argparse
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from icu_models.cli.terminal import tell
from icu_models.errors import Refusal
from icu_models.readers import read as reader
from icu_models.readers.exchange.recognise import Needed
from icu_models.readers.memory import require_room_for_all
from icu_models.readers.sources.combine import merge_reports
from icu_models.readers.yields import require_measurements
from icu_models.variables.records import Records


def add_input_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="+",
        type=Path,
        metavar="PATH",
        help="an admission table, a timeline, FHIR, CLIF, or PhysioNet, MIMIC or eICU data",
    )
    parser.add_argument(
        "--outcomes", type=Path, metavar="FILE", help="a table of patient_id and died"
    )
    parser.add_argument(
        "--mapping", type=Path, metavar="FILE", help="column corrections saved from the app"
    )
    parser.add_argument(
        "--date-order", choices=["dmy", "mdy"], help="where the dates themselves leave it open"
    )


def read_input(
    args: argparse.Namespace, *, hourly: bool = False, also_used: Collection[str] = ()
) -> Records:
    """All the stays at once. `hourly` says that the work is on each of their hours."""
    records = reader.read(
        args.paths, mapping=args.mapping, date_order=args.date_order, outcomes=args.outcomes
    )
    tell(*records.report.lines(also_used))
    return require_room_for_all(records, hourly=hourly)


def read_batches(args: argparse.Namespace, needed: Needed | None = None) -> Iterator[Records]:
    """The input in groups of whole stays, so that a database never has to fit in memory."""
    reports = []
    for records in reader.read_batches(
        args.paths,
        mapping=args.mapping,
        date_order=args.date_order,
        outcomes=args.outcomes,
        needs_outcome=False,
        needed=needed,
    ):
        reports.append(records.report)
        yield require_measurements(records)
    tell(*merge_reports(reports).lines())


def count_from(least: int) -> Callable[[str], int]:
    def count(text: str) -> int:
        if int(text) < least:
            raise argparse.ArgumentTypeError(f"must be {least} or more")
        return int(text)

    return count


def add_parallel_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--jobs", type=int, default=-1, metavar="N", help="fits at a time (default: one per core)"
    )
    parser.add_argument(
        "--dask",
        metavar="ADDRESS",
        help="run the fits on this Dask scheduler's workers, which receive the patients' values",
    )


@contextmanager
def parallel(args: argparse.Namespace) -> Iterator[None]:
    """Set joblib's backend for the fits inside."""
    from joblib import parallel_config

    if args.jobs == 0:
        raise Refusal("--jobs must be 1 or more.")
    if args.dask is None:
        # joblib would otherwise hand large arrays to its workers through files on disk.
        with parallel_config(n_jobs=args.jobs, max_nbytes=None):
            yield
        return
    try:
        from distributed import Client
    except ImportError:
        raise Refusal('--dask needs the dask extra: pip install ".[dask]"') from None
    with Client(args.dask), parallel_config("dask", n_jobs=args.jobs):
        yield
