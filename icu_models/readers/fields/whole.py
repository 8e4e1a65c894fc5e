"""Whether a column of numbers, taken as a whole, holds measurements at all."""

import re

import numpy as np

from icu_models.readers.fields.field import Field
from icu_models.readers.fields.quantities import Quantities
from icu_models.readers.fields.vocabulary import (
    MOST_WORDS,
    are_stray,
    mapped_meanings,
    words_question,
)
from icu_models.readers.mapping import UNANSWERED, Mapping
from icu_models.readers.question import LEAVE_OUT, Question, WordsQuestion
from icu_models.variables.dictionary import VARIABLES
from icu_models.variables.units import YES_OR_NO, units_of
from icu_models.variables.variable import Kind

HIGHEST_CODE = 6
MOST_POINTS, MOST_BANDS = 26, 7  # that a published score gives one variable
GAP_CODES = (-999, -99, -9, -1, 9, 99, 999, 9999)
FEWEST_CELLS = 3
FEWEST_STAYS = 5  # where the numbers could also be true
_ARE_CODES = ("gcs_eye", "gcs_verbal", "gcs_motor", "urine_hours")
CLASS = re.compile(r"(?P<below>[<≤])|(?P<above>[>≥]|[\d.,]+ ?\+$)|[\d.,]+ ?(?:[-–]|to) ?<?=?\d")


def leave_out_classes(quantities: Quantities) -> None:
    """Nothing but `>=7.25` and `<7.25` says where a cut lies, and not what was measured."""
    field, cells = quantities.field, quantities.field.cells
    if field.label.kind is Kind.INFUSION or cells.is_numeric or len(cells.distinct) > MOST_WORDS:
        return
    matches = [CLASS.match(text) for text in cells.texts]
    is_class = np.array([match is not None for match in matches], dtype=bool)[cells.codes]
    if is_class.sum() < 2:
        return
    kinds = np.array([match.lastgroup or "range" if match else "" for match in matches])[
        cells.codes
    ]
    normal, several_kinds = VARIABLES[field.name].normal, len(set(kinds[is_class])) > 1
    if plain := (field.present & ~is_class).sum():
        are_classes = several_kinds and are_stray(np.array([plain]), len(is_class))
    elif (field.lost & ~is_class).sum() >= FEWEST_CELLS:  # "<100" beside "normal"
        are_classes = True
    elif normal is None:
        are_classes = several_kinds
    else:
        # A limit of detection, such as platelets <20, leaves the normal value out.
        unit = (*quantities.stated, *units_of(field.name), None)[0]
        cuts = unit.to_default(field.values) if unit else field.values
        holds_normal = np.where(kinds == "below", cuts > normal, cuts < normal)
        are_classes = bool(holds_normal.any()) or "range" in kinds
    if are_classes:
        field.leave_out(is_class, "a class, in a column that holds no measurement")


def codes_question(quantities: Quantities, stays: int, mapping: Mapping) -> Question | None:
    """A few small whole numbers with no unit are more likely flags, classes or points."""
    field = quantities.field
    if field.label.kind is Kind.INFUSION:
        return _drug_question(quantities, mapping)
    numbers = field.values[field.present & quantities.is_bare]
    is_gap = np.isin(numbers, GAP_CODES)
    numbers = numbers[~is_gap] if is_gap.sum() * 2 < len(numbers) else numbers
    if field.name in _ARE_CODES or not (codes := _codes(field, numbers, mapping)):
        return None
    if not _are_codes(quantities, numbers, stays):
        return None
    target, units = field.label.target, units_of(field.name)
    options = {
        f"They are measurements in {unit.name}": mapping.with_column(
            field.column, target, unit.name
        )
        for unit in units[:2]
    }
    as_written = mapping.amended(field.column, target, values={code: code for code in codes})
    cure = f'name it "{target} ({units[0].name})"' if units else "map each to itself in `values`"
    return field.ask(
        f'"{field.column}" holds only {", ".join(codes)}, which look like codes or classes. Are'
        f" they measurements of {field.name}?",
        f'If not, remove the column or map it to "". If so, {cure}.',
        {LEAVE_OUT: mapping.with_column(field.column, "")}
        | (options or {"They are measurements": as_written}),
        mapping.with_column(field.column, ""),
    )


def _codes(field: Field, numbers: np.ndarray, mapping: Mapping) -> list[str]:
    """The numbers, if they are all small and whole, and the mapping does not explain them."""
    if len(numbers) < 2 or not 0 < numbers.max() <= MOST_POINTS:
        return []
    if numbers.min() < 0 or (numbers % 1).any():
        return []
    codes = [str(code) for code in np.unique(numbers).astype(int)]
    return [] if mapped_meanings(field.column, mapping) else codes


def _are_codes(quantities: Quantities, numbers: np.ndarray, stays: int) -> bool:
    field = quantities.field
    variable, distinct = VARIABLES[field.name], np.unique(numbers)
    impossible = variable.impossible(distinct)
    far_below_normal = len(distinct) > 1 and distinct[-1] * 5 <= (variable.normal or 0)
    repeats = len(numbers) >= 2 * len(distinct)
    if len(numbers) < FEWEST_CELLS or impossible.all():
        return False
    if distinct[-1] > HIGHEST_CODE:
        # A score's points: a few values, and 0 where the measurement would have been normal.
        is_like_points = len(distinct) <= MOST_BANDS and (numbers == 0).mean() >= 0.2
        lacks_normal = (variable.normal or 0) > 0 and variable.normal not in distinct
        return bool(is_like_points and lacks_normal and repeats and stays >= FEWEST_STAYS)
    if not (distinct[0] <= 1 or far_below_normal):
        return False
    if variable.kind is Kind.VOLUME and field.name != "urine_output":
        return True
    if variable.kind is Kind.NUMBER:
        return repeats
    if variable.normal is not None and variable.normal <= HIGHEST_CODE and not impossible.any():
        in_a_run = len(distinct) > 1 and (np.diff(distinct) == 1).all()
        has_decimals = field.cells.matching(r"[.,]\d").any() and distinct[0] > 0
        enough = stays >= (FEWEST_STAYS if distinct[0] else FEWEST_CELLS)
        return bool(in_a_run and repeats and enough and not has_decimals)
    # One patient can stay anuric, or without white cells, but a cohort cannot.
    return stays >= FEWEST_CELLS or bool(repeats and distinct[-1] <= 2 and impossible.any())


def _drug_question(quantities: Quantities, mapping: Mapping) -> Question | None:
    """About unknown words, or a 2 that may mean no, since no patient has a 0."""
    field = quantities.field
    sheet, target = field.sheet.name, field.label.target
    if len(field.rows) > 1 and (unread := field.lost & ~field.present).any():
        is_word = np.bincount(field.cells.codes[unread], minlength=len(field.cells.distinct)) > 0
        meanings = np.where(is_word, UNANSWERED, "a dose").tolist()
        return words_question(sheet, field.column, target, field.cells, meanings, mapping)
    is_a_flag = not units_of(field.name) or field.label.unit == YES_OR_NO.name
    numbers = field.values[field.present & (quantities.is_bare | is_a_flag)]
    codes = _codes(field, numbers, mapping)
    if not ({"2"} if is_a_flag else {"1", "2"}) <= set(codes) <= {"1", "2", "3", "8", "9"}:
        return None
    if not is_a_flag and ("3" in codes or re.search(r"[(\[].*/", field.column)):
        return None
    question = WordsQuestion(sheet, field.column, target, dict.fromkeys(codes, UNANSWERED), mapping)
    question.options["They are doses"] = question.answered({code: code for code in codes})
    return question
