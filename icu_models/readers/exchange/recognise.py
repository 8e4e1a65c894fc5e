"""Which files are FHIR or CLIF. Cheap: a translator is imported only when it is needed."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from icu_models.errors import Refusal
from icu_models.readers.files import Member
from icu_models.readers.mapping import Mapping

if TYPE_CHECKING:
    from icu_models.readers.exchange.translation import Translation

Needed = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]
"""From each measurement's stay, hours and variable, whether it has to be read."""

TABLE_ENDINGS = (".csv", ".tsv", ".xlsx", ".xls", ".parquet")
ENOUGH_TO_TELL = 1 << 16


def translated(files: list[Member], mapping: Mapping) -> tuple["Translation", list[Member]] | None:
    """Any FHIR or CLIF among `files`, and the ordinary tables beside them."""
    tables = [file for file in files if _has_ending(file, TABLE_ENDINGS)]
    if fhir := [file for file in files if _is_fhir(file, alone=not tables)]:
        from icu_models.readers.exchange.fhir.translate import translate_fhir

        return translate_fhir(fhir, mapping), [file for file in tables if file not in fhir]
    clif = [file for file in tables if file.stem.lower().startswith("clif_")]
    if any(b"hospitalization_id" in f.head() or _has_ending(f, (".parquet",)) for f in clif):
        from icu_models.readers.exchange.clif.translate import translate_clif

        return translate_clif(clif, mapping), [file for file in tables if file not in clif]
    return None


def _has_ending(file: Member, endings: tuple[str, ...]) -> bool:
    return file.name.lower().removesuffix(".gz").endswith(endings)


def is_ndjson(file: Member) -> bool:
    """By its name, or because its first two lines are each a whole object."""
    by_content = re.match(rb"(\xef\xbb\xbf)?\{.*\}\r?\n\{", file.head(ENOUGH_TO_TELL))
    return _has_ending(file, (".ndjson", ".jsonl")) or bool(by_content)


def _is_fhir(file: Member, *, alone: bool) -> bool:
    """Under any name, since as a table its patients' names would be quoted as headers.

    Other JSON may lie beside it. With no tables, it is read, to say what is wrong with it.
    """
    head = file.head(ENOUGH_TO_TELL).lstrip(b"\xef\xbb\xbf \t\r\n")
    if head.startswith(b"<") and b"http://hl7.org/fhir" in head:
        raise Refusal(f"{file.name} is FHIR in XML. Export it as JSON or NDJSON.")
    if head.startswith((b"{", b"[")) and b'"resourceType"' in head:
        return True
    # A bulk export comes with a manifest, and perhaps a log.
    if _has_ending(file, (".ndjson",)):
        return file.stem.lower() != "log"
    is_paperwork = "/" in file.name or b'"output"' in head
    return alone and not is_paperwork and _has_ending(file, (".json",))
