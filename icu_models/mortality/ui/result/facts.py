"""The statements that a result makes, once, for the screen and for the notes."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from icu_models.clinical.scores import caveats
from icu_models.mortality.model.explain import OutOfRange, out_of_range
from icu_models.mortality.model.inputs import INPUTS
from icu_models.mortality.ui.form import wording
from icu_models.mortality.ui.form.analysis import Analysis
from icu_models.mortality.ui.form.fields import Units
from icu_models.mortality.ui.result.risk import percent
from icu_models.variables.dictionary import VARIABLES

LIMIT = (
    "This describes similar patients, not what will happen to this one. "
    "It is no basis for limiting treatment."
)
# In mmHg. A ratio in mmHg that is typed in a kPa box lands above this, and would pass as healthy.
HIGHEST_LIKELY_RATIO = 750
# SAPS II counts ventilation and PaO2/FiO2 as one of its 17 variables.
SEVENTEEN = tuple(name for name in INPUTS if name != "ventilated")
_COMPARED = (
    *("mean_arterial_pressure", "respiratory_rate", "ph", "creatinine", "hematocrit", "platelets"),
    "chronic_organ_failure",
)
_ALSO_STATED = (
    *("norepinephrine", "epinephrine", "dopamine", "dobutamine", "vasopressin", "phenylephrine"),
    *("metaraminol", "other_vasopressor", "acute_renal_failure", "renal_replacement"),
    "apache_diagnosis",
)
_COLUMNS = {"urine_output": ("urine_per_day",)}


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

    def values(self, name: str) -> list:
        columns = _COLUMNS.get(name, (name, f"{name}_min", f"{name}_max"))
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
        names = (*self.expected, *_ALSO_STATED) if self.every_score else self.expected
        return [name for name in names if self.values(name)]

    @property
    def count(self) -> str:
        sentence = f"{sum(bool(self.values(name)) for name in SEVENTEEN)} of 17 variables entered"
        if not self.every_score:
            return sentence
        further = sum(bool(self.values(name)) for name in _COMPARED)
        return f"{sentence}, and {further} of {len(_COMPARED)} more for APACHE II and SOFA"

    @property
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
        unscored = [text for text, rows in caveats.unscored_values(day).items() if rows[0]]
        sentences = [f"{text}." for text in unscored if self.every_score or "APACHE" not in text]
        if self.values("pao2_fio2") and not self.values("ventilated"):
            sentences.append("Ventilation was not answered, and counts as no.")
        if self.day["pao2_fio2_min"] > HIGHEST_LIKELY_RATIO:
            sentences.append(f"{self.stated('pao2_fio2')} is more than lungs give: check the unit.")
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
        notes = scored.notes if self.every_score else caveats.notes(scored.first_day)
        sentences = [f"{text}." for text, rows in notes.items() if rows[0]]
        only_ratio = self.values("pao2_fio2") and not self.values("pao2")
        if (
            self.every_score
            and only_ratio
            and scored.scores["apache2"].components["oxygenation"].missing[0]
        ):
            sentences.append("APACHE II scores oxygenation from PaO₂ and FiO₂, not their ratio.")
        gases = {"pao2_fio2_supported", "pao2_low_oxygen", "aado2_high_oxygen"}
        if self.every_score and gases & set(self.analysis.kept):
            sentences.append(
                "Each score uses its own worst gas from the file, until a breathing field changes."
            )
        return sentences
