"""Tables to files in which no cell starts a spreadsheet formula."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import partial
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from icu_models.errors import Refusal
from icu_models.progress import track
from icu_models.readers import memory

DECIMALS = 6
EXCEL_ROWS = 1_048_575
_ROWS_AT_ONCE = 10_000
_WORKBOOK = {
    "default_date_format": "YYYY-MM-DD HH:MM:SS",
    "nan_inf_to_errors": True,
    "remove_timezone": True,
    "use_zip64": True,
}
# XlsxWriter 3.2 copies text between <r> and </r> into the sheet as XML, formulas and all.
_FORMULA = r"^(?:[\s\v\x1c-\x1f\x85\p{Z}]*[=+\-@]|[\t\r]|<r>)"
_NEGATIVE_NUMBER = r"^-\p{Nd}+(?:[.,]\p{Nd}+)?$"


def to_csv(frame: pd.DataFrame, header: bool = True) -> bytes:
    frame, file = _defused(frame), BytesIO()
    if header:
        frame.head(0).to_csv(file, index=False, lineterminator="\n")
    rows = pa.Table.from_arrays([pa.array(cells) for _, cells in frame.items()], list(frame))
    pyarrow.csv.write_csv(rows, file, pyarrow.csv.WriteOptions(include_header=False))
    return file.getvalue()


def check_fits_excel(rows: int, columns: int, bytes_per_cell: int) -> None:
    if rows > EXCEL_ROWS or not memory.fits(bytes_per_cell * rows * columns):
        raise Refusal("This table is too large for an Excel file. Write it as CSV.")


def to_excel(frame: pd.DataFrame) -> bytes:
    """A workbook made without touching the disk."""
    check_fits_excel(len(frame), frame.shape[1], memory.PER_EXCEL_CELL)
    file = BytesIO()
    _write_workbook([frame], file, {"in_memory": True})
    return file.getvalue()


def write_excel(frames: Sequence[pd.DataFrame], file: BinaryIO, folder: Path) -> None:
    """Parts with the same columns as one sheet, whose rows wait in `folder` and not in memory."""
    with TemporaryDirectory(".partial", ".", folder) as private:
        _write_workbook(frames, file, {"constant_memory": True, "tmpdir": private})


def _write_workbook(frames: Sequence[pd.DataFrame], file: BinaryIO, options: dict) -> None:
    import xlsxwriter

    book = xlsxwriter.Workbook(file, _WORKBOOK | options)
    sheet = book.add_worksheet()
    # Never `sheet.write`, which takes some text for a formula or a link.
    writers = {
        str: sheet.write_string,
        float: sheet.write_number,
        int: sheet.write_number,
        bool: sheet.write_boolean,
        datetime: sheet.write_datetime,
    }
    rows = track(_rows(frames), "Writing rows", 1 + sum(map(len, frames)))
    try:
        for row, cells in enumerate(rows):
            for column, cell in enumerate(cells):
                if cell is not None:
                    writers[type(cell)](row, column, cell)
        for whole in track([book], "Packing the workbook"):
            whole.close()
    except xlsxwriter.exceptions.FileCreateError as error:
        raise error.args[0] from None
    finally:
        if sheet.row_data_fh:
            sheet.row_data_fh.close()


def _rows(frames: Sequence[pd.DataFrame]) -> Iterator[Sequence[object]]:
    """The header and then each row as Python values, with None for an empty cell."""
    yield list(_defused(frames[0].head(0)))
    for frame in frames:
        for start in range(0, len(frame), _ROWS_AT_ONCE):
            part = _defused(frame.iloc[start : start + _ROWS_AT_ONCE])
            yield from zip(*(pa.array(cells).to_pylist() for _, cells in part.items()), strict=True)


def _defused(frame: pd.DataFrame) -> pd.DataFrame:
    safe = pd.DataFrame(
        {position: _cells(column) for position, (_, column) in enumerate(frame.items())}, copy=False
    )
    return safe.set_axis(_cells(pd.Series(frame.columns, dtype="str")).tolist(), axis=1)


def _cells(column: pd.Series) -> pd.Series:
    if column.dtype.kind == "f":
        return column.round(DECIMALS)
    if column.dtype.kind == "M":
        return column.dt.as_unit("s")
    if column.dtype.kind != "O":
        return column
    codes, distinct = pd.factorize(column)
    text = pd.Series(distinct.astype("str"))
    matching = partial(pc.match_substring_regex, pa.array(text))
    formula = np.asarray(pc.and_not(matching(_FORMULA), matching(_NEGATIVE_NUMBER)), bool)
    text = text.mask(formula, "'" + text).mask(text == "")
    return pd.Series(text.array.take(codes, allow_fill=True), index=column.index)
