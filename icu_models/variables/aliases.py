"""The names that charts and exports give each variable, most trusted first.

A name matches whole, in any case, spacing and word order, so that look-alikes (direct bilirubin,
urine sodium, venous pH, ionised calcium, baseline creatinine) match nothing.
"""

_NAMES = {
    "patient_id": "MRN, medical record number, subject id, record id, patient number, patient no,"
    " pt id, pat id, person id, hospital number, NHS number, study id, case id, PID, IPP, subject,"
    " patient, ID",
    "stay_id": "ICU stay id, patient unit stay id, admission id, encounter id, episode id,"
    " visit id, hadm id, encounter, CSN",
    "icu_type": "care unit, first care unit, unit type",
    "readmission": "ICU readmission, readmitted, readmit",
    "admitted_at": "ICU admission time, ICU admission date, ICU admission date time, ICU admit"
    " time, ICU admit date, ICU in time, in time, admitted, admission time, admission date,"
    " admission date time, admit time, admit date, date of admission, time of admission,"
    " admit date time, ICU admit date time, ICU admitted at",
    "discharged_at": "ICU discharge time, ICU discharge date, ICU discharge date time, ICU out"
    " time, out time, discharge time, discharge date, date of discharge",
    "died_at": "death time, death date, date of death, death date time",
    "died": "death, dead, deceased, expired, hospital death, in-hospital death, hospital mortality,"
    " in-hospital mortality, mortality, hospital expire flag, hospital outcome, outcome,"
    " hospital discharge status, vital status",
    "date_of_birth": "DOB, birth date, birthday, born, date de naissance, Geburtsdatum,"
    " geboortedatum, fecha de nacimiento",
    "age": "age at admission, age on admission, age in years",
    "weight": "wt, body weight, poids",
    "sex": "gender, sexe",
    "admission_type": "type of admission, admit type, admission category",
    "apache_diagnosis": "APACHE dx, APACHE diagnostic category, APACHE II diagnostic category",
    "metastatic_cancer": "metastases, metastasis, mets, metastatic carcinoma",
    "hematologic_malignancy": "hematological malignancy, haematologic malignancy, heme malignancy,"
    " haem malignancy",
    "chronic_organ_failure": "chronic organ insufficiency, severe organ insufficiency",
    "heart_rate": "HR, pulse, pulse rate, fréquence cardiaque",
    "respiratory_rate": "RR, resp, resp rate, resps, respirations, respiration rate,"
    " total respiratory rate, fréquence respiratoire",
    "systolic_bp": "SBP, systolic, sys, sys BP, systolic blood pressure, SysABP, ABPs,"
    " ABP systolic, art systolic",
    "diastolic_bp": "DBP, diastolic, dia, dias BP, dia BP, diastolic blood pressure, DiasABP, ABPd,"
    " ABP diastolic, art diastolic",
    "mean_arterial_pressure": "MAP, MBP, mean BP, mean blood pressure, mean arterial BP,"
    " mean arterial blood pressure, ABPm, ABP mean, art mean",
    "temperature": "temp, core temperature, core temp, body temperature, body temp, Tmax, Tmin,"
    " oral temp, oral temperature, rectal temp, rectal temperature, tympanic temp, tympanic"
    " temperature, bladder temp, bladder temperature",
    "spo2": "O2 sat, O2 sats, sats, O2 saturation, oxygen saturation, pulse ox, pulse oximetry",
    "gcs": "GCS total, Glasgow, Glasgow coma, Glasgow coma scale total",
    "gcs_eye": "GCS eyes, GCS E, GCS eye opening, eye opening, eye, eyes",
    "gcs_verbal": "GCS V, GCS verbal response, verbal response, verbal",
    "gcs_motor": "GCS M, GCS motor response, motor response, motor",
    "pao2": "pO2, ABG pO2",
    "paco2": "pCO2, ABG pCO2",
    "fio2": "inspired oxygen, inspired O2 fraction, fraction of inspired oxygen",
    "pao2_fio2": "P/F, P/F ratio, PaO2/FiO2 ratio, PaFi",
    "aado2": "A-a gradient",
    "ph": "ABG pH, art pH",
    "base_excess": "BE",
    "lactate": "lac, lact, lactates, lactic acid, venous lactate",
    "bun": "blood urea nitrogen",
    "creatinine": "creat, crea, Cr, SCr",
    "bilirubin": "total bilirubin, bili, total bili, T bili, TBil, bilirubine, bilirubine totale",
    "sodium": "Na",
    "potassium": "K",
    "bicarbonate": "HCO3, bicarb, bicarbonates, total CO2, TCO2",
    "chloride": "Cl",
    "glucose": "glu, gluc, glycémie",
    "calcium": "Ca",
    "magnesium": "Mg",
    "phosphate": "phos, phosphorus, PO4",
    "albumin": "alb",
    "ast": "SGOT, ASAT",
    "alt": "SGPT, ALAT",
    "alkaline_phosphatase": "ALP, alk phos, alkaline phos",
    "troponin_i": "TnI, trop I",
    "troponin_t": "TnT, trop T",
    "wbc": "WCC, white cell, white blood cell, white blood cells, white count, leukocytes,"
    " leucocytes",
    "platelets": "platelet, PLT, PLTs, thrombocytes, plaquettes",
    "hematocrit": "Hct, PCV, hématocrite",
    "hemoglobin": "Hb, Hgb, hémoglobine",
    "inr": "PT INR",
    "ptt": "partial thromboplastin time",
    "urine_output": "urine, UO, UOP, urine out, urine volume, urinary output, Foley, diurèse",
    "urine_hours": "urine collection hours",
    "urine_daily": "urine 24 h, urine 24 hr, urine 24 hour, urine output 24 h, urine output 24 hr,"
    " urine output 24 hour, UO 24 h, daily urine, daily urine output, urine per day",
    "fluid_bolus": "bolus, crystalloid bolus, colloid bolus, saline bolus, fluid challenge",
    "fluid_input": "fluids, IV fluids, IV fluid, fluid intake, fluid in, maintenance fluid,"
    " crystalloid, colloid, OR crystalloid, OR colloid, OR fluids, PACU crystalloid, theatre"
    " fluids, theatre crystalloid, ED fluids, ED crystalloid, pre-admission intake",
    "norepinephrine": "noradrenaline, noradrenalin, norad, norepi, Levophed",
    "epinephrine": "adrenaline, adrenalin, epi",
    "dopamine": "dopa",
    "dobutamine": "dobu",
    "vasopressin": "argipressin, Pitressin, Vasostrict",
    "phenylephrine": "Neo-Synephrine",
    "metaraminol": "Aramine",
    "angiotensin_ii": "angiotensin, angiotensin 2, Giapreza",
    "other_vasopressor": "vasopressor, vasopressors, pressors, terlipressin",
    "other_inotrope": "other inotropes",
    "ventilated": "vent, ventilation, ventilator, mechanical ventilation, mechanically ventilated,"
    " MechVent, on ventilator",
    "renal_replacement": "RRT, CRRT, renal replacement therapy, dialysis",
    "high_flow_oxygen": "high flow, HFNC, HFNO, NHF, high flow nasal cannula, high flow nasal"
    " oxygen, Optiflow",
    "ecmo": "VV ECMO, extracorporeal membrane oxygenation",
    "mechanical_circulatory_support": "MCS, IABP, balloon pump, intra-aortic balloon pump, Impella,"
    " LVAD, ventricular assist device, VA ECMO",
    "delirium_drug": "delirium drugs, delirium treatment, delirium medication",
    "sedated": "sedation, on sedation",
    "infection": "infected, suspected infection",
    "antibiotic": "antibiotics, abx, antimicrobial, antimicrobials, antibiotic given, antibiotique",
    "culture": "cultures, culture taken, blood culture, blood cultures, urine culture, sputum"
    " culture, hémoculture",
    "shock_onset": "septic shock onset",
    "event": "events",
    # The columns that give a table its shape.
    "time": "hours, hour, hours since admission, hours from admission, time since admission,"
    " elapsed hours, ICULOS, minutes, minutes since admission, date time, timestamp, chart time,"
    " charted at, recorded at, measured at, observation time, sample time, collection time,"
    " collected, collected at, start time, start, result time, heure, date, chart date,"
    " collection date, sample date, start date",
    "end_time": "end, stop time, stop, end date, stop date",
    "variable": "parameter, test, test name, lab, lab name, analyte, measurement, measure, item,"
    " label, observation, component, drug, medication",
    "value": "value num, val, result, result value, reading, rate, dose, amount",
    "unit": "units, UOM, value UOM, rate UOM, unit of measure, dose unit, rate unit, result unit",
    "specimen": "sample, gas type, blood gas type, fluid type, body fluid, material, prélèvement",
    "status": "status description, action, MAR action, MAR action category, statut, estado",
    "blood_pressure": "BP, ABP, art BP, arterial pressure, SBP/DBP",
}

# Names that say something more about their values: (variable, what they say) -> names.
_VARIANTS = {
    ("systolic_bp", "cuff"): "NISysABP, NBPs, NIBP systolic, NBP systolic, NIBP sys",
    ("diastolic_bp", "cuff"): "NIDiasABP, NBPd, NIBP diastolic, NBP diastolic, NIBP dia",
    ("mean_arterial_pressure", "cuff"): "NIMAP, NBPm, NIBP mean, NBP mean",
    ("blood_pressure", "cuff"): "NIBP, NBP",
    ("fluid_input", "expander"): "crystalloid or colloid",
    ("bun", "urea"): "urea, urée",
    ("died", "opposite"): "survived, alive, survivor, survived to discharge, hospital survival,"
    " survive",
    ("status", "void"): "cancelled, canceled, cancel reason, error, entered in error, deleted,"
    " is deleted, invalid",
    ("status", "kept"): "given, administered, valid, is valid",
    ("infection", "whole stay"): "SepsisLabel",
    # Each of these is one of several ways to give a treatment, so they may stand side by side.
    ("ventilated", "any"): "intubated, invasive ventilation, CPAP, NIV, BiPAP,"
    " non-invasive ventilation, oxygen device, O2 device, oxygen delivery device, O2 delivery"
    " device, respiratory support",
    ("other_inotrope", "any"): "milrinone, isoprenaline, isoproterenol, levosimendan, enoximone",
    ("sedated", "any"): "propofol, Diprivan, midazolam infusion",
}

ALIASES = {name: tuple(names.split(", ")) for name, names in _NAMES.items()}
VARIANTS = {key: tuple(names.split(", ")) for key, names in _VARIANTS.items()}
