"""A source as a FHIR bulk export. What LOINC has no code for goes under a local one."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from icu_models.variables.codes import LOINC
from icu_models.variables.dictionary import VARIABLES
from icu_models.variables.variable import Kind
from tools.exchange.source import Source

Json = dict[str, Any]

CODES = {meaning: code for code, meaning in reversed(LOINC.items())}
UCUM = {"mmHg": "mm[Hg]", "°C": "Cel", "10⁹/L": "10*9/L", "fraction": "1", "": "1"}
PER_STAY = (
    *("weight", "admission_type", "aids", "metastatic_cancer", "hematologic_malignancy"),
    "chronic_organ_failure",
)
PROCEDURES = {
    "ventilated": "Mechanical ventilation",
    "high_flow_oxygen": "High flow oxygen",
    "renal_replacement": "Renal replacement therapy",
    "ecmo": "ECMO",
    "mechanical_circulatory_support": "Ventricular assist device",
}


def write_fhir(source: Source, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    kinds = {
        "Patient": _patients,
        "Encounter": _encounters,
        "Observation": _observations,
        "MedicationAdministration": _drugs,
        "Procedure": _procedures,
    }
    for kind, resources in kinds.items():
        with (folder / f"{kind}.ndjson").open("w", encoding="utf-8") as file:
            for number, resource in enumerate(resources(source)):
                whole = {"resourceType": kind, "id": str(number)} | resource
                print(json.dumps(whole, default=lambda time: f"{time:%FT%T}Z"), file=file)


def _of(patient: str, status: str = "completed") -> Json:
    return {"subject": {"reference": f"Patient/{patient}"}, "status": status}


def _quantity(value: float, unit: str) -> Json:
    return {"value": value, "system": "http://unitsofmeasure.org", "code": UCUM.get(unit, unit)}


def _patients(source: Source) -> Iterator[Json]:
    for stay in source.stays.itertuples():
        born = stay.admitted_at - pd.DateOffset(years=int(stay.age), days=1)
        death = {} if pd.isna(stay.died_at) else {"deceasedDateTime": stay.died_at}
        yield {"id": stay.patient_id, "gender": stay.sex, "birthDate": f"{born:%F}", **death}


def _encounters(source: Source) -> Iterator[Json]:
    for stay in source.stays.itertuples():
        went = {"coding": [{"code": "exp" if stay.died else "home"}]}
        yield _of(stay.patient_id, "finished") | {
            "id": stay.patient_id,
            "class": {"code": "IMP"},
            "type": [{"text": "Intensive care"}],
            "period": {"start": stay.admitted_at, "end": stay.discharged_at},
            "hospitalization": {"dischargeDisposition": went},
        }


def _observation(
    name: str, patient: str, time: pd.Timestamp, value: Any, cuff: bool = False
) -> Json:
    variable, code = VARIABLES[name], CODES.get((name, "cuff" * cuff))
    coding = [{"system": "http://loinc.org", "code": code}] if code else []
    result: Json = {"valueQuantity": _quantity(value, variable.unit)}
    if isinstance(value, str):
        result = {"valueCodeableConcept": {"text": value}}
    elif variable.kind in (Kind.FLAG, Kind.STATE, Kind.MARK):
        result = {"valueBoolean": bool(value)}
    concept = {"coding": coding, "text": variable.label}
    return _of(patient, "final") | {"code": concept, "effectiveDateTime": time, **result}


def _observations(source: Source) -> Iterator[Json]:
    for stay in source.stays.to_dict("records"):
        for name in PER_STAY:
            if pd.notna(stay[name]):
                yield _observation(name, stay["patient_id"], stay["admitted_at"], stay[name])
    for name in source.chart.timelines.observations:
        if VARIABLES[name].kind in (Kind.MEASUREMENT, Kind.MARK) or name == "infection":
            for row in source.entries(name).itertuples(index=False):
                yield _observation(name, *row)
    urine = source.chart.series("urine_output")
    for row in (
        source.timed(urine.stay, time=urine.hours).assign(value=urine.value).itertuples(index=False)
    ):
        yield _observation("urine_output", *row)


def _drugs(source: Source) -> Iterator[Json]:
    for row in source.infusions().itertuples():
        yield _of(row.id) | {
            "medicationCodeableConcept": {"text": row.drug.replace("_", " ")},
            "effectivePeriod": {"start": row.time, "end": row.end},
            "dosage": {"rateQuantity": _quantity(row.value, row.unit)},
        }
    for row in source.fluids().itertuples():
        yield _of(row.id) | {
            "medicationCodeableConcept": {"text": row.fluid},
            "effectivePeriod": {"start": row.time, "end": row.end},
            "dosage": {"dose": _quantity(row.value, "mL")},
        }


def _procedures(source: Source) -> Iterator[Json]:
    for stay in source.stays[source.chart.recorded("ventilated")].itertuples():
        admission = {"code": {"text": "Admission"}, "performedDateTime": stay.admitted_at}
        yield _of(stay.patient_id) | admission
    for state, name in PROCEDURES.items():
        for row in source.stretches(source.chart.spans(state)).itertuples():
            period = {"start": row.time, "end": row.end}
            yield _of(row.id) | {"code": {"text": name}, "performedPeriod": period}
