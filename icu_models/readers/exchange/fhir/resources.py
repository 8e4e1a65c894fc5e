"""The parts of FHIR R4's resources that are read. Names and addresses are never decoded."""

from datetime import UTC, datetime
from typing import Annotated

import msgspec
from msgspec import Raw, Struct, field


class Element(Struct, rename="camel", gc=False):
    pass


class Extension(Element):
    url: str = ""
    value_decimal: float | None = None


class Coding(Element):
    system: str = ""
    code: str = ""
    display: str = ""
    extension: tuple[Extension, ...] = ()


class Concept(Element):
    coding: tuple[Coding, ...] = ()
    text: str = ""

    @property
    def names(self) -> list[str]:
        """What it is called, words before codes."""
        names = [self.text, *(c.display for c in self.coding), *(c.code for c in self.coding)]
        return list(filter(None, names))

    @property
    def name(self) -> str:
        return next(iter(self.names), "")


class Identifier(Element):
    system: str = ""
    value: str = ""
    type: Concept | None = None


class Reference(Element):
    reference: str = ""
    identifier: Identifier | None = None
    display: str = ""


class Period(Element):
    start: str = ""
    end: str = ""

    @property
    def began(self) -> float:
        return _seconds(self.start)

    @property
    def ended(self) -> float:
        return _seconds(self.end)


def _seconds(text: str) -> float:
    """Only to put periods in order. NaN, which is in no order, where there is no date."""
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return float("nan")
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


class Quantity(Element):
    value: float | None = None
    comparator: str = ""
    unit: str = ""
    system: str = ""
    code: str = ""


class Ratio(Element):
    numerator: Quantity | None = None
    denominator: Quantity | None = None


class Meta(Element):
    last_updated: str = ""


class Resource(Element):
    id: str = ""
    meta: Meta | None = None

    @property
    def updated(self) -> float:
        return _seconds(self.meta.last_updated if self.meta else "")


class Referred(Resource):
    identifier: tuple[Identifier, ...] = ()

    @property
    def essence(self) -> str:
        """What two versions of one resource agree on."""
        return ""


class Event(Resource):
    status: str = ""
    subject: Reference | None = None
    encounter: Reference | None = None


class Patient(Referred):
    gender: str = ""
    birth_date: str = ""
    deceased_boolean: bool | None = None
    deceased_date_time: str = ""

    @property
    def essence(self) -> str:
        return self.birth_date


class Location(Referred):
    name: str = ""
    type: tuple[Concept, ...] = ()
    part_of: Reference | None = None


class Placement(Element):
    location: Reference
    physical_type: Concept | None = None
    status: str = ""
    period: Period | None = None


class Hospitalization(Element):
    discharge_disposition: Concept | None = None


class Encounter(Referred):
    status: str = ""
    kind: Coding | None = field(default=None, name="class")
    type: tuple[Concept, ...] = ()
    service_type: Concept | None = None
    subject: Reference | None = None
    period: Period | None = None
    location: tuple[Placement, ...] = ()
    part_of: Reference | None = None
    hospitalization: Hospitalization | None = None

    @property
    def class_code(self) -> str:
        return self.kind.code or self.kind.display if self.kind else ""

    @property
    def disposition(self) -> list[str]:
        went = self.hospitalization and self.hospitalization.discharge_disposition
        return went.names if went else []


class Component(Element):
    code: Concept | None = None
    value_quantity: Quantity | None = None
    value_codeable_concept: Concept | None = None
    value_string: str = ""
    value_integer: int | None = None
    value_boolean: bool | None = None


class Observation(Event):
    # Its own value is laid out as a component's is.
    code: Concept | None = None
    value_quantity: Quantity | None = None
    value_codeable_concept: Concept | None = None
    value_string: str = ""
    value_integer: int | None = None
    value_boolean: bool | None = None
    effective_date_time: str = ""
    effective_instant: str = ""
    effective_period: Period | None = None
    issued: str = ""
    specimen: Reference | None = None
    component: tuple[Component, ...] = ()
    contained: tuple[Raw, ...] = ()


class Specimen(Referred):
    type: Concept | None = None

    @property
    def essence(self) -> str:
        return self.type.name if self.type else ""


class Ingredient(Element):
    item_codeable_concept: Concept | None = None


class Medication(Referred):
    code: Concept | None = None
    ingredient: tuple[Ingredient, ...] = ()

    @property
    def essence(self) -> str:
        return self.code.name if self.code else ""


class Dosage(Element):
    route: Concept | None = None
    dose: Quantity | None = None
    rate_quantity: Quantity | None = None
    rate_ratio: Ratio | None = None


class MedicationAdministration(Event):
    encounter: Reference | None = field(default=None, name="context")
    medication_codeable_concept: Concept | None = None
    medication_reference: Reference | None = None
    effective_date_time: str = ""
    effective_period: Period | None = None
    dosage: Dosage | None = None
    contained: tuple[Raw, ...] = ()


class Procedure(Event):
    code: Concept | None = None
    performed_date_time: str = ""
    performed_period: Period | None = None


class BundleEntry(Element):
    full_url: str = ""
    resource: Raw = Raw()


class Bundle(Element):
    entry: tuple[BundleEntry, ...] = ()


class AnyResource(Element):
    resource_type: Annotated[str, msgspec.Meta(pattern="^[A-Z][A-Za-z]{1,60}$")]


READ: tuple[type, ...] = (Bundle, *Event.__subclasses__(), *Referred.__subclasses__())
