"""A FHIR export as a table of stays, and long tables for its files."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from icu_models.readers.exchange import treatments
from icu_models.readers.exchange.fhir import medications, observations, procedures
from icu_models.readers.exchange.fhir.encounters import icu_periods
from icu_models.readers.exchange.fhir.entries import Entry
from icu_models.readers.exchange.fhir.export import Export
from icu_models.readers.exchange.fhir.resources import Event
from icu_models.readers.exchange.stays import Stays
from icu_models.readers.exchange.translation import Translation
from icu_models.readers.files import Member
from icu_models.readers.mapping import Mapping
from icu_models.readers.question import ask_together
from icu_models.readers.sheets.formats import frame_sheet
from icu_models.readers.sheets.sheet import MANY_FILES, Stack
from icu_models.readers.yields import MOST_NAMED

Events = list[tuple[int, Event]]  # each with its row
EVENTS_PER_STACK = 100_000
# "Stopped" and "on-hold" are absent: in FHIR they mean that it ran, and was then halted.
DID_NOT_HAPPEN = {
    "cancelled": "cancelled",
    "entered-in-error": "entered in error",
    "not-done": "not given",
    "preparation": "not given",
}


class Translator(NamedTuple):
    entries: Callable[[Any, Export], Iterator[Entry]]  # of one resource
    together: Callable[[pd.DataFrame, Mapping], pd.DataFrame]  # what takes all of a file's
    shows: list[str]  # what a patient with any such resource did not have, unless one says so


def _drug_entries(entries: pd.DataFrame, mapping: Mapping) -> pd.DataFrame:
    return treatments.drug_entries(entries.rename(columns={"variable": "medication"}), mapping)


TRANSLATORS = {
    "Observation": Translator(observations.observed, observations.settled, []),
    "MedicationAdministration": Translator(
        medications.administered, _drug_entries, ["norepinephrine", "sedated"]
    ),
    "Procedure": Translator(
        procedures.performed,
        procedures.without_needless_intubations,
        ["ventilated", "renal_replacement"],
    ),
}


def translate_fhir(files: list[Member], mapping: Mapping) -> Translation:
    export = Export(files)
    stays = Stays("FHIR", frame_sheet("FHIR", icu_periods(export, mapping)), mapping)
    translation, names = Translation(stays), set[str]()
    for stack, events in _stacked(export.events):
        entries, name = _entries(events, export), stack.name
        source = replace(frame_sheet(name, entries[["start", "end"]]), stack=stack)
        entries["start"], entries["end"] = stays.instants_in(source, "start", "end")
        for kind, rows in entries.groupby(entries.pop("kind")):
            translator = TRANSLATORS[str(kind)]
            placed = translation.add(source, translator.together(rows, mapping))
            counts = placed[(placed["stay"] >= 0) & (placed["status"] == "")]
            names.update(counts["medication" if "medication" in counts else "variable"].unique())
            if translator.shows:
                translation.none_at_first(source, rows["owner"].unique(), translator.shows)
    unmapped = sorted(name for name in names if not mapping.match(name))
    ask_together(
        one(unmapped, mapping) for one in (medications.which_drugs, observations.which_site)
    )
    if unread := [f"{kind} ({count:,})" for kind, count in export.unread.most_common(MOST_NAMED)]:
        translation.notes.append(f"FHIR resources not used: {', '.join(unread)}.")
    return translation


def _stacked(files: dict[str, Events]) -> Iterator[tuple[Stack, Events]]:
    """Each file by itself, unless they are many, as when each patient has a Bundle."""
    names = list(files)
    before = np.cumsum([len(events) for events in files.values()]) // EVENTS_PER_STACK
    starts = np.flatnonzero(np.diff(before) | (len(names) < MANY_FILES)) + 1
    for first, stop in pairwise([0, *starts, len(names)] if names else []):
        group = names[first:stop]
        stack, rows = Stack.of([(name, [row for row, _ in files[name]]) for name in group])
        events = (event for name in group for _, event in files[name])
        yield replace(stack, is_one_export=True), list(zip(rows.tolist(), events, strict=True))


def _entries(events: Events, export: Export) -> pd.DataFrame:
    def rows() -> Iterator[tuple]:
        for row, event in events:
            kind, status = type(event).__name__, DID_NOT_HAPPEN.get(event.status, "")
            owner = export.owner(event)
            for entry in TRANSLATORS[kind].entries(event, export):
                yield row, kind, owner, status, *entry

    columns = ["row", "kind", "owner", "status", *Entry._fields]
    return pd.DataFrame(rows(), columns=columns).astype("str").astype({"row": int}).set_index("row")
