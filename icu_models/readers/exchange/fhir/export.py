"""The resources of Bundles and NDJSON files, with their references resolved among them."""

import hashlib
import io
from collections import Counter
from collections.abc import Iterator
from typing import Any, TypeVar
from urllib.parse import unquote

from msgspec import DecodeError, Raw, ValidationError, json

from icu_models.errors import Refusal
from icu_models.progress import track
from icu_models.readers import limits, memory
from icu_models.readers.exchange.fhir.resources import (
    READ,
    AnyResource,
    Bundle,
    Encounter,
    Event,
    Patient,
    Reference,
    Referred,
)
from icu_models.readers.exchange.recognise import is_ndjson
from icu_models.readers.files import Member

Wanted = TypeVar("Wanted", bound=Referred)

_TYPE = json.Decoder(AnyResource)
_DECODERS: dict[str, json.Decoder[Any]] = {kind.__name__: json.Decoder(kind) for kind in READ}
DEEPEST_PART = 8  # a bed in a room in a ward; `partOf` may also run in a circle
BYTE_ORDER_MARK = b"\xef\xbb\xbf"


class Export:
    """Everything in one reading's FHIR files. A resource that is given twice counts once."""

    def __init__(self, files: list[Member]) -> None:
        self.encounters: dict[tuple[str, str], Encounter] = {}
        self._referred: dict[str, Referred] = {}
        self._events: dict[tuple, tuple[str, int, Event]] = {}
        self.unread: Counter[str] = Counter()
        self._count = 0
        for file in track(files, "Reading FHIR"):
            self._read(file)

    @property
    def events(self) -> dict[str, list[tuple[int, Event]]]:
        """By file: each event with its line, or its place among a Bundle's entries."""
        found: dict[str, list[tuple[int, Event]]] = {}
        for file, row, event in self._events.values():
            found.setdefault(file, []).append((row, event))
        return found

    def resolve(
        self, reference: Reference | None, kind: type[Wanted], contained: tuple[Raw, ...] = ()
    ) -> Wanted | None:
        target = reference.reference if reference else ""
        found: Any = self._referred.get(key_of(reference, kind.__name__))
        if target.startswith("#"):
            inner = (_decoded(raw, "A contained resource") for raw in contained)
            found = next((one for one in inner if getattr(one, "id", "") == target[1:]), None)
        return found if isinstance(found, kind) else None

    def outermost(self, encounter: Encounter) -> Encounter:
        """The hospital stay that an encounter says it is part of, or else itself."""
        for _ in range(DEEPEST_PART):
            key = key_of(encounter.part_of, "Encounter")
            # Files of one patient each may reuse an encounter's id.
            parent = self.encounters.get((key, key_of(encounter.subject, "Patient")))
            if not (parent := parent or self.resolve(encounter.part_of, Encounter)):
                break
            encounter = parent
        return encounter

    def owner(self, resource: Event | Encounter) -> str:
        """One text for all the ways in which a patient is referred to."""
        patient = self.resolve(resource.subject, Patient)
        if key := patient.id if patient else key_of(resource.subject, "Patient"):
            # A search may be by name and birth date.
            return hashlib.sha256(key.encode()).hexdigest()[:16] if "?" in key else _id_in(key)
        if isinstance(resource, Encounter):
            stay = self.outermost(resource)
            return self.owner(stay) if stay.subject and stay.subject.reference else stay.id
        encounter = self.resolve(resource.encounter, Encounter)
        return self.owner(encounter) if encounter else ""

    def _read(self, file: Member) -> None:
        self._file, self._row = file.name, 0
        if is_ndjson(file):
            for number, line in enumerate(io.BytesIO(file.read()), start=1):
                if line := line.removeprefix(BYTE_ORDER_MARK).strip():
                    self._row = number - 1
                    self._add(_checked(line, file.name), "", f"{file.name}, line {number}")
        else:
            data = file.head(limits.MAX_BUNDLE_BYTES + 1).removeprefix(BYTE_ORDER_MARK)
            self._add(_checked(data, file.name), "", file.name)

    def _add(self, data: bytes | Raw, url: str, where: str, depth: int = 0) -> None:
        resource = _decoded(data, where)
        if isinstance(resource, Bundle):
            if depth > limits.MAX_BUNDLE_DEPTH:
                raise Refusal(f"{self._file} is nested too deeply to be a FHIR export.")
            for number, entry in enumerate(resource.entry, start=1):
                if len(entry.resource):
                    self._add(entry.resource, entry.full_url, f"{where}, entry {number}", depth + 1)
            return
        self._row, self._count = self._row + 1, self._count + 1
        memory.require(self._count * memory.PER_RESOURCE)
        if isinstance(resource, Event):
            self._add_event(resource, url)
        elif isinstance(resource, Referred):
            self._add_referred(resource, url, where)
        else:
            self.unread[resource.resource_type] += 1

    def _add_event(self, event: Event, url: str) -> None:
        """The latest version stands. Hand-made files reuse ids, so more than the id must match."""
        identity = (type(event), event.id or url or self._count, *_about(event))
        earlier = self._events.get(identity)
        if not (earlier and earlier[2].updated > event.updated):
            self._events[identity] = (self._file, self._row, event)

    def _add_referred(self, resource: Referred, url: str, where: str) -> None:
        kind = type(resource).__name__
        if isinstance(resource, Patient):
            resource.id = resource.id or _id_in(url) or f"patient {self._count}"
        key = f"{kind}/{resource.id}" if resource.id else url or where
        if earlier := self._referred.get(key):
            if len({earlier.essence, resource.essence} - {""}) > 1:
                raise Refusal(f"{where}: two different {kind}s have one id. Give them apart.")
            if earlier.updated > resource.updated:
                return
        names = [key, key_of(Reference(url), kind)]
        names += [key_of(Reference(identifier=one), kind) for one in resource.identifier]
        self._referred |= dict.fromkeys(filter(None, names), resource)
        if isinstance(resource, Encounter):
            self.encounters[key, key_of(resource.subject, "Patient")] = resource


def _about(event: Event) -> Iterator[object]:
    """Whose it is, what it is and when it began."""
    yield key_of(event.subject, "Patient") or key_of(event.encounter, "Encounter")
    for name in ("code", "medication_codeable_concept"):
        yield (concept := getattr(event, name, None)) and concept.name
    for name in ("effective", "performed"):
        period = getattr(event, f"{name}_period", None)
        yield period.start if period else getattr(event, f"{name}_date_time", "")


def key_of(reference: Reference | None, kind: str) -> str:
    """
    >>> targets = "https://example.org/Patient/7/_history/2", "urn:uuid:7", "Patient?identifier=a|7"
    >>> [key_of(Reference(target), "Patient") for target in targets]
    ['Patient/7', 'Patient/7', 'Patient?identifier=a|7']
    """
    if not reference:
        return ""
    if not (target := reference.reference):
        number = reference.identifier
        return (
            f"{kind}?identifier={number.system}|{number.value}" if number and number.value else ""
        )
    if "?" in target:
        return f"{kind}?{unquote(target.partition('?')[2])}"
    if target.startswith("urn:uuid:"):
        return f"{kind}/{_id_in(target)}"
    return "/".join(target.partition("/_history/")[0].split("/")[-2:])


def _id_in(key: str) -> str:
    return key.rpartition("/")[2].removeprefix("urn:uuid:")


def _checked(data: bytes, name: str) -> bytes:
    if len(data) > limits.MAX_BUNDLE_BYTES or data.count(b"{") > limits.MAX_BUNDLE_OBJECTS:
        raise Refusal(f"{name} is too large for one Bundle. Split it, or export it as NDJSON.")
    return data


def _decoded(data: bytes | Raw, where: str) -> Any:
    """An `AnyResource` for a type that is not read."""
    try:
        decoder = _DECODERS.get((resource := _TYPE.decode(data)).resource_type)
        return decoder.decode(data) if decoder else resource
    except ValidationError as error:
        raise Refusal(f"{where} is not FHIR R4: {error}.") from None
    except (DecodeError, UnicodeDecodeError):
        raise Refusal(f"{where} is not valid JSON, or is cut short. Export it again.") from None
    except RecursionError:
        raise Refusal(f"{where} is nested too deeply to be a FHIR export.") from None
