"""LOINC codes of the variables (loinc.org, © Regenstrief Institute).

A code decides what a value is, whatever its text says: one that is not listed here is not used.
The codes were checked against MIMIC-III's D_LABITEMS, mimic-code's concept maps, CMS's value sets
for quality measures, and those of Germany's Medical Informatics Initiative and GECCO. A few that
none of these holds were checked against public implementation guides and code that quote LOINC.
"""

import re

ANY_BLOOD = ("11556-8", "11557-6", "11558-4")  # gases that may be arterial or venous
DAILY_URINE = "9192-6"
VENTILATOR_MODE = "20124-4"
# A variant after a colon is one of `aliases.VARIANTS`.
_CODES = {
    "heart_rate": "8867-4 8889-8",
    "respiratory_rate": "9279-1",
    "systolic_bp": "8480-6 76215-3",
    "diastolic_bp": "8462-4 76213-8",
    "mean_arterial_pressure": "8478-0 76214-6",
    "systolic_bp:cuff": "76534-7",
    "diastolic_bp:cuff": "76535-4",
    "mean_arterial_pressure:cuff": "76536-2",
    "temperature": "8310-5 8329-5 8331-1 8332-9 8333-7 8334-5 60834-9 8328-7 60836-4",
    # FHIR's profile of vital signs files every oximeter's reading under 2708-6.
    "spo2": "59408-5 2708-6",
    "weight": "29463-7 3141-9",
    "gcs": "9269-2",
    "gcs_eye": "9267-6",
    "gcs_verbal": "9270-0",
    "gcs_motor": "9268-4",
    "pao2": "2703-7 11556-8 19255-9",
    "paco2": "2019-8 11557-6 32771-8",
    "ph": "2744-1 11558-4 33254-4",
    "fio2": "3150-0 19994-3 19996-8 71835-3",
    "pao2_fio2": "50984-4",
    "base_excess": "1925-7 11555-0",
    "lactate": "32693-4 2524-7 2518-9 2519-7 14118-4 59032-3 30242-2",
    "bun": "3094-0 6299-2 14937-7 59570-2 12961-9 12962-7",
    "bun:urea": "22664-7 3091-6",
    "creatinine": "2160-0 38483-4 14682-9 59826-8 77140-2 21232-4",
    "bilirubin": "1975-2 14631-6 42719-5 54363-7 77137-8 59827-6 59828-4",
    "sodium": "2951-2 2947-0 32717-1 39791-9 41657-8 77139-4",
    "potassium": "2823-3 6298-4 32713-0 39789-3 41656-0 77142-8",
    "bicarbonate": "1963-8 1959-6 1960-4 14627-4 19232-8 2028-9 20565-8 2026-3 2027-1 77143-6",
    "chloride": "2075-0 2069-3",
    "glucose": "2345-7 2339-0 14749-6 15074-8 41653-7 14743-9 2340-8 32016-8 39480-9"
    " 39481-7 41651-1 41652-9 74774-1 77135-2",
    "calcium": "17861-6 2000-8",
    "magnesium": "19123-9 2601-3",
    "phosphate": "2777-1 14879-1",
    "albumin": "1751-7 61151-7 61152-5 2862-1",
    "ast": "1920-8 30239-8 88112-8",
    "alt": "1742-6 1743-4",
    "alkaline_phosphatase": "6768-6",
    "troponin_i": "10839-9 89579-7",
    "troponin_t": "6598-7 67151-1",
    "wbc": "6690-2 26464-8 804-5 12227-5 33256-9 49498-9",
    "platelets": "777-3 26515-7 778-1 49497-1",
    "hematocrit": "4544-3 20570-8 41654-5 4545-0 31100-1 32354-3 48703-3 71833-8",
    "hemoglobin": "718-7 59260-0 20509-6 30313-1 30350-3 75928-2",
    "inr": "6301-6 34714-6 38875-1 46418-0",
    "ptt": "14979-9 3173-2",
    "fibrinogen": "3255-7 48664-7",
    "urine_output": "9187-6 9188-4",
    "urine_daily": DAILY_URINE,
    "ventilated:any": f"107117-4 {VENTILATOR_MODE}",  # the first names an oxygen device
}
LOINC = {code: name.partition(":")[::2] for name, codes in _CODES.items() for code in codes.split()}
"""Each code's variable and variant."""

# LOINC's answers for the eye, verbal and motor responses, from 1 upward.
_GCS_ANSWERS = (
    "LA6553-7 LA6554-5 LA6555-2 LA6556-0",
    "LA6557-8 LA6558-6 LA6559-4 LA6560-2 LA6561-0",
    "LA6562-8 LA6563-6 LA6564-4 LA6565-1 LA6566-9 LA6567-7",
)
ANSWER_POINTS = {
    code: points for codes in _GCS_ANSWERS for points, code in enumerate(codes.split(), start=1)
}

# The same answers in words, for each part.
_GCS_WORDS = {
    "gcs_eye": (
        "none|no (eye|resp)",
        ".*(pain|pressure)",
        ".*(speech|sound|voice|verbal)",
        ".*spontan",
    ),
    "gcs_verbal": (
        "none|no (verbal|resp)",
        "incompreh|sounds",
        "inappro|words",
        "confus",
        "orient(at)?ed$",
    ),
    "gcs_motor": (
        *("none|no (motor|resp)", "(abnormal )?exten|decerebr"),
        *("abnormal flex|flexion to pain|decortic", "(flex.*)?withdraw|normal flex"),
        *("locali[sz]", "(obey|follow)"),
    ),
}


def gcs_points(part: str, answer: str) -> int | None:
    """
    >>> gcs_points("gcs_motor", "Flex-withdraws"), gcs_points("gcs_eye", "Does not open to pain")
    (4, None)
    """
    denies = re.search(r"(?i)\b(no|not|unable|without)\b", answer)  # "Does not open to pain"
    ranked = enumerate(_GCS_WORDS[part][: 1 if denies else None], start=1)
    fitting = (points for points, words in ranked if re.match(words, answer, re.I))
    return ANSWER_POINTS.get(answer) or next(fitting, None)


_CODED = re.compile(r"(?i)(?:\S*loinc\S*?[\s:|#/]*)?(\d{3,6}-\d)(?:\s.*)?")


def loinc_in(name: str) -> str | None:
    """The code that a name is, or begins with.

    >>> loinc_in("8867-4 Heart rate"), loinc_in("http://loinc.org|718-7"), loinc_in("2024-01-31")
    ('8867-4', '718-7', None)
    """
    return match[1] if (match := _CODED.fullmatch(name)) else None
