"""Scores what is in the form, as a table of one row, by the path that files take."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import pandas as pd

from icu_models.errors import Refusal
from icu_models.mortality.model.explain import Explanation, explain
from icu_models.mortality.model.sicula import SiculaModel
from icu_models.mortality.scoring import Scored, score_records
from icu_models.mortality.ui.form.fields import DISEASES, FIELDS, Control, Field
from icu_models.mortality.ui.form.state import NOT_MEASURED, Entry, Origin, Typed
from icu_models.readers.question import Question
from icu_models.readers.read import read
from icu_models.variables.records import Records

REQUIRED = ("age", "admission_type")
_AMBIGUOUS = "this can be read in two ways; type it with no thousands separator"


@dataclass(eq=False)
class Analysis:
    """One press of Analyse: what was in the form then, and what follows from it."""

    entry: Entry
    model: SiculaModel
    origin: Origin | None = None

    @cached_property
    def records(self) -> Records:
        return read(as_table(self.entry))

    @cached_property
    def kept(self) -> dict[str, Any]:
        return self.origin.kept_for(self.entry) if self.origin else {}

    @cached_property
    def scored(self) -> Scored:
        scored = score_records(self.records, model=self.model)
        if not self.kept:
            return scored
        return replace(scored, first_day=scored.first_day.assign(**self.kept))

    @cached_property
    def risk(self) -> pd.Series:
        """`sicula_risk`, `sicula_low` and `sicula_high`."""
        return self.model.bedside_risk(self.scored.first_day).iloc[0]

    @cached_property
    def explanation(self) -> Explanation:
        return explain(self.model, self.scored.first_day)

    def faults(self, fields: dict[str, Field]) -> dict[str, str]:
        """What has to be mended among `fields` before there is a result, by field."""
        lacking = {name: "required" for name in REQUIRED if name not in self.entry}
        # A file may lack the admission type, and its row must still open with the file's numbers.
        if self.origin and "admission_type" not in self.origin.entry:
            lacking.pop("admission_type", None)
        try:
            discards = self.records.report.discards
        except Question as question:
            return lacking | {_field_of(question.column): _AMBIGUOUS}
        except Refusal as refusal:
            return lacking | {"": str(refusal)}
        unusable = {
            name: f"“{text}” cannot be used: {cause}"
            for column, text, cause in discards[["column", "text", "cause"]].to_numpy()
            if (name := _field_of(column)) in fields
        }
        if lacking or unusable:
            return lacking | unusable
        return {"age": reason} if (reason := self.scored.refusals[0]) else {}


def as_table(entry: Entry) -> pd.DataFrame:
    """The admission table that says what the form says. What was left alone is missing."""
    cells = {"age": ""}
    for name, answer in entry.items():
        if answer != NOT_MEASURED:
            cells |= _cells(FIELDS[name], answer)
    return pd.DataFrame([cells], dtype="str")


def number_in(field: Field, typed: Typed) -> float | None:
    """What the reader makes of one box, in the default unit."""
    try:
        stays = read(as_table({field.name: (typed,)})).stays
    except Refusal:
        return None
    value = stays.get(f"{field.name}_min", pd.Series([None])).iloc[0]
    return None if pd.isna(value) else float(value)


def _cells(field: Field, answer: Any) -> dict[str, str]:
    if field.control is Control.DISEASES:
        return {name: "yes" if name in answer else "no" for name in DISEASES}
    if not field.is_typed:
        return {field.name: answer}
    endings = ("_min", "_max") if len(answer) == 2 else ("",)
    return {
        _header(field.name, ending, typed.unit): typed.text
        for ending, typed in zip(endings, answer, strict=True)
    }


def _header(name: str, ending: str, unit: str) -> str:
    return f"{name}{ending} ({unit})" if unit and name != "age" else f"{name}{ending}"


def _field_of(header: str) -> str:
    return header.split(" ")[0].removesuffix("_min").removesuffix("_max")
