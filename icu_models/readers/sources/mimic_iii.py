"""MIMIC-III (Johnson et al. 2016), in full or as its demo: CareVue and MetaVision."""

from icu_models.readers.sources import mimic
from icu_models.readers.sources import mimic_codes as codes
from icu_models.readers.sources import mimic_treatments as treatments
from icu_models.readers.sources.scan import listed, matches
from icu_models.variables.drugs import WAKING_HOURS

STAY = "icustay_id"
# CareVue has one entry an hour. A larger volume than this is a total of several hours.
MOST_IN_AN_HOUR = 2000

_SCHEMA = mimic.schema(STAY)
_SCHEMA |= {
    "patients": "subject_id BIGINT, gender TEXT, dob TIMESTAMP",
    "diagnoses_icd": "hadm_id BIGINT, icd9_code TEXT",
    "chartevents": _SCHEMA["chartevents"] + ", error INT",
    "outputevents": _SCHEMA["outputevents"] + ", iserror INT",
    "inputevents_mv": _SCHEMA.pop("inputevents"),
    "procedureevents_mv": _SCHEMA.pop("procedureevents"),
    "prescriptions": """hadm_id BIGINT, startdate TIMESTAMP, enddate TIMESTAMP, drug TEXT,
        route TEXT""",
    "inputevents_cv": f"""{STAY} BIGINT, itemid INT, charttime TIMESTAMP, amount DOUBLE,
        amountuom TEXT, rate DOUBLE, rateuom TEXT, stopped TEXT, originalroute TEXT""",
}

# A rate is charted when it starts, and a volume at the end of the hour in which it was given.
_CAREVUE = (
    f"FROM inputevents_cv LEFT JOIN input_codes USING (itemid) LEFT JOIN stays ON id = {STAY}"
)
_CAREVUE_INPUT = f"""
    SELECT stay, name,
        seconds + if(name = 'sedated' AND NOT running, {WAKING_HOURS * 3600}, 0) AS seconds,
        if(running, value, 0) AS value, NULL AS cause
    FROM (
        SELECT stay, {mimic.seconds("charttime")} AS seconds, {treatments.DRUG},
            coalesce(stopped IN ('Stopped', 'D/C''d'), false) AS ended,
            NOT ended AND rate > 0 AS running
        {_CAREVUE} WHERE variable <> 'fluid_bolus' AND (rate IS NOT NULL OR ended))
    UNION ALL
    SELECT stay,
        if(variable = 'fluid_bolus' AND amount <= {MOST_IN_AN_HOUR},
            'fluid_input:expander', 'fluid_input'),
        {mimic.seconds("charttime")}, amount, NULL
    {_CAREVUE} WHERE lower(amountuom) IN ('ml', 'cc') AND amount IS NOT NULL AND (
        {matches("originalroute", codes.INTRAVENOUS_ROUTE)}
        OR originalroute IS NULL AND variable = 'fluid_bolus')
    UNION ALL
    SELECT stay, 'delirium_drug', {mimic.seconds("charttime")}, 1, NULL
    {_CAREVUE} WHERE itemid IN {listed(codes.DELIRIUM_INPUT)} AND coalesce(rate, amount) > 0"""

DATABASE = mimic.database(
    label="mimic-iii",
    schema=_SCHEMA,
    # Ages above 89 are masked as about 300.
    stays=mimic.stays(
        STAY, "if(dob IS NULL, NULL, least(date_sub('year', dob, intime), 90))", "icd9_code", "9"
    ),
    queries={
        "chartevents": mimic.chart(STAY, "if(error = 1, 'marked as an error', NULL)"),
        "labevents": mimic.laboratory("0"),
        "outputevents": mimic.output(STAY, "if(iserror = 1, 'marked as an error', NULL)"),
        "inputevents_mv": treatments.metavision_input("inputevents_mv", STAY),
        "inputevents_cv": _CAREVUE_INPUT,
        "microbiologyevents": treatments.CULTURES,
        "prescriptions": treatments.prescriptions("startdate", "enddate + INTERVAL 1 DAY"),
        "procedureevents_mv": treatments.procedures("procedureevents_mv", STAY),
    },
)
