"""A FHIR export as a table of stays, and long tables for each file."""

from collections.abc import Iterator

import pandas as pd

from icu_models.readers.exchange import treatments
from icu_models.readers.exchange.fhir.encounters import icu_periods
from icu_models.readers.exchange.fhir.entries import DID_NOT_HAPPEN, Entry, entries_of
from icu_models.readers.exchange.fhir.export import Export
from icu_models.readers.exchange.fhir.resources import Event
from icu_models.readers.exchange.stays import Stays
from icu_models.readers.exchange.translation import Translation
from icu_models.readers.files import Member
from icu_models.readers.mapping import Mapping
from icu_models.readers.sheets.cells import as_text
from icu_models.readers.sheets.formats import frame_sheet

# What a patient with any resource of a type did not have, unless one says so.
SHOWN_BY = {
    "MedicationAdministration": ["norepinephrine", "sedated"],
    "Procedure": ["ventilated", "renal_replacement"],
}


def translate_fhir(files: list[Member], mapping: Mapping) -> Translation:
    export = Export(files)
    stays = Stays("FHIR", frame_sheet("FHIR", icu_periods(export, mapping)), mapping)
    translation = Translation(stays)
    for name, events in export.events.items():
        entries = _entries(events, export)
        source = frame_sheet(name, entries[["start", "end"]])
        entries["start"], entries["end"] = stays.instants_in(source, "start", "end")
        for kind, rows in entries.groupby(entries.pop("kind")):
            translation.add(source, _translated(str(kind), rows, mapping))
            if kind in SHOWN_BY:
                translation.none_at_first(source, rows["owner"].unique(), SHOWN_BY[kind])
    return translation


def _entries(events: list[tuple[int, Event]], export: Export) -> pd.DataFrame:
    def rows() -> Iterator[tuple]:
        for row, event in events:
            owner, status = export.patient_key(event.subject), DID_NOT_HAPPEN.get(event.status, "")
            for entry in entries_of(event, export):
                yield row, type(event).__name__, owner, status, *entry

    columns = ["row", "kind", "owner", "status", *Entry._fields]
    return pd.DataFrame(rows(), columns=columns).astype("str").astype({"row": int}).set_index("row")


def _translated(kind: str, entries: pd.DataFrame, mapping: Mapping) -> pd.DataFrame:
    if kind == "MedicationAdministration":
        return treatments.drug_entries(entries.rename(columns={"variable": "medication"}), mapping)
    # An intubation has no end, so it counts only where no ventilation is charted.
    ventilated = entries["owner"][
        (entries["variable"] == "ventilated") & (entries["value"] == "yes")
    ]
    entries = entries[(entries["variable"] != "intubated") | ~entries["owner"].isin(ventilated)]
    names, happened = entries["variable"], entries["status"] == ""
    free = ~names.isin([name for name in names.unique() if mapping.match(name)])
    irrigated = free & treatments.named(names, treatments.IRRIGATED)
    instilled = entries[happened & treatments.named(names, treatments.IRRIGANT) & ~irrigated]
    if irrigated.any():
        net = treatments.less_irrigation(entries[irrigated], instilled)
        entries.loc[irrigated, "value"] = list(map(as_text, net.tolist()))
    urine = irrigated | free & treatments.named(names, treatments.URINE)
    entries["source"] = names.where(urine, "")
    return entries.assign(variable=names.mask(urine, "urine_output"))
