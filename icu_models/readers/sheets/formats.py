"""Any file or frame as sheets, told apart by content."""

import numpy as np
import pandas as pd
import pyarrow as pa

from icu_models.errors import Refusal
from icu_models.readers import limits
from icu_models.readers.files import ZIP_MARK, Member
from icu_models.readers.mapping import Mapping
from icu_models.readers.sheets.cells import Cells
from icu_models.readers.sheets.sheet import Sheet, by_header, check_size

OLD_EXCEL_MARK = b"\xd0\xcf\x11\xe0"
PARQUET_MARK = b"PAR1"
NEVER_TABLES = (".pdf", ".doc", ".docx", ".pptx", ".md", ".html", ".json", ".png", ".jpg")


def sheets_in(member: Member, mapping: Mapping) -> list[Sheet]:
    if member.name.lower().endswith(NEVER_TABLES):
        return [Sheet(member.name, {}, np.arange(0))]
    data = member.read()
    if data.startswith((ZIP_MARK, OLD_EXCEL_MARK)):
        from icu_models.readers.sheets.workbooks import read_workbook

        return read_workbook(member.name, data, mapping)
    if data.startswith(PARQUET_MARK):
        return [_parquet(member.name, data)]
    from icu_models.readers.sheets.delimited import read_delimited

    sheet = read_delimited(member.name, data, mapping)
    return [] if sheet is None else [sheet]


def frame_sheet(name: str, frame: pd.DataFrame) -> Sheet:
    if isinstance(frame.index, pd.DatetimeIndex) and frame.index.name is None:
        frame = frame.rename_axis("time")
    if levels := [level for level in frame.index.names if level and level not in frame.columns]:
        frame = frame.reset_index(levels)
    check_size(name, *frame.shape)
    columns = [
        Cells.from_objects(column.to_numpy())
        if column.dtype == object
        or isinstance(column.dtype, pd.CategoricalDtype | pd.IntervalDtype)
        else Cells.from_arrow(pa.array(column, from_pandas=True))
        for _, column in frame.items()
    ]
    return _typed_sheet(name, list(map(str, frame.columns)), columns, len(frame))


def _parquet(name: str, data: bytes) -> Sheet:
    table = parquet_table(name, data)
    columns = [Cells.from_arrow(column) for column in table.columns]
    _check_unpacked(
        name, sum(int(cells.lengths.sum()) for cells in columns if not cells.is_numeric)
    )
    return _typed_sheet(name, table.column_names, columns, table.num_rows)


def parquet_table(name: str, data: bytes) -> pa.Table:
    import pyarrow.parquet

    try:
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(data))
        about = file.metadata
        check_size(name, about.num_rows, about.num_columns)
        groups = map(about.row_group, range(about.num_row_groups))
        _check_unpacked(name, sum(group.total_byte_size for group in groups))
        names = file.schema_arrow.names
        table = pyarrow.parquet.ParquetFile(pa.BufferReader(data), read_dictionary=names).read()
        table.validate(full=True)
    except Refusal:
        raise
    except (pa.ArrowException, OSError, ValueError, KeyError):
        raise Refusal(f"{name} is not a readable Parquet file. Export it again.") from None
    return table


def _check_unpacked(name: str, size: int) -> None:
    if size > limits.MAX_UNPACKED_BYTES:
        most = limits.MAX_UNPACKED_BYTES // limits.MEGABYTE
        raise Refusal(f"{name} unpacks to over {most:,} MB. Split it into smaller files.")


def _typed_sheet(name: str, headers: list[str], columns: list[Cells], rows: int) -> Sheet:
    return Sheet(name, by_header(headers, columns), np.arange(1, rows + 1))
