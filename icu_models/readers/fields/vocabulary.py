"""What any column of words shares: the mapping's meanings, and when unknown words are asked."""

import re

import numpy as np

from icu_models.readers.mapping import UNANSWERED, Mapping, meaning_named
from icu_models.readers.question import WordsQuestion
from icu_models.readers.sheets.cells import Cells
from icu_models.variables.answers import UNKNOWN
from icu_models.variables.spelling import fold

MOST_WORDS = 40  # more are free text, which nobody would map
MOST_CODES = 10  # more are a quantity
FEW_ROWS = 3
MANY_ROWS = 8  # beside a single odd one
_WHOLE = re.compile(r"(-?[0-9]+)([.,]0*)?")


def word_key(text: str) -> str:
    if whole := _WHOLE.fullmatch(text):
        return whole[1]
    return text if re.fullmatch(r"[\W\d]+", text) else fold(text)  # -1 is not 1


def mapped_meanings(column: str, mapping: Mapping) -> dict[str, str]:
    """By `word_key`. A number stays as it is written."""
    match = mapping.match(column)
    return {
        word_key(word.strip()): meaning_named(match.variable, meaning) or meaning
        for word, meaning in (match.values.items() if match else ())
        if match and meaning != UNANSWERED
    }


def are_stray(counts: np.ndarray, total: int) -> bool:
    """Whether oddities, each seen so many times, are a few rows of many."""
    is_rare = counts.sum() * 20 <= total and (counts <= max(FEW_ROWS, total / 100)).all()
    return bool(is_rare or (counts.sum() == 1 and total >= MANY_ROWS))


def words_question(
    file: str, column: str, target: str, cells: Cells, meanings: list[str], mapping: Mapping
) -> WordsQuestion | None:
    """A question about the distinct cells whose meaning is UNANSWERED, unless they are stray."""
    if UNANSWERED not in meanings:
        return None
    counts = np.bincount(cells.codes, minlength=len(meanings))
    unknown = (np.array(meanings) == UNANSWERED) & (counts > 0)
    said = int(counts[np.array(meanings) != UNKNOWN].sum())
    if are_stray(counts[unknown], said):
        return None
    settled = mapped_meanings(column, mapping)
    words: dict[str, tuple[str, str]] = {}
    for i in np.flatnonzero(counts):
        key = word_key(cells.texts[i])
        if key and meanings[i] != UNKNOWN:
            words.setdefault(key, (cells.texts[i], meanings[i]))
    asked = [key for key, (_, meaning) in words.items() if meaning == UNANSWERED]
    numbers = [key for key in asked if re.fullmatch(r"[-\d.,% ]+", key)]
    if len(asked) > MOST_WORDS or len(numbers) > MOST_CODES or re.search("[.,]", "".join(numbers)):
        return None
    # Beside an unknown V, an F need not be "false"; beside a 2, a 1 need not be "yes".
    doubted = {key for key in words.keys() - settled.keys() if len(key) == 1}
    if not doubted.intersection(asked):
        doubted = set()
    listed = {
        text: UNANSWERED if key in doubted else meaning
        for key, (text, meaning) in sorted(words.items())
        if key in asked or key in doubted
    }
    return WordsQuestion(file, column, target, listed, mapping)
