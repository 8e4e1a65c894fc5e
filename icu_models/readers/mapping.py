"""What a user has settled about an export, saved so that it is mapped only once."""

import json
from dataclasses import asdict, dataclass, field, replace

from icu_models.errors import Refusal
from icu_models.variables.dictionary import VARIABLES
from icu_models.variables.units import find_unit, units_of
from icu_models.variables.variable import Kind

FORMAT = "icu-models mapping"
VERSION = 1
DATE_ORDERS = ("dmy", "mdy")
ROLES = ("time", "end_time", "variable", "value", "unit", "specimen", "blood_pressure")
RANGED_KINDS = frozenset({Kind.MEASUREMENT, Kind.INFUSION, Kind.VOLUME})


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


@dataclass(frozen=True)
class Match:
    """What one column, or one name in a long file, holds."""

    variable: str  # one of `targets()`, or "" for unused
    unit: str = ""
    decimal: str = ""  # "." or ",", where a number such as 1,200 leaves it open

    def __post_init__(self) -> None:
        if self.variable and self.variable not in targets():
            raise Refusal(f"The mapping names an unknown variable, {self.variable}. Correct it.")
        if self.unit and not find_unit(split_target(self.variable)[0], self.unit):
            known = ", ".join(targets().get(self.variable, ())) or "no unit"
            raise Refusal(f"The mapping gives {self.variable} in {self.unit}. It takes {known}.")
        if self.decimal not in ("", ".", ","):
            raise Refusal('A decimal mark in the mapping must be "." or ",".')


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

    def match(self, column: str) -> Match | None:
        if column in self.columns:
            return self.columns[column]
        wanted = column.casefold()
        return next((m for c, m in self.columns.items() if c.strip().casefold() == wanted), None)

    def with_column(
        self, column: str, variable: str, unit: str = "", decimal: str = ""
    ) -> "Mapping":
        earlier = self.match(column) or Match("")
        match = Match(variable, unit if variable else "", decimal or earlier.decimal)
        return replace(self, columns=self.columns | {column: match})

    def to_bytes(self) -> bytes:
        content = {"format": FORMAT, "version": VERSION, **asdict(self)}
        return json.dumps(content, indent=2, ensure_ascii=False).encode() + b"\n"

    @classmethod
    def from_bytes(cls, data: bytes) -> "Mapping":
        try:
            content = json.loads(data)
            if content.pop("format") != FORMAT:
                raise ValueError
            if content.pop("version") > VERSION:
                raise Refusal("This mapping comes from a newer icu-models. Upgrade to use it.")
            columns = {name: Match(**match) for name, match in content.pop("columns", {}).items()}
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
