"""What MIMIC-III and MIMIC-IV share. Their own modules say how their tables differ."""

import pandas as pd

from icu_models.readers.sources import mimic_codes as codes
from icu_models.readers.sources.database import FRACTION, Database
from icu_models.readers.sources.mimic_finish import finish
from icu_models.readers.sources.scan import listed, matches
from icu_models.variables.dictionary import VARIABLES

_FAHRENHEIT = VARIABLES["temperature"].unit_named("°F")
_POUND = VARIABLES["weight"].unit_named("lb").factor

NOTES = (
    "MIMIC's infection and chronic diseases come from the discharge codes, which are hindsight. "
    "Infection starts at the first culture and antibiotic that go together, or else at admission. "
    "It sets the stage, and never the score.",
    "MIMIC has no admission type. A stay under a surgical service counts as surgical, and as "
    "scheduled when the hospital admission was planned.",
)
CODES = {
    "chart_codes": codes.CHART,
    "lab_codes": codes.LABORATORY,
    "output_codes": codes.OUTPUT,
    "input_codes": codes.INPUT,
    "procedure_codes": codes.PROCEDURES,
}


def schema(stay: str) -> dict[str, str]:
    """The columns that both versions have. `stay` names the ICU stay's id."""
    event = f"{stay} BIGINT, itemid INT"
    timed = f"{event}, starttime TIMESTAMP, endtime TIMESTAMP, statusdescription TEXT"
    return {
        "icustays": f"""{stay} BIGINT, subject_id BIGINT, hadm_id BIGINT, first_careunit TEXT,
            intime TIMESTAMP, outtime TIMESTAMP""",
        "admissions": """hadm_id BIGINT, dischtime TIMESTAMP, deathtime TIMESTAMP,
            admission_type TEXT, hospital_expire_flag INT""",
        "services": "hadm_id BIGINT, transfertime TIMESTAMP, curr_service TEXT",
        "chartevents": f"{event}, charttime TIMESTAMP, value TEXT, valuenum DOUBLE",
        "labevents": """subject_id BIGINT, itemid INT, charttime TIMESTAMP, value TEXT,
            valuenum DOUBLE""",
        "outputevents": f"{event}, charttime TIMESTAMP, value DOUBLE",
        "inputevents": f"""{timed}, amount DOUBLE, amountuom TEXT, rate DOUBLE, rateuom TEXT,
            ordercategoryname TEXT""",
        "procedureevents": timed,
        "microbiologyevents": """subject_id BIGINT, hadm_id BIGINT, chartdate TIMESTAMP,
            charttime TIMESTAMP, spec_type_desc TEXT""",
    }


def stays(stay: str, age: str, code: str, version: str) -> str:
    """One row per stay, given SQL for the age and for a diagnosis's code and ICD version."""
    coded = ", ".join(
        f"""bool_or(if({version} = 9, {matches(code, f"^({nine})")}, {matches(code, f"^({ten})")}))
        AS {name}"""
        for name, (nine, ten) in codes.DIAGNOSES.items()
    )
    # A change of service is often entered a little after the move to the ICU.
    return f"""
        WITH coded AS (SELECT hadm_id, {coded} FROM diagnoses_icd GROUP BY ALL),
        service AS (
            SELECT {stay}, coalesce(
                last(curr_service ORDER BY transfertime, curr_service)
                    FILTER (transfertime <= intime + INTERVAL 2 HOUR),
                first(curr_service ORDER BY transfertime, curr_service)) AS team
            FROM icustays JOIN services USING (hadm_id) GROUP BY ALL
        )
        SELECT {stay} AS id, subject_id AS person, subject_id AS _subject, hadm_id AS _admission,
            first_careunit AS icu_type,
            intime > min(intime) OVER (PARTITION BY hadm_id) AS readmission,
            intime AS admitted_at, intime AS hour_zero, outtime AS discharged_at,
            deathtime AS died_at, hospital_expire_flag = 1 AS died,
            epoch(deathtime - intime) / 3600 AS died_hours,
            coalesce(outtime, dischtime) AS _until,
            epoch(least(outtime, deathtime) - intime) / 3600 AS last_hour,
            ({age})::DOUBLE AS age,
            CASE gender WHEN 'F' THEN 'female' WHEN 'M' THEN 'male' END AS sex,
            CASE WHEN team IS NULL THEN NULL
                WHEN NOT {matches("team", codes.SURGICAL_SERVICE)} THEN 'medical'
                WHEN admissions.admission_type IN {codes.PLANNED_ADMISSIONS}
                THEN 'scheduled_surgical' ELSE 'unscheduled_surgical' END AS admission_type,
            coded.* EXCLUDE (hadm_id), _infection AS infection_in_hindsight
        FROM icustays
            LEFT JOIN admissions USING (hadm_id)
            LEFT JOIN patients USING (subject_id)
            LEFT JOIN service USING ({stay})
            LEFT JOIN coded USING (hadm_id)"""


def seconds(column: str) -> str:
    return f"epoch({column} - admitted_at)"


def _items(table: str) -> str:
    """A filter that the scan can apply before it converts the rest of a row."""
    return f"itemid IN {listed(item for items in CODES[table].values() for item in items)}"


def chart(stay: str, cause: str = "NULL") -> str:
    """A nurse confirms each monitor reading before it is stored, so all are `checked`."""
    return f"""
        SELECT stay, name, seconds, {FRACTION} AS value, cause, true AS checked FROM (
            SELECT stay, variable || if(form = 'cuff', ':cuff', '') AS name,
                {seconds("charttime")} AS seconds, {cause} AS cause,
                CASE form
                    WHEN 'fahrenheit' THEN (valuenum + {_FAHRENHEIT.offset}) * {_FAHRENHEIT.factor}
                    WHEN 'pounds' THEN valuenum * {_POUND}
                    WHEN 'setting' THEN 1 WHEN 'named' THEN 1
                    WHEN 'high flow' THEN {matches("text", codes.HIGH_FLOW_DEVICE)}::INT
                    WHEN 'circuit' THEN 1 WHEN 'switch' THEN 1
                    WHEN 'device' THEN {matches("text", codes.SUPPORTING_DEVICE)}::INT
                    ELSE valuenum END AS value
            FROM (SELECT * RENAME (value AS text) FROM chartevents WHERE {_items("chart_codes")})
                JOIN chart_codes USING (itemid) LEFT JOIN stays ON id = {stay}
            WHERE CASE form WHEN 'setting' THEN valuenum > 0 WHEN 'named' THEN text IS NOT NULL
                WHEN 'high flow' THEN text IS NOT NULL
                WHEN 'circuit' THEN {matches("text", codes.ARTERIAL_CIRCUIT)}
                WHEN 'switch' THEN trim(text) = 'On'
                WHEN 'device' THEN NOT {matches("text", codes.UNTELLING_DEVICE)} ELSE true END)"""


def laboratory(specimen: str, remark: str = "NULL") -> str:
    """Results name no ICU stay, so they go by patient and time. "<0.1" is read as 0.1.

    `remark` is the column that holds such a result when the value is empty.
    """
    bound = r"^(?:[<>]=?|(?:LESS|GREATER) THAN)\s*(\d*\.?\d+)"
    limit = f"regexp_extract(coalesce(nullif(text, '___'), {remark}), '{bound}', 1, 'i')"
    return f"""
        SELECT stay, name, seconds, {FRACTION} AS value, NULL AS cause, specimen FROM (
            SELECT stay, variable AS name, {seconds("charttime")} AS seconds,
                coalesce(TRY_CAST({specimen} AS INT), 0) AS specimen,
                if(variable = 'specimen', coalesce(text LIKE 'ART%', false)::INT,
                    coalesce(valuenum, TRY_CAST({limit} AS DOUBLE))) AS value
            FROM (SELECT * RENAME (value AS text) FROM labevents WHERE {_items("lab_codes")})
                JOIN lab_codes USING (itemid)
                LEFT JOIN stays ON _subject = subject_id
                    AND charttime BETWEEN admitted_at - INTERVAL 1 DAY AND _until)"""


def output(stay: str, cause: str = "NULL") -> str:
    return f"""
        SELECT stay, rtrim(variable || ':' || form, ':') AS name, {seconds("charttime")} AS seconds,
            if(variable = 'urine_output', value, sign(abs(value))) AS value, {cause} AS cause
        FROM outputevents JOIN output_codes USING (itemid) LEFT JOIN stays ON id = {stay}"""


def database(label: str, schema: dict[str, str], stays: str, queries: dict[str, str]) -> Database:
    infection = """SELECT stay, 'infection' AS name, 0 AS seconds, _infection::INT AS value,
        NULL AS cause FROM stays WHERE _infection IS NOT NULL"""
    return Database(
        label=label,
        schema=schema,
        required=("icustays", "admissions", "patients", "chartevents"),
        stays=stays,
        queries=queries | {"diagnoses_icd": infection},
        codes={name: _code_table(items) for name, items in CODES.items()},
        finish=finish,
        notes=NOTES,
    )


def _code_table(items: dict[str, tuple[int, ...]]) -> pd.DataFrame:
    rows = [(item, *name.partition(":")[::2]) for name in items for item in items[name]]
    return pd.DataFrame(rows, columns=["itemid", "variable", "form"]).astype({"itemid": "int32"})
