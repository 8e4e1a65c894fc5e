"""One column of a table, held as its distinct values, so that each is examined only once."""

import datetime
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

PADDING = " \t\r\n\0\u00a0\u202f\u3000\u200b\ufeff"
FEW = 50
_THREE_DECIMALS = re.compile(r"-?\d{1,3}\.\d{3}")


@dataclass(frozen=True)
class Cells:
    """Row i holds `distinct[codes[i]]`: trimmed text ("" if empty), or a float (NaN if empty)."""

    codes: np.ndarray
    distinct: pa.Array

    @classmethod
    def from_arrow(cls, array: pa.Array | pa.ChunkedArray) -> "Cells":
        if pa.types.is_timestamp(array.type):  # slow to write out, and much repeated
            array = pc.dictionary_encode(array)
        if pa.types.is_dictionary(array.type):
            words, places = cls.of_dictionary(array)
            return words.take(places)
        # Joining coded chunks would compare their dictionaries, which costs more than the coding.
        whole = array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array
        encoded = pc.dictionary_encode(_text_or_float(whole), null_encoding="encode")
        codes, distinct = encoded.indices.to_numpy(), encoded.dictionary
        if pa.types.is_floating(distinct.type):
            return cls(codes, distinct)
        trimmed = pc.utf8_trim(distinct.fill_null("") if distinct.null_count else distinct, PADDING)
        if trimmed.equals(distinct):
            return cls(codes, distinct)
        merged = pc.dictionary_encode(trimmed)
        return cls(merged.indices.to_numpy()[codes], merged.dictionary)

    @classmethod
    def of_dictionary(cls, array: pa.Array | pa.ChunkedArray) -> tuple["Cells", np.ndarray]:
        """A coded array's words, of which the last is empty, and each row's place among them."""
        coded = array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array
        words = pa.concat_arrays([coded.dictionary, pa.nulls(1, array.type.value_type)])
        places = coded.indices.cast(pa.int32())
        places = places.fill_null(len(words) - 1) if places.null_count else places
        return cls.from_arrow(_text_or_float(words)), places.to_numpy()

    @classmethod
    def from_objects(cls, values: Sequence[object] | np.ndarray) -> "Cells":
        """From a workbook's or a frame's cells of mixed types."""
        index: dict[str, int] = {}
        codes = [index.setdefault(as_text(value), len(index)) for value in values]
        return cls(np.array(codes, dtype=np.int32), pa.array(index, pa.string()))

    @classmethod
    def blank(cls, count: int) -> "Cells":
        return cls(np.zeros(count, np.int32), pa.array([""]))

    def __len__(self) -> int:
        return len(self.codes)

    @property
    def is_numeric(self) -> bool:
        return pa.types.is_floating(self.distinct.type)

    @cached_property
    def strings(self) -> pa.Array:
        if not self.is_numeric:
            return self.distinct
        numbers = self.distinct.to_numpy(zero_copy_only=False)
        texts = ["" if np.isnan(n) else repr(n).removesuffix(".0") for n in numbers.tolist()]
        return pa.array(texts, pa.string())

    @cached_property
    def texts(self) -> list[str]:
        return self.strings.to_pylist()

    @cached_property
    def filled(self) -> np.ndarray:
        """Which rows are not empty."""
        if self.is_numeric:
            filled = ~np.isnan(self.distinct.to_numpy(zero_copy_only=False))
        else:
            filled = pc.binary_length(self.distinct).to_numpy() > 0
        return np.ones(len(self), dtype=bool) if filled.all() else filled[self.codes]

    @property
    def lengths(self) -> np.ndarray:
        """Of each row's text, in bytes."""
        return pc.binary_length(self.strings).to_numpy()[self.codes]

    def matching(self, pattern: str) -> np.ndarray:
        """Which distinct values hold the pattern."""
        if len(self.distinct) < FEW:  # Arrow compiles the pattern anew at each call
            found = [re.search(pattern, text, re.ASCII) is not None for text in self.texts]
            return np.array(found, dtype=bool)
        return pc.match_substring_regex(self.strings, pattern).to_numpy(zero_copy_only=False)

    def per_row(self) -> pd.api.extensions.ExtensionArray:
        return pd.array(self.strings.take(self.codes), dtype="str")

    def text_at(self, row: int) -> str:
        return self.strings[self.codes[row]].as_py()

    def take(self, rows: np.ndarray) -> "Cells":
        """These rows alone, without the values that only other rows hold."""
        coded = pc.dictionary_encode(pa.array(self.codes[rows]))
        return Cells(coded.indices.to_numpy(), self.distinct.take(coded.dictionary))

    def rewritten(self, rewrite: Callable[[str], str]) -> "Cells":
        return Cells(self.codes, pa.array(map(rewrite, self.texts), pa.string()))

    def zeroed(self, rows: np.ndarray) -> "Cells":
        zero = pa.array([0.0 if self.is_numeric else "0"], self.distinct.type)
        codes = np.where(rows, len(self.distinct), self.codes)
        return Cells(codes, pa.concat_arrays([self.distinct, zero])).take(np.arange(len(self)))

    def spread(self, places: np.ndarray, count: int) -> "Cells":
        """These cells at `places` among `count` rows. The others are empty."""
        codes = np.full(count, len(self.distinct))
        codes[places] = self.codes
        return Cells(codes, pa.array([*self.texts, ""], pa.string()))

    def filled_down(self) -> "Cells":
        """Each empty cell as the one above it, as merged cells are meant."""
        source = np.maximum.accumulate(np.where(self.filled, np.arange(len(self)), 0))
        return Cells(self.codes[source], self.distinct)


def _text_or_float(array: pa.Array | pa.ChunkedArray) -> pa.Array | pa.ChunkedArray:
    kind = array.type
    if pa.types.is_string(kind) or pa.types.is_float64(kind):
        return array
    if pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        # Through text, or 102.6 in single precision would fall below its band.
        return array.cast(pa.string()).cast(pa.float64())
    if pa.types.is_duration(kind) or pa.types.is_nested(kind) or "binary" in str(kind):
        return pa.array(map(as_text, array.to_pylist()), pa.string())
    return array.cast(pa.string())


def as_text(value: object) -> str:
    """A typed cell as text that can be read in only one way."""
    if isinstance(value, str):
        return value.strip(PADDING)
    if isinstance(value, float):
        text = "" if value != value else repr(float(value)).removesuffix(".0")
        return text + "0" if _THREE_DECIMALS.fullmatch(text) else text  # 1.234 is not 1234
    if value is None or value is pd.NA or value is pd.NaT:
        return ""
    if isinstance(value, datetime.timedelta):
        return f"{value.total_seconds() / 3600:.6f} h"
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)
