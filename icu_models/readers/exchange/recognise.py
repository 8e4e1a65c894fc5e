"""Which files are FHIR or CLIF. Cheap: a translator is imported only when it is needed."""

from typing import TYPE_CHECKING

from icu_models.readers.files import Member
from icu_models.readers.mapping import Mapping

if TYPE_CHECKING:
    from icu_models.readers.exchange.translation import Translation

TABLE_ENDINGS = (".csv", ".tsv", ".xlsx", ".xls", ".parquet")
ENOUGH_TO_TELL = 1 << 16


def translated(files: list[Member], mapping: Mapping) -> tuple["Translation", list[Member]] | None:
    """Any FHIR or CLIF among `files`, and the ordinary tables beside them."""
    tables = [file for file in files if _has_ending(file, TABLE_ENDINGS)]
    if fhir := [file for file in files if _is_fhir(file, alone=not tables)]:
        from icu_models.readers.exchange.fhir.translate import translate_fhir

        return translate_fhir(fhir, mapping), tables
    clif = [file for file in tables if file.stem.lower().startswith("clif_")]
    if any(b"hospitalization_id" in f.head() or _has_ending(f, (".parquet",)) for f in clif):
        from icu_models.readers.exchange.clif.translate import translate_clif

        return translate_clif(clif, mapping), [file for file in tables if file not in clif]
    return None


def _has_ending(file: Member, endings: tuple[str, ...]) -> bool:
    return file.name.lower().removesuffix(".gz").endswith(endings)


def _is_fhir(file: Member, *, alone: bool) -> bool:
    """Any other JSON may lie among tables. With none, it is read, to say what is wrong with it."""
    if _has_ending(file, (".json",)):
        head = file.head(ENOUGH_TO_TELL)
        return b'"resourceType"' in head or (
            alone and "/" not in file.name and b'"output"' not in head
        )
    return _has_ending(file, (".ndjson",))
