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
