"""Which fields the form has, and the units in which they can be shown."""

from dataclasses import dataclass, replace
from enum import Enum, auto

from icu_models.variables.diagnoses import CONDITIONS, DIAGNOSES
from icu_models.variables.dictionary import VARIABLES


class Control(Enum):
    ONE_VALUE = auto()
    TWO_VALUES = auto()  # a measurement that is bad in both directions
    YES_NO = auto()
    ADMISSION = auto()
    DISEASES = auto()
    DIAGNOSIS = auto()


@dataclass(frozen=True)
class Field:
    name: str
    label: str
    control: Control = Control.ONE_VALUE
    worst: str = "min"  # which end of a day's values the field asks for, if only one
    placeholder: str = ""

    @property
    def is_typed(self) -> bool:
        return self.control in (Control.ONE_VALUE, Control.TWO_VALUES)

    @property
    def slots(self) -> tuple[str, ...]:
        """The names of its boxes."""
        return (self.name, f"{self.name}-2") if self.control is Control.TWO_VALUES else (self.name,)


def _two(name: str, label: str = "") -> Field:
    return Field(name, label or VARIABLES[name].label, Control.TWO_VALUES)


def _highest(name: str) -> Field:
    return Field(name, f"{VARIABLES[name].label}, highest", worst="max")


def _dose(name: str) -> Field:
    return Field(name, VARIABLES[name].label, worst="max")


def _flag(name: str, label: str = "") -> Field:
    return Field(name, label or VARIABLES[name].label, Control.YES_NO)


# fmt: off
FIELDS = {field.name: field for field in (
    Field("age", "Age", placeholder="required"),
    Field("admission_type", "Admission", Control.ADMISSION),
    Field("diseases", "Chronic disease", Control.DISEASES),
    Field("apache_diagnosis", "Diagnosis", Control.DIAGNOSIS),
    Field("weight", "Weight"),
    Field("gcs", "GCS, lowest off sedation, or just before it"),
    Field("pao2", "PaO₂"),
    Field("fio2", "FiO₂, same gas"),
    Field("paco2", "PaCO₂, same gas"),
    Field("pao2_fio2", "Or PaO₂/FiO₂"),
    Field("spo2", "SpO₂ on the FiO₂ above, if there is no gas"),
    Field("urine_output", "Urine output"),
    Field("urine_hours", "Urine collected over", placeholder="24"),
    Field("platelets", "Platelets, lowest"),
    _two("mean_arterial_pressure", "Mean pressure"),
    _two("respiratory_rate", "Respiratory rate, highest"),
    *map(_two, ("heart_rate", "systolic_bp", "temperature", "ph")),
    *map(_two, ("sodium", "potassium", "bicarbonate", "wbc", "hematocrit", "creatinine")),
    *map(_highest, ("bun", "bilirubin", "lactate")),
    *map(_dose, ("norepinephrine", "epinephrine", "dopamine", "dobutamine")),
    *map(_dose, ("vasopressin", "phenylephrine", "metaraminol", "angiotensin_ii")),
    _flag("other_vasopressor", "Any other vasopressor"),
    _flag("other_inotrope", "Milrinone or another inotrope"),
    _flag("ventilated", "Ventilated, or on NIV or CPAP"),
    _flag("ecmo", "ECMO for the lungs"),
    *map(_flag, ("chronic_organ_failure", "acute_renal_failure", "renal_replacement")),
    *map(_flag, ("high_flow_oxygen", "mechanical_circulatory_support", "delirium_drug")),
)}
# fmt: on

GAS = ("pao2", "fio2", "pao2_fio2")
# The paper's fields that can be left at normal. Each comes with the fields that would make its
# normal value a contradiction: once one of those is answered, it is unknown until it is typed.
HAS_NORMAL: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("diseases", "ventilated", "heart_rate", "temperature", "gcs", "bun"), ()),
    **dict.fromkeys(("sodium", "potassium", "bicarbonate", "wbc", "bilirubin"), ()),
    **dict.fromkeys(GAS, (*GAS, "spo2")),
    "systolic_bp": ("mean_arterial_pressure",),
    "urine_output": ("urine_hours", "weight"),  # 1,500 mL is oliguria at 130 kg
}

_NOREPINEPHRINE = VARIABLES["norepinephrine"]
# What a result may name: the dictionary's variables, and those that are worked out from them.
SHOWN = VARIABLES | {
    "norepinephrine_equivalent": replace(_NOREPINEPHRINE, label="Norepinephrine equivalent"),
    "catecholamines": replace(_NOREPINEPHRINE, label="Norepinephrine + epinephrine"),
    "spo2_fio2": replace(VARIABLES["spo2"], label="SpO₂/FiO₂", units=()),
}

ADMISSIONS = {
    "medical": "Medical",
    "scheduled_surgical": "Scheduled surgery",
    "unscheduled_surgical": "Unscheduled surgery",
}
NO_DISEASE = "none"
DISEASES = ("aids", "metastatic_cancer", "hematologic_malignancy")
# What the diagnosis search offers, and the APACHE II category of each.
CATEGORIES = CONDITIONS | {category: category for category in DIAGNOSES}

UNIT_CHOICES = {
    "temperature": "Temperature",
    "pao2": "Blood gases",
    "bun": "Urea",
    "creatinine": "Creatinine",
    "bilirubin": "Bilirubin",
}
_FOLLOWS_PAO2 = ("paco2", "pao2_fio2", "aado2")
_US = {name: VARIABLES[name].unit for name in UNIT_CHOICES}
_FRANCE = _US | {"bun": "urea mmol/L", "creatinine": "µmol/L", "bilirubin": "µmol/L"}
PRESETS = {"US": _US, "UK": _FRANCE | {"pao2": "kPa"}, "France": _FRANCE}

Units = dict[str, str]
"""The chosen unit for each of UNIT_CHOICES."""


def unit_choice(name: str) -> str:
    """The variable whose chosen unit `name` takes."""
    return "pao2" if name in _FOLLOWS_PAO2 else name


def unit_of(name: str, units: Units) -> str:
    """The unit in which a variable is typed. FiO2 has none: 0.4 and 40 cannot be confused."""
    return "" if name == "fio2" else units.get(unit_choice(name), SHOWN[name].unit)
