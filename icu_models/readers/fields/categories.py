"""Fields of words: yes and no, choices, and free text."""

import re

import numpy as np

from icu_models.readers.fields.field import Field
from icu_models.readers.fields.numerals import parse_numerals
from icu_models.variables.answers import NO, STOPPED, YES, answers, is_missing
from icu_models.variables.dictionary import VARIABLES
from icu_models.variables.spelling import fold
from icu_models.variables.variable import Kind

_DIGIT = re.compile(r"([0-9])([.,]0*)?")
# PhysioNet's challenge files code male as 1. Elsewhere 0 and 1 could be either.
_CHALLENGE_HEADERS = {"recordid", "iculos", "sepsislabel", "icutype", "hospadmtime", "unit1"}


def read_words(field: Field) -> None:
    texts, codes = field.cells.texts, field.cells.codes
    missing = np.array([is_missing(text) for text in texts], dtype=bool)
    if field.label.kind is Kind.TEXT or field.name == "event":
        field.values = np.where(missing, np.nan, np.array(texts, dtype=object))[codes]
        return
    choices, keys = VARIABLES[field.name].choices, list(map(_key, texts))
    known = answers(field.name) | _digits(field, keys)
    if field.label.variant == "opposite":
        known |= {key: float(not known[key]) for key in known.keys() & {*YES, *NO, "0", "1"}}
    if field.label.is_sedative:
        doses = zip(keys, parse_numerals(field.cells).value.tolist(), strict=True)
        known |= {key: float(dose > 0) for key, dose in doses if dose >= 0}
    if field.name in ("antibiotic", "culture"):
        # A name, a dose or a result says that one was given or taken.
        known |= {key: 1.0 for key, absent in zip(keys, missing, strict=True) if not absent}
        known |= dict.fromkeys((NO | STOPPED | {"0"}) - {"negative", "neg"}, 0.0)
    meanings = np.array([known.get(key, np.nan) for key in keys], object if choices else float)
    field.values = meanings[codes]
    field.report(~field.present & ~missing[codes], _expected(choices))
    if field.name == "died" and "1" in keys and re.search("outcome|status", fold(field.column)):
        field.note("was read with 1 as death.")


def _key(text: str) -> str:
    if digit := _DIGIT.fullmatch(text):
        return digit[1]
    return text if re.fullmatch(r"[\W\d]+", text) else fold(text)  # -1 is not 1


def _digits(field: Field, keys: list[str]) -> dict[str, float | str]:
    """1 is yes, unless the column is a scale or codes no and yes as 1 and 2."""
    if field.name == "sex" and _CHALLENGE_HEADERS & set(map(fold, field.sheet.columns)):
        return {"0": "female", "1": "male"}
    digits = {key for key in keys if re.fullmatch(r"-?[0-8]", key)} - {"-1"}
    if VARIABLES[field.name].choices or digits == {"1", "2"} or len(digits - {"0", "1"}) > 1:
        return {}
    return {"0": 0.0, "1": 1.0}


def _expected(choices: tuple[str, ...]) -> str:
    if not choices:
        return "not yes or no"
    if len(choices) > 3:
        return "not one of APACHE II's diagnostic categories"
    return f"not {', '.join(choices[:-1])} or {choices[-1]}"
