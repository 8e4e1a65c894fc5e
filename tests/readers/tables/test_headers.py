import pytest

from icu_models.readers.labels import label_of
from icu_models.readers.mapping import Mapping, targets
from icu_models.variables.aliases import ALIASES, VARIANTS
from icu_models.variables.dictionary import VARIABLES


def understood(header):
    label = label_of(header, Mapping())
    return label.target, label.unit


def test_every_name_label_and_alias_means_its_own_variable_in_any_case():
    names = [(v.name, text) for v in VARIABLES.values() for text in (v.name, v.label)]
    names += [(name, text) for name, texts in ALIASES.items() for text in texts]
    names += [(name, text) for (name, _), texts in VARIANTS.items() for text in texts]
    for name, text in names:
        for typed in (text, text.upper(), f" {text.replace(' ', '_')} "):
            assert understood(typed)[0] == name, typed


def test_every_unit_works_in_the_header_of_every_target():
    for target, units in targets().items():
        for unit in units:
            assert understood(f"{target} ({unit})") == (target, unit)


@pytest.mark.parametrize(
    ("header", "expected"),
    {
        "Bilirubin, Total": ("bilirubin", ""),
        "Serum creatinine [umol/l]": ("creatinine", "µmol/L"),
        "creatinine_μmol_L": ("creatinine", "µmol/L"),
        "TempF": ("temperature", "°F"),
        "Temp ℉": ("temperature", "°F"),
        "temperature（°F）": ("temperature", "°F"),
        "HR /min": ("heart_rate", "/min"),
        "HR (min)": ("heart_rate_min", ""),
        "HRmax": ("heart_rate_max", ""),
        "Heart rate (HR)": ("heart_rate", ""),
        "Lowest heart rate (beats/min)": ("heart_rate_min", "/min"),
        "Highest white blood cell count, first 24 h": ("wbc_max", ""),
        "Lowest mean arterial pressure": ("mean_arterial_pressure_min", ""),
        "Arterial Blood Pressure systolic": ("systolic_bp", ""),
        "BP (diastolic)": ("diastolic_bp", ""),
        "WBC (G/L)": ("wbc", "10⁹/L"),
        "WBC (K/uL)": ("wbc", "10⁹/L"),
        "Platelets (×10³/µL)": ("platelets", "10⁹/L"),
        "Platelets (/uL)": ("platelets", "/µL"),
        "Hb (g/L)": ("hemoglobin", "g/L"),
        "Urée (g/L)": ("bun", "urea g/L"),
        "urea (mg/dL)": ("bun", "urea mg/dL"),
        "BUN (mg/dL)": ("bun", "mg/dL"),
        "BUN (mmol/L)": ("bun", "urea mmol/L"),
        "noradrenaline_mcg_min": ("norepinephrine", "µg/min"),
        "Norepinephrine dose (mcg/kg/min)": ("norepinephrine", "µg/kg/min"),
        "vasopressin (units/min)": ("vasopressin", "units/min"),
        "Ventilated (Y/N)": ("ventilated", ""),
        "Urine (24 h)": ("urine_daily", ""),
        "SpO2 %": ("spo2", "%"),
        "Time (min)": ("time", "min"),
    }.items(),
)
def test_headers_as_charts_write_them(header, expected):
    assert understood(header) == expected


def test_look_alikes_match_nothing():
    look_alikes = """
        Bilirubin_direct|Bilirubin (direct)|conjugated bilirubin|urine sodium|Sodium (urine)|UNa
        |urine creatinine|creatinine clearance|baseline creatinine|creatine kinase|venous pH
        |pH (venous)|pH (not arterial)|urine pH|PvO2|venous pO2|pO2 (venous)|ScvO2|EtCO2|VBG pCO2
        |ionised calcium|Calcium (ionized)|iCa|Ca++|Ca2+|HbA1c|lactate dehydrogenase|CSF glucose
        |sodium bicarbonate|potassium chloride|mean airway pressure|pulse pressure
        |PA systolic|PAS|HR alarm high|set respiratory rate|birth weight|ICU death|died (1=alive)
        |died 24h|age group|O2 flow|FiO2/PaO2|hospital admission time|high lactate
    """
    assert [h for h in look_alikes.split("|") if understood(h.strip())[0]] == []
