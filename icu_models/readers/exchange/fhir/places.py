"""Which encounters and locations are intensive care."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from icu_models.errors import Refusal
from icu_models.readers.exchange.fhir.export import DEEPEST_PART, Export
from icu_models.readers.exchange.fhir.resources import Encounter, Location, Period, Placement
from icu_models.readers.mapping import Mapping
from icu_models.readers.question import Question

# The numbers are SNOMED's for an intensive care unit, and for admission to one.
ICU = re.compile(
    r"(?i)\b([a-z]{0,3}icu|ccu|itu|309904001|305351004)\b|(intensive|critical|coronary) care"
    r"|intensive therapy|intensiv(station|medizin)|r[ée]animation|soins intensifs"
)
NOT_ICU = re.compile(
    r"(?i)step.?down|intermediate|outreach|follow.?up|clinic\b"
    r"|\b(non|post)\W+(icu|itu|intensive|critical)"
)
NEVER_HAPPENED = ("planned", "cancelled", "entered-in-error", "reserved")
# Classes of encounter. "Critical care" is also what an emergency department bills.
AT_HOME = ("HH", "VR")
NOT_ADMITTED = (*AT_HOME, "AMB", "EMER", "NONAC")
MOST_OPTIONS = 30


@dataclass(frozen=True)
class Places:
    """A mapping marks a place or a class of encounter as an ICU by matching it to `stay_id`."""

    export: Export
    mapping: Mapping

    def periods(self, encounter: Encounter) -> list[tuple[str, Period]]:
        """Each stretch of the encounter that was spent in an ICU, with the unit's name."""
        lain = [one for one in encounter.location if one.status not in NEVER_HAPPENED]
        units = [(name, one) for one in lain if (name := self._unit(one))]
        dated = any(one.period and one.period.start for _, one in units)
        # An ICU service may be named on a hospital stay that began and ended on a ward.
        by_location = dated or 0 < len(units) < len(lain)
        marked = self._marked(_class_name(encounter))
        is_part = bool(encounter.part_of) and self.is_named_icu(encounter)
        if by_location and not (marked or is_part):
            return [(name, _closed(one, lain, encounter)) for name, one in units]
        if units or (self.is_named_icu(encounter) if marked is None else marked):
            return [(units[0][0] if units else "", encounter.period or Period())]
        return []

    def is_named_icu(self, encounter: Encounter) -> bool:
        concepts = filter(None, (*encounter.type, encounter.service_type))
        names = [name for concept in concepts for name in concept.names]
        names += [identifier.system.rpartition("/")[2] for identifier in encounter.identifier]
        return encounter.class_code not in NOT_ADMITTED and _name_an_icu(names)

    def question(self, encounters: list[Encounter]) -> Refusal:
        if not encounters:
            return Refusal("The FHIR files hold no Encounter, so no ICU stay. Export those too.")
        # A home is called by its owner's name or address.
        lain = (p for e in encounters if e.class_code not in AT_HOME for p in e.location)
        places = (f"Location {name}" for one in lain for name, _ in self._around(one))
        names = list(islice(dict.fromkeys([*map(_class_name, encounters), *places]), MOST_OPTIONS))
        options = {name: self.mapping.with_column(name, "stay_id") for name in names}
        return Question(
            "FHIR",
            names[0],
            "No encounter or location is marked as intensive care. Which is an ICU stay?",
            f'In a mapping, match each that is to "stay_id". There are: {"; ".join(options)}.',
            options,
            options[names[0]],
        )

    def _marked(self, name: str) -> bool | None:
        match = self.mapping.match(name)
        return match.variable == "stay_id" if match else None

    def _unit(self, placement: Placement) -> str:
        for name, names in self._around(placement):
            marked = self._marked(f"Location {name}")
            if _name_an_icu(names) if marked is None else marked:
                return name or "ICU"
        return ""

    def _around(self, placement: Placement) -> Iterator[tuple[str, list[str]]]:
        """The place, and each that it is part of: its name, and all that it is called."""
        reference = placement.location
        for _ in range(DEEPEST_PART):
            place = self.export.resolve(reference, Location) or Location()
            name = place.name or reference.display or reference.reference
            yield name, [name, *(text for kind in place.type for text in kind.names)]
            if not place.part_of:
                return
            reference = place.part_of


def _class_name(encounter: Encounter) -> str:
    return f"Encounter of class {encounter.class_code or 'none'}"


def _name_an_icu(names: list[str]) -> bool:
    spaced = [" ".join(name.replace("_", " ").split()) for name in names]
    return any(map(ICU.search, spaced)) and not any(map(NOT_ICU.search, spaced))


def _closed(placement: Placement, lain: list[Placement], encounter: Encounter) -> Period:
    """With no end, it lasts until the next place of its kind (ward, bed) or the encounter's end."""
    period = placement.period or Period()
    moves = [p.period for p in lain if p.period and p.physical_type == placement.physical_type]
    later = sorted((one for one in moves if one.began > period.began), key=lambda one: one.began)
    end = later[0].start if later else (encounter.period or Period()).end
    return Period(period.start, period.end or end)
