"""Which files belong to a known source. Cheap: a reader is imported only when it is needed."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from importlib import import_module
from itertools import takewhile

from icu_models.readers.files import Member
from icu_models.readers.sources.combine import concatenate
from icu_models.readers.sources.headers import columns_of
from icu_models.variables.records import Timelines

CHALLENGES = ("challenge_2012", "challenge_2019")  # the modules that read them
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
    """What `read_source` gives, as groups of whole stays; None unless it is one database.

    Different sources have different extra columns, which only reading them whole can line up.
    """
    alone = len(_stay_tables(members)) == 1 and not set(map(_kind, members)) & set(CHALLENGES)
    return _read(members) if alone else None


def _read(members: list[Member]) -> Iterator[Timelines]:
    groups: dict[str, list[Member]] = defaultdict(list)
    for member in members:
        groups[_kind(member)].append(member)
    databases = _stay_tables(groups["other"])
    for name in filter(groups.get, CHALLENGES):
        reader = import_module(f"{__package__}.{name}")
        records = reader.read(_distinct(groups[name]))
        if copies := len(groups[name]) - len(records.stays):
            records.report.notes.append(f"Records that were given twice and read once: {copies}.")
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
    head = member.head(512).removeprefix(BYTE_ORDER_MARK)
    header = next(iter(head.splitlines()), b"")
    if header.startswith(b"RecordID,SAPS-I,"):
        return "outcomes"
    if {b"HR", b"ICULOS"} <= set(header.split(b"|")):
        return "challenge_2019"
    # A user's own long table may have the same header.
    if header == b"Time,Parameter,Value" and (
        b",RecordID," in head or b",ICUType," in member.read()
    ):
        return "challenge_2012"
    return "other"


def _distinct(members: list[Member]) -> list[Member]:
    """Each record once, for an archive that lies beside what was unpacked from it."""
    named = Counter(member.filename for member in members)
    return list({(m.filename, named[m.filename] > 1 and m.read()): m for m in members}.values())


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
