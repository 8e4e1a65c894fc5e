"""A predicted risk that the user's file already holds, such as a national audit's."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from icu_models.errors import Refusal
from icu_models.mortality.validation.columns import Columns
from icu_models.variables.answers import is_missing

# One slip among fractions must not divide every risk by 100, so the column decides as a whole.
MOST_SLIPS = 0.02
FEWEST_OVER_ONE = 0.25
# A number up to 1 can be either kind. The two are a hundredfold apart, so the deaths show which.
UNBELIEVABLE_RATIO = 10
UNBELIEVABLE_DEATHS = 10
PERCENT_HEADER = re.compile(r"%|percent|pct", re.IGNORECASE)


class OwnRisk(NamedTuple):
    name: str
    risk: np.ndarray
    """A fraction for each stay, or NaN."""
    unusable: np.ndarray
    is_percent: bool
    may_be_points: bool


def own_risk(columns: Columns, typed: str) -> OwnRisk:
    name = columns.find(typed, among=columns.own_names())
    numbers, signed = _numbers(cells := columns.as_typed(name))
    given = _given(cells, numbers)
    if not _could_be_risks(numbers, given):
        raise Refusal(
            f"The column {name!r} does not hold risks. Give each stay's predicted risk of death as "
            "a fraction, such as 0.125, or as a percentage, such as 12.5."
        )
    bare = ~signed & (numbers >= 0) & (numbers <= 100)
    is_percent = not bare.any() or _are_percentages(name, numbers[bare], columns.died[bare])
    risk = np.where(signed | is_percent, numbers / 100, numbers)
    usable = (risk >= 0) & (risk <= 1)
    whole = is_percent and not signed.any() and bool((numbers[bare] % 1 == 0).all())
    mostly_percent = is_percent or bool(signed.sum() > bare.sum())
    return OwnRisk(name, np.where(usable, risk, np.nan), given & ~usable, mostly_percent, whole)


def candidates(columns: Columns) -> list[str]:
    """The file's own columns that could be risks."""

    def could_be(cells: pd.Series) -> bool:
        numbers, _ = _numbers(cells)
        return _could_be_risks(numbers, _given(cells, numbers))

    return [name for name in columns.own_names() if could_be(columns.as_typed(name))]


def _could_be_risks(numbers: np.ndarray, given: np.ndarray) -> bool:
    """A negative number is a common code for no risk, so it does not count against a column."""
    possible = numbers[(numbers >= 0) & (numbers <= 100)]
    enough = len(possible) > (given & ~(numbers < 0)).sum() / 2
    return enough and not np.isin(possible, (0, 1)).all()


def _are_percentages(name: str, numbers: np.ndarray, died: np.ndarray) -> bool:
    """Of numbers with no per cent sign. A header's % is not enough: Excel holds 12% as 0.12."""
    over_one, says_percent = np.count_nonzero(numbers > 1), bool(PERCENT_HEADER.search(name))
    either = (numbers > 0) & (numbers <= 1) & ~np.isnan(died)
    deaths, as_fractions = died[either].sum(), numbers[either].sum()
    if over_one <= max(MOST_SLIPS * len(numbers), 1) and over_one < FEWEST_OVER_ONE * len(numbers):
        if not _far_over(as_fractions, deaths):
            return False
        if says_percent:
            return True
        raise Refusal(
            f"As fractions, the column {name!r} predicts {as_fractions:,.0f} deaths where there "
            f"were {deaths:,.0f}. If it holds percentages under 1, add (%) to its header. "
            "Otherwise check the outcomes, and that it is not the chance of survival."
        )
    plainly = says_percent or over_one >= FEWEST_OVER_ONE * len(numbers)
    if plainly and not _far_over(deaths, as_fractions / 100):
        return True
    raise Refusal(
        f"The column {name!r} may mix fractions with percentages: {over_one:,} of its "
        f"{len(numbers):,} risks are over 1, and the others hold {deaths:,.0f} deaths. Give them "
        "all one way. If they are all percentages, write % after each."
    )


def _far_over(more: float, fewer: float) -> bool:
    return more > UNBELIEVABLE_RATIO * fewer + UNBELIEVABLE_DEATHS


def _given(cells: pd.Series, numbers: np.ndarray) -> np.ndarray:
    empty = [text for text in cells[np.isnan(numbers)].dropna().unique() if is_missing(str(text))]
    return (cells.notna() & ~cells.isin(empty)).to_numpy()


def _numbers(cells: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    """Each cell's number, and whether a per cent sign follows it."""
    if cells.dtype.kind in "fiu":
        return cells.to_numpy(float, na_value=np.nan), np.zeros(len(cells), bool)
    text = cells.astype("str").str.strip()
    # No risk reaches a thousand, so a comma is a decimal one.
    numbers = pd.to_numeric(text.str.rstrip("% \u00a0").str.replace(",", "."), errors="coerce")
    return numbers.to_numpy(float, na_value=np.nan), text.str.endswith("%").to_numpy(bool)
