"""What a file may hold: the templates, and the manual's tables of variables and limits."""

import math

from icu_models.readers import limits
from icu_models.variables.aliases import ALIASES, VARIANTS
from icu_models.variables.dictionary import VARIABLES
from icu_models.variables.units import units_of
from icu_models.variables.variable import Kind, Variable
from tools.reference.markdown import table

NAMES_SHOWN = 3
DOSED = "norepinephrine"  # the first of the drugs that share a long list of units
TIMELINE_ONLY = (
    "fluid_bolus",
    "fluid_input",
    "sedated",
    "infection",
    "antibiotic",
    "culture",
    "shock_onset",
    "event",
)
# Read when given, but no severity score or sepsis stage needs them.
NOT_IN_TEMPLATES = (
    *("gcs_eye", "gcs_verbal", "gcs_motor", "sao2", "base_excess", "chloride", "glucose"),
    *("calcium", "magnesium", "phosphate", "albumin", "ast", "alt", "alkaline_phosphatase"),
    *("troponin_i", "troponin_t", "hemoglobin", "ptt", "fibrinogen", "urine_daily"),
    *("date_of_birth", "zero_is_arrest"),
)


def templates() -> dict[str, list[str]]:
    usual = [name for name in VARIABLES if name not in NOT_IN_TEMPLATES]
    patient, *wide = (_header(name) for name in usual if name != "urine_hours")
    return {
        "admissions.csv": [_header(name) for name in usual if name not in TIMELINE_ONLY],
        "timeline-wide.csv": [patient, "time", *wide],
        "timeline-long.csv": [patient, "time", "variable", "value", "unit", "end_time"],
        "outcomes.csv": [patient, "died"],
    }


def _header(name: str) -> str:
    """With its unit wherever a file could mean another."""
    variable = VARIABLES[name]
    has_choice = len(variable.units) > 1 or (variable.kind is Kind.INFUSION and variable.units)
    return f"{name} ({variable.unit})" if has_choice and name != "fio2" else name


def variable_table() -> str:
    rows: list[tuple[str, ...]] = [
        (f"`{name}`", variable.label, _values(variable), _possible(variable), _other_names(name))
        for name, variable in VARIABLES.items()
    ]
    return table(("Column", "Meaning", "Units (default first)", "Possible", "Also called"), rows)


def _values(variable: Variable) -> str:
    if units := units_of(variable.name):
        if variable.name != DOSED and units == units_of(DOSED):
            return f"As `{DOSED}`"
        return ", ".join(unit.name for unit in units)
    if variable.choices:
        named = ", ".join(f"`{choice}`" for choice in variable.choices[:3])
        return named + (", ..." if len(variable.choices) > 3 else "")
    if variable.name in ("antibiotic", "culture"):
        return "yes/no, or a name"
    kind = Kind.TEXT if variable.name == "event" else variable.kind
    kind = Kind.FLAG if kind in (Kind.STATE, Kind.MARK) else kind
    return {Kind.INFUSION: "any dose, or yes/no", Kind.MEASUREMENT: ""}.get(kind, kind.value)


def _possible(variable: Variable) -> str:
    low, high = variable.possible or (0, math.inf)
    return f"{low:g} to {high:g}" if high < math.inf else ""


def _other_names(name: str) -> str:
    variants = [names[0] for (variable, _), names in VARIANTS.items() if variable == name]
    return ", ".join([*ALIASES.get(name, ())[:NAMES_SHOWN], *variants])


def limit_table() -> str:
    def size(count: int) -> str:
        return f"{count // limits.MEGABYTE:,} MB"

    rows: list[tuple[str, ...]] = [
        ("An upload", size(limits.MAX_UPLOAD_BYTES)),
        ("One table, or all archives together, unpacked", size(limits.MAX_UNPACKED_BYTES)),
        ("A workbook, unpacked", size(limits.MAX_WORKBOOK_BYTES)),
        ("One FHIR Bundle, unpacked", size(limits.MAX_BUNDLE_BYTES)),
        ("Cells of a workbook, up to its farthest one", f"{limits.MAX_WORKBOOK_CELLS:,}"),
        ("Cells of any other table", f"{limits.MAX_CELLS:,}"),
        ("Columns of a table", f"{limits.MAX_COLUMNS:,}"),
        ("Rows of a table", f"{limits.MAX_ROWS:,}"),
        ("Rows with more or fewer cells than the header", f"{limits.MAX_UNEVEN_ROWS:,}"),
        ("Files in folders and archives", f"{limits.MAX_FILES:,}"),
        ("Stays", f"{limits.MAX_STAYS:,}"),
        ("Hours of all stays together", f"{limits.MAX_HOURS:,}"),
        ("Days from admission (a row beyond is left out)", f"{limits.MAX_STAY_DAYS}"),
    ]
    return table(("What", "At most"), rows)
