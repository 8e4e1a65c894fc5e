"""What MIMIC-III and MIMIC-IV share. Their own modules say how their tables differ."""

import pandas as pd

from icu_models.readers.sources import mimic_codes as codes
from icu_models.readers.sources.database import FRACTION, Database
from icu_models.readers.sources.mimic_finish import finish
from icu_models.readers.sources.scan import first_match, listed, matches
from icu_models.variables import drugs
from icu_models.variables.dictionary import VARIABLES

LONGEST_BAG_HOURS = 24 * 14
_FAHRENHEIT = VARIABLES["temperature"].unit_named("°F")
_POUND = VARIABLES["weight"].unit_named("lb").factor

NOTES = (
    "MIMIC's infection and chronic diseases come from the discharge codes, which are hindsight. "
    "Infection starts at the first culture and antibiotic that go together, or else at admission. "
    "It sets the stage, and never the score.",
    "MIMIC has no admission type. A stay under a surgical service counts as surgical, and as "
    "scheduled when the hospital admission was planned.",
)
# A drug's `name`, with the unit of its rate, and its `value`.
DRUG = """
    if(variable = 'sedated', variable, variable || ':' || coalesce(rateuom, '')) AS name,
    if(variable = 'sedated', sign(coalesce(rate, amount)), rate) AS value"""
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
    return f"""
        SELECT stay, name, seconds, {FRACTION} AS value, cause,
            if(name IN {codes.VITAL_SIGNS} OR name LIKE '%:cuff', true, NULL) AS checked FROM (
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


def metavision_input(table: str, stay: str) -> str:
    """Drugs and fluids, each with its end."""
    entries = f"""
        FROM {table} LEFT JOIN input_codes USING (itemid) LEFT JOIN stays ON id = {stay}"""
    shared = f"""stay, {seconds("starttime")} AS began, {seconds("endtime")} AS ended,
        if(statusdescription = 'Rewritten', 'rewritten in the chart', NULL) AS cause"""
    # A dose is worked back from the pump's mL/h, and 5.001 for 5 would cross a cut of SOFA.
    as_set = """CASE WHEN value >= 1 THEN round(value, 1) WHEN value >= 0.1 THEN round(value, 2)
        WHEN value >= 0.001 THEN round(value, 3) ELSE value END"""
    rates = f"""
        SELECT stay, name, began AS seconds, {as_set} AS value, cause,
            ended + if(name = 'sedated', {drugs.WAKING_HOURS * 3600}, 0) AS until
        FROM (SELECT {shared}, {DRUG} {entries}
            WHERE variable <> 'fluid_bolus' AND (rate IS NOT NULL OR variable = 'sedated'))"""
    fluids = f"""
        SELECT {shared}, amount * if(amountuom = 'L', 1000, 1) AS volume,
            CASE WHEN NOT coalesce(variable = 'fluid_bolus', false) THEN 'fluid_input'
                WHEN {matches("ordercategoryname", codes.BOLUS_ORDER)} THEN 'fluid_bolus'
                WHEN {matches("ordercategoryname", codes.FLUID_ORDER)} THEN 'fluid_input:expander'
                ELSE 'fluid_input' END AS name
        {entries} WHERE lower(amountuom) IN ('ml', 'l')
            AND NOT {matches("ordercategoryname", codes.NOT_INTRAVENOUS_ORDER)}"""
    return f"""{rates} UNION ALL
        SELECT stay, name, began, round(volume, if(name = 'fluid_bolus', 0, 3)), cause,
            least(ended, began + {LONGEST_BAG_HOURS * 3600}) FROM ({fluids})
        UNION ALL
        SELECT stay, 'delirium_drug', began, 1, cause, ended FROM (SELECT {shared} {entries}
            WHERE itemid IN {listed(codes.DELIRIUM_INPUT)})"""


def prescriptions(start: str, stop: str) -> str:
    """Orders name no ICU stay, so each stay has those of its hospital admission."""
    return f"""
        SELECT stay, {first_match("drug", drugs.ORDERED)} AS name, 1 AS value, NULL AS cause,
            if(name = 'antibiotic', {seconds(start)}, greatest({seconds(start)}, 0)) AS seconds,
            if(name = 'antibiotic', NULL, {seconds(f"coalesce({stop}, {start})")}) AS until
        FROM prescriptions JOIN stays ON _admission = hadm_id
        WHERE NOT coalesce({matches("route", drugs.LOCAL_ROUTE)}, false)
            AND NOT {matches("drug", drugs.LOCAL_FORM)} AND {start} IS NOT NULL
            AND NOT coalesce(until <= seconds, false)"""


# A culture has a row for each organism and antibiotic. An emergency room's has no admission.
_CULTURES = f"""
    SELECT DISTINCT stay, 'culture' AS name, 1 AS value, NULL AS cause,
        epoch(coalesce(charttime, chartdate) - admitted_at) AS seconds
    FROM microbiologyevents JOIN stays ON _subject = subject_id
    WHERE coalesce(_admission = hadm_id, seconds BETWEEN -86400 AND last_hour * 3600)
        AND NOT {matches("spec_type_desc", codes.NOT_A_CULTURE)}"""


def procedures(table: str, stay: str) -> str:
    return f"""
        SELECT stay, variable AS name, {seconds("starttime")} AS seconds,
            (form <> 'extubation')::INT AS value,
            if(statusdescription = 'Rewritten', 'rewritten in the chart', NULL) AS cause,
            if(form = 'extubation', NULL, {seconds("endtime")}) AS until
        FROM {table} JOIN procedure_codes USING (itemid) LEFT JOIN stays ON id = {stay}"""


def database(label: str, schema: dict[str, str], stays: str, queries: dict[str, str]) -> Database:
    infection = """SELECT stay, 'infection' AS name, 0 AS seconds, _infection::INT AS value,
        NULL AS cause FROM stays WHERE _infection IS NOT NULL"""
    return Database(
        label=label,
        schema=schema,
        required=("icustays", "admissions", "patients", "chartevents"),
        stays=stays,
        queries=queries | {"diagnoses_icd": infection, "microbiologyevents": _CULTURES},
        codes={name: _code_table(items) for name, items in CODES.items()},
        finish=finish,
        notes=NOTES,
    )


def _code_table(items: dict[str, tuple[int, ...]]) -> pd.DataFrame:
    rows = [(item, *name.partition(":")[::2]) for name in items for item in items[name]]
    return pd.DataFrame(rows, columns=["itemid", "variable", "form"]).astype({"itemid": "int32"})
