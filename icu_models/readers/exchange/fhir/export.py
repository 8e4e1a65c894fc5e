"""The resources of Bundles and NDJSON files, with their references resolved among them."""

import io
from collections.abc import Iterator
from typing import Any, TypeVar, get_args

from msgspec import DecodeError, Raw, ValidationError, json

from icu_models.errors import Refusal
from icu_models.progress import track
from icu_models.readers import limits, memory
from icu_models.readers.exchange.fhir.resources import (
    AnyResource,
    Bundle,
    Encounter,
    Event,
    Patient,
    Reference,
    Referred,
)
from icu_models.readers.files import Member

Wanted = TypeVar("Wanted", bound=Referred)

_TYPE = json.Decoder(AnyResource)
_DECODERS = {
    kind.__name__: json.Decoder(kind) for kind in (Bundle, *get_args(Event), *get_args(Referred))
}
BYTE_ORDER_MARK = b"\xef\xbb\xbf"


class Export:
    """Everything in one reading's FHIR files. A resource that is given twice counts once."""

    def __init__(self, files: list[Member]) -> None:
        self.encounters: dict[tuple[str, str], Encounter] = {}
        self._referred: dict[str, Referred] = {}
        self._events: dict[tuple, tuple[str, int, Event]] = {}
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
        found: Any = self._referred.get(key_of(target))
        if target.startswith("#"):
            inner = (_decoded(raw, "A contained resource") for raw in contained)
            found = next((one for one in inner if getattr(one, "id", "") == target[1:]), None)
        return found if isinstance(found, kind) else None

    def patient_key(self, subject: Reference | None) -> str:
        """One text for all the ways in which a patient is referred to."""
        patient = self.resolve(subject, Patient)
        if patient and patient.id:
            return patient.id
        return key_of(subject.reference if subject else "").removeprefix("Patient/")

    def _read(self, file: Member) -> None:
        self._file, self._row = file.name, 0
        if ".ndjson" in file.filename.lower():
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
        elif resource is not None:
            self._add_referred(resource, url, where)

    def _add_event(self, event: Event, url: str) -> None:
        """The latest version stands. Hand-made files reuse ids, so more than the id must match."""
        identity = (type(event), event.id or url or self._count, *_about(event))
        earlier = self._events.get(identity)
        if not earlier or _updated(event) >= _updated(earlier[2]):
            self._events[identity] = (self._file, self._row, event)

    def _add_referred(self, resource: Referred, url: str, where: str) -> None:
        key = f"{type(resource).__name__}/{resource.id}" if resource.id else url
        born = {getattr(one, "birth_date", "") for one in (self._referred.get(key), resource)}
        if len(born - {""}) > 1:
            raise Refusal(f"{where}: two different patients have one id. Give them apart.")
        self._referred |= {name: resource for name in (key, key_of(url)) if name}
        if isinstance(resource, Encounter):
            subject = resource.subject.reference if resource.subject else ""
            self.encounters[key or where, subject] = resource


def _about(event: Event) -> Iterator[object]:
    """Whose it is, what it is and when it began."""
    yield event.subject and event.subject.reference
    for name in ("code", "medication_codeable_concept"):
        yield (concept := getattr(event, name, None)) and concept.name
    yield getattr(event, "effective_date_time", "")


def _updated(event: Event) -> str:
    return event.meta.last_updated if event.meta else ""


def key_of(reference: str) -> str:
    """
    >>> key_of("https://example.org/fhir/Patient/7/_history/2"), key_of("urn:uuid:7")
    ('Patient/7', 'urn:uuid:7')
    """
    return "/".join(reference.partition("/_history/")[0].split("/")[-2:])


def _checked(data: bytes, name: str) -> bytes:
    if len(data) > limits.MAX_BUNDLE_BYTES or data.count(b"{") > limits.MAX_BUNDLE_OBJECTS:
        raise Refusal(f"{name} is too large for one Bundle. Split it, or export it as NDJSON.")
    return data


def _decoded(data: bytes | Raw, where: str) -> Any:
    """None for a type of resource that is not read."""
    try:
        decoder = _DECODERS.get(_TYPE.decode(data).resource_type)
        return decoder.decode(data) if decoder else None
    except ValidationError as error:
        raise Refusal(f"{where} is not FHIR R4: {error}.") from None
    except (DecodeError, UnicodeDecodeError):
        raise Refusal(f"{where} is not valid JSON, or is cut short. Export it again.") from None
    except RecursionError:
        raise Refusal(f"{where} is nested too deeply to be a FHIR export.") from None
