"""Excel workbooks, as sheets."""

import io
import re
import zipfile
from collections import Counter

import python_calamine

from icu_models.errors import Refusal
from icu_models.readers import limits
from icu_models.readers.files import ZIP_MARK
from icu_models.readers.mapping import Mapping
from icu_models.readers.sheets.body import under_heading
from icu_models.readers.sheets.cells import Cells, as_text
from icu_models.readers.sheets.heading import TOP_ROWS, find_heading
from icu_models.readers.sheets.sheet import Sheet, check_size

_COLUMN = re.compile(rb"""\sr=["']([A-Za-z]+)\d""")
_ROW = re.compile(rb"""\sr=["'][A-Za-z]*(\d+)["']""")
_EMPTY = re.compile(rb"<(?:\w+:)?(?:c|row) [^<>]*/>")
_SHARED_TEXT = re.compile(rb"<(?:\w+:)?si[\s/>]")
_SHARED_TEXT_USE = re.compile(rb"""\st=["']s["'][^<>]*>\s*<(?:\w+:)?v>(\d+)""")


def read_workbook(name: str, data: bytes, mapping: Mapping) -> list[Sheet]:
    grids = grids_in(name, data)
    return [
        _sheet(f"{name} [{title}]" if len(grids) > 1 else name, grid, mapping)
        for title, grid in grids.items()
    ]


def grids_in(name: str, data: bytes) -> dict[str, list]:
    """The rows of every visible sheet that holds anything, by its title."""
    try:
        if data.startswith(ZIP_MARK):
            _check_extent(name, data)
        book = python_calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        grids = {
            sheet.name: book.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(
                skip_empty_area=False, preserve_errors=True
            )
            for sheet in book.sheets_metadata
            if sheet.visible == python_calamine.SheetVisibleEnum.Visible
            and sheet.typ == python_calamine.SheetTypeEnum.WorkSheet
        }
    except (Refusal, KeyboardInterrupt, SystemExit, MemoryError):
        raise
    except BaseException:  # the parser's panics on damaged files are not Exceptions
        raise Refusal(
            f"{name} is damaged or needs a password. Open it in Excel and save it again."
        ) from None
    return {title: grid for title, grid in grids.items() if grid and grid[0]}


def _sheet(name: str, grid: list, mapping: Mapping) -> Sheet:
    check_size(name, len(grid), len(grid[0]), limits.MAX_WORKBOOK_CELLS)
    heading = find_heading([list(map(as_text, row)) for row in grid[:TOP_ROWS]], mapping)
    columns = [Cells.from_objects(column) for column in zip(*grid, strict=True)]
    return under_heading(name, heading, columns, {}, mapping)


def _check_extent(name: str, data: bytes) -> None:
    """The parser fills a rectangle up to the farthest cell, so measure that first."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise Refusal(f"{name} is not an .xlsx workbook. Save it as .xlsx or CSV.")
        _check_bytes(name, sum(entry.file_size for entry in archive.infolist()))
        cells, text_sizes, uses = 0, [], Counter[bytes]()
        for entry in archive.infolist():
            content = _EMPTY.sub(b"", archive.open(entry).read(entry.file_size))
            if b"sheetData" in content:
                width = max(map(_column_number, set(_COLUMN.findall(content))), default=1)
                height = max((int(row[1]) for row in _ROW.finditer(content)), default=1)
                cells += width * height
                check_size(name, cells // width, width, limits.MAX_WORKBOOK_CELLS)
                uses.update(found[1] for found in _SHARED_TEXT_USE.finditer(content))
            elif entry.filename.lower().endswith("sharedstrings.xml"):
                text_sizes = list(map(len, _SHARED_TEXT.split(content)[1:]))
        # A text is stored once, but unpacked for every cell that holds it.
        _check_bytes(name, sum(size * uses[b"%d" % n] for n, size in enumerate(text_sizes)))


def _check_bytes(name: str, size: int) -> None:
    if size > limits.MAX_WORKBOOK_BYTES:
        most = limits.MAX_WORKBOOK_BYTES // limits.MEGABYTE
        raise Refusal(f"{name} unpacks to over {most} MB. Save its sheets as CSV.")


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(letters.upper()[::-1]))
