"""The queries for what was given or done to a patient in either version of MIMIC."""

from icu_models.readers.sources import mimic_codes as codes
from icu_models.readers.sources.mimic import seconds
from icu_models.readers.sources.scan import first_match, listed, matches
from icu_models.variables import drugs

LONGEST_BAG_HOURS = 24 * 14
# A drug's `name`, with the unit of its rate, and its `value`.
DRUG = """
    if(variable = 'sedated', variable, variable || ':' || coalesce(rateuom, '')) AS name,
    if(variable = 'sedated', sign(coalesce(rate, amount)), rate) AS value"""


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
CULTURES = f"""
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
