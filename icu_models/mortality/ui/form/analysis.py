"""Scores what is in the form, by the path that files take."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import pandas as pd

from icu_models.mortality.model.explain import Explanation, OutOfRange, explain, out_of_range
from icu_models.mortality.model.sicula import SiculaModel
from icu_models.mortality.scoring import Scored, score_records
from icu_models.mortality.ui.form.fields import GAS, Field
from icu_models.mortality.ui.form.reading import Reading, read_entry
from icu_models.mortality.ui.form.state import Entry, Origin
from icu_models.variables.dictionary import DRUGS

REQUIRED = ("age", "admission_type")
# A change to a field makes a file's value obsolete in the first-day columns named after it, and
# also in those with these parts in their names.
_OUTDATED_BY = {
    "o2": ("ventilated", "high_flow_oxygen", "paco2", "spo2", *GAS),
    "urine": ("urine_output", "urine_hours", "weight"),
    "dialyses": ("renal_replacement",),
    **dict.fromkeys(
        ("dose", "equivalent", "catecholamines", "alone", "no_stop", "push_only"),
        DRUGS,
    ),
}


@dataclass(eq=False)
class Analysis:
    """What was in the form at one moment, and what follows from it."""

    entry: Entry
    model: SiculaModel
    origin: Origin | None = None

    @cached_property
    def reading(self) -> Reading:
        return read_entry(self.entry)

    @cached_property
    def _from_the_boxes(self) -> Scored:
        return score_records(self.reading.records, model=self.model)

    @cached_property
    def kept(self) -> dict[str, Any]:
        """What a file said beyond the boxes, as long as the boxes behind it are unchanged."""
        if not self.origin or not self.origin.beyond_the_form:
            return {}
        day, filled = self._from_the_boxes.first_day, self.origin.entry
        changed = {name for name in filled | self.entry if self.entry.get(name) != filled.get(name)}
        outdated = [part for part, names in _OUTDATED_BY.items() if changed.intersection(names)]
        return {
            column: value
            for column, (value, given) in self.origin.beyond_the_form.items()
            if same(day[column].iloc[0], given)
            and not column.startswith(tuple(changed))
            and not any(part in column for part in outdated)
        }

    @cached_property
    def scored(self) -> Scored:
        scored = self._from_the_boxes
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

    @cached_property
    def averaged(self) -> dict[str, bool]:
        """By input, whether the risk is averaged over it."""
        return self.model.design.unknown(self.scored.first_day).iloc[0].to_dict()

    @cached_property
    def beyond_training(self) -> list[OutOfRange]:
        return out_of_range(self.model, self.scored.first_day)

    def slips(self, fields: dict[str, Field]) -> dict[str, str]:
        """What was typed in `fields` and cannot be used, by field."""
        slips = {name: slip for name, slip in self.reading.slips.items() if name in fields}
        if "age" in self.entry and "age" not in slips and (reason := self.scored.refusals[0]):
            return {"age": reason} | slips
        return slips

    def faults(self, fields: dict[str, Field]) -> dict[str, str]:
        """All that has to be mended among `fields` before there is a result."""
        lacking = {name: "required" for name in REQUIRED if name not in self.entry}
        # A file may lack the admission type, and its row must still open with the file's numbers.
        if self.origin and "admission_type" not in self.origin.entry:
            lacking.pop("admission_type", None)
        return lacking | self.slips(fields)


def same(one: Any, other: Any) -> bool:
    return pd.isna(one) and pd.isna(other) if pd.isna(one) or pd.isna(other) else one == other
