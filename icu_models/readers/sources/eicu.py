"""The eICU Collaborative Research Database (Pollard et al. 2018), in full or as its demo."""

import pandas as pd

from icu_models.readers.sources import eicu_codes as codes
from icu_models.readers.sources import eicu_stays
from icu_models.readers.sources.database import FRACTION, Database
from icu_models.readers.sources.eicu_stays import ID, numbers
from icu_models.readers.sources.scan import first_match, matches, possible
from icu_models.readers.sources.shaping import Entries, none_at_first
from icu_models.variables import drugs
from icu_models.variables.dictionary import DOSE_UNKNOWN, SPOT_CHECK_HOURS
from icu_models.variables.records import ReadReport

NOTED_DRUG_HOURS = 4.0
_CHECKED = ", true AS checked"

SCHEMA = eicu_stays.SCHEMA | {
    "dyn": f"stay_id BIGINT, time BIGINT, {numbers(codes.HOURLY)}",
    "vitalperiodic": f"{ID}, observationoffset BIGINT, {numbers(codes.MONITOR)}",
    "vitalaperiodic": f"{ID}, observationoffset BIGINT, {numbers(codes.CUFF)}",
    "nursecharting": f"""{ID}, nursingchartoffset BIGINT, nursingchartcelltypevalname TEXT,
        nursingchartcelltypevallabel TEXT NULL, nursingchartvalue TEXT""",
    "lab": f"""{ID}, labresultoffset BIGINT, labresultrevisedoffset BIGINT NULL, labname TEXT,
        labresult DOUBLE""",
    "physicalexam": f"{ID}, physicalexamoffset BIGINT, physicalexampath TEXT",
    "respiratorycharting": f"""{ID}, respchartoffset BIGINT, respchartvaluelabel TEXT,
        respchartvalue TEXT""",
    "infusiondrug": f"""{ID}, infusionoffset BIGINT, drugname TEXT, drugrate DOUBLE,
        patientweight DOUBLE""",
    "intakeoutput": f"{ID}, intakeoutputoffset BIGINT, cellpath TEXT, cellvaluenumeric DOUBLE",
    "treatment": f"{ID}, treatmentoffset BIGINT, treatmentstring TEXT",
    "medication": f"""{ID}, drugstartoffset BIGINT, drugstopoffset BIGINT, drugname TEXT,
        routeadmin TEXT, drugordercancelled TEXT, prn TEXT""",
    "microlab": f"{ID}, culturetakenoffset BIGINT",
}


def _placed(rows: str, more: str = "") -> str:
    """`rows` has `patientunitstayid`, `minutes`, `name` and `value`."""
    return f"""
        SELECT stay, name, minutes * 60 AS seconds, {FRACTION} AS value, NULL AS cause {more}
        FROM ({rows}) LEFT JOIN stays ON id = patientunitstayid"""


def _unpivoted(rows: str, columns: dict[str, str]) -> str:
    named = ", ".join(f"\"{column}\" AS '{name}'" for column, name in columns.items())
    return f"FROM ({rows}) UNPIVOT (value FOR name IN ({named}))"


# The file's hour h is the median from h to just before h + 1, so it is known only at h + 1.
# Its pressures and FiO2 mostly repeat tables that are read at their own times.
_HOURLY_ROWS = """
    SELECT dyn.* REPLACE (if(po2 IS NULL, NULL, fio2) AS fio2, if(sbp = cuff, NULL, sbp) AS sbp,
            if(sbp = cuff, NULL, dbp) AS dbp, if(sbp = cuff, NULL, map) AS map),
        stay_id AS patientunitstayid,
        least(time // 60 + 60, greatest(unitdischargeoffset, time // 60)) AS minutes
    FROM dyn
        LEFT JOIN patient ON patientunitstayid = stay_id
        LEFT JOIN (
            SELECT patientunitstayid AS cuffed, floor(observationoffset / 60) AS hour,
                median(noninvasivesystolic) AS cuff
            FROM vitalaperiodic GROUP BY ALL
        ) ON cuffed = stay_id AND hour = time // 3600"""

_GCS = r"""
    SELECT patientunitstayid, physicalexamoffset AS minutes,
        CASE regexp_extract(physicalexampath, '/GCS/(\w*)[^/]*/?\d+$', 1)
            WHEN 'Eyes' THEN 'gcs_eye' WHEN 'Verbal' THEN 'gcs_verbal' WHEN 'Motor' THEN 'gcs_motor'
            ELSE 'gcs' END AS name,
        regexp_extract(physicalexampath, '\d+$')::DOUBLE AS value
    FROM physicalexam WHERE regexp_matches(physicalexampath, '/GCS/(\w+ Score/)?\d\d?$')"""

_SUPPORT = f"""
    SELECT patientunitstayid, respchartoffset AS minutes,
        TRY_CAST(rtrim(respchartvalue, '% ') AS DOUBLE) AS number,
        respchartvaluelabel IN {codes.OXYGEN_DEVICES} AS device,
        device AND respchartvaluelabel <> 'RT Vent On/Off' AS oxygen,
        {matches("respchartvalue", codes.HIGH_FLOW_DEVICE)} AS high_flow,
        device AND {matches("respchartvalue", codes.SUPPORTING_DEVICE)}
            OR number > 0 AND {matches("respchartvaluelabel", codes.VENTILATOR_SETTINGS)} AS helped,
        CASE WHEN respchartvaluelabel IN ('FiO2', 'FIO2 (%)') THEN 'fio2'
            WHEN helped OR device AND {matches("respchartvalue", codes.PLAIN_DEVICE)}
            THEN 'ventilated' END AS name,
        if(name = 'fio2', number, coalesce(helped, false)::INT) AS value
    FROM respiratorycharting"""
_BREATHING = f"""
    SELECT patientunitstayid, minutes, unnest([name, if(oxygen, 'high_flow_oxygen', NULL)]) AS name,
        unnest([value, high_flow::INT]) AS value
    FROM ({_SUPPORT})"""

# The unit is the end of the drug's name. A rate in mL/h says only that the drug is running.
_INFUSIONS = rf"""
    SELECT patientunitstayid, infusionoffset AS minutes,
        {first_match("drugname", drugs.INFUSED)} AS drug,
        CASE WHEN drug IS NULL THEN 'infusion_chart' WHEN drug = 'sedated' THEN drug
            ELSE drug || ':' || regexp_extract(drugname, '\(([^()]*)\)$', 1) END AS name,
        CASE WHEN drug IS NULL THEN 0 WHEN drug = 'sedated' THEN sign(drugrate)
            ELSE drugrate END AS value,
        if({possible("patientweight", "weight")}, patientweight, NULL) AS own_weight
    FROM infusiondrug WHERE NOT {matches("drugname", codes.NOT_AN_INFUSION_RATE)}"""

# An entry is the volume since the last one, so only one that is called a bolus is taken for one.
_VOLUMES = f"""
    SELECT patientunitstayid, intakeoutputoffset AS minutes,
        CASE WHEN {matches("cellpath", codes.DIALYSIS)} THEN 'renal_replacement'
            WHEN {matches("cellpath", codes.URINE)} AND NOT {matches("cellpath", codes.NOT_URINE)}
            THEN 'urine_output'
            WHEN {matches("cellpath", codes.FLUID)} AND NOT {matches("cellpath", codes.NOT_FLUID)}
            THEN if({matches("cellpath", codes.BOLUS)}, 'fluid_bolus', 'fluid_input') END AS name,
        if(name = 'renal_replacement', (cellvaluenumeric <> 0)::INT, cellvaluenumeric) AS value
    FROM intakeoutput"""

# A treatment is noted with neither an end nor a dose.
_TREATMENTS = f"""
    SELECT patientunitstayid, treatmentoffset AS minutes,
        {first_match("treatmentstring", codes.TREATMENTS)} AS name,
        name IN {tuple(SPOT_CHECK_HOURS)} AS state,
        if(state, 1, {DOSE_UNKNOWN}) AS value,
        if(state, NULL, {NOTED_DRUG_HOURS}) AS holds
    FROM treatment"""

# A result that was revised has a row for each version.
_LABORATORY = """
    SELECT patientunitstayid, labresultoffset AS minutes, name, labresult AS value
    FROM lab JOIN lab_codes ON labname = label
    QUALIFY rank() OVER (PARTITION BY patientunitstayid, labname, labresultoffset
        ORDER BY labresult IS NULL, labresultrevisedoffset DESC NULLS LAST) = 1"""

_NURSING = """
    SELECT patientunitstayid, nursingchartoffset AS minutes, name,
        TRY_CAST(nursingchartvalue AS DOUBLE) AS value
    FROM nursecharting JOIN nursecharting_codes ON label = if(
        nursingchartcelltypevalname = 'Value', nursingchartcelltypevallabel,
        nursingchartcelltypevalname)"""

_ORDERS = f"""
    SELECT patientunitstayid, {first_match("drugname", drugs.ORDERED)} AS name, 1 AS value,
        if(name = 'antibiotic', drugstartoffset, greatest(drugstartoffset, 0)) AS minutes,
        if(name = 'antibiotic', NULL, drugstopoffset * 60) AS until
    FROM medication
    WHERE drugordercancelled IS DISTINCT FROM 'Yes' AND prn IS DISTINCT FROM 'Yes'
        AND NOT coalesce({matches("routeadmin", drugs.LOCAL_ROUTE)}, false)
        AND NOT {matches("drugname", drugs.LOCAL_FORM)}
        AND NOT coalesce(until <= minutes * 60, false)"""

_CULTURES = """
    SELECT DISTINCT patientunitstayid, culturetakenoffset AS minutes, 'culture' AS name, 1 AS value
    FROM microlab"""


def _infection(table: str, minutes: str, text: str) -> str:
    found = f"{matches(text, codes.INFECTION)} AND {text} NOT ILIKE '%signs and symptoms%'"
    return _placed(f"""
        SELECT patientunitstayid, 'infection' AS name, ({found})::INT AS value,
            greatest(min({minutes}), 0) AS minutes
        FROM {table} GROUP BY ALL""")


_OBSERVED = "SELECT *, observationoffset AS minutes FROM "
QUERIES = {
    "dyn": _placed(_unpivoted(_HOURLY_ROWS, codes.HOURLY), _CHECKED),
    "vitalperiodic": _placed(_unpivoted(_OBSERVED + "vitalperiodic", codes.MONITOR)),
    "vitalaperiodic": _placed(_unpivoted(_OBSERVED + "vitalaperiodic", codes.CUFF)),
    "nursecharting": _placed(_NURSING, _CHECKED),
    "lab": _placed(_LABORATORY),
    "physicalexam": _placed(_GCS),
    "respiratorycharting": _placed(_BREATHING),
    "infusiondrug": _placed(_INFUSIONS, ", own_weight"),
    "intakeoutput": _placed(_VOLUMES),
    "treatment": _placed(_TREATMENTS, ", holds::DOUBLE AS holds"),
    "medication": _placed(_ORDERS, ", until"),
    "microlab": _placed(_CULTURES),
    "admissiondx": _infection("admissiondx", "0", "admitdxpath"),
    "diagnosis": _infection("diagnosis", "diagnosisoffset", "diagnosisstring"),
}


def _finish(entries: Entries, stays: pd.DataFrame, report: ReadReport) -> None:
    # Many hospitals send no infusions at all. Only where some came does silence mean none.
    charted = entries.take("infusion_chart")["stay"].unique()
    for name in ("sedated", "norepinephrine"):
        entries.add(name, none_at_first(charted))
    # Later notes on other problems do not take an infection back.
    noted = entries.take("infection")
    entries.add("infection", noted[noted["value"] > 0])
    entries.add("infection", none_at_first(noted["stay"].unique()))


def _table(names: dict[str, str]) -> pd.DataFrame:
    return pd.DataFrame({"label": list(names), "name": list(names.values())})


DATABASE = Database(
    label="eicu",
    schema=SCHEMA,
    required=("patient",),
    stays=eicu_stays.QUERY,
    queries=QUERIES,
    codes={"lab_codes": _table(codes.LABORATORY), "nursecharting_codes": _table(codes.NURSING)},
    stand_ins={"dyn": ("vitalperiodic", "lab")},
    finish=_finish,
    extras=("apache_iva_risk",),
    notes=(
        "eICU's first-day values include the worst values collected for APACHE, whose unsedated "
        "GCS and daily urine take the place of the charted ones.",
    ),
    # The monitor's five-minute values make a stay about four times as large as one of MIMIC's.
    stays_per_batch=1_000,
)
