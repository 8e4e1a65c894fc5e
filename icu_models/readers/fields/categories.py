"""Fields of words: yes and no, choices, and free text."""

import re
from dataclasses import replace

import numpy as np

from icu_models.readers.fields.field import Field
from icu_models.readers.fields.numerals import parse_numerals
from icu_models.readers.fields.vocabulary import mapped_meanings, word_key, words_question
from icu_models.readers.labels import Label
from icu_models.readers.mapping import UNANSWERED, Mapping
from icu_models.readers.question import Question
from icu_models.variables.answers import (
    HIGH_FLOW,
    NO,
    STOPPED,
    UNKNOWN,
    YES,
    answers,
    device_meaning,
    is_missing,
)
from icu_models.variables.dictionary import VARIABLES
from icu_models.variables.outcome_names import says_death
from icu_models.variables.spelling import fold
from icu_models.variables.variable import Kind

# PhysioNet's challenge files code male as 1. Elsewhere 0 and 1 could be either.
_CHALLENGE_HEADERS = {"recordid", "iculos", "sepsislabel", "icutype", "hospadmtime", "unit1"}
_BARE_ANSWERS = YES | NO | {"0", "1"}
_NUMBERS = {"yes": 1.0, "no": 0.0, HIGH_FLOW: 0.0}
_NAMED = ("antibiotic", "culture")  # a name, a dose or a result means yes
_NEVER_ASKED = ("sex",)  # no published score takes it


def read_words(field: Field, mapping: Mapping) -> Question | None:
    """Fill in the field's values. Its unknown words are left out, or else asked about."""
    texts, codes = field.cells.texts, field.cells.codes
    if field.label.kind is Kind.TEXT or field.name == "event":
        missing = np.array([is_missing(text) for text in texts], dtype=bool)
        field.values = np.where(missing, np.nan, np.array(texts, dtype=object))[codes]
        return None
    choices, keys = VARIABLES[field.name].choices, list(map(word_key, texts))
    known = _vocabulary(field, keys) | mapped_meanings(field.column, mapping)
    meanings = [
        known.get(key) or (UNKNOWN if is_missing(text) else UNANSWERED)
        for key, text in zip(keys, texts, strict=True)
    ]
    values = dict(zip(choices, choices, strict=True)) or _NUMBERS
    field.values = np.array([values.get(m, np.nan) for m in meanings], object if choices else float)
    field.values = field.values[codes]
    field.meanings = dict(zip(texts, meanings, strict=True))
    field.report(np.array([m == UNANSWERED for m in meanings], bool)[codes], _expected(choices))
    if field.name in _NEVER_ASKED:
        return None
    return words_question(
        field.sheet.name, field.column, field.name, field.cells, meanings, mapping
    )


def _vocabulary(field: Field, keys: list[str]) -> dict[str, str]:
    known = dict(answers(field.name))
    if field.name == "sex" and _CHALLENGE_HEADERS & set(map(fold, field.sheet.columns)):
        known |= {"0": "female", "1": "male"}
    digits = {key for key in keys if re.fullmatch(r"-?[0-8]", key)} - {"-1"}
    if digits == {"1", "2"} or len(digits - {"0", "1"}) > 1:  # codes, or a scale
        known = {key: meaning for key, meaning in known.items() if key not in digits}
    if field.label.variant == "opposite":
        known |= {
            key: "no" if known[key] == "yes" else "yes" for key in known.keys() & _BARE_ANSWERS
        }
    elif field.label.variant == "either way":
        known = {key: meaning for key, meaning in known.items() if key not in _BARE_ANSWERS}
    elif field.name == "died" and not says_death(fold(field.column)):
        known = _either_way_round(field, keys, known)
    if field.name == "ventilated":
        known |= {key: meaning for key in keys if (meaning := device_meaning(key))}
    if field.name in _NAMED:
        said = zip(keys, field.cells.texts, strict=True)
        names = [key for key, text in said if not (is_missing(text) or key in digits)]
        never = dict.fromkeys(STOPPED | {"notgiven", "nottaken"}, "no")
        # Where none is 0, the other digits count the drugs or grade the growth.
        counts = {key: "no" if key == "0" else "yes" for key in digits if "0" in digits}
        known = dict.fromkeys(names, "yes") | counts | never | known
    if field.label.is_sedative:
        doses = zip(keys, parse_numerals(field.cells).value.tolist(), strict=True)
        known |= {key: "yes" if dose > 0 else "no" for key, dose in doses if dose >= 0}
    return known


def _either_way_round(field: Field, keys: list[str], known: dict[str, str]) -> dict[str, str]:
    """A 1 under a vague name is taken for death only where that leaves most patients alive."""
    is_one = np.array([key in _BARE_ANSWERS and known.get(key) == "yes" for key in keys], bool)
    is_said = np.array([key in known for key in keys], bool)
    ones = is_one[field.cells.codes].sum()
    if ones * 2 > is_said[field.cells.codes].sum():
        return {key: meaning for key, meaning in known.items() if key not in _BARE_ANSWERS}
    if ones and not field.label.is_mapped:
        field.note(f"was read with {field.cells.texts[is_one.argmax()]} as death.")
    return known


def high_flow_in(field: Field) -> list[Field]:
    """A ventilation column that names a high-flow device also says when it was in use."""
    if field.name != "ventilated" or HIGH_FLOW not in field.meanings.values():
        return []
    flow = replace(field, label=Label("high_flow_oxygen", variant="any"), left_out=[], notes=[])
    on = np.array([field.meanings[text] == HIGH_FLOW for text in field.cells.texts])
    flow.values = np.where(field.present, on[field.cells.codes], np.nan)
    return [flow]


def _expected(choices: tuple[str, ...]) -> str:
    if not choices:
        return "not yes or no"
    if len(choices) > 3:
        return "not one of APACHE II's diagnostic categories"
    return f"not {', '.join(choices[:-1])} or {choices[-1]}"
