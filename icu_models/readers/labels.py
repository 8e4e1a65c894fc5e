"""What a column's header, or a name in a long file, says that its values are."""

import re
import unicodedata
from dataclasses import dataclass, replace
from itertools import combinations

from icu_models.readers.mapping import RANGED_KINDS, ROLES, Mapping, split_target
from icu_models.readers.preparations import preparation
from icu_models.variables.aliases import ALIASES, VARIANTS
from icu_models.variables.codes import LOINC, loinc_in
from icu_models.variables.dictionary import UNGRADED_VASOPRESSORS, VARIABLES
from icu_models.variables.outcome_names import direction, is_hospital_outcome
from icu_models.variables.row_words import role_named
from icu_models.variables.spelling import fold, words
from icu_models.variables.units import find_unit, units_of
from icu_models.variables.variable import PER_STAY_KINDS, Kind

LONGEST_HEADER = 100
PRESSURES = ("systolic_bp", "diastolic_bp", "mean_arterial_pressure", "blood_pressure")


@dataclass(frozen=True)
class Label:
    """A header, understood. `name` is a variable or a role, or empty for an unused column."""

    name: str = ""
    extreme: str = ""  # "min" or "max"
    unit: str = ""  # the name of a Unit
    strange_unit: str = ""  # written like a unit, but not one of this variable's
    variant: str = ""  # see `concepts.aliases.VARIANTS`; "units" for a column of its units
    date_order: str = ""
    rank: int = 0  # of several columns for an identifier or a time, the lowest is used

    @property
    def kind(self) -> Kind | None:
        if self.name == "blood_pressure":
            return Kind.MEASUREMENT
        return VARIABLES[self.name].kind if self.name in VARIABLES else None

    @property
    def is_charted(self) -> bool:
        """Whether it changes during a stay."""
        return self.kind is not None and self.kind not in PER_STAY_KINDS

    @property
    def is_sedative(self) -> bool:
        """Whether it is a drug's column, in which any dose above zero means sedated."""
        return (self.name, self.variant) == ("sedated", "any")

    @property
    def is_mapped(self) -> bool:
        return self.rank < 0

    @property
    def target(self) -> str:
        return f"{self.name}_{self.extreme}" if self.extreme else self.name


UNUSED = Label()

_EXTREMES = dict.fromkeys(("min", "minimum", "lowest"), "min")
_EXTREMES |= dict.fromkeys(("max", "maximum", "highest"), "max")
_TOTALS = {"runningtotal": "running total", "perentry": "per entry"}
# Words that leave the variable what it was, by its kind.
_NEUTRAL = {
    Kind.MEASUREMENT: {"serum", "plasma", "blood", "whole", "arterial", "invasive", "level"}
    | {"value", "result", "score", "count", "worst", "admission"},
    Kind.INFUSION: {"dose", "rate", "infusion", "drip", "base", "worst"},
    Kind.NUMBER: {"patient", "admission"},
    Kind.CHOICE: {"patient"},
    Kind.FLAG: {"flag", "has"},
    Kind.STATE: {"flag", "is"},
}
_TUBES = {"left", "right", "nephrostomy", "urostomy", "foley", "suprapubic", "urethral"}
_QUALIFIERS = _TUBES.union(_EXTREMES, *_NEUTRAL.values(), {"cuff", "unit", "units", "cumulative"})
_CUFF = re.compile(r"\b(non ?invasive|nibp|nbp)\b")
_FIRST_DAY = re.compile(r"\b((first )?24 ?(h|hrs?|hours?)|day ?1|d1|first day)\b")
_GLUED_EXTREME = re.compile(r"\b(hr|rr|sbp|dbp|map|gcs|temp|wbc|bun|na|k|ph)(min|max)\b")
_BRACKETS = re.compile(r"[(\[]((?:[^()\[\]]|\([^()]*\))*)[)\]]")
_COPY_NUMBER = re.compile(r" #\d+$")
_LETTER = re.compile(r"[^\W\d_]")
_LIKE_A_UNIT = re.compile(r"[/%°^]|^([mµμunk]?(g|l|mol|eq|pa|m)|cmh2o|i?u|units?|st|k)$", re.I)
_DATE_FORMAT = re.compile(r"(dd|mm|yy|hh|ss|utc|local|iso)+")
_HARMLESS_NOTE = re.compile(
    r"yn|yesno|01|10|truefalse|(1(yes|died|dead)|0(no|alive))+|mf|fm|malefemale|femalemale"
    r"|315|1[456]|points?|ratio|units?|text"
)


def _index() -> tuple[dict[str, Label], dict[frozenset[str], Label]]:
    known = [(name, "", (name, *ALIASES[name])) for name in ROLES]
    known += [(v.name, "", (v.name, *v.aliases, v.label)) for v in VARIABLES.values()]
    known += [(name, variant, names) for (name, variant), names in VARIANTS.items()]
    joined: dict[str, Label] = {}
    unordered: dict[frozenset[str], Label] = {}
    for name, variant, spellings in known:
        for rank, spelling in enumerate(spellings):
            parts = words(spelling)
            implied = find_unit(name, parts[0]) if name == "time" and parts != ["hour"] else None
            label = Label(name, unit=implied.name if implied else "", variant=variant, rank=rank)
            joined.setdefault("".join(parts), label)
            if name not in ("pao2_fio2", "blood_pressure"):  # a ratio has an order
                unordered.setdefault(frozenset(parts), label)
    return joined, unordered


_JOINED, _UNORDERED = _index()


def label_of(header: str, mapping: Mapping) -> Label:
    """The mapping's word on a header, or else the header's own."""
    if header not in mapping.labels:
        mapping.labels[header] = _label(header, mapping)
    return mapping.labels[header]


def _label(header: str, mapping: Mapping) -> Label:
    own = _parse(header)
    match = mapping.match(header)
    if match is None:
        return own
    name, extreme = split_target(match.variable)
    variant = direction(fold(header)) if name == "died" else ""
    label = replace(
        own if own.name == name else Label(name, variant=variant), extreme=extreme, rank=-1
    )
    if unit := match.unit and find_unit(name, match.unit):
        return replace(label, unit=unit.name, strange_unit="")
    if own.name != name:
        for note in _BRACKETS.findall(header):
            label = _with_unit(label, note) or label
    return label


def _parse(header: str) -> Label:
    if code := loinc_in(header):
        name, variant = LOINC.get(code, ("", ""))
        return Label(name, variant=variant)
    if len(header) > LONGEST_HEADER or not _LETTER.search(header):
        return UNUSED
    text = unicodedata.normalize("NFKC", _COPY_NUMBER.sub("", header))
    text = re.sub(r"(?i)\b(ca|mg) ?(\+\+|2\+)", r"ionised \1", text)
    text = re.sub(r"(?i)/ ?min\b", "/min" if re.search(r"(?i)g ?/", text) else " per min", text)
    label = _without_notes(words(_BRACKETS.sub(" ", text)))
    for note in _BRACKETS.findall(text):
        if label.name:
            label = _with_note(label, note)
    # In "BP (systolic)" and "urine (24 h)" the brackets are part of the name.
    label = label if label.name else _without_notes(words(text))
    if not label.name and (bag := preparation(header)):
        return Label(bag.drug, "", bag.unit, bag.strange_unit, "salt" * bag.as_salt)
    return label


def _without_notes(parts: list[str]) -> Label:
    """A name, perhaps followed by a unit: `temp_f`, `creatinine, mg/dL`."""
    if (label := _qualified(parts)).name:
        return label
    for cut in range(len(parts) - 1, max(len(parts) - 6, 0), -1):
        label = _qualified(parts[:cut])
        if label.name and (with_unit := _with_unit(label, " ".join(parts[cut:]))):
            return with_unit
    return UNUSED


def _named(parts: list[str]) -> Label:
    joined = "".join(parts)
    label = _JOINED.get(joined) or _UNORDERED.get(frozenset(parts), UNUSED)
    if not label.name and is_hospital_outcome(joined):
        return Label("died", variant=direction(joined), rank=1)
    if not label.name and (role := role_named(parts)):
        return Label(role, rank=1)
    return label


def _qualified(parts: list[str]) -> Label:
    """A name among words such as `lowest` and `serum`."""
    if (label := _named(parts)).name:
        return label
    text, first_day = _FIRST_DAY.subn(" ", _CUFF.sub("cuff", " ".join(parts)))
    parts = _GLUED_EXTREME.sub(r"\1 \2", text).split()
    qualifiers = [part for part in parts if part in _QUALIFIERS]
    # In "lowest mean arterial pressure", "arterial" is part of the name.
    for in_name in (kept for size in range(3) for kept in combinations(qualifiers, size)):
        extra = [part for part in qualifiers if part not in in_name]
        label = _named([part for part in parts if part not in extra])
        if first_day and label.kind not in (Kind.MEASUREMENT, Kind.INFUSION, Kind.STATE):
            continue
        if (label := _with_words(label, extra)).name:
            return label
    return UNUSED


def _with_words(label: Label, parts: list[str]) -> Label:
    for part in parts:
        if part in _EXTREMES and label.kind in RANGED_KINDS:
            label = replace(label, extreme=_EXTREMES[part])
        elif part == "cuff" and label.name in PRESSURES:
            label = replace(label, variant="cuff")
        elif part == "cumulative" and label.kind is Kind.VOLUME:
            label = replace(label, variant="running total")
        elif part in _TUBES and label.name == "urine_output":
            label = replace(label, variant=label.variant or "one tube")
        elif part in ("unit", "units") and label.kind and units_of(label.name):
            label = replace(label, variant="units")
        elif label.kind is None or part not in _NEUTRAL.get(label.kind, ()):
            return UNUSED
    return label


def _with_unit(label: Label, text: str) -> Label | None:
    if label.is_sedative and find_unit("norepinephrine", text):
        return label  # any infusion's unit will do
    unit = find_unit(label.name, text, urea=label.variant == "urea")
    return replace(label, unit=unit.name) if unit else None


def _with_note(label: Label, note: str) -> Label:
    """The label after one pair of brackets. What cannot be understood may change the meaning."""
    folded = fold(note)
    if folded in _EXTREMES and label.kind in RANGED_KINDS:
        return replace(label, extreme=_EXTREMES[folded])
    if folded in _TOTALS and label.kind is Kind.VOLUME:
        return replace(label, variant=_TOTALS[folded])
    if with_unit := _with_unit(label, note) or _with_unit(label, note.replace(" per min", "/min")):
        return with_unit
    if label.name in ("time", "end_time") or label.kind is Kind.MOMENT:
        order = {"ddmm": "dmy", "mmdd": "mdy"}.get(folded[:4], "")
        return replace(label, date_order=order) if _DATE_FORMAT.fullmatch(folded) else UNUSED
    if not folded or (_HARMLESS_NOTE.fullmatch(folded) and not units_of(label.name)):
        return label
    return _with_remark(label, note)


def _with_remark(label: Label, note: str) -> Label:
    if (other := _named(words(note))).name == label.name:
        return replace(label, variant=other.variant if other.name == "bun" else label.variant)
    if "," in note:
        first, rest = note.split(",", 1)
        label = _with_note(label, first)
        return _with_note(label, rest) if label.name else UNUSED
    if label.name in UNGRADED_VASOPRESSORS:
        return label  # in any unit, the drug is running
    if units_of(label.name) and _LIKE_A_UNIT.search(note.replace(" per ", "/").strip()):
        return replace(label, strange_unit=note.strip())
    if label.kind is Kind.MEASUREMENT and _FIRST_DAY.fullmatch(" ".join(words(note))):
        return label
    return _with_words(label, _CUFF.sub("cuff", " ".join(words(note))).split())
