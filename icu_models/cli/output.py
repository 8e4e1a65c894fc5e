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


def write_tables(
    path: Path | None, frames: Iterable[pd.DataFrame], args: argparse.Namespace
) -> None:
    """Write parts as one table, holding one part at a time for CSV."""
    if path is not None and (ending := path.suffix.lower()) in _OTHER_FORMATS:
        raise Refusal(f"Tables are not written as {ending}. Name a .csv or .xlsx file.")
    frames = _under_one_header(frames)
    chunks = (to_csv(frame, header=not number) for number, frame in enumerate(frames))
    if path is None:
        sys.stdout.buffer.writelines(chunks)
        sys.stdout.flush()
    elif path.suffix.lower() == ".xlsx":
        held = []
        for frame in frames:
            held.append(frame)
            check_fits_excel(sum(map(len, held)), frame.shape[1], memory.PER_CELL)
        with _writing(path, args) as file:
            write_excel(held, file, path.parent)
    else:
        write_file(path, chunks, args)


def _under_one_header(frames: Iterable[pd.DataFrame]) -> Iterator[pd.DataFrame]:
    """An export's last few stays may lack a column that the others have, such as `weight`."""
    header = None
    for frame in frames:
        header = frame.columns if header is None else header
        yield frame if frame.columns.equals(header) else frame.reindex(columns=header)


def write_file(path: Path, data: bytes | Iterable[bytes], args: argparse.Namespace) -> None:
    with _writing(path, args) as file:
        file.writelines([data] if isinstance(data, bytes) else data)


@contextmanager
def _writing(path: Path, args: argparse.Namespace) -> Iterator[BinaryIO]:
    check_target(path, args)
    if path.exists() and not path.is_file():
        # A device or a pipe, such as /dev/null, must be written to and never replaced.
        with path.open("wb") as device:
            yield device
        return
    target = path.resolve()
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


def check_target(path: Path, args: argparse.Namespace) -> None:
    """Refuse a target that cannot or must not be written. Call it before long work, too."""
    target = path.resolve()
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


def evidence_files(paper: str, args: argparse.Namespace) -> tuple[Path, Path]:
    """Where the figures and the report go, in the folder `args.out`, which this makes."""
    try:
        args.out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Refusal(f"Cannot make the folder {args.out}: {error.strerror}.") from None
    figures, report = (args.out / f"{paper}-evidence.{ending}" for ending in ("json", "html"))
    check_target(figures, args)
    check_target(report, args)
    return figures, report
