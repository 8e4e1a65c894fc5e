"""The statements that a result makes, once, for the screen and for the notes."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from icu_models.clinical.scores import caveats
from icu_models.clinical.scores.registry import SCORES
from icu_models.clinical.scores.score import Component
from icu_models.display.text import listed
from icu_models.mortality.model.inputs import INPUTS
from icu_models.mortality.ui.form import wording
from icu_models.mortality.ui.form.analysis import Analysis
from icu_models.mortality.ui.form.examples import PAPER_FIGURES
from icu_models.mortality.ui.form.fields import DISEASES, SHOWN, Units
from icu_models.mortality.ui.form.layouts import MORTALITY, Layout, fields_of
from icu_models.mortality.ui.form.state import left_at_normal
from icu_models.mortality.ui.result.risk import in_words, percent, tenths_that_add_up
from icu_models.variables.variable import Kind

LIMIT = (
    "This describes similar patients, not what will happen to this one. "
    "It is no basis for limiting treatment."
)
# SAPS II counts ventilation and PaO2/FiO2 as one of its 17 variables.
SEVENTEEN = tuple(name for name in INPUTS if name != "ventilated")
# What the published scores take beyond SICULA's inputs, measurements first.
_COMPARED = sorted(
    dict.fromkeys(name for one in SCORES.values() for name in one.variables if name not in INPUTS),
    key=lambda name: not SHOWN[name].possible,
)


@dataclass(eq=False)
class Facts:
    analysis: Analysis
    units: Units
    layout: Layout

    @cached_property
    def day(self) -> dict[str, Any]:
        return self.analysis.scored.first_day.iloc[0].to_dict()

    @property
    def has_risk(self) -> bool:
        return not self.analysis.scored.no_risk[0]

    @property
    def sentence(self) -> str:
        if not self.has_risk:
            return f"{self.analysis.scored.no_risk[0]}."
        return in_words(self.analysis.risk["sicula_risk"], self.analysis.model.population)

    @property
    def assumption(self) -> str:
        count = len(self.assumed.intersection(SEVENTEEN))
        if not count:
            return "This assumes no ventilation." if self.assumed else ""
        if count == 1:
            return "This assumes that the variable left at normal was normal."
        return f"This assumes that the {count} variables left at normal were normal."

    def points(self, key: str) -> int:
        return int(self.analysis.scored.published[key][0])

    def published_risk(self, key: str) -> float:
        return float(self.analysis.scored.published[SCORES[key].risk_column][0])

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
        value += ", assumed" if name in self.assumed else ""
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
            return f"{self.label(name)} not measured"
        if values == [1] and not SHOWN[name].possible:
            return self.label(name)
        if values == [0] and SHOWN[name].kind is Kind.INFUSION:
            return "No vasopressor"
        return f"{self.label(name)} {wording.value_text(name, values, self.units)}"

    @cached_property
    def assumed(self) -> set[str]:
        """The variables that were scored at their normal value."""
        fields = set(left_at_normal(self.analysis.entry))
        return fields.union(DISEASES) if "diseases" in fields else fields

    def _entered(self, names: Iterable[str]) -> int:
        return sum(bool(self.values(name)) and name not in self.assumed for name in names)

    @property
    def count(self) -> str:
        sentence = f"{self._entered(SEVENTEEN)} of 17 variables entered"
        if not self.layout.every_score:
            return sentence
        takers = [one.label for one in SCORES.values() if set(one.variables) - set(INPUTS)]
        more = f"{self._entered(_COMPARED)} of {len(_COMPARED)} more"
        return f"{sentence}, and {more} for {listed(takers)}"

    @cached_property
    def gaps(self) -> dict[str, str]:
        """The variables that were not entered, under what became of them."""
        further = _COMPARED if self.layout.every_score else ()
        averaged = self.analysis.averaged
        unmeasured = [name for name in INPUTS if not self.values(name)]
        others = "the point scores" if self.layout.every_score else "SAPS II"
        unknown = (
            f"Not measured, so normal in {others}, and in SICULA averaged over similar patients"
        )
        found = {
            "Left at normal": [name for name in INPUTS if name in self.assumed],
            unknown: [name for name in unmeasured if averaged[name]],
            "Not measured": [name for name in unmeasured if not averaged[name]],
            "Not entered, so no points": [name for name in further if not self.values(name)],
        }
        return {state: self._listed(names) for state, names in found.items() if names}

    @property
    def optional(self) -> str:
        """What became of the inputs beyond the paper's."""
        taken = self.analysis.model.design.optional
        if not taken:
            is_offered = self.analysis.entry.keys() & fields_of(MORTALITY.folded)
            return (
                "This model takes only the 17, and none of the optional inputs."
                if is_offered
                else ""
            )
        given = ", ".join(self.label(name) for name in taken if self.values(name))
        used = f"SICULA also used: {given}." if given else "No optional input was given."
        if self.values("apache_diagnosis"):
            return used
        return f"{used} A diagnosis would narrow the interval."

    def _listed(self, names: list[str]) -> str:
        if set(names).issuperset(DISEASES):
            names = [*(name for name in names if name not in DISEASES), "diseases"]
        return ", ".join(map(self.label, names))
