"""MIMIC-IV (Johnson et al. 2023), in full or as its demo."""

from icu_models.readers.sources import mimic
from icu_models.readers.sources import mimic_treatments as treatments

STAY = "stay_id"
_SHARED = mimic.schema(STAY)

DATABASE = mimic.database(
    label="mimic-iv",
    schema=_SHARED
    | {
        "patients": "subject_id BIGINT, gender TEXT, anchor_age INT, anchor_year INT",
        "diagnoses_icd": "hadm_id BIGINT, icd_code TEXT, icd_version INT",
        "labevents": _SHARED["labevents"] + ", specimen_id BIGINT, comments TEXT NULL",
        "prescriptions": """hadm_id BIGINT, starttime TIMESTAMP, stoptime TIMESTAMP, drug TEXT,
            route TEXT""",
    },
    stays=mimic.stays(STAY, "anchor_age + year(intime) - anchor_year", "icd_code", "icd_version"),
    queries={
        "chartevents": mimic.chart(STAY),
        "labevents": mimic.laboratory("specimen_id", "comments"),
        "outputevents": mimic.output(STAY),
        "inputevents": treatments.metavision_input("inputevents", STAY),
        "microbiologyevents": treatments.CULTURES,
        "prescriptions": treatments.prescriptions("starttime", "stoptime"),
        "procedureevents": treatments.procedures("procedureevents", STAY),
    },
)
