"""One CLIF table, column by column."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa

from icu_models.errors import Refusal
from icu_models.readers.exchange.stays import Stays
from icu_models.readers.files import Member
from icu_models.readers.mapping import Mapping
from icu_models.readers.sheets.cells import Cells, as_text
from icu_models.readers.sheets.formats import PARQUET_MARK, parquet_table, sheets_in
from icu_models.readers.sheets.sheet import Sheet
from icu_models.variables.spelling import fold


@dataclass(frozen=True)
class ClifTable:
    """A column that is lacking reads as empty, unless it is required."""

    sheet: Sheet
    # A Parquet file's columns, which are large and typed, so are converted only as they are needed.
    typed: dict[str, pa.ChunkedArray] = field(default_factory=dict)

    @classmethod
    def read(cls, file: Member) -> "ClifTable":
        if file.head().startswith(PARQUET_MARK):
            table = parquet_table(file.name, file.read())
            typed = {header.lower(): table[header] for header in table.column_names}
            return cls(Sheet(file.name, {}, np.arange(1, len(table) + 1, dtype=np.int32)), typed)
        sheet = next(iter(sheets_in(file, Mapping())), Sheet(file.name, {}, np.arange(0)))
        for row, fault in sheet.faults.items():
            raise Refusal(f"{file.name}, row {row}: {fault}.")
        return cls(replace(sheet, columns={h.lower(): c for h, c in sheet.columns.items()}))

    @property
    def headers(self) -> list[str]:
        return [*self.sheet.columns, *self.typed]

    @cached_property
    def rows(self) -> pd.Index:
        return pd.RangeIndex(1, len(self.sheet) + 1) if self.typed else pd.Index(self.sheet.rows)

    def require(self, *headers: str) -> None:
        if lacking := [header for header in headers if header not in self.headers]:
            raise Refusal(f"{self.sheet.name} lacks CLIF's column {lacking[0]}.")

    def text(self, header: str, rewrite: Callable[[str], str] = str) -> pd.Series:
        if header in self.typed and pa.types.is_dictionary(self.typed[header].type):
            cells, places = Cells.of_dictionary(self.typed[header])
        else:
            cells, places = self._cells(header), None
        # A column of whole numbers with a gap in it is saved by pandas as 7.0.
        plain = (
            (t.removesuffix(".0") for t in cells.texts) if header.endswith("_id") else cells.texts
        )
        codes, texts = pd.factorize(np.array([rewrite(text) for text in plain], object))
        codes = codes.astype(np.min_scalar_type(-2 * len(codes) - 1))[cells.codes]
        categories = pd.Categorical.from_codes(
            codes if places is None else codes[places],
            pd.Index(texts, dtype="str"),
            validate=False,
        )
        return pd.Series(categories, self.rows, copy=False)

    def category(self, header: str) -> pd.Series:
        return self.text(header, fold)

    def value(self, header: str) -> pd.Series:
        """Numbers where the file has typed them, and otherwise text for the reader to judge."""
        if header in self.typed and self.typed[header].type == pa.float64():
            return pd.Series(self.typed[header].to_numpy(), self.rows, copy=False)
        return self.written(header).astype("category")

    def written(self, header: str) -> pd.Series:
        """Numbers as text, to stand among words."""
        typed = self._cells(header).is_numeric
        return self.text(header, lambda n: as_text(float(n)) if typed and n else n).astype("str")

    def entries(self, stays: Stays, *times: str, **columns: pd.Series | str) -> pd.DataFrame:
        """Every row, at the first of `times` that it has."""
        present = [header for header in times if header in self.headers]
        self.require("hospitalization_id", *present or times)
        start = self._instants(stays, present[0])
        for header in present[1:]:
            if np.isnan(start).any():
                start = np.where(np.isnan(start), self._instants(stays, header), start)
        owner = self.text("hospitalization_id")
        return pd.DataFrame({"owner": owner, "start": start, **columns}, copy=False)

    def _instants(self, stays: Stays, header: str) -> np.ndarray:
        column = self.typed.get(header)
        if column is None or not pa.types.is_timestamp(column.type):
            sheet = replace(self.sheet, columns={header: self._cells(header)})
            return stays.instants_in(sheet, header)[0]
        per_second = np.timedelta64(1, "s") / np.timedelta64(1, column.type.unit)
        seconds = column.cast(pa.int64()).to_numpy() / per_second
        return stays.instants(seconds, 0 if column.type.tz else np.nan)

    def _cells(self, header: str) -> Cells:
        if header in self.typed:
            return Cells.from_arrow(self.typed[header])
        if header in self.sheet.columns:
            return self.sheet.columns[header]
        return Cells.blank(len(self.sheet))
