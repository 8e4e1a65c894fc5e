"""The statements that a result makes, once, for the screen and for the notes."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from icu_models.clinical.scores import caveats
from icu_models.clinical.scores.registry import SCORES
from icu_models.clinical.scores.score import Component, Rules
from icu_models.mortality.model.explain import OutOfRange, out_of_range
from icu_models.mortality.model.inputs import INPUTS
from icu_models.mortality.ui.form import wording
from icu_models.mortality.ui.form.analysis import Analysis
from icu_models.mortality.ui.form.examples import PAPER_FIGURES
from icu_models.mortality.ui.form.fields import Units
from icu_models.mortality.ui.result.risk import percent, tenths_that_add_up
from icu_models.variables.dictionary import VARIABLES

LIMIT = (
    "This describes similar patients, not what will happen to this one. "
    "It is no basis for limiting treatment."
)
# SAPS II counts ventilation and PaO2/FiO2 as one of its 17 variables.
SEVENTEEN = tuple(name for name in INPUTS if name != "ventilated")
# What the published scores take beyond SICULA's inputs, measurements first.
_COMPARED = sorted(
    dict.fromkeys(name for one in SCORES.values() for name in one.variables if name not in INPUTS),
    key=lambda name: not VARIABLES[name].possible,
)
_MODIFIERS = [name for one in SCORES.values() for name in one.modifiers]


@dataclass(eq=False)
class Facts:
    analysis: Analysis
    units: Units
    every_score: bool

    @cached_property
    def day(self) -> dict[str, Any]:
        return self.analysis.scored.first_day.iloc[0].to_dict()

    @property
    def expected(self) -> tuple[str, ...]:
        """The variables that are reported when they are missing."""
        return (*INPUTS, *_COMPARED) if self.every_score else tuple(INPUTS)

    @property
    def interval(self) -> str:
        risk = self.analysis.risk
        return f"95% interval {percent(risk['sicula_low'])} to {percent(risk['sicula_high'])}"

    @property
    def source(self) -> str:
        if (origin := self.analysis.origin) is None:
            return ""
        return origin.title + (", edited" if self.analysis.entry != origin.entry else "")

    @property
    def paper(self) -> str | None:
        """The title of the paper's patient, if the form holds one unchanged."""
        return self.source if self.source in PAPER_FIGURES else None

    @property
    def steps(self) -> list[tuple[str, int]]:
        """Each variable that moves the risk, and by how many tenths of a percentage point."""
        why = self.analysis.explanation
        tenths = tenths_that_add_up(why.reference_risk, why.contributions.to_numpy(), why.risk)
        steps = zip(why.contributions.index, tenths.tolist(), strict=True)
        return [(self.stated(name), step) for name, step in steps if step]

    def behind(self, key: str, part: Component) -> str:
        """The value that set a component's points."""
        name = part.variable[0]
        if part.missing[0]:
            return "missing"
        if key.startswith("chronic"):
            return self.label(name) if part.points[0] else "none"
        if name == "ventilated" and not part.value[0]:
            return "not ventilated"
        value = wording.value_text(name, [part.value[0]], self.units)
        return value if name == key else f"{self.label(name)} {value}"

    def values(self, name: str) -> list:
        columns = caveats.columns_of(name)
        return [value for column in columns if pd.notna(value := self.day.get(column))]

    def label(self, name: str) -> str:
        return wording.label(name, self.units)

    def stated(self, name: str) -> str:
        """For example "Heart rate 58–124/min"."""
        values = self.values(name)
        if not values:
            return self.label(name)
        if values == [1] and not VARIABLES[name].possible:
            return self.label(name)
        return f"{self.label(name)} {wording.value_text(name, values, self.units)}"

    @property
    def entered(self) -> list[str]:
        names = (*self.expected, *_MODIFIERS) if self.every_score else self.expected
        return [name for name in dict.fromkeys(names) if self.values(name)]

    @property
    def count(self) -> str:
        sentence = f"{sum(bool(self.values(name)) for name in SEVENTEEN)} of 17 variables entered"
        if not self.every_score:
            return sentence
        further = sum(bool(self.values(name)) for name in _COMPARED)
        takers = [one.label for one in SCORES.values() if set(one.variables) - set(INPUTS)]
        names = " and ".join(", ".join(takers).rsplit(", ", 1))
        return f"{sentence}, and {further} of {len(_COMPARED)} more for {names}"

    @property
    def widened(self) -> bool:
        return not all(self.values(name) for name in INPUTS)

    @cached_property
    def gaps(self) -> dict[str, str]:
        """The variables that were not entered, under how they were left."""
        found: dict[str, list[str]] = {"Left at normal": [], "Not measured": []}
        for name in self.expected:
            if not self.values(name):
                state = "Not measured" if self._was_touched(name) else "Left at normal"
                found[state].append(self.label(name))
        return {state: ", ".join(names) for state, names in found.items() if names}

    def _was_touched(self, name: str) -> bool:
        boxes = ("pao2", "fio2", "pao2_fio2") if name == "pao2_fio2" else (name,)
        return any(box in self.analysis.entry for box in boxes)

    @cached_property
    def warnings(self) -> list[str]:
        """What could make the reader distrust the figure."""
        analysis, origin = self.analysis, self.analysis.origin
        day = analysis.scored.first_day
        unscored = analysis.scored.unscored if self.every_score else caveats.unscored_values(day)
        sentences = _that_apply(unscored | caveats.doubts(day, self.stated("pao2_fio2")))
        if not self.values("admission_type") and not self.every_score:
            sentences.append("No admission type: counted as medical.")
        if origin and origin.left_out:
            sentences.append(f"Not used from the file: {origin.left_out}.")
        return sentences + [self._beyond(one) for one in out_of_range(analysis.model, day)]

    def _beyond(self, found: OutOfRange) -> str:
        if not INPUTS[found.name].is_number:
            return found.sentence
        value, span = (
            wording.value_text(found.name, values, self.units)
            for values in ([found.value], [found.low, found.high])
        )
        return (
            f"{self.label(found.name)} {value} is outside the range that SICULA learnt from "
            f"({span}), so its risk is less certain."
        )

    @property
    def notes(self) -> list[str]:
        scored = self.analysis.scored
        if not self.every_score:
            return _that_apply(caveats.notes(scored.first_day))
        sentences = _that_apply(scored.notes)
        for one in SCORES.values():
            sentences += _that_apply(one.hints(scored.first_day))
        gases = {"pao2_fio2_supported", "pao2_low_oxygen", "aado2_high_oxygen"}
        if gases & set(self.analysis.kept):
            sentences.append(
                "Each score uses its own worst gas from the file, until a breathing field changes."
            )
        return sentences


def _that_apply(rules: Rules) -> list[str]:
    return [f"{text}." for text, rows in rules.items() if rows[0]]
