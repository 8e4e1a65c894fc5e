"""Writing results: never half a file, and never over an input."""

import argparse
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import pandas as pd

from icu_models.display.export import check_fits_excel, to_csv, write_excel
from icu_models.errors import Refusal
from icu_models.readers import memory

_INPUT_OPTIONS = ("outcomes", "mapping", "model", "comparisons")
_OTHER_FORMATS = (".xls", ".ods", ".tsv", ".parquet", ".json", ".gz", ".zip")


def add_table_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out", type=Path, metavar="FILE", help="a .csv or .xlsx file (default: standard output)"
    )


def write_table(frame: pd.DataFrame, args: argparse.Namespace) -> None:
    write_tables([frame], args)


def write_tables(frames: Iterable[pd.DataFrame], args: argparse.Namespace) -> None:
    """Write parts with the same columns as one table, holding one part at a time for CSV."""
    if args.out is not None and (ending := Path(args.out).suffix.lower()) in _OTHER_FORMATS:
        raise Refusal(f"Tables are not written as {ending}. Name a .csv or .xlsx file.")
    chunks = (to_csv(frame, header=not number) for number, frame in enumerate(frames))
    if args.out is None:
        sys.stdout.buffer.writelines(chunks)
        sys.stdout.flush()
    elif Path(args.out).suffix.lower() == ".xlsx":
        held = []
        for frame in frames:
            held.append(frame)
            check_fits_excel(sum(map(len, held)), frame.shape[1], memory.PER_CELL)
        with _writing(args.out, args) as file:
            write_excel(held, file, Path(args.out).parent)
    else:
        write_file(args.out, chunks, args)


def write_file(path: Path | str, data: bytes | Iterable[bytes], args: argparse.Namespace) -> None:
    with _writing(path, args) as file:
        file.writelines([data] if isinstance(data, bytes) else data)


@contextmanager
def _writing(path: Path | str, args: argparse.Namespace) -> Iterator[BinaryIO]:
    check_target(path, args)
    if Path(path).exists() and not Path(path).is_file():
        # A device or a pipe, such as /dev/null, must be written to and never replaced.
        with Path(path).open("wb") as device:
            yield device
        return
    target = Path(path).resolve()
    partial = target.with_name(f".{target.name}.{os.getpid()}.partial")
    try:
        # Whoever could not read the old results must not read the new ones.
        partial.touch(target.stat().st_mode if target.exists() else 0o666)
        with partial.open("wb") as file:
            yield file
        partial.replace(target)
    except OSError as error:
        raise Refusal(f"Cannot write {path}: {error.strerror or error}.") from None
    finally:
        partial.unlink(missing_ok=True)


def check_target(path: Path | str, args: argparse.Namespace) -> None:
    """Refuse a target that cannot or must not be written. Call it before long work, too."""
    target = Path(path).resolve()
    if target.is_dir():
        raise Refusal(f"{path} is a folder. Name a file to write.")
    if not target.parent.is_dir():
        raise Refusal(f"Cannot write {path}: its folder does not exist.")
    given = [*getattr(args, "paths", ()), *(getattr(args, name, None) for name in _INPUT_OPTIONS)]
    for source in (Path(name).resolve() for name in given if name):
        if (
            target.exists()
            and source.exists()
            and (target.samefile(source) or source in target.parents)
        ):
            raise Refusal(f"{path} is one of the inputs, and would be lost. Choose another name.")
