"""Numbers as people write them: 37,5 and 1 200, <0.2, 60% and 38.5 C."""

import re
import unicodedata
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from icu_models.readers.sheets.cells import Cells

_PLAIN = r"^-?[0-9]+([.,][0-9]+)?([eE][-+]?[0-9]{1,2})?$"
_THOUSANDS_OR_DECIMALS = r"^-?[1-9][0-9]{0,2}[.,][0-9]{3}$"
_WRITTEN = re.compile(
    r"(?P<bound>[<>]=?|[≤≥=~≈])? ?(?P<sign>[-+]?)"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,']| (?=[0-9]{3}(?![0-9]|/)))*)"
    r"(?P<exponent>[eE][-+]?[0-9]{1,2})? ?(?P<rest>.*)",
    re.DOTALL,
)
_GROUPED = re.compile(r"([1-9][0-9]{0,2}([.,' ])[0-9]{3}(?:\2[0-9]{3})*)((?!\2)[.,][0-9]+)?")
_SIGNS = str.maketrans({"−": "-", "–": "-", "’": "'", "·": "."})


@dataclass(frozen=True)
class Numerals:
    """One entry for each distinct cell."""

    value: np.ndarray  # NaN if it is no number; a doubtful mark is read as a decimal one
    comma: np.ndarray
    point: np.ndarray
    doubtful: np.ndarray  # the mark may part thousands: 1,200
    side: np.ndarray  # -1 after "<", 1 after ">"
    rest: dict[int, str]  # what follows the number, by distinct cell


def parse_numerals(cells: Cells) -> Numerals:
    count = len(cells.distinct)
    side = np.zeros(count, dtype=np.int8)
    never = np.zeros(count, dtype=bool)
    if cells.is_numeric:
        value = cells.distinct.to_numpy(zero_copy_only=False)
        return Numerals(np.where(np.isinf(value), np.nan, value), never, never, never, side, {})
    plain, rest = cells.distinct, {}
    written = ~cells.matching(_PLAIN)
    if written.any():
        rewritten = []
        for i, text in zip(np.flatnonzero(written), plain.filter(written).to_pylist(), strict=True):
            number, side[i], after = _take_apart(text)
            rewritten.append(number or "nan")
            if number and after:
                rest[int(i)] = after
        plain = pc.replace_with_mask(plain, written, pa.array(rewritten, pa.string()))
    numbers = Cells(cells.codes, plain) if written.any() else cells
    comma, point = numbers.matching(","), numbers.matching(r"\.")
    doubtful = numbers.matching(_THOUSANDS_OR_DECIMALS) if (comma | point).any() else never
    with_points = pc.replace_substring(plain, ",", ".") if comma.any() else plain
    value = with_points.cast(pa.float64()).to_numpy()
    return Numerals(np.where(np.isinf(value), np.nan, value), comma, point, doubtful, side, rest)


def _take_apart(text: str) -> tuple[str, int, str]:
    """The number with at most one mark, the side of its bound, and what follows it."""
    # A superscript must not turn into a digit of the number: 10³ is not 103.
    text = unicodedata.normalize("NFKC", re.sub("(?=[⁰¹²³⁴-⁹½¼¾])", "^", text))
    match = _WRITTEN.fullmatch(text.translate(_SIGNS))
    if not match:
        return "", 0, ""
    number = match["sign"].strip("+") + _ungrouped(match["digits"]) + (match["exponent"] or "")
    rest = match["rest"].strip()
    if not re.fullmatch(_PLAIN, number) or rest.startswith(("-", "^")):
        return "", 0, ""
    if rest in ("+", "°"):
        rest = ""
    return number, {"<": -1, ">": 1}.get(match["bound"], 0), rest


def _ungrouped(digits: str) -> str:
    grouped = _GROUPED.fullmatch(digits)
    if not grouped or re.fullmatch(_THOUSANDS_OR_DECIMALS, digits):
        return ("0" + digits if digits[0] in ".," else digits).removesuffix(".")
    return grouped[1].replace(grouped[2], "") + (grouped[3] or "")
