"""The user's rules for leaving stays out of a validation."""

import operator
import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from icu_models.errors import Refusal
from icu_models.mortality.selection import Step
from icu_models.mortality.validation.columns import (
    FEWEST_PATIENTS_NAMED,
    IDENTIFIERS,
    Columns,
    choices,
    heading,
    unit,
)

ORDERINGS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt}
SMALL_NUMBER = re.compile(r"-?\d{1,3}(\.\d+)?")
RULE = re.compile(r"(.+?)(!=|<=|>=|=|<|>)(.*)", re.DOTALL)


@dataclass(frozen=True)
class Exclusion:
    """Leave out the stays whose `column` stands in this `relation` to `value`.

    Text is compared in any case. An empty cell matches only `COLUMN=`.
    """

    column: str
    relation: str
    value: str

    @classmethod
    def parse(cls, rule: str) -> "Exclusion":
        """
        >>> Exclusion.parse("age < 18")
        Exclusion(column='age', relation='<', value='18')
        """
        match = RULE.fullmatch(rule)
        if match is None:
            raise Refusal(
                f"The exclusion {rule!r} needs a column, a sign and a value, "
                "such as icu_type=burns or age<18."
            )
        return cls(*(part.strip() for part in match.groups()))

    def step(self, columns: Columns) -> Step:
        name = columns.find(self.column)
        self._check_choice(name)
        values = columns[name]
        if values.dtype.kind == "M":
            values = values.dt.normalize()
        equal = self._equal(values)
        if self.relation in ORDERINGS:
            rows = ORDERINGS[self.relation](values, self._limit(values)).to_numpy(dtype=bool)
        else:
            rows = equal if self.relation == "=" else ~equal & values.notna().to_numpy()
        shared = len(np.unique(columns.patients[equal])) >= FEWEST_PATIENTS_NAMED
        is_threshold = self.relation in ORDERINGS and SMALL_NUMBER.fullmatch(self.value)
        harmless = shared or is_threshold or not self.value or not columns.is_own(name)
        shown = (
            (self.value or "empty") if harmless and name not in IDENTIFIERS else "a chosen value"
        )
        return f"Excluded: {heading(name)} {self.relation} {shown}{unit(name)}", rows

    def _check_choice(self, name: str) -> None:
        allowed = choices(name)
        if allowed and self.value.casefold() not in ["", *map(str.casefold, allowed)]:
            raise Refusal(f"To exclude by {name}, give one of: {', '.join(allowed)}.")

    def _equal(self, values: pd.Series) -> np.ndarray:
        if not self.value:
            return values.isna().to_numpy()
        if values.dtype.kind in "fiuM":
            return (values == self._limit(values)).to_numpy(dtype=bool)
        return (values.str.casefold() == self.value.casefold()).to_numpy(dtype=bool)

    def _limit(self, values: pd.Series) -> Any:
        if values.dtype.kind == "M":
            wanted = "a date as YYYY-MM-DD"
            limit = pd.to_datetime(self.value, format="%Y-%m-%d", errors="coerce")
        elif values.dtype.kind in "fiu":
            wanted, limit = "a number, such as 1.5", pd.to_numeric(self.value, errors="coerce")
        else:
            raise Refusal(f"The column {self.column!r} holds text, so exclude with = or !=.")
        if pd.isna(limit):
            raise Refusal(f"To exclude by {self.column!r}, give {wanted}, not {self.value!r}.")
        return limit
