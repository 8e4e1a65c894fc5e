"""What eICU calls things. Patterns are regular expressions, tried in order and in any case."""

from icu_models.variables.drugs import INFUSED, LOCAL_ANAESTHETIC

# Columns of the hourly file. Its urine is left aside for the entries that it was made from.
HOURLY = {
    **{"hr": "heart_rate", "resp": "respiratory_rate", "o2sat": "spo2", "temp": "temperature"},
    **{"sbp": "systolic_bp", "dbp": "diastolic_bp", "map": "mean_arterial_pressure"},
    **{"po2": "pao2", "pco2": "paco2", "fio2": "fio2", "ph": "ph", "be": "base_excess"},
    **{"lact": "lactate", "bun": "bun", "crea": "creatinine", "bili": "bilirubin"},
    **{"na": "sodium", "k": "potassium", "bicar": "bicarbonate", "cl": "chloride"},
    **{"glu": "glucose", "ca": "calcium", "mg": "magnesium", "phos": "phosphate"},
    **{"alb": "albumin", "ast": "ast", "alt": "alt", "alp": "alkaline_phosphatase"},
    **{"tnt": "troponin_t", "wbc": "wbc", "plt": "platelets", "hgb": "hemoglobin"},
    **{"inr_pt": "inr", "ptt": "ptt", "fgn": "fibrinogen"},
}
MONITOR = {
    "heartrate": "heart_rate",
    "respiration": "respiratory_rate",
    "sao2": "spo2",
    "temperature": "temperature",
    "systemicsystolic": "systolic_bp",
    "systemicdiastolic": "diastolic_bp",
    "systemicmean": "mean_arterial_pressure",
}
CUFF = {
    "noninvasivesystolic": "systolic_bp:cuff",
    "noninvasivediastolic": "diastolic_bp:cuff",
    "noninvasivemean": "mean_arterial_pressure:cuff",
}
NURSING = {
    "Heart Rate": "heart_rate",
    "Respiratory Rate": "respiratory_rate",
    "O2 Saturation": "spo2",
    "Temperature (C)": "temperature",
    "Invasive BP Systolic": "systolic_bp",
    "Invasive BP Diastolic": "diastolic_bp",
    "Invasive BP Mean": "mean_arterial_pressure",
    "Non-Invasive BP Systolic": "systolic_bp:cuff",
    "Non-Invasive BP Diastolic": "diastolic_bp:cuff",
    "Non-Invasive BP Mean": "mean_arterial_pressure:cuff",
    "GCS Total": "gcs",
    "Score (Glasgow Coma Scale)": "gcs",
}
LABORATORY = {
    **{"paO2": "pao2", "paCO2": "paco2", "pH": "ph", "FiO2": "fio2", "O2 Sat (%)": "sao2"},
    **{"Base Excess": "base_excess", "lactate": "lactate", "BUN": "bun"},
    **{"creatinine": "creatinine", "total bilirubin": "bilirubin", "sodium": "sodium"},
    **{"potassium": "potassium", "bicarbonate": "bicarbonate", "chloride": "chloride"},
    **{"glucose": "glucose", "bedside glucose": "glucose", "calcium": "calcium"},
    **{"magnesium": "magnesium", "phosphate": "phosphate", "albumin": "albumin"},
    **{"AST (SGOT)": "ast", "ALT (SGPT)": "alt", "alkaline phos.": "alkaline_phosphatase"},
    **{"troponin - I": "troponin_i", "troponin - T": "troponin_t", "WBC x 1000": "wbc"},
    **{"platelets x 1000": "platelets", "Hct": "hematocrit", "Hgb": "hemoglobin"},
    **{"PT - INR": "inr", "PTT": "ptt", "fibrinogen": "fibrinogen"},
}
# The worst values of APACHE's first day.
APACHE_WORST = {
    **{"heartrate": "heart_rate", "respiratoryrate": "respiratory_rate"},
    **{"meanbp": "mean_arterial_pressure", "temperature": "temperature", "urine": "urine_daily"},
    **{"pao2": "pao2", "pco2": "paco2", "ph": "ph", "bun": "bun", "creatinine": "creatinine"},
    **{"bilirubin": "bilirubin", "sodium": "sodium", "wbc": "wbc", "hematocrit": "hematocrit"},
}

NOT_AN_INFUSION_RATE = rf"^volume|volume \(ml\)$|{LOCAL_ANAESTHETIC}"

VENTILATOR_SETTINGS = (
    r"^(PEEP|PEEP/CPAP|CPAP|Vent Rate|Tidal Volume \(set\)|Pressure (Support|Control)"
    r"|(Mean Airway|Peak Insp\.|Plateau|Peak) Pressure|Exhaled (MV|TV .*)|Set Vt .*"
    r"|NIV Setting [EI]PAP|Adult Con Setting Set (RR|Vt))$"
)
OXYGEN_DEVICES = ("O2 Device", "Oxygen Delivery Method", "RT Vent On/Off")
SUPPORTING_DEVICE = "ventilator|bi-?pap|cpap|^start$|^continued$"
HIGH_FLOW_DEVICE = "high flow nasal"
PLAIN_DEVICE = "cannula|room air|mask|^off$"
TREATMENTS = {
    "ventilated": r"oxygenation\|(mechanical ventilation|non-invasive ventilation|CPAP/PEEP)",
    "renal_replacement": r"dialysis\|(hemodialysis|C [AV] V H|SLED|peritoneal|ultrafiltration)",
    "mechanical_circulatory_support": r"intraaortic balloon pump$|implantation of [LRB]i?VAD",
    "delirium_drug": r"\|(haloperidol|dexmedetomidine)",
    **{drug: rf"(vasopressors|inotropic agent)\|{drug}" for drug in INFUSED if drug != "sedated"},
}

URINE = (
    r"\|Output.*\|.*(urin|foley|void|ureth?r?al|indwelling catheter|nephrostomy"
    r"|(condome?|straight|strait) *cath)"
)
NOT_URINE = "count|occurrence|number|stool|incontinen|unmeasured|irrig"
DIALYSIS = r"\|Dialysis \(ml\)\||hemofiltration|patient fluid removal"
FLUID = (
    r"\|Intake.*\|((Crystalloids|Colloids|Blood Products) .*\||.*"
    r"(IVF|IVPB|I\.V\.|IV Amount|sodium chloride|NaCl|saline|ringer|dextrose|albumin|expander))"
)
NOT_FLUID = "total|enteral|tube|oral|irrig"
BOLUS = r"\|[^|]*bolus[^|]*$"

INFECTION = (
    r"sepsis(\||,|$)|septic shock|pneumonia|pulmonary infections|bacteremia|cellulitis|peritonitis"
    r"|cholangitis|meningitis|abscess|urinary tract infection|pyelonephritis|empyema"
    r"|^infectious diseases\|(chest|GU|GI|CNS|vascular|skin|head)|infectious disease of nervous"
)
CHRONIC_HISTORY = {
    "aids": r"/AIDS/",
    "metastatic_cancer": r"/Metastases/",
    "hematologic_malignancy": r"/Hematologic Malignancy/",
    "chronic_organ_failure": r"COPD +- severe|home oxygen|CHF - class IV|(hemo|peritoneal )dialysis"
    r"|/Cirrhosis/(ascites|varices|UGI|enceph|coma)|Immunosuppression within",
}

# APACHE IV's admission diagnoses that are plainly one of APACHE II's categories. The others fall to
# their organ system, as in APACHE II itself, or have no category.
_ORGAN_SYSTEMS = {
    "cardiovascular": r"Diagnosis\|Cardiovascular\|",
    "respiratory": r"Diagnosis\|Respiratory\|",
    "neurologic": r"Diagnosis\|Neurology\|",
    "gastrointestinal": r"Diagnosis\|Gastrointestinal\|",
    "metabolic/renal": r"Diagnosis\|(Metabolic/Endocrine|Genitourinary\|(Renal|Nephr))",
}
_TRAUMA = {
    "head trauma": r"Trauma\|Head only",
    "multiple trauma": r"Trauma\|(\w+/\w+ trauma)",
}
MEDICAL_DIAGNOSES = {
    "sepsis": r"\|Sepsis",
    "after cardiac arrest": r"\|Cardiac arrest",
    "after respiratory arrest": r"\|Arrest, respiratory",
    "diabetic ketoacidosis": r"\|Diabetic ketoacidosis",
    "congestive heart failure": r"\|CHF",
    "rhythm disturbance": r"\|Rhythm disturbance",
    "hypertension": r"\|Hypertension, uncontrolled",
    "coronary artery disease": r"\|(Infarction, acute myocardial|Angina|MI admitted)",
    "cardiogenic shock": r"\|Shock, cardiogenic",
    "haemorrhagic shock/hypovolaemia": r"Cardiovascular\|(Hypovolemia|Hemorrhage)",
    "dissecting thoracic/abdominal aneurysm": r"\|Aneurysm, dissecting",
    "aspiration/poisoning/toxic": r"\|Pneumonia, aspiration",
    "infection": r"\|Pneumonia",
    "COPD": r"\|Emphysema",
    "asthma/allergy": r"\|(Asthma|Anaphylaxis)",
    "non-cardiogenic pulmonary oedema": r"\|ARDS",
    "pulmonary embolus": r"\|Embolus, pulmonary",
    "neoplasm": r"Respiratory\|Cancer",
    "seizure disorder": r"\|Seizures",
    "ICH/SDH/SAH": r"Neurology\|(Hemorrhage/hematoma|Hematoma, subdural|Subarachnoid)",
    "drug overdose": r"\|Overdose",
    "GI bleeding": r"Gastrointestinal\|Bleeding",
    **_TRAUMA,
    **_ORGAN_SYSTEMS,
}
SURGICAL_DIAGNOSES = {
    "heart valve surgery": r"Cardiovascular\|.*valve",
    "peripheral vascular surgery": r"\|(Endarterectomy|Graft, (femoral|aorto))",
    "craniotomy for neoplasm": r"\|Neoplasm-cranial",
    "craniotomy for ICH/SDH/SAH": r"Neurology\|(Hemorrhage/hematoma|Hematoma.? subd|Subarachnoid)",
    "laminectomy/other spinal cord surgery": r"\|(Laminectomy|Spinal cord surgery|Fusion-spinal)",
    "renal surgery for neoplasm": r"\|Nephrectomy for neoplasm",
    "renal transplant": r"\|Kidney transplant",
    "thoracic surgery for neoplasm": r"\|Thoracotomy for (lung|esophageal) cancer",
    "GI bleeding": r"Gastrointestinal\|Bleeding",
    "GI surgery for neoplasm": r"Gastrointestinal\|Cancer",
    "GI perforation/obstruction": r"\|GI (perforation|obstruction)",
    **_TRAUMA,
    **_ORGAN_SYSTEMS,
}
