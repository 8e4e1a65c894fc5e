"""The user's own columns, read as ours are: decimal commas, missing cells, any letter case."""

import numpy as np
import pandas as pd

from icu_models.readers.fields.numerals import parse_numerals
from icu_models.readers.sheets.cells import Cells
from icu_models.variables.answers import is_missing


def own_values(column: pd.Series) -> pd.Series:
    """Numbers if every filled cell is one, and otherwise `one_spelling` of the text."""
    if column.dtype.kind in "fiuM":
        return column
    cells = Cells.from_objects(column.to_numpy(object))
    numerals = parse_numerals(cells)
    unread = np.flatnonzero(np.isnan(numerals.value))
    # A leading zero marks a code: 038 is not 38.
    is_text = numerals.rest or numerals.side.any() or cells.matching(r"^0\d").any()
    if is_text or not all(is_missing(cells.texts[i]) for i in unread):
        return one_spelling(column)
    values = numerals.value
    # 1,200 is twelve hundred beside 850 or 2.5, unless another cell shows a decimal comma.
    if not (numerals.comma & ~numerals.doubtful).any():
        values = np.where(numerals.comma, np.round(values * 1000), values)
    elif not (numerals.point & ~numerals.doubtful).any():
        values = np.where(numerals.point, np.round(values * 1000), values)
    return pd.to_numeric(pd.Series(values[cells.codes], index=column.index, name=column.name))


def one_spelling(column: pd.Series) -> pd.Series:
    """Texts that differ only in case or spacing, each as the commonest of them."""
    text = column.astype("str").str.strip().replace("", np.nan)
    commonest: dict[str, str] = {}
    spellings = {
        typed: commonest.setdefault(" ".join(str(typed).casefold().split()), str(typed))
        for typed in text.value_counts().index
    }
    return text.map(spellings).astype("str")
