"""Fields of words: yes and no, choices, and free text."""

import re

import numpy as np

from icu_models.concepts.answers import MISSING, NO, answers
from icu_models.concepts.dictionary import VARIABLES
from icu_models.concepts.spelling import fold
from icu_models.concepts.variable import Kind
from icu_models.readers.field import Field

_DIGIT = re.compile(r"([0-9])([.,]0*)?")
# PhysioNet's challenge files code male as 1. Elsewhere 0 and 1 could be either.
_CHALLENGE_HEADERS = {"recordid", "iculos", "sepsislabel", "icutype", "hospadmtime", "unit1"}


def read_words(field: Field) -> None:
    texts, codes = field.cells.texts, field.cells.codes
    if field.label.kind is Kind.TEXT or field.name == "event":
        kept = [text if fold(text) not in MISSING else np.nan for text in texts]
        field.values = np.array(kept, dtype=object)[codes]
        return
    choices = VARIABLES[field.name].choices
    known = answers(field.name) | _digits(field)
    # Folding would drop the sign of -1, and the whole of a lone "+".
    keys = [m[1] if (m := _DIGIT.fullmatch(t)) else t if re.match(r"[-+<>.,]?\d|\+|✓|✔", t) else fold(t)
            for t in texts]  # fmt: skip
    meanings = [known.get(key, np.nan) for key in keys]
    field.values = np.array(meanings, dtype=object if choices else float)[codes]
    if field.label.variant == "opposite":
        is_answer = np.array([key.isdigit() or key in _PLAIN_ANSWERS for key in keys], dtype=bool)
        field.values = np.where(is_answer[codes], 1 - field.values, field.values)
    unknown = np.array([key not in known and key not in MISSING for key in keys], dtype=bool)
    field.report(unknown[codes], _expected(choices))
    if "outcome" in fold(field.column) or "status" in fold(field.column):
        if "1" in keys:
            field.note("was read with 1 as death.")


_PLAIN_ANSWERS = frozenset(answers("aids")) | NO


def _digits(field: Field) -> dict[str, float | str]:
    if field.name == "sex" and _CHALLENGE_HEADERS & set(map(fold, field.sheet.columns)):
        return {"0": "female", "1": "male"}
    digits = {match[1] for text in field.cells.texts if (match := _DIGIT.fullmatch(text))}
    if VARIABLES[field.name].choices or digits == {"1", "2"}:  # then 1 may be no
        return {}
    return {"0": 0.0, "1": 1.0}


def _expected(choices: tuple[str, ...]) -> str:
    if not choices:
        return "not yes or no"
    if len(choices) > 3:
        return "not one of APACHE II's diagnostic categories"
    return f"not {', '.join(choices[:-1])} or {choices[-1]}"
