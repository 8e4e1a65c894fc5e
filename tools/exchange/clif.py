"""A source as CLIF tables, in Parquet. CLIF has no admission type, chronic disease or infection."""

from pathlib import Path

import numpy as np
import pandas as pd

from icu_models.clinical.series import Points
from icu_models.variables.dictionary import SPOT_CHECK_HOURS, VARIABLES
from tools.exchange.source import Source

VITALS = {
    **{name: name for name in ("heart_rate", "respiratory_rate", "spo2")},
    **{"systolic_bp": "sbp", "diastolic_bp": "dbp", "mean_arterial_pressure": "map"},
    "temperature": "temp_c",
}
LABS = {
    **{"pao2": "po2_arterial", "paco2": "pco2_arterial", "ph": "ph_arterial"},
    **{"bilirubin": "bilirubin_total", "platelets": "platelet_count", "glucose": "glucose_serum"},
    **{name: name for name in ("albumin", "bicarbonate", "bun", "creatinine", "hematocrit", "inr")},
    **{name: name for name in ("hemoglobin", "lactate", "potassium", "sodium", "wbc")},
}
GCS_PARTS = {name: name for name in ("gcs_eye", "gcs_verbal", "gcs_motor")}
SHARED = {"id": "hospitalization_id", "time": "recorded_dttm"}


def write_clif(source: Source, folder: Path, stays: int | None = None) -> None:
    """With `stays`, the source's are repeated under new numbers and dates to make that many."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, table in (_about_stays(source) | _measurements(source) | _support(source)).items():
        table = table.rename(columns=SHARED).drop(columns="cuff", errors="ignore")
        if stays:
            table = _repeated(table, source.stays["patient_id"], stays)
        times = {
            column: table[column].dt.tz_localize("UTC") for column in table.filter(like="dttm")
        }
        table.assign(**times).to_parquet(folder / f"clif_{name}.parquet", index=False)


def _repeated(table: pd.DataFrame, ids: pd.Series, stays: int) -> pd.DataFrame:
    keys, copies = list(table.filter(regex="^(patient|hospitalization)_id$")), []
    for copy, first in enumerate(range(0, stays, len(ids))):
        rows = table[table[keys[0]].isin(ids[: stays - first])]
        later = {
            c: rows[c] + pd.Timedelta(days=copy, minutes=copy) for c in rows.filter(like="dttm")
        }
        copies.append(rows.assign(**{key: rows[key] + f"_{copy}" for key in keys}, **later))
    return pd.concat(copies)


def _about_stays(source: Source) -> dict[str, pd.DataFrame]:
    stays = source.stays.assign(hospitalization_id=source.stays["patient_id"])
    return {
        "patient": stays[["patient_id"]].assign(
            sex_category=stays["sex"], death_dttm=stays["died_at"]
        ),
        "hospitalization": stays[["patient_id", "hospitalization_id"]].assign(
            admission_dttm=stays["admitted_at"] - pd.Timedelta(days=1),
            age_at_admission=stays["age"],
            discharge_category=np.where(stays["died"], "expired", "home"),
        ),
        "adt": stays[["hospitalization_id"]].assign(
            in_dttm=stays["admitted_at"], out_dttm=stays["discharged_at"], location_category="icu"
        ),
    }


def _long(source: Source, categories: dict[str, str], category: str, value: str) -> pd.DataFrame:
    parts = [
        source.entries(name).assign(**{category: theirs}, reference_unit=VARIABLES[name].unit)
        for name, theirs in categories.items()
    ]
    return pd.concat(parts).rename(columns={"value": value})


def _measurements(source: Source) -> dict[str, pd.DataFrame]:
    stays = source.stays.dropna(subset="weight")
    weights = {
        "id": stays["patient_id"],
        "time": stays["admitted_at"],
        "vital_value": stays["weight"],
    }
    vitals = _long(source, VITALS, "vital_category", "vital_value")
    vitals["vital_name"] = np.where(vitals["cuff"], "Non-invasive", "")
    labs = _long(source, LABS, "lab_category", "lab_value_numeric")
    urine, gcs = source.chart.series("urine_output"), source.chart.series("gcs")
    # MIMIC-IV charts only the parts. Other programs look for the total, and do not add them up.
    totals = source.timed(gcs.stay, time=gcs.hours).assign(
        numerical_value=gcs.value, assessment_category="gcs_total"
    )
    parts = _long(source, GCS_PARTS, "assessment_category", "numerical_value")
    return {
        "vitals": pd.concat([vitals, pd.DataFrame(weights).assign(vital_category="weight_kg")]),
        "labs": labs.rename(columns={"time": "lab_collect_dttm"}),
        "patient_assessments": pd.concat([totals, parts]),
        "output": source.timed(urine.stay, time=urine.hours).assign(
            output_volume=urine.value, output_group="urine"
        ),
    }


def _support(source: Source) -> dict[str, pd.DataFrame]:
    drugs = source.infusions().rename(columns={"drug": "med_category", "unit": "med_dose_unit"})
    starts = drugs.assign(med_dose=drugs["value"], mar_action_category="start")
    stops = drugs.assign(time=drugs["end"], med_dose=0.0, mar_action_category="stop")
    changes = pd.concat([starts, stops]).drop_duplicates(
        ["id", "med_category", "time", "mar_action_category"]
    )
    return {
        "medication_admin_continuous": changes.drop(columns=["end", "value"]).rename(
            columns={"time": "admin_dttm"}
        ),
        "respiratory_support": _breathing(source),
        "crrt_therapy": _spot_checks(source, "renal_replacement"),
        "ecmo_mcs": pd.concat(
            _spot_checks(source, state).assign(mcs_group=group, ecmo_configuration_category="")
            for state, group in (("ecmo", "ecmo"), ("mechanical_circulatory_support", "iabp"))
        ),
    }


def _breathing(source: Source) -> pd.DataFrame:
    """A row for each setting, and for each change of device."""
    chart = source.chart
    vent, flow, fio2 = (
        chart.spans("ventilated"),
        chart.spans("high_flow_oxygen"),
        chart.charted("fio2"),
    )
    stay = np.concatenate([fio2.stay, vent.stay, vent.stay, flow.stay, flow.stay])
    hours = np.concatenate([fio2.hours, vent.start, vent.end, flow.start, flow.end])
    at = Points(stay, hours).where(np.isfinite(hours))
    device = np.select([vent.at(at) > 0, flow.at(at) > 0], ["imv", "hfnc"], "face_mask")
    setting = np.append(fio2.value, np.full(len(at) - len(fio2), np.nan))
    return source.timed(at.stay, time=at.hours).assign(
        device_category=device, fio2_set=setting, mode_category="", lpm_set=np.nan
    )


def _spot_checks(source: Source, state: str) -> pd.DataFrame:
    """A row each hour, up to as long before the end as the last row speaks for."""
    spans = source.chart.spans(state)
    rows = source.stretches(spans, SPOT_CHECK_HOURS[state])
    times = [
        [*pd.date_range(a, b, freq="h"), b] for a, b in zip(rows["time"], rows["end"], strict=True)
    ]
    return rows[["id"]].assign(time=times).explode("time").astype({"time": "datetime64[s]"})
