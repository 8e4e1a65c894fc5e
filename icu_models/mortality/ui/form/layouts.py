"""Where each page puts the fields: in view, or folded away under the others."""

from dataclasses import dataclass
from functools import cached_property

from icu_models.mortality.ui.form.fields import FIELDS, Field


@dataclass(frozen=True)
class Group:
    title: str
    side: str
    fields: tuple[Field, ...]


@dataclass(frozen=True)
class Layout:
    every_score: bool
    in_view: tuple[Group, ...]
    fold_title: str
    folded: tuple[Group, ...]

    @cached_property
    def fields(self) -> dict[str, Field]:
        return fields_of(self.in_view + self.folded)

    @property
    def fold_key(self) -> str:
        return "fold-compare" if self.every_score else "fold-mortality"


def fields_of(groups: tuple[Group, ...]) -> dict[str, Field]:
    return {field.name: field for group in groups for field in group.fields}


def _group(title: str, side: str, *names: str) -> Group:
    return Group(title, side, tuple(FIELDS[name] for name in " ".join(names).split()))


_PATIENT = "age admission_type diseases"
_URINE = "urine_output urine_hours bun"
_BLOOD = "sodium potassium bicarbonate wbc bilirubin"
_CATECHOLAMINES = "norepinephrine epinephrine dopamine"
_RARER_DRUGS = "vasopressin phenylephrine metaraminol angiotensin_ii other_vasopressor"

# fmt: off
MORTALITY = Layout(
    every_score=False,
    in_view=(
        _group("Patient", "left", _PATIENT),
        _group("Vital signs", "left", "heart_rate systolic_bp temperature gcs"),
        _group("Breathing, worst gas", "right", "ventilated pao2 fio2 pao2_fio2"),
        _group("Kidneys", "right", _URINE),
        _group("Blood tests", "right", _BLOOD),
    ),
    fold_title="Optional: diagnosis, vasopressors, lactate and more",
    folded=(
        _group("The illness", "left",
               "apache_diagnosis chronic_organ_failure respiratory_rate lactate platelets weight"),
        _group("Vasopressors, highest dose; 0 for none", "right", _CATECHOLAMINES, _RARER_DRUGS),
    ),
)
COMPARISON = Layout(
    every_score=True,
    in_view=(
        _group("Patient", "left", _PATIENT, "chronic_organ_failure apache_diagnosis"),
        _group("Vital signs", "left",
               "heart_rate systolic_bp mean_arterial_pressure respiratory_rate temperature gcs"),
        _group("Vasoactive drugs, highest dose; 0 for none", "left", _CATECHOLAMINES, "dobutamine"),
        _group("Breathing, worst gas", "right", "ventilated pao2 fio2 paco2 pao2_fio2 ph"),
        _group("Kidneys", "right", _URINE, "creatinine acute_renal_failure renal_replacement"),
        _group("Blood tests", "right", _BLOOD, "hematocrit platelets lactate"),
    ),
    fold_title="Optional: other vasopressors, SpO₂, weight and organ support",
    folded=(
        _group("Other vasopressors, highest dose", "left", _RARER_DRUGS),
        _group("For SOFA-2", "right",
               "spo2 weight high_flow_oxygen ecmo mechanical_circulatory_support delirium_drug",
               "other_inotrope"),
    ),
)
# fmt: on
