"""Every variable that the product reads. The form, readers, templates and docs all follow it."""

from dataclasses import replace

from icu_models.variables.aliases import ALIASES
from icu_models.variables.diagnoses import DIAGNOSES
from icu_models.variables.variable import Kind, Unit, Variable

PER_MINUTE = (Unit("/min"),)
MMHG = (Unit("mmHg"),)
GAS_PRESSURE = (Unit("mmHg"), Unit("kPa", 7.50062, si_cuts=True))
PERCENT = (Unit("%"),)
MMOL = (Unit("mmol/L"),)
CELL_COUNT = (Unit("10⁹/L"), Unit("/µL", 0.001))
MILLILITRES = (Unit("mL"), Unit("L", 1000))
ENZYME = (Unit("U/L"),)
DOSE = (Unit("µg/kg/min"),)
BILIRUBIN = (Unit("mg/dL"), Unit("µmol/L", 1 / 17.1, si_cuts=True))
CREATININE = (Unit("mg/dL"), Unit("µmol/L", 1 / 88.4, si_cuts=True))
UREA = (
    Unit("mg/dL"),
    Unit("urea mmol/L", 2.8),
    Unit("urea mg/dL", 2.8 / 6.006, si_cuts=True),
    Unit("urea g/L", 280 / 6.006, si_cuts=True),
)
TEMPERATURE = (Unit("°C"), Unit("°F", 5 / 9, -32))
GRAMS_PER_DL = (Unit("g/dL"), Unit("g/L", 0.1))

VITAL_HOURS = 4.0
GAS_HOURS = 12.0
DAILY_TEST_HOURS = 26.0
RARE_TEST_HOURS = 72.0

Range = tuple[float, float]


def _measurement(
    name: str,
    label: str,
    units: tuple[Unit, ...],
    normal: float,
    normal_range: Range,
    possible: Range,
    valid_hours: float = DAILY_TEST_HOURS,
) -> Variable:
    return Variable(
        name, label, Kind.MEASUREMENT, units, (), normal, normal_range, possible, valid_hours
    )


def _infusion(name: str, label: str, highest: float, units: tuple[Unit, ...] = DOSE) -> Variable:
    return Variable(name, label, Kind.INFUSION, units, possible=(0, highest))


# fmt: off
_STAY = [
    Variable("patient_id", "Patient", Kind.TEXT),
    Variable("stay_id", "Stay", Kind.TEXT),
    Variable("icu_type", "ICU type", Kind.TEXT),
    Variable("readmission", "ICU readmission in this hospital stay", Kind.FLAG),
    Variable("admitted_at", "ICU admission", Kind.MOMENT),
    Variable("discharged_at", "ICU discharge", Kind.MOMENT),
    Variable("died_at", "Time of death", Kind.MOMENT),
    Variable("died", "Died in hospital", Kind.FLAG),
    Variable("date_of_birth", "Date of birth", Kind.MOMENT),
    Variable("age", "Age", Kind.NUMBER, (Unit("years"),), possible=(0, 120)),
    Variable("weight", "Weight", Kind.NUMBER, (Unit("kg"), Unit("lb", 0.45359237)),
             possible=(20, 500)),
    Variable("sex", "Sex", Kind.CHOICE, choices=("female", "male")),
    Variable("admission_type", "Admission type", Kind.CHOICE,
             choices=("medical", "scheduled_surgical", "unscheduled_surgical")),
    Variable("apache_diagnosis", "APACHE II diagnosis", Kind.CHOICE, choices=DIAGNOSES),
    Variable("aids", "AIDS", Kind.FLAG),
    Variable("metastatic_cancer", "Metastatic cancer", Kind.FLAG),
    Variable("hematologic_malignancy", "Haematological malignancy", Kind.FLAG),
    Variable("chronic_organ_failure", "Chronic organ failure or immunosuppression", Kind.FLAG),
    Variable("acute_renal_failure", "Acute renal failure", Kind.FLAG),
    Variable("zero_is_arrest", "A 0 in this row's vital signs is an arrest", Kind.FLAG),
]

_BEDSIDE = [
    _measurement("heart_rate", "Heart rate", PER_MINUTE, 80, (70, 100), (1, 350), VITAL_HOURS),
    _measurement("respiratory_rate", "Respiratory rate", PER_MINUTE, 16, (12, 20), (1, 100),
                 VITAL_HOURS),
    _measurement("systolic_bp", "Systolic pressure", MMHG, 120, (100, 160), (20, 350), VITAL_HOURS),
    _measurement("diastolic_bp", "Diastolic pressure", MMHG, 70, (60, 90), (5, 250), VITAL_HOURS),
    _measurement("mean_arterial_pressure", "Mean arterial pressure", MMHG, 85, (70, 109), (10, 280),
                 VITAL_HOURS),
    _measurement("temperature", "Temperature", TEMPERATURE, 37, (36, 38), (13, 47), 8),
    _measurement("spo2", "SpO₂", PERCENT, 98, (94, 100), (20, 100), VITAL_HOURS),
    _measurement("gcs", "Glasgow Coma Scale", (), 15, (15, 15), (3, 15), 24),
    _measurement("gcs_eye", "GCS eye", (), 4, (4, 4), (1, 4), 24),
    _measurement("gcs_verbal", "GCS verbal", (), 5, (5, 5), (1, 5), 24),
    _measurement("gcs_motor", "GCS motor", (), 6, (6, 6), (1, 6), 24),
]

_GASES = [
    _measurement("pao2", "PaO₂", GAS_PRESSURE, 95, (80, 100), (15, 750), GAS_HOURS),
    _measurement("paco2", "PaCO₂", GAS_PRESSURE, 40, (35, 45), (5, 250), GAS_HOURS),
    _measurement("fio2", "FiO₂", (Unit("fraction"), Unit("%", 0.01)), 0.21, (0.21, 0.21), (0.2, 1)),
    _measurement("pao2_fio2", "PaO₂/FiO₂", GAS_PRESSURE, 450, (400, 500), (15, 1500), GAS_HOURS),
    _measurement("aado2", "A-aDO₂", GAS_PRESSURE, 10, (0, 25), (-50, 700), GAS_HOURS),
    _measurement("ph", "Arterial pH", (), 7.4, (7.35, 7.45), (6.2, 8), GAS_HOURS),
    _measurement("sao2", "SaO₂", PERCENT, 98, (94, 100), (20, 100), GAS_HOURS),
    _measurement("base_excess", "Base excess", MMOL, 0, (-2, 2), (-45, 45), GAS_HOURS),
    _measurement("lactate", "Lactate", (*MMOL, Unit("mg/dL", 1 / 9.008)), 1, (0.5, 2), (0.1, 40)),
]

_BLOOD_TESTS = [
    _measurement("bun", "Urea nitrogen", UREA, 14, (7, 20), (0.5, 400)),
    _measurement("creatinine", "Creatinine", CREATININE, 0.9, (0.6, 1.2), (0.05, 35)),
    _measurement("bilirubin", "Bilirubin", BILIRUBIN, 0.7, (0.1, 1.2), (0, 85), RARE_TEST_HOURS),
    _measurement("sodium", "Sodium", MMOL, 140, (135, 145), (85, 215)),
    _measurement("potassium", "Potassium", MMOL, 4, (3.5, 5), (0.8, 14)),
    _measurement("bicarbonate", "Bicarbonate", MMOL, 24, (22, 28), (1, 70)),
    _measurement("chloride", "Chloride", MMOL, 102, (98, 107), (50, 170)),
    _measurement("glucose", "Glucose", (Unit("mg/dL"), Unit("mmol/L", 18.016), Unit("g/L", 100)),
                 100, (70, 140), (5, 2700)),
    _measurement("calcium", "Total calcium", (Unit("mg/dL"), Unit("mmol/L", 4.008)),
                 9.3, (8.5, 10.2), (3, 25)),
    _measurement("magnesium", "Magnesium", (Unit("mg/dL"), Unit("mmol/L", 2.431)),
                 2, (1.7, 2.4), (0.2, 20)),
    _measurement("phosphate", "Phosphate", (Unit("mg/dL"), Unit("mmol/L", 3.097)),
                 3.5, (2.5, 4.5), (0.1, 30)),
    _measurement("albumin", "Albumin", GRAMS_PER_DL, 4, (3.5, 5), (0.4, 7), RARE_TEST_HOURS),
    _measurement("ast", "AST", ENZYME, 25, (10, 40), (1, 60000), RARE_TEST_HOURS),
    _measurement("alt", "ALT", ENZYME, 25, (7, 56), (1, 40000), RARE_TEST_HOURS),
    _measurement("alkaline_phosphatase", "Alkaline phosphatase", ENZYME, 80, (40, 130), (3, 10000),
                 RARE_TEST_HOURS),
    _measurement("troponin_i", "Troponin I", (Unit("ng/mL"), Unit("ng/L", 0.001)),
                 0.01, (0, 0.04), (0, 1000)),
    _measurement("troponin_t", "Troponin T", (Unit("ng/mL"), Unit("ng/L", 0.001)),
                 0.01, (0, 0.014), (0, 100)),
    _measurement("wbc", "White cells", CELL_COUNT, 8, (4, 12), (0, 900)),
    _measurement("platelets", "Platelets", CELL_COUNT, 250, (150, 450), (0, 3500)),
    _measurement("hematocrit", "Haematocrit", (Unit("%"), Unit("L/L", 100)), 42, (36, 46), (4, 80)),
    _measurement("hemoglobin", "Haemoglobin", GRAMS_PER_DL, 14, (12, 16), (1, 27)),
    _measurement("inr", "INR", (), 1, (0.8, 1.2), (0.4, 30)),
    _measurement("ptt", "aPTT", (Unit("s"),), 30, (25, 35), (10, 300)),
    _measurement("fibrinogen", "Fibrinogen", (Unit("mg/dL"), Unit("g/L", 100)),
                 300, (200, 400), (15, 2500), RARE_TEST_HOURS),
]

_FLUIDS = [
    Variable("urine_output", "Urine output", Kind.VOLUME, MILLILITRES,
             normal=1500, normal_range=(1000, 3000), possible=(0, 30000)),
    Variable("urine_hours", "Hours of urine collection", Kind.MEASUREMENT, (Unit("h"),),
             normal=24, possible=(0.01, 72)),
    Variable("urine_daily", "24-hour urine total", Kind.MEASUREMENT, MILLILITRES,
             possible=(0, 30000)),
    Variable("fluid_bolus", "Fluid bolus", Kind.VOLUME, MILLILITRES, possible=(0, 30000)),
    Variable("fluid_input", "Other fluid", Kind.VOLUME, MILLILITRES, possible=(0, 50000)),
]

_TREATMENT_AND_EVENTS = [
    _infusion("norepinephrine", "Norepinephrine", 10),
    _infusion("epinephrine", "Epinephrine", 10),
    _infusion("dopamine", "Dopamine", 100),
    _infusion("dobutamine", "Dobutamine", 100),
    _infusion("vasopressin", "Vasopressin", 1, (Unit("units/min"),)),
    _infusion("phenylephrine", "Phenylephrine", 20),
    _infusion("metaraminol", "Metaraminol", 20),
    _infusion("angiotensin_ii", "Angiotensin II", 0.25),
    _infusion("other_vasopressor", "Other vasopressor", float("inf"), ()),
    _infusion("other_inotrope", "Other inotrope", 100),
    Variable("ventilated", "Ventilated or on CPAP", Kind.STATE),
    Variable("renal_replacement", "Renal replacement", Kind.STATE),
    Variable("high_flow_oxygen", "High-flow oxygen", Kind.STATE),
    Variable("ecmo", "ECMO", Kind.STATE),
    Variable("mechanical_circulatory_support", "Mechanical circulatory support", Kind.STATE),
    Variable("delirium_drug", "Drug for delirium", Kind.STATE),
    Variable("sedated", "Sedated", Kind.STATE),
    Variable("infection", "Infection, suspected or proven", Kind.STATE),
    Variable("antibiotic", "Antibiotic", Kind.MARK),
    Variable("culture", "Culture", Kind.MARK),
    Variable("shock_onset", "Shock onset", Kind.MARK),
    Variable("event", "Event", Kind.MARK),
]
# fmt: on

VARIABLES = {
    variable.name: replace(variable, aliases=ALIASES.get(variable.name, ()))
    for variable in [*_STAY, *_BEDSIDE, *_GASES, *_BLOOD_TESTS, *_FLUIDS, *_TREATMENT_AND_EVENTS]
}

BLOOD_TESTS = frozenset(v.name for v in [*_GASES, *_BLOOD_TESTS]) - {"fio2"}

# SOFA grades none of these by dose. Their units vary so much that a bare number is no dose.
UNGRADED_VASOPRESSORS = (
    *("vasopressin", "phenylephrine", "metaraminol", "angiotensin_ii"),
    "other_vasopressor",
)
VASOPRESSORS = ("norepinephrine", "epinephrine", "dopamine", *UNGRADED_VASOPRESSORS)
DRUGS = (*VASOPRESSORS, "dobutamine", "other_inotrope")

DOSE_UNKNOWN = 1e-6
"""The rate of a running drug whose dose cannot be converted. It falls in the lowest band."""

JUST_PAST = 1e-5  # puts "<20" in the band below 20

# These are 0 in an arrest. So is the diastolic pressure, which no score takes.
ARREST_SIGNS = ("heart_rate", "respiratory_rate", "systolic_bp", "mean_arterial_pressure")

ADULT_AGE = 16
# How long a rate holds with no stop: where rates are repeated by the clock, and elsewhere.
CLOCKED_HOURS = 4
UNCLOCKED_HOURS = 24
# Where a source charts a state by spot checks, each speaks for this many hours at most.
SPOT_CHECK_HOURS = {
    **dict.fromkeys(("ventilated", "high_flow_oxygen", "renal_replacement"), 6.0),
    **dict.fromkeys(("ecmo", "mechanical_circulatory_support"), 6.0),
    **dict.fromkeys(("sedated", "delirium_drug"), 4.0),
}
