"""A sheet understood: who each row is about, when, and which variables it holds."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from dataclasses import field as default

import numpy as np

from icu_models.readers.fields.field import Field
from icu_models.readers.fields.times import Times, read_times
from icu_models.readers.labels import PRESSURES, UNUSED, Label, label_of
from icu_models.readers.mapping import Mapping
from icu_models.readers.sheets.cells import Cells
from icu_models.readers.sheets.sheet import Sheet
from icu_models.variables.answers import is_missing
from icu_models.variables.codes import LOINC, loinc_in
from icu_models.variables.spelling import words
from icu_models.variables.units import find_unit
from icu_models.variables.variable import Kind

_SINGLE = ("patient_id", "stay_id", "variable", "value", "unit")
_QUALIFYING = ("specimen", "status")  # see `rows`
_PRESSURE = re.compile(
    r"(\d{1,3}) ?/ ?(\d{1,3}) ?(?:mm ?hg)? ?(?:[(/] ?(\d{1,3}) ?\)?)? ?(?:mm ?hg)?", re.I
)


@dataclass(eq=False)
class Table:
    sheet: Sheet
    keys: dict[str, str]  # role or identifier -> header
    fields: list[Field]
    times: dict[str, Times]  # "time", "end_time", and variables that are dates and times
    unused: list[str]  # headers
    unused_names: list[str]  # in a long file
    unread: list[Field]  # reported, but of no variable
    stay: np.ndarray = default(init=False)  # for each row, once placed; -1 for none
    shared: list[tuple[int, int]] = default(default_factory=list)  # a stay, and one with its row
    roles: dict[str, str] = default(default_factory=dict)  # of further headers

    @property
    def is_timed(self) -> bool:
        return "time" in self.times

    @property
    def is_long(self) -> bool:
        return "variable" in self.keys

    @property
    def is_stay_per_row(self) -> bool:
        return not (self.is_timed or self.is_long)

    @property
    def names(self) -> set[str]:
        return {field.name for field in self.fields} | self.times.keys() - {"time", "end_time"}

    @property
    def stay_count(self) -> int:
        """As far as the identifiers alone tell."""
        counts = [len(ids.distinct) for ids in map(self.key, ("patient_id", "stay_id")) if ids]
        return max(counts, default=len(self.sheet) if self.is_stay_per_row else 1)

    def key(self, role: str) -> Cells | None:
        return self.sheet.columns[self.keys[role]] if role in self.keys else None

    def set_aside(self, field: Field) -> None:
        """The field's column is the user's own after all."""
        self.fields.remove(field)
        (self.unused if field.column in self.sheet.columns else self.unused_names).append(
            field.column
        )

    def drop(self, rows: np.ndarray, cause: str, among: Callable[[Field], bool]) -> None:
        """Report some rows of some fields, and go on as if they had never been written."""
        for place, field in enumerate(self.fields):
            if among(field) and (unwanted := rows[field.rows]).any():
                dropped = field.only(np.flatnonzero(unwanted))
                dropped.report(np.ones(len(dropped.rows), dtype=bool), cause)
                self.unread.append(dropped)
                self.fields[place] = field.only(np.flatnonzero(~unwanted))


def understand(sheet: Sheet, mapping: Mapping) -> Table:
    labels = {header: label_of(header, mapping) for header in sheet.columns}
    keys: dict[str, str] = {}
    for header in sorted(labels, key=lambda h: (not sheet.columns[h].filled.any(), labels[h].rank)):
        if labels[header].name in _SINGLE:
            keys.setdefault(labels[header].name, header)
    fields = _wide_fields(sheet, labels, keys)
    unused_names: list[str] = []
    if _is_long(sheet, labels, keys, mapping):
        long_fields, unused_names = _long_fields(sheet, keys, mapping)
        fields += long_fields
    dated: dict[str, list[Field]] = {}
    for each in fields:
        if each.label.kind is Kind.MOMENT or each.name in ("time", "end_time"):
            dated.setdefault(each.name, []).append(each)
    ages = [len(each.rows) for each in fields if each.name == "age"]
    # Beside a full column of ages, a date of birth can only raise needless questions.
    spare = dated.pop("date_of_birth", []) if len(sheet) in ages else []
    roles = {each.column: each.name for each in spare}
    fields = [each for each in fields if each not in spare]
    times = read_times(dated, mapping) if dated else {}
    if "time" not in times:
        times.pop("end_time", None)
    fields = [part for each in fields if each.name not in dated for part in _pressures(each)]
    used = {each.column for each in [*fields, *(f for t in times.values() for f in t.fields)]}
    used |= {*keys.values(), *(h for h, label in labels.items() if label.variant == "units")}
    roles |= {each.column: each.name for each in dated.get("date_of_birth", ())}
    unused = [header for header in sheet.columns if header not in used | roles.keys()]
    unread = [each for each in fields if each.name == "blood_pressure"]
    for each in unread:
        missing = np.array([is_missing(text) for text in each.cells.texts], dtype=bool)
        each.report(~missing[each.cells.codes], "not written as 120/80")
    fields = [each for each in fields if each not in unread]
    return Table(sheet, keys, fields, times, unused, unused_names, unread, roles=roles)


def _wide_fields(sheet: Sheet, labels: dict[str, Label], keys: dict[str, str]) -> list[Field]:
    units = {label.name: header for header, label in labels.items() if label.variant == "units"}
    if "unit" in keys and "value" not in keys:
        texts = sheet.columns[keys["unit"]].texts[:20]
        measured = {label.name for label in labels.values() if label.kind is Kind.MEASUREMENT
                    or label.kind is Kind.INFUSION}  # fmt: skip
        header = keys.pop("unit")
        for name in measured:
            if all(find_unit(name, text) for text in texts if text) and any(texts):
                units[name] = keys["unit"] = header
    return [
        Field.of(
            sheet,
            header,
            label,
            sheet.columns[header],
            sheet.columns.get(units.get(label.name, "")),
        )
        for header, label in labels.items()
        if label.name and label.name not in _SINGLE + _QUALIFYING and label.variant != "units"
    ]


def _is_long(
    sheet: Sheet, labels: dict[str, Label], keys: dict[str, str], mapping: Mapping
) -> bool:
    """Whether there is a column of values and one of their names, whatever that is called."""
    if "value" in keys and (coded := _column_of_codes(sheet)):
        keys["variable"] = coded
    elif "value" in keys and not (keys.get("variable") and labels[keys["variable"]].rank <= 0):
        known = {
            header: sum(bool(label_of(t, mapping).kind) for t in cells.texts[:300] if t != "NA")
            for header, cells in sheet.columns.items()
            if not cells.is_numeric
            and (labels[header].name == "variable" or (labels[header] == UNUSED))
        }
        if any(known.values()):
            keys["variable"] = max(known, key=lambda header: known[header])
        elif any(label.kind is Kind.MEASUREMENT for label in labels.values()):
            keys.pop("variable", None)
    if "value" in keys and "variable" in keys:
        return True
    if "value" in keys:
        keys.pop("unit", None)
    keys.pop("value", None)
    keys.pop("variable", None)
    return False


def _column_of_codes(sheet: Sheet) -> str | None:
    """LOINC codes outrank the names beside them, if every row has one."""
    for header, cells in sheet.columns.items():
        texts = [] if cells.is_numeric else cells.distinct[:300].to_pylist()
        if all(map(loinc_in, texts)) and any(loinc_in(text) in LOINC for text in texts):
            return header
    return None


def _long_fields(
    sheet: Sheet, keys: dict[str, str], mapping: Mapping
) -> tuple[list[Field], list[str]]:
    names, values = sheet.columns[keys["variable"]], sheet.columns[keys["value"]]
    units = sheet.columns.get(keys.get("unit", ""))
    # NumPy sorts small integers in one pass.
    order = np.argsort(names.codes.astype(np.min_scalar_type(len(names.distinct))), kind="stable")
    ends = np.cumsum(np.bincount(names.codes, minlength=len(names.distinct)))
    of_drugs = bool({"drug", "medication"} & set(words(keys["variable"])))
    fields, unused = [], []
    for name, rows in zip(names.texts, np.split(order, ends)[:-1], strict=True):
        label = label_of(name, mapping)
        # Potassium in a list of drugs is a dose, not a blood test.
        is_dose = of_drugs and label.kind is Kind.MEASUREMENT and not label.is_mapped
        if label.kind and label.name not in _SINGLE and label.variant != "units" and not is_dose:
            fields.append(Field.of(sheet, name, label, values, units, among=rows))
        elif len(rows):
            unused.append(name or "(no name)")
    return fields, unused


def _pressures(field: Field) -> list[Field]:
    """120/80, or 120/80 (93), as a field for each pressure, and one for the other cells."""
    if field.name not in ("blood_pressure", "systolic_bp") or field.cells.is_numeric:
        return [field]
    matches = filter(None, map(_PRESSURE.fullmatch, field.cells.texts))
    pairs = {match[0]: match for match in matches if int(match[1]) > int(match[2])}
    if not pairs:
        return [field]
    parts = []
    for place, name in enumerate((*PRESSURES[:3], field.name), start=1):
        own = {text: (*match.groups(""), "")[place - 1] for text, match in pairs.items()}
        texts = [own.get(text, text if place == 4 else "") for text in field.cells.texts]
        cells = Cells.from_objects(texts).take(field.cells.codes)
        if cells.filled.any():
            parts.append(
                field.part(np.flatnonzero(cells.filled), replace(field.label, name=name), cells)
            )
    return parts
