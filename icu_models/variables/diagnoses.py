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

# How to name a category away from Knaus's table, whose headings say part of what it means.
FULL_NAMES = {
    "infection": "respiratory infection",
    "neoplasm": "respiratory neoplasm",
    "after cardiac arrest": "cardiac arrest",
    "after respiratory arrest": "respiratory arrest",
    **{system: f"other {system}" for system in list(NONOPERATIVE_WEIGHTS)[-5:]},
}

# What clinicians call the conditions of each category.
_CONDITIONS = {
    "asthma/allergy": "Asthma, Status asthmaticus, Anaphylaxis, Anaphylactic shock, Angioedema",
    "COPD": "COPD exacerbation, AECOPD, Emphysema, Chronic bronchitis",
    "non-cardiogenic pulmonary oedema": "ARDS, Acute respiratory distress syndrome, TRALI",
    "aspiration/poisoning/toxic": "Aspiration pneumonia, Aspiration, Smoke inhalation, Drowning",
    "pulmonary embolus": "Pulmonary embolism, PE",
    "infection": "Pneumonia, Chest infection, LRTI, Community-acquired pneumonia, CAP,"
    " Hospital-acquired pneumonia, HAP, VAP, COVID-19 pneumonia, COVID, Influenza, Flu, Empyema",
    "neoplasm": "Lung cancer, Laryngeal cancer",
    "hypertension": "Hypertensive emergency, Hypertensive crisis",
    "rhythm disturbance": "Arrhythmia, Atrial fibrillation, AF, AFib, Atrial flutter, SVT,"
    " Ventricular tachycardia, VT, Heart block, Bradycardia",
    "congestive heart failure": "Heart failure, CHF, CCF, Cardiogenic pulmonary oedema, LVF",
    "haemorrhagic shock/hypovolaemia": "Hypovolaemic shock, Hypovolaemia",
    "coronary artery disease": "Myocardial infarction, MI, Heart attack, STEMI, NSTEMI,"
    " Acute coronary syndrome, ACS, Unstable angina",
    "sepsis": "Septic shock, Severe sepsis, Urosepsis, Neutropenic sepsis, Septicaemia,"
    " UTI with sepsis, Abdominal sepsis",
    "after cardiac arrest": "OHCA, IHCA, ROSC",
    "dissecting thoracic/abdominal aneurysm": "Aortic dissection, Ruptured AAA",
    "multiple trauma": "Polytrauma, Major trauma",
    "head trauma": "Head injury, Traumatic brain injury, TBI",
    "seizure disorder": "Seizure, Seizures, Epilepsy, Status epilepticus",
    "ICH/SDH/SAH": "Haemorrhagic stroke, Brain haemorrhage, Intracranial haemorrhage,"
    " Intracerebral haemorrhage, ICH, Subarachnoid haemorrhage, SAH, Subdural haematoma, SDH",
    "drug overdose": "Overdose, OD, Self-poisoning, Opioid overdose, Alcohol intoxication",
    "diabetic ketoacidosis": "DKA",
    "GI bleeding": "GI bleed, Gastrointestinal haemorrhage, Upper GI bleed, UGIB, Haematemesis,"
    " Lower GI bleed, Variceal bleed, Bleeding peptic ulcer",
    "metabolic/renal": "Acute kidney injury, AKI, Renal failure, Hyperosmolar state, HHS,"
    " Hyponatraemia, Hyperkalaemia, Hypoglycaemia, Rhabdomyolysis, Thyroid storm, Adrenal crisis",
    "respiratory": "Respiratory failure, Pneumothorax, Pleural effusion, Airway obstruction,"
    " Interstitial lung disease, Pulmonary fibrosis",
    "neurologic": "Ischaemic stroke, Cerebral infarction, CVA, Meningitis, Encephalitis,"
    " Guillain-Barré syndrome, Myasthenia gravis",
    "cardiovascular": "Cardiac tamponade, Endocarditis, Myocarditis",
    "gastrointestinal": "Pancreatitis, Acute pancreatitis, Liver failure, Hepatic encephalopathy,"
    " Decompensated cirrhosis, Mesenteric ischaemia, Ischaemic bowel, Cholangitis",
    "chronic cardiovascular disease": "Coronary bypass, CABG",
    "peripheral vascular surgery": "Carotid endarterectomy, Femoral bypass",
    "heart valve surgery": "Valve replacement, AVR, MVR, Valve repair",
    "craniotomy for neoplasm": "Brain tumour resection",
    "renal surgery for neoplasm": "Nephrectomy for cancer",
    "renal transplant": "Kidney transplant",
    "thoracic surgery for neoplasm": "Lung cancer resection, Lobectomy, Pneumonectomy",
    "craniotomy for ICH/SDH/SAH": "Evacuation of a brain haemorrhage",
    "laminectomy/other spinal cord surgery": "Laminectomy, Spinal surgery, Spinal fusion",
    "GI surgery for neoplasm": "Bowel cancer resection, Whipple for cancer,"
    " Liver resection for cancer, Gastrectomy for cancer",
    "GI perforation/obstruction": "Bowel perforation, Perforated viscus, Perforated ulcer,"
    " Bowel obstruction",
}
CONDITIONS = {
    name: category for category, names in _CONDITIONS.items() for name in names.split(", ")
}
# Fit for a search, where the category is seen before it is chosen, but not for reading a file.
_AMBIGUOUS = {"PE", "OD", "MI", "CVA", "COVID", "Aspiration", "Lobectomy"}


def other_names(category: str) -> list[str]:
    """The words that can mean no other category."""
    names = [category, FULL_NAMES.get(category, ""), *_CONDITIONS.get(category, "").split(", ")]
    american = [name.replace("ae", "e").replace(" oed", " ed") for name in names]
    return [name for name in dict.fromkeys(names + american) if name and name not in _AMBIGUOUS]
