"""Per-row sentences, built once per distinct combination and not once per row."""

import numpy as np
import pandas as pd

from icu_models.variables.records import Records

SEPARATOR = "; "
MOST_DISCARDS_NAMED = 5


def listed(flags: dict[str, np.ndarray]) -> np.ndarray:
    """For each row, the phrases that apply to it."""
    combination = sum(applies.astype(np.int64) << bit for bit, applies in enumerate(flags.values()))
    codes, combinations = pd.factorize(np.asarray(combination))
    texts = [
        SEPARATOR.join(phrase for bit, phrase in enumerate(flags) if bits >> bit & 1)
        for bits in combinations.tolist()
    ]
    return np.array(texts, object)[codes]


def joined(*columns: np.ndarray) -> np.ndarray:
    """For each row, the texts that are not empty."""
    result = columns[0].copy()
    for column in columns[1:]:
        rows = np.flatnonzero(column != "")
        result[rows] = np.where(result[rows] == "", "", result[rows] + SEPARATOR) + column[rows]
    return result


def row_problems(records: Records) -> np.ndarray:
    """Why the reader could not use a whole stay, or an empty string."""
    if "problem" not in records.stays:
        return np.full(len(records.stays), "", object)
    return records.stays["problem"].to_numpy(object, na_value="")


def discarded_values(records: Records) -> np.ndarray:
    """For each stay, the values that the reader left out, with their row, column and cause."""
    texts = np.full(len(records.stays), "", object)
    discards = records.report.discards
    if discards.empty:
        return texts
    discards = discards[discards["stay"] >= 0]
    named = discards.groupby("stay").head(MOST_DISCARDS_NAMED)
    columns = (named[name].tolist() for name in ("stay", "row", "column", "text", "cause"))
    for stay, row, column, text, cause in zip(*columns, strict=True):
        texts[stay] += f"{SEPARATOR if texts[stay] else ''}Row {row}, {column} = {text}: {cause}"
    counts = np.bincount(discards["stay"].to_numpy(int), minlength=len(texts))
    for stay in np.flatnonzero(counts > MOST_DISCARDS_NAMED):
        texts[stay] += f"{SEPARATOR}and {counts[stay] - MOST_DISCARDS_NAMED} more values left out"
    return texts
