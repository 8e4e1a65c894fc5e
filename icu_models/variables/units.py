"""Every unit that a file may give a variable, and how people spell it."""

import re
from functools import cache

from icu_models.variables.dictionary import VARIABLES
from icu_models.variables.spelling import fold
from icu_models.variables.variable import Unit

YES_OR_NO = Unit("yes/no", needs="concentration")
CLOCK = Unit("time of day")

_NO_DOSE = (Unit("mL/h", needs="concentration"), YES_OR_NO)
_DOSES = (
    Unit("µg/min", needs="weight"),
    Unit("mg/h", 1000 / 60, needs="weight"),
    Unit("µg/h", 1 / 60, needs="weight"),
    Unit("mg/min", 1000, needs="weight"),
    Unit("µg/kg/h", 1 / 60),
    Unit("mg/kg/h", 1000 / 60),
    Unit("mg/kg/min", 1000),
    Unit("ng/kg/min", 0.001),
    Unit("mg", 1000 / 60, needs="duration"),
    Unit("µg", 1 / 60, needs="duration"),
    *_NO_DOSE,
)
_TIMES = (Unit("h"), Unit("min", 1 / 60), Unit("days", 24), Unit("s", 1 / 3600), CLOCK)
_URINE = (
    Unit("mL/day"),
    Unit("L/day", 1000),
    Unit("mL/h", needs="interval"),
    Unit("mL/kg/h", needs="interval"),
)
_MONOVALENT = ("sodium", "potassium", "chloride", "bicarbonate", "base_excess", "lactate")

# Units that files use, beside the dictionary's own, which the form offers.
_FURTHER: dict[str, tuple[Unit, ...]] = {
    **dict.fromkeys(("norepinephrine", "epinephrine", "dopamine", "dobutamine"), _DOSES),
    **dict.fromkeys(("phenylephrine", "metaraminol", "angiotensin_ii", "other_inotrope"), _DOSES),
    "vasopressin": (Unit("units/h", 1 / 60), Unit("milliunits/min", 0.001), *_NO_DOSE),
    **dict.fromkeys(_MONOVALENT, (Unit("mEq/L"),)),
    **dict.fromkeys(("spo2", "sao2"), (Unit("fraction", 100),)),
    "age": (Unit("months", 1 / 12), Unit("weeks", 7 / 365.25), Unit("days", 1 / 365.25)),
    "creatinine": (Unit("mg/L", 0.1), Unit("mmol/L", 1000 / 88.4, si_cuts=True)),
    "bilirubin": (Unit("mg/L", 0.1),),
    "calcium": (Unit("mEq/L", 2.004),),
    "magnesium": (Unit("mEq/L", 1.2155),),
    **dict.fromkeys(("ast", "alt", "alkaline_phosphatase"), (Unit("µkat/L", 60),)),
    "hemoglobin": (Unit("mmol/L", 1.611),),
    **dict.fromkeys(("urine_output", "urine_daily"), _URINE),
    "fluid_input": (Unit("mL/h", needs="interval"),),
    "blood_pressure": (Unit("mmHg"),),
    "time": _TIMES,
    "end_time": _TIMES,
}

_SPELLINGS = {
    "/min": "per min, per minute, 1/min, bpm, b/min, beats/min, beats per minute, breaths/min,"
    " breaths per minute, beats per min, breaths per min, br/min, insp/min, rpm, cpm",
    "mmHg": "torr",
    "°C": "deg C, degrees C, Celsius, degrees Celsius, Cel, ºC, centigrade",
    "°F": "deg F, degrees F, Fahrenheit, degrees Fahrenheit, ºF",
    "%": "pct",
    "fraction": "0-1, ratio, 1",
    "L/L": "fraction, ratio, 1",
    "10⁹/L": "x10^9/L, 10e9/L, x10e9/L, G/L, giga/L, /nL, K/µL, K/mcL, K/mm3, K/cumm, K, 10^3/µL,"
    " x10^3/µL, 10e3/µL, x10e3/µL, 10^3/mcL, x10^3/mcL, 10^3/mm3, x10^3/mm3, thou/µL, thou/mm3,"
    " 1000/µL, x1000/µL, 1000/mm3, x1000/mm3, 10^9 cells/L, x10^9 cells/L,"
    " /L",  # an export that drops the multiplier: a true count per litre is then impossible
    "/µL": "per µL, cells/µL, /mcL, cells/mcL, /mm3, per mm3, cells/mm3, /cumm, 10^6/L",
    "mL": "cc, mls, millilitres, milliliters",
    "L": "litre, litres, liter, liters",
    "mL/day": "mL/d, mL/24h, mL/24hr, mL per day, cc/day",
    "L/day": "L/d, L/24h",
    "mL/h": "mL/hr, mL/hour, mls/hr, cc/h, cc/hr",
    "mL/kg/h": "mL/kg/hr, cc/kg/h, cc/kg/hr",
    "µmol/L": "micromol/L, mcmol/L, µM, µmol",
    "mmol/L": "mM",
    "mg/dL": "mg%, mg/100mL",
    "urea mmol/L": "mmol/L, mM",
    "g/dL": "gm/dL, g%",
    "U/L": "IU/L, UI/L",
    "ng/mL": "µg/L",
    "ng/L": "pg/mL",
    "µg/kg/min": "mcg/kg/min, microg/kg/min, micrograms/kg/min, µg/kg/minute, mcg/kg/minute, γ,"
    " µg/min/kg",
    "µg/min": "mcg/min, microg/min, micrograms/min, mcg/minute",
    "µg/h": "µg/hr, mcg/h, mcg/hr, mcg/hour",
    "µg/kg/h": "µg/kg/hr, mcg/kg/h, mcg/kg/hr, mcg/kg/hour",
    "ng/kg/min": "ng/kg/minute, nanograms/kg/min",
    "units/min": "unit/min, U/min, IU/min, UI/min, units/minute",
    "units/h": "units/hr, units/hour, unit/h, unit/hr, unit/hour, U/h, U/hr, IU/h, IU/hr, UI/h",
    "milliunits/min": "mU/min, mIU/min",
    "mg/h": "mg/hr, mg/hour",
    "mg/kg/h": "mg/kg/hr",
    "yes/no": "y/n, 0/1, 1/0",
    "years": "year, y, yr, yrs, yo, years old, ans, a",
    "months": "month, mo, mos",
    "weeks": "week, wk, wks",
    "days": "day, d",
    "h": "hr, hrs, hour, hours, hours since admission, hours since ICU admission",
    "min": "mins, minute, minutes",
    "s": "sec, secs, seconds",
    "kg": "kgs, kilograms",
    "lb": "lbs, pounds, [lb_av]",
}


def units_of(name: str) -> tuple[Unit, ...]:
    """The default unit first."""
    return (VARIABLES[name].units if name in VARIABLES else ()) + _FURTHER.get(name, ())


def find_unit(name: str, text: str, *, urea: bool = False) -> Unit | None:
    """The unit that `text` spells. Under the name urea, mg/dL weighs the whole molecule."""
    unit = _spelled(name).get(fold(text)) or _spelled(name).get(fold(_abbreviated(text)))
    if urea and (unit is None or unit.name == "mg/dL"):
        return _spelled(name).get(fold("urea " + (unit.name if unit else text)))
    return unit


_ABBREVIATIONS = {
    r"/\1": r"[ .·*]+(kg|min|h)\^?[-−⁻][1¹]",
    "": r"\{[^{}]*\}|(?<=[a-z])-1\b",  # UCUM's remarks, and its way to write "per"
    "/h": r"(/ ?|\bp[ae]r )(u|uur|hrs?|hour|heure|std|stunde|h?ora)\.?$",
    "/min": r"(/ ?|\bp[ae]r )(mn|minute?|minuut|minuto)$",
    "µg/kg/min": r"^gammas?$",
    "µg": r"\b(mcg|mi[ck]rog(ram\w*)?|gamma)\b",
    "mg": r"\bmilligram\w*",
}


def _abbreviated(text: str) -> str:
    for short, pattern in _ABBREVIATIONS.items():
        text = re.sub(pattern, short, text, flags=re.I)
    return text


@cache
def _spelled(name: str) -> dict[str, Unit]:
    return {
        fold(spelling): unit
        for unit in units_of(name)
        for spelling in f"{unit.name}, {_SPELLINGS.get(unit.name, unit.name)}".split(", ")
    }
