"""Many small files of one layout as one sheet, so that each column is examined only once."""

from collections.abc import Collection, Iterator
from itertools import chain

import pyarrow as pa

from icu_models.progress import track
from icu_models.readers.files import Member
from icu_models.readers.mapping import Mapping
from icu_models.readers.sheets.cells import Cells
from icu_models.readers.sheets.formats import sheets_in
from icu_models.readers.sheets.sheet import Sheet, Stack, by_header
from icu_models.readers.sheets.small_files import Small, read_small

MOST_CELLS = 3_000_000  # held as Python's strings at one time


def stacked_sheets(
    files: list[Member], mapping: Mapping, apart: Collection[str]
) -> Iterator[Sheet]:
    """The files' sheets, in order. Neighbours of one layout share one, unless named in `apart`."""
    run: list[Small] = []
    previous, cells = None, 0
    for file in track(files, "Reading"):
        small = None if file.name in apart else read_small(file, mapping, previous)
        if run and not (small and small.layout == run[0].layout and cells < MOST_CELLS):
            yield _sheet(run)
            run, cells = [], 0
        if small:
            run.append(previous := small)
            cells += len(small.rows) * len(small.columns)
        else:
            yield from sheets_in(file, mapping)
    if run:
        yield _sheet(run)


def _sheet(run: list[Small]) -> Sheet:
    columns = [
        Cells.from_arrow(pa.array(list(chain.from_iterable(parts)), pa.string()))
        for parts in zip(*(small.columns for small in run), strict=True)
    ]
    stack, rows = Stack.of([(small.name, small.rows) for small in run])
    return Sheet(
        stack.name,
        by_header(run[0].headers, columns),
        rows,
        one_dialect=bool(run[0].separator),
        in_time_order=run[0].heading.names_in is not None,
        stack=stack if len(run) > 1 else None,
    )
