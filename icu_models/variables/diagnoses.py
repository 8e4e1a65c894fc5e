"""APACHE II's diagnostic categories and their weights in its equation (Knaus 1985).

The last five of each list are the organ systems, for a diagnosis that fits no category.
"""

NONOPERATIVE_WEIGHTS = {
    "asthma/allergy": -2.108,
    "COPD": -0.367,
    "non-cardiogenic pulmonary oedema": -0.251,
    "after respiratory arrest": -0.168,
    "aspiration/poisoning/toxic": -0.142,
    "pulmonary embolus": -0.128,
    "infection": 0.0,
    "neoplasm": 0.891,
    "hypertension": -1.798,
    "rhythm disturbance": -1.368,
    "congestive heart failure": -0.424,
    "haemorrhagic shock/hypovolaemia": 0.493,
    "coronary artery disease": -0.191,
    "sepsis": 0.113,
    "after cardiac arrest": 0.393,
    "cardiogenic shock": -0.259,
    "dissecting thoracic/abdominal aneurysm": 0.731,
    "multiple trauma": -1.228,
    "head trauma": -0.517,
    "seizure disorder": -0.584,
    "ICH/SDH/SAH": 0.723,
    "drug overdose": -3.353,
    "diabetic ketoacidosis": -1.507,
    "GI bleeding": 0.334,
    "metabolic/renal": -0.885,
    "respiratory": -0.89,
    "neurologic": -0.759,
    "cardiovascular": 0.47,
    "gastrointestinal": 0.501,
}

POSTOPERATIVE_WEIGHTS = {
    "multiple trauma": -1.684,
    "chronic cardiovascular disease": -1.376,
    "peripheral vascular surgery": -1.315,
    "heart valve surgery": -1.261,
    "craniotomy for neoplasm": -1.245,
    "renal surgery for neoplasm": -1.204,
    "renal transplant": -1.042,
    "head trauma": -0.955,
    "thoracic surgery for neoplasm": -0.802,
    "craniotomy for ICH/SDH/SAH": -0.788,
    "laminectomy/other spinal cord surgery": -0.699,
    "haemorrhagic shock": -0.682,
    "GI bleeding": -0.617,
    "GI surgery for neoplasm": -0.248,
    "respiratory insufficiency after surgery": -0.14,
    "GI perforation/obstruction": 0.06,
    "neurologic": -1.15,
    "cardiovascular": -0.797,
    "respiratory": -0.61,
    "gastrointestinal": -0.613,
    "metabolic/renal": -0.196,
}

DIAGNOSES = tuple(NONOPERATIVE_WEIGHTS | POSTOPERATIVE_WEIGHTS)

# The category's own name, where it says too little out of Knaus's table.
FULL_NAMES = {
    "infection": "respiratory infection",
    "neoplasm": "respiratory neoplasm",
    **{system: f"other {system}" for system in list(NONOPERATIVE_WEIGHTS)[-5:]},
}

# What clinicians call a category's conditions. ";" parts conditions, and "," the names of one.
_CONDITIONS = {
    "asthma/allergy": "Asthma, status asthmaticus; Anaphylaxis, anaphylactic shock; Angioedema",
    "COPD": "COPD exacerbation, AECOPD; Emphysema, chronic bronchitis",
    "non-cardiogenic pulmonary oedema": "ARDS, acute respiratory distress syndrome; TRALI",
    "after respiratory arrest": "Respiratory arrest",
    "aspiration/poisoning/toxic": "Aspiration pneumonia, aspiration; Smoke inhalation; Drowning",
    "pulmonary embolus": "Pulmonary embolism, PE",
    "infection": "Pneumonia, chest infection, LRTI; Community-acquired pneumonia, CAP;"
    " Hospital-acquired pneumonia, HAP, VAP; COVID-19 pneumonia, COVID; Influenza, flu; Empyema",
    "neoplasm": "Lung cancer; Laryngeal cancer",
    "hypertension": "Hypertensive emergency, hypertensive crisis",
    "rhythm disturbance": "Arrhythmia; Atrial fibrillation, AF, AFib; Atrial flutter; SVT;"
    " Ventricular tachycardia, VT; Heart block, bradycardia",
    "congestive heart failure": "Heart failure, CHF, CCF; Cardiogenic pulmonary oedema, LVF",
    "haemorrhagic shock/hypovolaemia": "Hypovolaemic shock, hypovolaemia",
    "coronary artery disease": "Myocardial infarction, MI, heart attack; STEMI; NSTEMI;"
    " Acute coronary syndrome, ACS; Unstable angina",
    "sepsis": "Septic shock; Severe sepsis; Urosepsis; Neutropenic sepsis; Septicaemia",
    "after cardiac arrest": "Cardiac arrest, OHCA, IHCA, ROSC",
    "dissecting thoracic/abdominal aneurysm": "Aortic dissection",
    "multiple trauma": "Polytrauma, major trauma",
    "head trauma": "Head injury; Traumatic brain injury, TBI",
    "seizure disorder": "Seizures, seizure, epilepsy; Status epilepticus",
    "ICH/SDH/SAH": "Haemorrhagic stroke; Brain haemorrhage, intracranial haemorrhage;"
    " Intracerebral haemorrhage, ICH; Subarachnoid haemorrhage, SAH; Subdural haematoma, SDH",
    "drug overdose": "Overdose, OD, self-poisoning; Opioid overdose; Alcohol intoxication",
    "diabetic ketoacidosis": "DKA",
    "GI bleeding": "GI bleed, gastrointestinal haemorrhage; Upper GI bleed, UGIB, haematemesis;"
    " Lower GI bleed; Variceal bleed; Bleeding peptic ulcer",
    "metabolic/renal": "Acute kidney injury, AKI, renal failure; Hyperosmolar state, HHS;"
    " Hyponatraemia; Hyperkalaemia; Hypoglycaemia; Rhabdomyolysis; Thyroid storm; Adrenal crisis",
    "respiratory": "Respiratory failure; Pneumothorax; Pleural effusion; Airway obstruction;"
    " Interstitial lung disease, pulmonary fibrosis",
    "neurologic": "Ischaemic stroke, cerebral infarction, CVA; Meningitis; Encephalitis;"
    " Guillain-Barré syndrome; Myasthenia gravis",
    "cardiovascular": "Cardiac tamponade; Endocarditis; Myocarditis",
    "gastrointestinal": "Pancreatitis, acute pancreatitis; Liver failure, hepatic encephalopathy;"
    " Decompensated cirrhosis; Mesenteric ischaemia, ischaemic bowel; Cholangitis",
    "chronic cardiovascular disease": "Coronary bypass, CABG",
    "peripheral vascular surgery": "Carotid endarterectomy; Femoral bypass",
    "heart valve surgery": "Valve replacement, AVR, MVR; Valve repair",
    "craniotomy for neoplasm": "Brain tumour resection",
    "renal surgery for neoplasm": "Nephrectomy for cancer",
    "renal transplant": "Kidney transplant",
    "thoracic surgery for neoplasm": "Lung cancer resection, lobectomy, pneumonectomy",
    "craniotomy for ICH/SDH/SAH": "Evacuation of a brain haemorrhage",
    "laminectomy/other spinal cord surgery": "Laminectomy, spinal surgery, spinal fusion",
    "GI surgery for neoplasm": "Bowel cancer resection; Whipple for cancer;"
    " Liver resection for cancer; Gastrectomy for cancer",
    "GI perforation/obstruction": "Bowel perforation, perforated viscus; Perforated ulcer;"
    " Bowel obstruction",
}
CONDITIONS = {
    condition: category
    for category, conditions in _CONDITIONS.items()
    for condition in conditions.split("; ")
}
# Fit for a search, where the category is seen before it is chosen, but not for reading a file.
_AMBIGUOUS = {"PE", "OD", "MI", "CVA", "COVID", "aspiration", "lobectomy"}


def other_names(category: str) -> list[str]:
    """The words that can mean no other category."""
    names = _CONDITIONS.get(category, "").replace(";", ",").split(", ")
    names = [category, FULL_NAMES.get(category, ""), *names]
    american = [name.replace("ae", "e").replace(" oed", " ed") for name in names]
    return [name for name in dict.fromkeys(names + american) if name and name not in _AMBIGUOUS]
