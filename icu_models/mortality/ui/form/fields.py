"""Which fields the form has, and the units in which they can be shown."""

from dataclasses import dataclass
from enum import Enum, auto

from icu_models.variables.dictionary import VARIABLES


class Control(Enum):
    NUMBER = auto()  # has no normal value, so cannot be "not measured"
    MEASUREMENT = auto()
    TWO_VALUES = auto()  # a measurement that is bad in both directions
    YES_NO = auto()
    ADMISSION = auto()
    DISEASES = auto()
    DIAGNOSIS = auto()


@dataclass(frozen=True)
class Field:
    name: str
    label: str
    control: Control = Control.MEASUREMENT
    worst: str = "min"  # which end of a day's values the field asks for, if only one
    for_sicula: bool = True
    placeholder: str = ""

    @property
    def is_typed(self) -> bool:
        return self.control is Control.NUMBER or self.is_measurement

    @property
    def is_measurement(self) -> bool:
        return self.control in (Control.MEASUREMENT, Control.TWO_VALUES)

    @property
    def slots(self) -> tuple[str, ...]:
        """The names of its boxes."""
        return (self.name, f"{self.name}-2") if self.control is Control.TWO_VALUES else (self.name,)


@dataclass(frozen=True)
class Group:
    title: str
    side: str
    fields: tuple[Field, ...]


def _two(name: str, for_sicula: bool = True, label: str = "") -> Field:
    return Field(name, label or VARIABLES[name].label, Control.TWO_VALUES, for_sicula=for_sicula)


def _dose(name: str) -> Field:
    return Field(name, VARIABLES[name].label, Control.NUMBER, "max", False, "none")


def _extra_flag(name: str, label: str) -> Field:
    return Field(name, label, Control.YES_NO, for_sicula=False)


# fmt: off
GROUPS = (
    Group("Patient", "left", (
        Field("age", "Age", Control.NUMBER, placeholder="required"),
        Field("admission_type", "Admission", Control.ADMISSION),
        Field("diseases", "Chronic disease", Control.DISEASES),
        _extra_flag("chronic_organ_failure", "Chronic organ failure or immunosuppression"),
        Field("apache_diagnosis", "Diagnosis", Control.DIAGNOSIS, for_sicula=False),
    )),
    Group("Vital signs", "left", (
        _two("heart_rate"),
        _two("systolic_bp"),
        _two("mean_arterial_pressure", False, "Mean pressure"),
        _two("respiratory_rate", False),
        _two("temperature"),
        Field("gcs", "GCS, lowest off sedation, or just before it"),
    )),
    Group("Vasoactive drugs, highest dose", "left", (
        _dose("norepinephrine"),
        _dose("epinephrine"),
        _dose("dopamine"),
        _dose("dobutamine"),
        _extra_flag("other_vasopressor", "Any other vasopressor"),
    )),
    Group("Breathing, worst gas", "right", (
        Field("ventilated", "Ventilated, or on NIV or CPAP", Control.YES_NO),
        Field("pao2", "PaO₂"),
        Field("fio2", "with FiO₂"),
        Field("paco2", "and PaCO₂", for_sicula=False),
        Field("pao2_fio2", "or PaO₂/FiO₂"),
        _two("ph", False),
    )),
    Group("Kidneys", "right", (
        Field("urine_output", "Urine output"),
        Field("urine_hours", "collected over", Control.NUMBER, placeholder="24"),
        Field("bun", "Urea, highest", worst="max"),
        _two("creatinine", False),
        _extra_flag("acute_renal_failure", "Acute renal failure"),
        _extra_flag("renal_replacement", "Renal replacement"),
    )),
    Group("Blood tests", "right", (
        _two("sodium"),
        _two("potassium"),
        _two("bicarbonate"),
        _two("wbc"),
        Field("bilirubin", "Bilirubin, highest", worst="max"),
        _two("hematocrit", False),
        Field("platelets", "Platelets, lowest", for_sicula=False),
    )),
)
# fmt: on

FIELDS = {field.name: field for group in GROUPS for field in group.fields}
SICULA_FIELDS = {name: field for name, field in FIELDS.items() if field.for_sicula}

ADMISSIONS = {
    "medical": "Medical",
    "scheduled_surgical": "Scheduled surgery",
    "unscheduled_surgical": "Unscheduled surgery",
}
NO_DISEASE = "none"
DISEASES = ("aids", "metastatic_cancer", "hematologic_malignancy")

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
    return "" if name == "fio2" else units.get(unit_choice(name), VARIABLES[name].unit)
