"""Each CLIF table as the rows of a long table."""

import re
from collections.abc import Callable

import numpy as np
import pandas as pd

from icu_models.readers.exchange import treatments
from icu_models.readers.exchange.clif import codes
from icu_models.readers.exchange.clif.table import ClifTable
from icu_models.readers.exchange.stays import HOUR, Stays
from icu_models.variables.dictionary import SPOT_CHECK_HOURS
from icu_models.variables.spelling import fold, words

RECORDED = "recorded_dttm"
Tables = dict[str, ClifTable]


def _measured(
    table: ClifTable,
    stays: Stays,
    times: list[str],
    category: str,
    value: str,
    known: dict[str, str],
) -> pd.DataFrame:
    table.require(category, value)
    variable = table.text(category, lambda text: known.get(fold(text), ""))
    return table.entries(stays, *times, variable=variable, value=table.value(value))


def _used(entries: pd.DataFrame) -> pd.DataFrame:
    return entries[entries["variable"] != ""]


def vitals(table: ClifTable, stays: Stays, _: Tables) -> pd.DataFrame:
    times = ["measured_dttm", RECORDED]
    entries = _measured(table, stays, times, "vital_category", "vital_value", codes.VITALS)
    # CLIF files both kinds of pressure under one category, and keeps the chart's own name.
    cuff = table.text("vital_name", lambda name: "cuff" * bool(re.search(codes.CUFF, name))) != ""
    for name in ("systolic_bp", "diastolic_bp", "mean_arterial_pressure") if cuff.any() else ():
        entries["variable"] = entries["variable"].cat.add_categories(f"cuff {name}")
        entries.loc[cuff & (entries["variable"] == name), "variable"] = f"cuff {name}"
    return _used(entries)


def labs(table: ClifTable, stays: Stays, _: Tables) -> pd.DataFrame:
    times = ["lab_collect_dttm", "lab_result_dttm"]
    entries = _measured(table, stays, times, "lab_category", "lab_value_numeric", codes.LABS)
    # A result such as "<5" has no number.
    bound = table.text("lab_value", lambda text: text * text.startswith(("<", ">")))
    if (bound != "").any():
        entries["value"] = bound.astype("str").where(
            bound != "", table.written("lab_value_numeric")
        )
    entries["unit"] = table.text("reference_unit", lambda unit: unit * (fold(unit) != "nounits"))
    entries["specimen"] = table.text(
        "lab_specimen_category", lambda kind: "blood" if "blood" in words(kind) else kind
    )
    return _used(entries)


def assessments(table: ClifTable, stays: Stays, _: Tables) -> pd.DataFrame:
    columns = ("assessment_category", "numerical_value")
    return _used(_measured(table, stays, [RECORDED], *columns, codes.ASSESSMENTS))


def fluids(table: ClifTable, stays: Stays, _: Tables) -> pd.DataFrame:
    entries = _measured(table, stays, [RECORDED], "input_category", "input_volume", codes.FLUIDS)
    return _used(entries.assign(source=table.text("input_name")))


def urine(table: ClifTable, stays: Stays, tables: Tables) -> pd.DataFrame:
    known = {"urine": "urine_output"}
    entries = _measured(table, stays, [RECORDED], "output_group", "output_volume", known)
    tube = table.text("output_name" if "output_name" in table.headers else "output_category")
    entries = _used(entries.assign(source=tube))
    if given := tables.get("input"):
        washes = {"flushirrigationurine": "irrigant"}
        instilled = _used(
            _measured(given, stays, [RECORDED], "input_category", "input_volume", washes)
        )
        if len(instilled):
            entries["value"] = treatments.less_irrigation(entries, instilled)
    return entries


def breathing(table: ClifTable, stays: Stays, _: Tables) -> pd.DataFrame:
    device = table.category("device_category").astype("str")
    has_mode = ~table.category("mode_category").isin(codes.UNSUPPORTED_MODES)
    device = device.mask((device == "") & has_mode, codes.VENTILATORS[0])
    rows = table.entries(stays, RECORDED, device=device, value=table.written("fio2_set"))
    rows["value"] = rows["value"].mask(device == "roomair", "0.21")
    rows = rows.sort_values(["owner", "start"], kind="stable")
    named = rows["device"].isin([*codes.VENTILATORS, *codes.HIGH_FLOW, *codes.LOW_FLOW])
    devices = rows[named]
    # A flow in L/min gives no FiO2, and shows that the last setting is no longer in force.
    by_flow = (rows["value"] == "") & ~table.text("lpm_set").isin(["", "0"])
    ends = rows["start"].where(by_flow).groupby(rows["owner"]).bfill()
    states = [
        devices.assign(variable=name, value=np.where(devices["device"].isin(kinds), "yes", "no"))
        for name, kinds in (
            ("ventilated", codes.VENTILATORS),
            ("high_flow_oxygen", codes.HIGH_FLOW),
        )
    ]
    settings = rows.assign(variable="fio2", end=ends)[rows["value"] != ""]
    return pd.concat([*states, settings]).drop(columns="device")


def _spot_checks(rows: pd.DataFrame, state: str) -> pd.DataFrame:
    return rows.assign(
        variable=state, value="yes", end=rows["start"] + SPOT_CHECK_HOURS[state] * HOUR
    )


def dialysis(table: ClifTable, stays: Stays, _: Tables) -> pd.DataFrame:
    return _spot_checks(table.entries(stays, RECORDED), "renal_replacement")


def pumps(table: ClifTable, stays: Stays, _: Tables) -> pd.DataFrame:
    rows = table.entries(stays, RECORDED)
    about = pd.Series("", rows.index)
    for header in table.headers:
        if header.endswith(("_category", "_group")) and not header.startswith("setting"):
            about += " " + table.text(header, lambda text: " ".join(words(text))).astype("str")
    kinds = {"ecmo": codes.ECMO, "mechanical_circulatory_support": codes.CIRCULATORY}
    return pd.concat(
        _spot_checks(rows[treatments.named(about, pattern)], state)
        for state, pattern in kinds.items()
    )


def _drugs(table: ClifTable, stays: Stays) -> pd.DataFrame:
    table.require("med_category", "med_dose")
    action = table.category("mar_action_category")
    stops, dose = action.isin(codes.STOPS), table.written("med_dose")
    withheld = action.isin(codes.NOT_GIVEN) | table.category("mar_action_group").isin(
        codes.NOT_GIVEN
    )
    rows = table.entries(
        stays,
        "admin_dttm",
        medication=table.text("med_category", lambda name: name.replace("_", " ")),
        value=dose.mask((dose == "") & (action == "start"), "yes").mask(stops, "0"),
        unit=table.text("med_dose_unit"),
        status=pd.Series(np.where(withheld & ~stops, "not given", ""), action.index),
    )
    return rows[~treatments.named(table.text("med_route_category"), treatments.LOCAL_ROUTE.pattern)]


def infusions(table: ClifTable, stays: Stays, _: Tables) -> pd.DataFrame:
    rates = _drugs(table, stays).assign(end=np.nan)
    # A new bag or a check of the pump may repeat no rate.
    return treatments.drug_entries(rates[rates["value"] != ""], stays.mapping)


def doses(table: ClifTable, stays: Stays, _: Tables) -> pd.DataFrame:
    given = _drugs(table, stays)
    given["value"] = given["value"].mask(given["value"] == "", "yes")
    fluid = table.category("med_category").isin(codes.BOLUS_FLUIDS)
    is_bolus = (fluid & (table.category("med_dose_unit") == "ml"))[given.index]
    given["medication"] = given["medication"].astype("str").mask(is_bolus, "fluid_bolus")
    return treatments.drug_entries(given.assign(end=given["start"]), stays.mapping)


def cultures(table: ClifTable, stays: Stays, _: Tables) -> pd.DataFrame:
    return table.entries(stays, "collect_dttm", "order_dttm", variable="culture", value="yes")


TRANSLATORS: dict[str, Callable[[ClifTable, Stays, Tables], pd.DataFrame]] = {
    "vitals": vitals,
    "labs": labs,
    "patient_assessments": assessments,
    "respiratory_support": breathing,
    "medication_admin_continuous": infusions,
    "medication_admin_intermittent": doses,
    "crrt_therapy": dialysis,
    "intermittent_dialysis": dialysis,
    "ecmo_mcs": pumps,
    "mcs": pumps,
    "output": urine,
    "input": fluids,
    "microbiology_culture": cultures,
}
