"""Which files belong to a known source. Cheap: a reader is imported only when it is needed."""

from collections import defaultdict
from collections.abc import Callable
from importlib import import_module

from icu_models.readers.files import Member
from icu_models.records import Timelines

# How a file of a PhysioNet challenge begins, and the module that reads it.
OPENINGS = {
    b"Time,Parameter,Value\n00:00,RecordID,": "challenge_2012",
    b"HR|O2Sat|Temp|": "challenge_2019",
}
OUTCOMES_OPENING = b"RecordID,SAPS-I,"
BYTE_ORDER_MARK = b"\xef\xbb\xbf"


def read_source(members: list[Member]) -> Timelines | None:
    """Every known source among `members`, one after another; None if they are ordinary tables."""
    groups: dict[str, list[Member]] = defaultdict(list)
    for member in members:
        groups[_kind(member)].append(member)
    parts = [_reader(name)(groups[name]) for name in OPENINGS.values() if name in groups]
    if not parts:
        return None
    from icu_models.readers.sources import challenge_2012
    from icu_models.readers.sources.combine import concatenate

    records = concatenate(parts)
    if "challenge_2012" in groups:
        challenge_2012.add_outcomes(records.stays, groups["outcomes"])
    if others := groups["other"]:
        names = ", ".join(member.filename for member in others[:5])
        records.report.notes.append(f"Files that were not used: {len(others)}, such as {names}.")
    return records


def _kind(member: Member) -> str:
    head = member.head(64).removeprefix(BYTE_ORDER_MARK).replace(b"\r", b"")
    if head.startswith(OUTCOMES_OPENING):
        return "outcomes"
    return next((name for start, name in OPENINGS.items() if head.startswith(start)), "other")


def _reader(name: str) -> Callable[[list[Member]], Timelines]:
    return import_module(f"icu_models.readers.sources.{name}").read
