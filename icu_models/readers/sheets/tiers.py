"""A header that takes several rows: groups above the names, and units below them."""

import re

from icu_models.readers.labels import label_of
from icu_models.readers.mapping import Mapping
from icu_models.variables.answers import is_missing
from icu_models.variables.row_words import NOT_BLOOD
from icu_models.variables.spelling import fold, words
from icu_models.variables.units import find_unit, units_of
from icu_models.variables.variable import Kind

NUMBER = re.compile(r"-?\d[\d.,]*")
_EXTREME = re.compile(r"(?i)min(imum)?\.?|max(imum)?\.?|lowest|highest")
_OTHER_SPECIMENS = NOT_BLOOD | {"venous", "vbg", "capillary"}
_NOT_THE_FIRST_DAY_S_VALUE = re.compile(
    r"\b(points|sub ?scores?|discharge|pre ?(icu|op\w*|morbid|hospital|admission)"
    r"|(day|d) ?([2-9]|[1-9]\d)|(48|72|96) ?h\w*)\b"
)


def padded(row: list[str], width: int) -> list[str]:
    return (row + [""] * width)[:width]


def filled_right(row: list[str]) -> list[str]:
    filled = [""]
    for text in row:
        filled.append(text or filled[-1])
    return filled[1:]


def with_groups(names: list[str], above: list[str], mapping: Mapping) -> list[str]:
    """The row above the best row of names, unless it is a title."""
    above = padded(above, len(names))
    return _stacked(above, names, mapping) if any(above[1:]) else names


def with_names(groups: list[str], below: list[str], mapping: Mapping) -> list[str] | None:
    """The row below the best row of names, if it divides merged cells."""
    if not any(below) or any(NUMBER.match(text) for text in below):
        return None
    if all(_EXTREME.fullmatch(text) for text in below if text):
        return _stacked(groups, below, mapping)
    merged = [
        i for i, name in enumerate(below) if name and groups[i] in ("", *groups[max(i - 1, 0) : i])
    ]
    headers = _stacked(groups, below, mapping)
    named = (text for i in merged if not is_missing(below[i]) for text in (headers[i], below[i]))
    known = any(label_of(text, mapping).kind for text in named)
    return headers if known else None


def _stacked(upper: list[str], lower: list[str], mapping: Mapping) -> list[str]:
    return [
        _under(group, name, mapping) if name and group not in ("", name) else name or own
        for own, group, name in zip(upper, filled_right(upper), lower, strict=True)
    ]


def _under(group: str, name: str, mapping: Mapping) -> str:
    """A group is kept where it changes the meaning: a venous pH, a cuff's systolic, a minimum."""
    alone = label_of(name, mapping)
    is_test = alone.kind is Kind.MEASUREMENT and "urine" not in alone.name
    if is_test and _OTHER_SPECIMENS & set(words(group)):
        return f"{group} {name}"
    if alone.is_charted and not alone.is_mapped and _is_another_time_or_scale(group):
        return f"{group} {name}"
    whole = f"{group} ({name})"
    both = label_of(whole, mapping)
    says_more = (both.target, both.variant) != (alone.target, alone.variant)
    is_known = both.name and says_more and not (both.strange_unit and alone.name)
    return whole if (is_known and not alone.is_mapped) or _EXTREME.fullmatch(name) else name


def _is_another_time_or_scale(group: str) -> bool:
    return _NOT_THE_FIRST_DAY_S_VALUE.search(" ".join(words(group))) is not None


def with_units(headers: list[str], below: list[str], mapping: Mapping) -> list[str] | None:
    names = [label_of(header, mapping).name for header in headers]
    units = [
        text.strip("()[]") if units_of(name) and fold(text) else ""
        for name, text in zip(names, below, strict=True)
    ]
    known = sum(bool(find_unit(name, unit)) for name, unit in zip(names, units, strict=True))
    if any(map(NUMBER.fullmatch, units)) or known * 2 <= sum(map(bool, units)):
        return None
    return [f"{h} ({unit})" if unit else h for h, unit in zip(headers, units, strict=True)]
