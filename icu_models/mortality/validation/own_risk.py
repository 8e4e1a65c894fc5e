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
PERCENT_HEADER = re.compile(r"%|percent|pct", re.IGNORECASE)


class OwnRisk(NamedTuple):
    name: str
    risk: np.ndarray
    """A fraction for each stay, or NaN."""
    unusable: np.ndarray
    is_percent: bool

    @property
    def may_be_points(self) -> bool:
        percent = 100 * self.risk[~np.isnan(self.risk)]
        return self.is_percent and np.allclose(percent, percent.round())


def own_risk(columns: Columns, typed: str) -> OwnRisk:
    name = columns.find(typed, among=columns.own_names())
    numbers, signed = _numbers(cells := columns.as_typed(name))
    possible = numbers[(numbers >= 0) & (numbers <= 100)]
    empty = [text for text in cells[np.isnan(numbers)].dropna().unique() if is_missing(str(text))]
    given = (cells.notna() & ~cells.isin(empty)).to_numpy()
    if len(possible) <= (given & ~(numbers < 0)).sum() / 2 or np.isin(possible, (0, 1)).all():
        raise Refusal(
            f"The column {name!r} does not hold risks. Give each stay's predicted risk of death as "
            "a fraction, such as 0.125, or as a percentage, such as 12.5."
        )
    over_one = np.count_nonzero(possible > 1)
    if signed.sum() > len(possible) / 2 or over_one >= FEWEST_OVER_ONE * len(possible):
        is_percent = True
    elif over_one <= max(MOST_SLIPS * len(possible), 1):
        is_percent = False
    elif not (is_percent := bool(PERCENT_HEADER.search(name))):
        raise Refusal(
            f"The column {name!r} may mix fractions with percentages: {over_one:,} of its "
            f"{len(possible):,} risks are over 1. Give them all one way, and if they are all "
            "percentages, add (%) to the header."
        )
    risk = np.where(signed | is_percent, numbers / 100, numbers)
    usable = (risk >= 0) & (risk <= 1)
    return OwnRisk(name, np.where(usable, risk, np.nan), given & ~usable, is_percent)


def candidates(columns: Columns) -> list[str]:
    """The file's own columns that could be risks."""
    found = []
    for name in columns.own_names():
        try:
            found.append(own_risk(columns, name).name)
        except Refusal:
            continue
    return found


def _numbers(cells: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    """Each cell's number, and whether a per cent sign follows it."""
    if cells.dtype.kind in "fiu":
        return cells.to_numpy(float, na_value=np.nan), np.zeros(len(cells), bool)
    text = cells.astype("str").str.strip()
    # No risk reaches a thousand, so a comma is a decimal one.
    numbers = pd.to_numeric(text.str.rstrip("% \u00a0").str.replace(",", "."), errors="coerce")
    return numbers.to_numpy(float, na_value=np.nan), text.str.endswith("%").to_numpy(bool)
