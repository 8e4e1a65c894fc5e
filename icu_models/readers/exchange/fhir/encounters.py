"""FHIR's encounters as periods in an ICU, with what is known of each patient."""

import re
from collections import defaultdict

import pandas as pd

from icu_models.readers.exchange.fhir.export import Export
from icu_models.readers.exchange.fhir.places import NEVER_HAPPENED, NOT_ADMITTED, Places
from icu_models.readers.exchange.fhir.resources import Encounter, Identifier, Patient, Period
from icu_models.readers.mapping import Mapping
from icu_models.variables.answers import answers
from icu_models.variables.spelling import fold

# FHIR's own codes for where a living patient went, and the words of other lists.
LEFT_ALIVE = re.compile(
    r"(?i)^(alt-home|other-hcf|hosp|long|aadvice|psy|snf)$"
    r"|home|rehab|nursing|long.term|hospice|advice|psych|acute hospital"
)
DIED = re.compile(r"(?i)^exp$|\b(expired|died|dead|deceased|funeral|morgue|mortuary)\b")


def icu_periods(export: Export, mapping: Mapping) -> pd.DataFrame:
    """A row for each ICU encounter, and for each ICU period of a hospital encounter."""
    places, by_patient = Places(export, mapping), defaultdict(list)
    encounters = [e for e in export.encounters.values() if e.status not in NEVER_HAPPENED]
    for encounter in encounters:
        by_patient[export.owner(encounter)].append(encounter)
    rows = []
    for own in by_patient.values():
        # Where ICU stays are filed as parts of hospital stays, the system has said which they are.
        filed = any(one.part_of and places.is_named_icu(one) for one in own)
        rows += [
            _row(export, one, _hospital_stay(export, one, own), period) | {"icu_type": unit}
            for one in own
            if one.part_of or not filed or places.is_named_icu(one)
            for unit, period in places.periods(one)
        ]
    if not rows:
        raise places.question(encounters)
    return pd.DataFrame(rows, dtype="str")


def _hospital_stay(export: Export, encounter: Encounter, own: list[Encounter]) -> Encounter:
    """What the encounter is part of. Where it does not say, an admission that spans it."""
    whole = export.outermost(encounter)
    if whole is not encounter or not (period := encounter.period):
        return whole
    around = [
        (one.period.ended - one.period.began, bool(one.hospitalization), place)
        for place, one in enumerate(own)
        if one.period and one.class_code not in NOT_ADMITTED
        if one.period.began <= period.began and period.ended <= one.period.ended
    ]
    return export.outermost(own[max(around)[-1]]) if around else whole


def _row(export: Export, encounter: Encounter, stay: Encounter, period: Period) -> dict[str, str]:
    owner = export.owner(encounter)
    patient = export.resolve(encounter.subject, Patient) or Patient()
    born = patient.birth_date
    died = _outcome(stay, patient, is_whole=period is not stay.period)
    died = "yes" if any(map(_means_death, encounter.disposition)) else died
    return {
        "owner": owner,
        "hospital_stay": f"{stay.id} {stay.period}",
        "patient_id": _number(patient.identifier, "MR", born) or owner,
        "stay_id": _number(encounter.identifier, "VN", born) or encounter.id or owner,
        "admitted_at": period.start,
        "discharged_at": period.end,
        "sex": patient.gender if patient.gender in ("female", "male") else "",
        # A de-identified export may keep only the year.
        "date_of_birth": born + {4: "-07-01", 7: "-15"}.get(len(born), ""),
        "died": died,
        "died_at": patient.deceased_date_time if died == "yes" else "",
    }


def _number(identifiers: tuple[Identifier, ...], wanted: str, born: str) -> str:
    """The record or visit number. A passport's is never shown, nor one made of a birth date."""
    typed = [one for one in identifiers if one.type and {wanted, f"{wanted}N"} & {*one.type.names}]
    plain = [one for one in identifiers if not one.type and "ssn" not in one.system.lower()]
    year, month, day = map(re.escape, (born[2:4], born[5:7], born[8:10]))
    dates = re.compile(f"{year}{month}{day}|({day}{month}|{month}{day})(19|20)?{year}")
    numbers = [one.value for one in typed + plain if one.value]
    return next((n for n in numbers if not (day.isdigit() and dates.search(fold(n)))), "")


def _means_death(name: str) -> bool:
    """A code such as 1 means what its own list says, so is asked about."""
    is_word = not name.isdigit() and answers("died").get(fold(name)) == "yes"
    return is_word or bool(DIED.search(name))


def _outcome(stay: Encounter, patient: Patient, *, is_whole: bool) -> str:
    """Death in hospital: yes, no, nothing, or a word that has to be asked about.

    An ICU encounter that is part of nothing does not show how the hospital stay ended.
    """
    names, period, death = (
        stay.disposition,
        stay.period or Period(),
        patient.deceased_date_time[:10],
    )
    if any(map(_means_death, names)):
        return "yes"
    if any(map(LEFT_ALIVE.search, names)):
        return "no"
    if len(death) == 10 and period.start[:10] <= death <= (period.end[:10] or death):
        return "yes"
    if period.end and (patient.deceased_boolean is False or (is_whole and death > period.end[:10])):
        return "no"
    return f"discharged: {names[0]}" if names else ""
