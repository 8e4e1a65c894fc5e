"""The one way in: any files, folders, uploads or frames, as records."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, pairwise
from pathlib import Path
from typing import Any, TypeAlias, cast

import pandas as pd

from icu_models.errors import Refusal
from icu_models.progress import track
from icu_models.readers import memory
from icu_models.readers.exchange.recognise import Needed, translated
from icu_models.readers.files import Member, Upload, members
from icu_models.readers.mapping import FORMAT, Mapping
from icu_models.readers.sheets.formats import frame_sheet, sheets_in
from icu_models.readers.sheets.sheet import MANY_FILES, Sheet
from icu_models.readers.sources import batches, read_source
from icu_models.readers.sources.combine import concatenate
from icu_models.readers.tables.build import read_sheets
from icu_models.readers.tables.odd_files import OddFiles
from icu_models.readers.tables.outcomes import add_outcomes
from icu_models.variables.records import Records, Timelines

Source: TypeAlias = str | Path | pd.DataFrame | Upload
Sources: TypeAlias = Source | Sequence[Source]
MappingSource = Mapping | str | Path | Upload | None


def read(
    sources: Sources,
    *,
    mapping: MappingSource = None,
    date_order: str | None = None,
    outcomes: Sources | None = None,
    needs_outcome: bool = True,
    needed: Needed | None = None,
) -> Records:
    """Read everything in `sources`, joined by stay. An ambiguity raises a `Question`.

    Without `needs_outcome`, an outcome that would need a question is left unread instead.
    Of a CLIF or FHIR export, the measurements that are not `needed` may be passed over.
    """
    files, frames = _listed(sources)
    files, settled = _apart(files, _mapping(mapping, date_order))
    groups = list(_groups(files, frames, settled, needs_outcome, needed))
    records = groups[0] if len(groups) == 1 else concatenate(cast(list[Timelines], groups))
    (whole,) = _with_outcomes([records], outcomes, settled)
    return whole


def read_batches(
    sources: Sources,
    *,
    mapping: MappingSource = None,
    date_order: str | None = None,
    outcomes: Sources | None = None,
    needs_outcome: bool = True,
    needed: Needed | None = None,
) -> Iterator[Records]:
    """As `read`, but a hospital database comes in groups of stays, so that memory stays small."""
    files, frames = _listed(sources)
    files, settled = _apart(files, _mapping(mapping, date_order))
    groups = batches(files) if files and not frames else None
    return _with_outcomes(
        groups or _groups(files, frames, settled, needs_outcome, needed), outcomes, settled
    )


def _mapping(source: MappingSource, date_order: str | None) -> Mapping:
    if source is None or isinstance(source, Mapping):
        mapping = source or Mapping()
    else:
        mapping = Mapping.from_bytes(members([source])[0].read())
    return replace(mapping, date_order=date_order) if date_order else mapping


def _apart(files: list[Member], mapping: Mapping) -> tuple[list[Member], Mapping]:
    """A saved mapping that lies among the files applies to them, under any that was given."""
    mark = f'"{FORMAT}"'.encode()
    saved = [file for file in files if file.name.lower().endswith(".json") and mark in file.head()]
    if len(saved) > 1 and mapping == Mapping():
        names = " and ".join(file.name for file in saved)
        raise Refusal(f"{names} are each a mapping. Choose one with --mapping.")
    if len(saved) == 1:
        mapping = Mapping.from_bytes(saved[0].read()).overlaid(mapping)
    return [file for file in files if file not in saved], mapping


def _listed(sources: Sources) -> tuple[list[Member], list[pd.DataFrame]]:
    given = list(sources) if isinstance(sources, list | tuple) else [sources]
    if not given or not all(isinstance(source, Source) for source in given):
        raise Refusal("Give a file, a folder or a pandas DataFrame, or a list of them.")
    frames = [source for source in given if isinstance(source, pd.DataFrame)]
    others = [source for source in given if isinstance(source, str | Path | Upload)]
    return members(others) if others else [], frames


def _groups(
    files: list[Member],
    frames: list[pd.DataFrame],
    mapping: Mapping,
    needs_outcome: bool,
    needed: Needed | None,
) -> Iterator[Records]:
    """One group, unless a large export can be read a few stays at a time."""
    if files and (records := read_source(files)) is not None:
        if frames:
            raise Refusal("A table cannot be joined to a data set. Give outcomes as `outcomes`.")
        yield records
        return
    try:
        taken = sum(len(file.data) for file in files)
        translation, files = translated(files, mapping) or (None, files)
        if translation and needed:
            translation.keep_only(needed)
        for own in translation.batches(whole=bool(files or frames)) if translation else [()]:
            with memory.within(taken=taken):
                group = _records(files, frames, mapping, list(own), needs_outcome)
            yield group
    except MemoryError:
        raise Refusal("There is not enough memory for this much data. Give it in parts.") from None


def _records(
    files: list[Member],
    frames: list[pd.DataFrame],
    mapping: Mapping,
    ready: list[Sheet],
    needs_outcome: bool,
) -> Records:
    """Many alike files are read as one. Those that turn out to differ are read again, apart."""
    apart: set[str] = set()
    while True:
        sheets = _sheets(files, frames, mapping, ready, apart)
        try:
            return read_sheets(sheets, mapping, needs_outcome)
        except OddFiles as odd:
            apart |= odd.names
        except Refusal as refusal:
            # Which file is at fault, if any, shows only when each is read alone.
            if not any(s.stack and s.name in str(refusal) for s in sheets[len(ready) :]):
                raise
            apart = {file.name for file in files}


def _sheets(
    files: list[Member],
    frames: list[pd.DataFrame],
    mapping: Mapping,
    ready: Iterable[Sheet] = (),
    apart: set[str] | None = None,
) -> list[Sheet]:
    sheets, needed = [], 0
    for sheet in chain(ready, _each_sheet(files, frames, mapping, apart)):
        sheets.append(sheet)
        needed += sheet.memory_needed
        memory.require(needed)
    return sheets


def _each_sheet(
    files: list[Member], frames: list[pd.DataFrame], mapping: Mapping, apart: set[str] | None
) -> Iterator[Sheet]:
    """Files are stacked only if `apart` says which must not be."""
    if apart is not None and len(files) >= MANY_FILES:
        from icu_models.readers.sheets.stacks import stacked_sheets

        yield from stacked_sheets(files, mapping, apart)
    else:
        for file in track(files, "Reading"):
            yield from sheets_in(file, mapping)
    for number, frame in enumerate(frames, start=1):
        yield frame_sheet(f"table {number}" if len(frames) > 1 else "table", frame)


def _with_outcomes(
    groups: Iterable[Records], outcomes: Sources | None, mapping: Mapping
) -> Iterator[Records]:
    if outcomes is None:
        yield from groups
        return
    sheets, matched = _sheets(*_listed(outcomes), mapping), False
    for records, following in pairwise(chain[Any](groups, [None])):
        matched |= bool(add_outcomes(records, sheets, mapping))
        if not matched and following is None:
            raise Refusal(
                "No stay has an outcome in the outcomes table. Check that its patient_id is"
                " written as in the data, leading zeros included."
            )
        yield records
