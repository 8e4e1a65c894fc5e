"""Which files belong to a known source. Cheap: a reader is imported only when it is needed."""

from collections import defaultdict
from collections.abc import Iterator
from importlib import import_module
from itertools import takewhile

from icu_models.readers.files import Member
from icu_models.readers.sources.combine import concatenate
from icu_models.readers.sources.headers import columns_of
from icu_models.records import Timelines

# How a file of a PhysioNet challenge begins, and the module that reads it.
OPENINGS = {
    b"Time,Parameter,Value\n00:00,RecordID,": "challenge_2012",
    b"HR|O2Sat|Temp|": "challenge_2019",
}
OUTCOMES_OPENING = b"RecordID,SAPS-I,"
BYTE_ORDER_MARK = b"\xef\xbb\xbf"

# By the module that reads it: a database's table of stays, and columns that only that table has.
STAY_TABLES = {
    "eicu": ("patient", {"patientunitstayid", "uniquepid", "unitdischargeoffset"}),
    "mimic_iii": ("icustays", {"icustay_id", "hadm_id", "first_careunit"}),
    "mimic_iv": ("icustays", {"stay_id", "hadm_id", "first_careunit"}),
}
TABLE_ENDINGS = (".csv", ".csv.gz", ".parquet")


def read_source(members: list[Member]) -> Timelines | None:
    """Every known source among `members`, one after another; None if they are ordinary tables."""
    parts = list(_read(members))
    return concatenate(parts) if parts else None


def batches(members: list[Member]) -> Iterator[Timelines] | None:
    """What `read_source` gives, as groups of whole stays; None unless there is a database."""
    return _read(members) if _stay_tables(members) else None


def _read(members: list[Member]) -> Iterator[Timelines]:
    groups: dict[str, list[Member]] = defaultdict(list)
    for member in members:
        groups[_kind(member)].append(member)
    databases = _stay_tables(groups["other"])
    for name in filter(groups.get, OPENINGS.values()):
        reader = import_module(f"{__package__}.{name}")
        records = reader.read(groups[name])
        if name == "challenge_2012":
            reader.add_outcomes(records.stays, groups["outcomes"])
        if (others := groups["other"]) and not databases:
            names = ", ".join(member.filename for member in others[:5])
            records.report.notes.append(f"Files not used: {len(others)}, among them {names}.")
        yield records
    for name, stay_table in databases:
        from icu_models.readers.sources.database import read_batches

        files = _tables_beside(stay_table, groups["other"])
        yield from read_batches(import_module(f"{__package__}.{name}").DATABASE, files)


def _kind(member: Member) -> str:
    head = member.head(64).removeprefix(BYTE_ORDER_MARK).replace(b"\r", b"")
    if head.startswith(OUTCOMES_OPENING):
        return "outcomes"
    return next((name for start, name in OPENINGS.items() if head.startswith(start)), "other")


def _stay_tables(members: list[Member]) -> list[tuple[str, Member]]:
    """Each database's module and table of stays. One kept both packed and unpacked counts once."""
    found = {
        (name, _folders(member)): (name, member)
        for name, (table, columns) in STAY_TABLES.items()
        for member in members
        if member.stem.lower() == table and columns <= set(columns_of(member))
    }
    return list(found.values())


def _tables_beside(stay_table: Member, members: list[Member]) -> dict[str, Member]:
    """The files by table. Where several databases share a name, the nearest file has it."""
    tables = [member for member in members if member.name.lower().endswith(TABLE_ENDINGS)]
    tables.sort(key=lambda member: _folders_in_common(member, stay_table))
    return {member.stem.lower(): member for member in [*tables, stay_table]}


def _folders_in_common(one: Member, other: Member) -> int:
    pairs = zip(_folders(one), _folders(other), strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))


def _folders(member: Member) -> tuple[str, ...]:
    return member.path.absolute().parts[:-1] if member.path else tuple(member.name.split("/")[:-1])
