"""CSV and its relatives, as a sheet."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import charset_normalizer
import numpy as np
import pyarrow as pa
import pyarrow.csv

from icu_models.errors import Refusal
from icu_models.readers import limits, memory
from icu_models.readers.mapping import Mapping
from icu_models.readers.sheets.body import under_heading
from icu_models.readers.sheets.cells import PADDING, Cells
from icu_models.readers.sheets.heading import TOP_ROWS, Heading, Rows, find_heading
from icu_models.readers.sheets.row_names import over_row_names
from icu_models.readers.sheets.sheet import Sheet, check_size

SEPARATORS = ",;\t|"
ENCODINGS = ["utf_16", "utf_8", "cp1252"]  # what Excel writes
TOP_CHARACTERS = 120_000


def read_delimited(name: str, data: bytes, mapping: Mapping) -> Sheet | None:
    """None for a file with nothing in it."""
    height = max(data.count(b"\n"), data.count(b"\r"))
    check_size(name, height, 1)
    memory.require(memory.PER_BYTE_OF_TEXT * len(data))
    text = decoded(name, data)
    if is_blank(text):
        return None
    separator, top, heading = dialect(name, text[:TOP_CHARACTERS], mapping)
    if f'{separator} "' in text[:TOP_CHARACTERS]:
        text = re.sub(f'(?<=[{separator}]) +"', '"', text)
    likely = separator != "," or '\n"' in text[:TOP_CHARACTERS]
    heading = over_row_names(top, heading, mapping, likely=likely)
    named = max(len(top[heading.row]), len(heading.headers))
    width = _usual_width(top, heading, named)
    check_size(name, height, width)
    memory.require(memory.PER_BYTE_OF_TEXT * len(data) + memory.PER_CELL * height * width)
    columns, widths = _parse(name, text, separator, width)
    if '"' in text:
        _check_quotes(name, columns, separator)
    faults = _faults(columns, widths, named, heading)
    return replace(under_heading(name, heading, columns, faults, mapping), one_dialect=True)


def decoded(name: str, data: bytes) -> str:
    # A table of numbers is no prose: the least possible sample turns off the guess by language.
    reading = charset_normalizer.from_bytes(data, steps=1, chunk_size=1, cp_isolation=ENCODINGS)
    if not reading:
        raise Refusal(f'{name} is in an unknown text encoding. Save it as "CSV UTF-8".')
    return str(reading.best())


def is_blank(text: str) -> bool:
    return not re.search(f"[^{PADDING}{SEPARATORS}]", text)


def split(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)


def dialect(name: str, start: str, mapping: Mapping) -> tuple[str, Rows, Heading]:
    """The separator under which the most headers make sense."""
    declared = re.match(r'(?i)"?sep=(.)"?[\r\n]', start)
    candidates = [s for s in SEPARATORS if s in (declared[1] if declared else start)]
    found = []
    for separator in candidates or ",":
        rows = islice(split(start, separator), TOP_ROWS)
        top = [[text.strip(PADDING) for text in row] for row in rows]
        check_size(name, 1, max(map(len, top)))
        found.append((separator, top, find_heading(top, mapping)))
    return max(found, key=lambda each: (each[2].known, len(each[2].headers)))


def _usual_width(top: Rows, heading: Heading, named: int) -> int:
    """The header's, unless most rows end in a separator that it lacks."""
    widths = Counter(len(row) for row in top[heading.first_body_row :] if any(row))
    common = [width for width, count in widths.items() if count > max(1, widths.total() / 2)]
    return max([named, *common, 1])


def _parse(name: str, text: str, separator: str, width: int) -> tuple[list[Cells], np.ndarray]:
    """Every row, cut or padded to `width`, and how many cells each really has."""
    uneven: dict[int, str] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        uneven[row.number - 1] = row.text
        return "error" if len(uneven) > limits.MAX_UNEVEN_ROWS else "skip"

    names = [str(number) for number in range(width)]
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(
                (text if text.endswith("\n") else text + "\n").encode(errors="replace")
            ),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=1 << 22),
            pyarrow.csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
        rows: Rows = [next(split(line, separator), []) for line in uneven.values()]
    except (pa.ArrowException, csv.Error):
        raise Refusal(
            f"{name} cannot be split into even rows: a quotation mark is never closed, or over"
            f" {limits.MAX_UNEVEN_ROWS:,} rows do not fit the header. Save it again as CSV."
        ) from None
    widths = np.full(table.num_rows + len(rows), width)
    if rows:
        widths[list(uneven)] = [len(row) for row in rows]
        padded = {n: [row[i] if i < len(row) else "" for row in rows] for i, n in enumerate(names)}
        places = np.concatenate([np.delete(np.arange(len(widths)), list(uneven)), list(uneven)])
        table = pa.concat_tables([table, pa.table(padded)]).take(np.argsort(places, kind="stable"))
    return [Cells.from_arrow(column) for column in table.columns], widths


def _check_quotes(name: str, columns: list[Cells], separator: str) -> None:
    """An open quotation mark swallows the rows after it."""
    whole_row = rf"[\r\n]([^\r\n{separator}]*[{separator}]){{{min(len(columns) - 1, 50)}}}"
    for cells in columns:
        swallowed = cells.matching(whole_row)[cells.codes]
        if swallowed.any():
            raise Refusal(
                f"{name}: a quotation mark in row {swallowed.argmax() + 1} is never closed, and"
                " hides the rows after it. Remove it."
            )


def _faults(
    columns: list[Cells], widths: np.ndarray, named: int, heading: Heading
) -> dict[int, str]:
    """Rows whose cells may have slid under the wrong headers."""
    if len(columns) == named and (widths == named).all():
        return {}
    body = np.arange(len(widths)) >= heading.first_body_row
    body &= np.any([cells.filled for cells in columns], axis=0)
    long = widths > len(columns)
    for cells in columns[named:]:
        long |= cells.filled
    last = max((i for i, header in enumerate(heading.headers) if header), default=0)
    short = body & (widths <= last)
    # Some programs, and all typists of flowsheets, leave off the empty cells that end a row.
    writes_them = (body & ~short & ~columns[last].filled).any()
    if heading.names_in is not None or (short.sum() > 1 and not writes_them):
        short[:] = False
    return {
        int(row) + 1: f"the row has {widths[row]} cells under {named} headers; look for a"
        + (" missing separator" if short[row] else " stray separator or an unquoted decimal comma")
        for row in np.flatnonzero(short | (body & long))
    }
