"""What a user has settled about an export, saved so that it is mapped only once."""

import json
from dataclasses import asdict, dataclass, field, replace
from functools import cache, cached_property
from typing import Any

from icu_models.errors import Refusal
from icu_models.variables.answers import HIGH_FLOW, UNKNOWN, answers
from icu_models.variables.dictionary import VARIABLES
from icu_models.variables.spelling import fold
from icu_models.variables.units import find_unit, units_of
from icu_models.variables.variable import Kind

FORMAT = "icu-models mapping"
VERSION = 2  # version 1 lacks `values` and `running_total`
DATE_ORDERS = ("dmy", "mdy")
ROLES = ("time", "end_time", "variable", "value", "unit", "specimen", "status", "blood_pressure")
RANGED_KINDS = frozenset({Kind.MEASUREMENT, Kind.INFUSION, Kind.VOLUME})
UNANSWERED = "?"
_ROLE_MEANINGS = {
    "specimen": ("blood", "venous blood", "not blood"),
    "status": ("done", "cancelled", "not given", "stopped"),
}


@cache
def targets() -> dict[str, tuple[str, ...]]:
    """Everything that a column can be matched to, with the names of its units."""
    found = {}
    for name in [*VARIABLES, *ROLES]:
        ranged = name in VARIABLES and VARIABLES[name].kind in RANGED_KINDS
        for ending in ("", "_min", "_max") if ranged else ("",):
            found[name + ending] = tuple(unit.name for unit in units_of(name))
    return found


def split_target(target: str) -> tuple[str, str]:
    """The variable, and "min", "max" or ""."""
    name, _, extreme = target.rpartition("_")
    return (name, extreme) if extreme in ("min", "max") else (target, "")


def meanings_of(target: str) -> tuple[str, ...]:
    """What a word in such a column can mean. A column of numbers takes any number too."""
    name = split_target(target)[0]
    if name not in VARIABLES:
        return _ROLE_MEANINGS.get(name, ())
    if VARIABLES[name].kind in (Kind.FLAG, Kind.STATE, Kind.MARK, Kind.INFUSION):
        return ("yes", "no", *[HIGH_FLOW] * (name == "ventilated"), UNKNOWN)
    return (*VARIABLES[name].choices, UNKNOWN)


@dataclass(frozen=True)
class Match:
    """What one column, or one name in a long file, holds."""

    variable: str  # one of `targets()`, or "" for unused
    unit: str = ""
    decimal: str = ""  # "." or ",", where a number such as 1,200 leaves it open
    values: dict[str, str] = field(default_factory=dict)  # what each word or code means
    running_total: bool | None = None  # whether each volume includes those before it

    def __post_init__(self) -> None:
        if self.variable and self.variable not in targets():
            raise Refusal(f"The mapping names an unknown variable, {self.variable}. Correct it.")
        if self.unit and not find_unit(split_target(self.variable)[0], self.unit):
            known = ", ".join(targets().get(self.variable, ())) or "no unit"
            raise Refusal(f"The mapping gives {self.variable} in {self.unit}. It takes {known}.")
        if self.decimal not in ("", ".", ","):
            raise Refusal('A decimal mark in the mapping must be "." or ",".')
        if self.running_total not in (None, True, False):
            raise Refusal("In the mapping, running_total must be true or false.")
        for word, meaning in self.values.items():
            if (
                self.variable
                and meaning != UNANSWERED
                and not meaning_named(self.variable, meaning)
            ):
                choices = ", ".join(meanings_of(self.variable)) or "no values"
                raise Refusal(
                    f'The mapping says that "{word}" means "{meaning}", but {self.variable} takes'
                    f" {choices}{' or a number' * _holds_numbers(self.variable)}. Correct it."
                )

    @classmethod
    def from_json(cls, content: dict[str, Any]) -> "Match":
        """JSON's own true, false, null and numbers are meanings too."""
        spelled = {"True": "yes", "False": "no", "None": UNKNOWN, "": UNKNOWN}
        values = {w: spelled.get(str(m), str(m)) for w, m in content.get("values", {}).items()}
        return cls(**{**content, "values": values})

    def to_json(self) -> dict[str, Any]:
        given = {key: value for key, value in asdict(self).items() if value or value is False}
        return {"variable": self.variable} | given


def _holds_numbers(target: str) -> bool:
    variable = VARIABLES.get(split_target(target)[0])
    return variable is not None and variable.kind in (*RANGED_KINDS, Kind.NUMBER)


def meaning_named(target: str, text: str) -> str | None:
    """The number, or the one of `meanings_of`, that a mapping's text spells."""
    if _holds_numbers(target) and any(map(str.isdigit, text)):
        return text
    named = {fold(meaning): meaning for meaning in meanings_of(target)}
    name = split_target(target)[0]
    synonym = answers(name).get(fold(text), "") if name in VARIABLES else ""
    return named.get(fold(text)) or named.get(fold(synonym))


@dataclass(frozen=True)
class Mapping:
    """Matches by column name, which overrule what the names themselves say."""

    columns: dict[str, Match] = field(default_factory=dict)
    date_order: str | None = None
    stay_per_file: bool | None = None  # for timelines that name no patient

    def __post_init__(self) -> None:
        if self.date_order not in (None, *DATE_ORDERS):
            raise Refusal("The date order must be dmy or mdy.")
        if self.stay_per_file not in (None, True, False):
            raise Refusal("In the mapping, stay_per_file must be true or false.")

    @cached_property
    def labels(self) -> dict[str, Any]:
        """What `label_of` has found so far. A cache for all visitors would keep their words."""
        return {}

    def match(self, column: str) -> Match | None:
        if column in self.columns:
            return self.columns[column]
        wanted = column.casefold()
        return next((m for c, m in self.columns.items() if c.strip().casefold() == wanted), None)

    def with_column(
        self, column: str, variable: str, unit: str = "", decimal: str = ""
    ) -> "Mapping":
        earlier = self.match(column) or Match("")
        same = split_target(earlier.variable)[0] == split_target(variable)[0]
        match = replace(
            earlier if same else Match(""),
            variable=variable,
            unit=unit if variable else "",
            decimal=decimal or earlier.decimal,
        )
        return replace(self, columns=self.columns | {column: match})

    def amended(self, column: str, variable: str, **changes: Any) -> "Mapping":
        """With more said about a column. What was said before, such as its unit, still holds."""
        earlier = self.match(column)
        match = earlier if earlier and earlier.variable == variable else Match(variable)
        changes["values"] = match.values | changes.get("values", {})
        return replace(self, columns=self.columns | {column: replace(match, **changes)})

    def overlaid(self, later: "Mapping") -> "Mapping":
        """Everything that either settles; `later` wins where both do."""
        settled = {key: value for key, value in vars(later).items() if value is not None}
        return replace(replace(self, **settled), columns=self.columns | later.columns)

    def to_text(self) -> str:
        settled = {key: value for key, value in vars(self).items() if value is not None}
        columns = {name: match.to_json() for name, match in self.columns.items()}
        content = {"format": FORMAT, "version": VERSION} | settled | {"columns": columns}
        return json.dumps(content, indent=2, ensure_ascii=False)

    def to_bytes(self) -> bytes:
        return self.to_text().encode() + b"\n"

    @classmethod
    def from_bytes(cls, data: bytes) -> "Mapping":
        try:
            content = json.loads(data)
            if content.pop("format") != FORMAT:
                raise ValueError
            if content.pop("version") > VERSION:
                raise Refusal("This mapping comes from a newer icu-models. Upgrade to use it.")
            columns = {name: Match.from_json(m) for name, m in content.pop("columns", {}).items()}
            return cls(columns, **content)
        except Refusal:
            raise
        except json.JSONDecodeError as error:
            raise Refusal(
                f"The mapping is not valid JSON at line {error.lineno}, column {error.colno}."
                " Correct it there, or download one from the app after an upload."
            ) from None
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            raise Refusal(
                f'This is not a mapping file. It needs "format": "{FORMAT}", "version": {VERSION}'
                ' and "columns", and takes only the documented keys. Download one from the app'
                " after an upload."
            ) from None
