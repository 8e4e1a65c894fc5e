"""The parts of FHIR R4's resources that are read. Names and addresses are never decoded."""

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
    display: str = ""


class Period(Element):
    start: str = ""
    end: str = ""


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


class Patient(Element):
    id: str = ""
    identifier: tuple[Identifier, ...] = ()
    gender: str = ""
    birth_date: str = ""
    deceased_boolean: bool | None = None
    deceased_date_time: str = ""


class Location(Element):
    id: str = ""
    name: str = ""
    type: tuple[Concept, ...] = ()
    part_of: Reference | None = None


class Placement(Element):
    location: Reference
    status: str = ""
    period: Period | None = None


class Hospitalization(Element):
    discharge_disposition: Concept | None = None


class Encounter(Element):
    id: str = ""
    status: str = ""
    identifier: tuple[Identifier, ...] = ()
    kind: Coding | None = field(default=None, name="class")
    type: tuple[Concept, ...] = ()
    service_type: Concept | None = None
    subject: Reference | None = None
    period: Period | None = None
    location: tuple[Placement, ...] = ()
    part_of: Reference | None = None
    hospitalization: Hospitalization | None = None


class Component(Element):
    code: Concept | None = None
    value_quantity: Quantity | None = None
    value_codeable_concept: Concept | None = None
    value_string: str = ""
    value_integer: int | None = None
    value_boolean: bool | None = None


class Observation(Component):
    meta: Meta | None = None
    id: str = ""
    status: str = ""
    subject: Reference | None = None
    effective_date_time: str = ""
    effective_instant: str = ""
    effective_period: Period | None = None
    issued: str = ""
    specimen: Reference | None = None
    component: tuple[Component, ...] = ()
    contained: tuple[Raw, ...] = ()


class Specimen(Element):
    id: str = ""
    type: Concept | None = None


class Medication(Element):
    id: str = ""
    code: Concept | None = None
    identifier: tuple[Identifier, ...] = ()


class Dosage(Element):
    dose: Quantity | None = None
    rate_quantity: Quantity | None = None
    rate_ratio: Ratio | None = None


class MedicationAdministration(Element):
    meta: Meta | None = None
    id: str = ""
    status: str = ""
    subject: Reference | None = None
    medication_codeable_concept: Concept | None = None
    medication_reference: Reference | None = None
    effective_date_time: str = ""
    effective_period: Period | None = None
    dosage: Dosage | None = None
    contained: tuple[Raw, ...] = ()


class Procedure(Element):
    meta: Meta | None = None
    id: str = ""
    status: str = ""
    subject: Reference | None = None
    code: Concept | None = None
    performed_date_time: str = ""
    performed_period: Period | None = None


class BundleEntry(Element):
    full_url: str = ""
    resource: Raw = Raw()


class Bundle(Element):
    entry: tuple[BundleEntry, ...] = ()


class AnyResource(Element):
    resource_type: str


Event = Observation | MedicationAdministration | Procedure
Referred = Patient | Encounter | Location | Specimen | Medication
