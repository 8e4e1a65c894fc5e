"""eICU's one row per stay, with the first-day values that were collected for APACHE."""

from icu_models.readers.sources import eicu_codes as codes
from icu_models.readers.sources.scan import first_match, matches

ID = "patientunitstayid BIGINT"
_APACHE_NUMBERS = [*codes.APACHE_WORST, "fio2", "eyes", "motor", "verbal", "vent", "dialysis"]
_APACHE_FLAGS = [
    *("aids", "metastaticcancer", "lymphoma", "leukemia"),
    *("hepaticfailure", "cirrhosis", "immunosuppression", "oobventday1"),
]


def numbers(columns: list[str] | dict[str, str]) -> str:
    return ", ".join(f"{column} DOUBLE" for column in columns)


SCHEMA = {
    "patient": f"""{ID}, uniquepid TEXT, hospitalid TEXT, gender TEXT, age TEXT, unittype TEXT,
        unitvisitnumber INT, admissionweight DOUBLE, unitdischargeoffset BIGINT,
        hospitaldischargestatus TEXT""",
    "apacheapsvar": f"{ID}, {numbers(_APACHE_NUMBERS)}",
    "apachepredvar": f"{ID}, {numbers(_APACHE_FLAGS)}",
    "apachepatientresult": f"{ID}, apacheversion TEXT, predictedhospitalmortality DOUBLE",
    "admissiondx": f"{ID}, admitdxpath TEXT",
    "pasthistory": f"{ID}, pasthistorypath TEXT",
    "diagnosis": f"{ID}, diagnosisoffset BIGINT, diagnosisstring TEXT",
}

# APACHE writes -1 for a missing value, and for the GCS of a patient too sedated to assess.
_WORST = ", ".join(
    f"nullif(aps.{column}, -1) AS {name}_worst" for column, name in codes.APACHE_WORST.items()
)
_HISTORY = ", ".join(
    f"bool_or({matches('pasthistorypath', pattern)}) AS {name}"
    for name, pattern in codes.CHRONIC_HISTORY.items()
)

QUERY = f"""
WITH admission AS (
    SELECT patientunitstayid,
        min(admitdxpath) FILTER (admitdxpath LIKE '%|All Diagnosis|%') AS path,
        path LIKE '%|Operative|%' AS operative,
        bool_or(admitdxpath LIKE '%|Elective|Yes') AS elective
    FROM admissiondx GROUP BY patientunitstayid
), history AS (
    SELECT patientunitstayid, {_HISTORY} FROM pasthistory
    WHERE pasthistorypath NOT SIMILAR TO '.*/Not (Obtainable|Performed)' GROUP BY ALL
), kidneys AS (
    SELECT patientunitstayid, bool_or(diagnosisstring LIKE '%|acute renal failure%') AS failing
    FROM diagnosis WHERE diagnosisoffset <= 24 * 60 GROUP BY ALL
), rival AS (
    SELECT patientunitstayid, max(predictedhospitalmortality) AS risk FROM apachepatientresult
    WHERE apacheversion = 'IVa' AND predictedhospitalmortality >= 0 GROUP BY ALL
)
SELECT patientunitstayid AS id, uniquepid AS person, hospitalid AS hospital, unittype AS icu_type,
    unitvisitnumber > 1 AS readmission,
    CASE hospitaldischargestatus WHEN 'Expired' THEN true WHEN 'Alive' THEN false END AS died,
    if(age = '> 89', 90, TRY_CAST(age AS DOUBLE)) AS age,
    CASE WHEN gender IN ('Female', 'Male') THEN lower(gender) END AS sex,
    admissionweight AS weight,
    unitdischargeoffset / 60 AS last_hour,
    CASE WHEN NOT operative THEN 'medical' WHEN operative AND elective THEN 'scheduled_surgical'
        WHEN operative THEN 'unscheduled_surgical' END AS admission_type,
    if(operative, {first_match("path", codes.SURGICAL_DIAGNOSES)},
        {first_match("path", codes.MEDICAL_DIAGNOSES)}) AS apache_diagnosis,
    coalesce(flags.aids = 1, history.aids) AS aids,
    coalesce(metastaticcancer = 1, history.metastatic_cancer) AS metastatic_cancer,
    coalesce(lymphoma + leukemia > 0, history.hematologic_malignancy) AS hematologic_malignancy,
    greatest(hepaticfailure + cirrhosis + immunosuppression > 0, aps.dialysis = 1,
        history.chronic_organ_failure) AS chronic_organ_failure,
    kidneys.failing AS acute_renal_failure,
    greatest(oobventday1 = 1, aps.vent = 1) AS ventilated,
    CASE WHEN least(eyes, motor, verbal) > 0 THEN eyes + motor + verbal END AS gcs_worst,
    nullif(aps.fio2, -1) / 100 AS fio2_worst,
    {_WORST},
    rival.risk AS apache_iva_risk
FROM patient
    LEFT JOIN apacheapsvar aps USING (patientunitstayid)
    LEFT JOIN apachepredvar flags USING (patientunitstayid)
    LEFT JOIN admission USING (patientunitstayid)
    LEFT JOIN history USING (patientunitstayid)
    LEFT JOIN kidneys USING (patientunitstayid)
    LEFT JOIN rival USING (patientunitstayid)
"""
