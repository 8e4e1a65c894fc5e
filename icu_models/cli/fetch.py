"""`icu-models fetch`: download an open data set."""

import argparse
from pathlib import Path

import pooch

from icu_models.cli.terminal import tell
from icu_models.readers.sources.catalogue import DATA_SETS
from icu_models.readers.sources.fetch import fetch


def add_arguments(parser: argparse.ArgumentParser) -> None:
    names = [*DATA_SETS, "all"]
    parser.add_argument("name", choices=names, metavar="NAME", help=", ".join(names))
    parser.add_argument(
        "--out",
        type=Path,
        default=Path("data"),
        metavar="DIR",
        help="each set goes in a folder of its name inside this one (default: data)",
    )


def run(args: argparse.Namespace) -> None:
    pooch.get_logger().setLevel("WARNING")  # it would announce each of 40,000 files
    for name in DATA_SETS if args.name == "all" else [args.name]:
        data_set = DATA_SETS[name]
        tell(data_set.title, f"  Credit: {data_set.credit}", f"  Licence: {data_set.licence}")
        files = fetch(name, args.out)
        tell(f"  {len(files):,} files in {args.out / name} match their checksums.")
