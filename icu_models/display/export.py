"""Tables to files in which no cell starts a spreadsheet formula."""

from io import BytesIO

import pandas as pd
import pyarrow as pa
import pyarrow.csv

from icu_models.errors import Refusal
from icu_models.readers import memory

DECIMALS = 6
EXCEL_ROWS = 1_048_575
_FORMULA = r"^(?:\s*[=+\-@]|[\t\r])"
_NEGATIVE_NUMBER = r"-\d+(?:[.,]\d+)?"


def to_csv(frame: pd.DataFrame, header: bool = True) -> bytes:
    frame, file = _defused(frame), BytesIO()
    if header:
        frame.head(0).to_csv(file, index=False, lineterminator="\n")
    rows = pa.Table.from_arrays([pa.array(cells) for _, cells in frame.items()], list(frame))
    pyarrow.csv.write_csv(rows, file, pyarrow.csv.WriteOptions(include_header=False))
    return file.getvalue()


def check_fits_excel(rows: int, columns: int) -> None:
    if rows > EXCEL_ROWS or not memory.fits(memory.PER_EXCEL_CELL * rows * columns):
        raise Refusal("This table is too large for an Excel file. Write it as CSV.")


def to_excel(frame: pd.DataFrame) -> bytes:
    check_fits_excel(*frame.shape)
    # Without `in_memory` the workbook is assembled in temporary files.
    options = {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    file = BytesIO()
    with pd.ExcelWriter(file, engine="xlsxwriter", engine_kwargs={"options": options}) as writer:
        _defused(frame).to_excel(writer, index=False)
    return file.getvalue()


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
    formula = text.str.contains(_FORMULA) & ~text.str.fullmatch(_NEGATIVE_NUMBER)
    text = text.mask(formula, "'" + text).mask(text == "")
    return pd.Series(text.array.take(codes, allow_fill=True), index=column.index)
