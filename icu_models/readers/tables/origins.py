"""Which tube, pump or cuff an entry names: equal entries from two of them are no repeat."""

import re

import numpy as np
import pandas as pd

from icu_models.readers.fields.field import Field
from icu_models.readers.tables.table import Table
from icu_models.variables.answers import is_missing
from icu_models.variables.spelling import fold, words

_HEADER_WORDS = {
    *("source", "origin", "site", "side", "location", "route", "device", "tube", "drain"),
    *("catheter", "pump", "line", "lumen", "channel", "syringe", "bag"),
}
_NAMES_ONE = (
    r"(?i)\b(left|right|pump|syringe|lumen|bag|tube|drain|stent|idc|spc)\b"
    r"|nephrost|urost|foley|cath|void|suprapubic|conduit|urethr|bladder"
)
_A_CUFF = r"(?i)^(\w+ )?(cuff|ni?bp|non.?invasive)$"


def origins(table: Table, field: Field) -> dict[str, np.ndarray]:
    """The `origin` of each cell, 0 where none is named. Nothing, if the field names none."""
    named = field.label.is_mapped or re.search(_NAMES_ONE, field.column)
    origin = np.full(len(field.rows), _numbered([field.column if named else ""])[0])
    read = {each.column for each in table.fields if each.name != "event"}
    read |= {table.keys.get(role, "") for role in ("patient_id", "stay_id", "variable", "value")}
    read |= {each.column for times in table.times.values() for each in times.fields}
    for header in table.sheet.columns.keys() - read:
        cells = table.sheet.columns[header].take(field.rows)
        telling = bool(_HEADER_WORDS.intersection(words(header))) and "file" not in words(header)
        if cells.is_numeric and not telling:
            continue
        if (names := cells.matching(_NAMES_ONE) | telling).any():
            texts = [text if one else "" for text, one in zip(cells.texts, names, strict=True)]
            origin += _numbered(texts)[cells.codes]
    return {"origin": origin} if origin.any() else {}


def cuffs(table: Table, field: Field) -> dict[str, np.ndarray]:
    """Which pressures of a long table a further column, such as `Method`, marks as a cuff's."""
    cuff = np.zeros(len(field.rows), dtype=bool)
    for header in table.unused if table.is_long else ():
        if not (cells := table.sheet.columns[header]).is_numeric:
            cuff |= cells.matching(_A_CUFF)[cells.codes[field.rows]]
    return {"cuff": cuff} if cuff.any() else {}


def _numbered(texts: list[str]) -> np.ndarray:
    """A number for each text, the same in every file, and 0 for none."""
    folded = np.array(["" if is_missing(text) else fold(text) for text in texts], object)
    return np.where(folded == "", 0, pd.util.hash_array(folded) >> 24).astype(float)
