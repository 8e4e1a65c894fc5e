"""FHIR's encounters as periods in an ICU, with what is known of each patient."""

import re
from collections.abc import Iterator
from itertools import islice

import pandas as pd

from icu_models.errors import Refusal
from icu_models.readers.exchange.fhir.export import Export
from icu_models.readers.exchange.fhir.resources import (
    Encounter,
    Identifier,
    Location,
    Patient,
    Period,
    Placement,
)
from icu_models.readers.mapping import Mapping
from icu_models.readers.question import Question
from icu_models.variables.answers import answers
from icu_models.variables.spelling import fold

# The numbers are SNOMED's for an intensive care unit, and for admission to one.
ICU = re.compile(
    r"(?i)\b([a-z]{0,3}icu|ccu|itu|309904001|305351004)\b|(intensive|critical|coronary) care"
    r"|intensive therapy|intensivstation|r[ée]animation|soins intensifs"
)
NOT_ICU = re.compile(r"(?i)step.?down|intermediate|outreach|follow.?up|clinic\b|\b(non|post)\W")
NEVER_HAPPENED = ("planned", "cancelled", "entered-in-error", "reserved")
# FHIR's own codes for where a living patient went, and the words of other lists.
LEFT_ALIVE = re.compile(
    r"(?i)^(alt-home|other-hcf|hosp|long|aadvice|psy|snf)$"
    r"|home|rehab|nursing|long.term|hospice|advice|psych|acute hospital"
)
DIED = re.compile(r"(?i)^exp$|\b(expired|died|dead|deceased)\b")
DEEPEST_PART = 8  # a bed in a room in a ward; `partOf` may also run in a circle
MOST_OPTIONS = 30


def icu_periods(export: Export, mapping: Mapping) -> pd.DataFrame:
    """A row for each ICU encounter, or else for each ICU period of a hospital encounter."""
    encounters = [e for e in export.encounters.values() if e.status not in NEVER_HAPPENED]
    whole = [one for one in encounters if _is_icu_stay(export, one, mapping)]
    # A system that files ICU stays as parts of hospital stays has said which they are.
    others = [] if any(one.part_of for one in whole) else encounters
    covered = set(map(id, whole))
    rows = [
        _row(export, one, one.period, next(iter(_units(export, one, mapping)), ("",))[0])
        for one in whole
    ]
    rows += [
        _row(export, one, placement.period, name)
        for one in others
        if id(one) not in covered
        for name, placement in _units(export, one, mapping)
    ]
    if not rows:
        raise _which_are_icu(export, encounters, mapping)
    return pd.DataFrame(rows, dtype="str")


def _kind_name(encounter: Encounter) -> str:
    kind = encounter.kind
    return f"Encounter of class {(kind.code or kind.display) if kind else 'none'}"


def _is_icu(names: list[str], asked_as: str, mapping: Mapping) -> bool:
    """A mapping marks a place or a kind of encounter as an ICU by matching it to `stay_id`."""
    if match := mapping.match(asked_as):
        return match.variable == "stay_id"
    spaced = [name.replace("_", " ") for name in names]
    return any(map(ICU.search, spaced)) and not any(map(NOT_ICU.search, spaced))


def _is_icu_stay(export: Export, encounter: Encounter, mapping: Mapping) -> bool:
    concepts = filter(None, (*encounter.type, encounter.service_type))
    names = [name for concept in concepts for name in concept.names]
    names += [identifier.system for identifier in encounter.identifier]
    units = _units(export, encounter, mapping)
    # An ICU service may be named on a hospital stay that began and ended on a ward.
    partly = 0 < len(units) < len(encounter.location) and not encounter.part_of
    if partly and not mapping.match(_kind_name(encounter)):
        return False
    undated = [placement for _, placement in units if not placement.period]
    return bool(undated) or _is_icu(names, _kind_name(encounter), mapping)


def _units(export: Export, encounter: Encounter, mapping: Mapping) -> list[tuple[str, Placement]]:
    """The ICUs that the patient lay in, by name."""
    return [
        (name, placement)
        for placement in encounter.location
        if placement.status not in NEVER_HAPPENED
        for name in islice(
            (
                n
                for n, names in _places(export, placement)
                if _is_icu(names, f"Location {n}", mapping)
            ),
            1,
        )
    ]


def _places(export: Export, placement: Placement) -> Iterator[tuple[str, list[str]]]:
    """The place, and each that it is part of: its name, and all that it is called."""
    reference = placement.location
    for _ in range(DEEPEST_PART):
        place = export.resolve(reference, Location) or Location()
        name = place.name or reference.display or reference.reference
        yield name, [name, *(text for kind in place.type for text in kind.names)]
        if not place.part_of:
            return
        reference = place.part_of


def _lineage(export: Export, encounter: Encounter) -> list[Encounter]:
    """The encounter, and each that it is part of. The last is the hospital stay."""
    found = [encounter]
    while len(found) < DEEPEST_PART and (parent := export.resolve(found[-1].part_of, Encounter)):
        found.append(parent)
    return found


def _row(export: Export, encounter: Encounter, period: Period | None, unit: str) -> dict[str, str]:
    owner, period = export.patient_key(encounter.subject), period or Period()
    patient = export.resolve(encounter.subject, Patient) or Patient()
    hospital_stay = _lineage(export, encounter)[-1]
    died = _outcome(hospital_stay, patient, is_whole=period is not hospital_stay.period)
    return {
        "owner": owner,
        "hospital_stay": f"{hospital_stay.id} {hospital_stay.period}",
        "patient_id": _number(patient.identifier, "MR") or owner,
        "stay_id": _number(encounter.identifier, "VN") or encounter.id or owner,
        "admitted_at": period.start,
        "discharged_at": period.end,
        "icu_type": unit,
        "sex": patient.gender if patient.gender in ("female", "male") else "",
        # A de-identified export may keep only the year.
        "date_of_birth": patient.birth_date
        + {4: "-07-01", 7: "-15"}.get(len(patient.birth_date), ""),
        "died": died,
        "died_at": patient.deceased_date_time if died == "yes" else "",
    }


def _number(identifiers: tuple[Identifier, ...], wanted: str) -> str:
    """The record or visit number. One of another type, such as a passport's, is never shown."""
    typed = [one for one in identifiers if one.type and wanted in one.type.names]
    plain = [one for one in identifiers if not one.type and "ssn" not in one.system.lower()]
    return next((one.value for one in typed + plain if one.value), "")


def _outcome(stay: Encounter, patient: Patient, *, is_whole: bool) -> str:
    """Death in hospital: yes, no, nothing, or a word that has to be asked about.

    An ICU encounter that is part of nothing does not show how the hospital stay ended.
    """
    went = stay.hospitalization and stay.hospitalization.discharge_disposition
    names = went.names if went else []
    period, death = stay.period or Period(), patient.deceased_date_time[:10]
    if any(
        DIED.search(name) or answers("died").get(fold(name)) == "yes"
        for name in names
        if not name.isdigit()
    ):
        return "yes"
    if any(map(LEFT_ALIVE.search, names)):
        return "no"
    if len(death) == 10 and period.start[:10] <= death <= (period.end[:10] or death):
        return "yes"
    if period.end and (patient.deceased_boolean is False or (is_whole and death > period.end[:10])):
        return "no"
    return f"discharged: {names[0]}" if names else ""


def _which_are_icu(export: Export, encounters: list[Encounter], mapping: Mapping) -> Refusal:
    if not encounters:
        return Refusal("The FHIR files hold no Encounter, so no ICU stay. Export those too.")
    places = (name for e in encounters for p in e.location for name, _ in _places(export, p))
    names = [*map(_kind_name, encounters), *(f"Location {name}" for name in places)]
    options = {
        name: mapping.with_column(name, "stay_id")
        for name in islice(dict.fromkeys(names), MOST_OPTIONS)
    }
    return Question(
        "FHIR",
        names[0],
        "No encounter or location is marked as intensive care. Which is an ICU stay?",
        f'In a mapping, match each that is to "stay_id". There are: {"; ".join(options)}.',
        options,
        options[names[0]],
    )
