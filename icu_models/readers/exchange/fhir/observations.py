"""Observations as entries."""

import re
from collections.abc import Iterator
from functools import lru_cache

import pandas as pd

from icu_models.readers.exchange import treatments
from icu_models.readers.exchange.fhir.entries import Entry, written
from icu_models.readers.exchange.fhir.export import Export
from icu_models.readers.exchange.fhir.resources import (
    Component,
    Concept,
    Observation,
    Period,
    Specimen,
)
from icu_models.readers.exchange.stays import HOUR
from icu_models.readers.labels import label_of
from icu_models.readers.mapping import Mapping
from icu_models.readers.question import Question
from icu_models.readers.sheets.cells import as_text
from icu_models.variables.codes import (
    ANSWER_POINTS,
    ANY_BLOOD,
    DAILY_URINE,
    LOINC,
    VENTILATOR_MODE,
    loinc_in,
)
from icu_models.variables.dictionary import SPOT_CHECK_HOURS
from icu_models.variables.row_words import specimen_meaning

GASES = ("pao2", "paco2", "ph")
ARTERIAL = re.compile(r"(?i)\b(art[eé]ri|art\b|abg|pac?o[2₂]|blda)")
VENOUS = re.compile(r"(?i)\b(ven[oöe]|ven\b|vbg|[ck]apill|bld[vc]\b)")
NO_SITE = " of unstated site"
# SNOMED ends a name with its kind.
SEMANTIC_TAG = re.compile(r" \((physical object|procedure|regime/therapy|finding|specimen)\)$")


def observed(observation: Observation, export: Export) -> Iterator[Entry]:
    period = observation.effective_period or Period()
    start = observation.effective_date_time or observation.effective_instant or period.start
    start, specimen = start or period.end or observation.issued, _specimen(observation, export)
    parts: list[Observation | Component] = [observation, *observation.component]
    for part in parts:
        value, unit = _value(part)
        if value and part.code:
            name = _test_name(part.code)
            sampled = _site(specimen, part.code) if _needs_site(name) else specimen
            yield Entry(start, period.end, name, value, unit, sampled)


def _specimen(observation: Observation, export: Export) -> str:
    specimen = export.resolve(observation.specimen, Specimen, observation.contained)
    if specimen and specimen.type:
        return specimen.type.name
    # A tube's label may be its number, or the patient's name.
    label = observation.specimen.display if observation.specimen else ""
    return label if specimen_meaning(label) else ""


def _test_name(concept: Concept) -> str:
    """A LOINC code where there is one, as the words beside it may not name the specimen."""
    codes = [coding for coding in concept.coding if "loinc.org" in coding.system]
    codes.sort(key=lambda coding: (coding.code not in LOINC, coding.code in ANY_BLOOD))
    return next((f"{c.code} {c.display or concept.text}".strip() for c in codes), concept.name)


@lru_cache(maxsize=4096)
def _needs_site(name: str) -> bool:
    code = loinc_in(name)
    return code in ANY_BLOOD if code else label_of(name, Mapping()).name in GASES


def _site(specimen: str, test: Concept) -> str:
    """Where a gas was drawn, by its specimen and all that it is called."""
    said = (specimen, *test.names)
    if specimen_meaning(specimen) in ("not blood", "venous blood"):
        return specimen
    if any(map(VENOUS.search, said)):
        return "venous blood"
    return "arterial blood" if any(map(ARTERIAL.search, said)) else NO_SITE


def _value(part: Observation | Component) -> tuple[str, str]:
    if part.value_quantity:
        return written(part.value_quantity)
    if concept := part.value_codeable_concept:
        ranks = [ANSWER_POINTS[c.code] for c in concept.coding if c.code in ANSWER_POINTS]
        stated = (extension for coding in concept.coding for extension in coding.extension)
        points = [one.value_decimal for one in stated if one.url.endswith("/ordinalValue")]
        return as_text(next(iter([*ranks, *points]), SEMANTIC_TAG.sub("", concept.name))), ""
    if part.value_boolean is not None:
        return "yes" if part.value_boolean else "no", ""
    return part.value_string or as_text(part.value_integer), ""


def settled(entries: pd.DataFrame, mapping: Mapping) -> pd.DataFrame:
    """What takes more than one observation to tell, or the user's word."""
    # The answer about gases with no site leaves those of the same name that have one.
    unsited = entries["specimen"] == NO_SITE
    entries["specimen"] = entries["specimen"].mask(unsited, "")
    names = entries["variable"] = entries["variable"].mask(unsited, entries["variable"] + NO_SITE)
    free = ~names.isin([name for name in names.unique() if mapping.match(name)])
    mode = treatments.named(names, f"^{VENTILATOR_MODE}") & ~(entries["end"] > entries["start"])
    # A day's total that is dated by its start would be taken for the day before.
    total = treatments.named(names, f"^{DAILY_URINE}") & entries["end"].notna()
    entries = entries.assign(
        start=entries["start"].mask(total, entries["end"]),
        end=entries["end"].mask(mode, entries["start"] + SPOT_CHECK_HOURS["ventilated"] * HOUR),
    )
    irrigated = free & treatments.named(names, treatments.IRRIGATED)
    if irrigated.any():
        washes = treatments.named(names, treatments.IRRIGANT) & (entries["status"] == "")
        net = treatments.less_irrigation(entries[irrigated], entries[washes & ~irrigated])
        entries.loc[irrigated, "value"] = list(map(as_text, net.tolist()))
    urine = irrigated | free & treatments.named(names, treatments.URINE)
    return entries.assign(variable=names.mask(urine, "urine_output"), source=names.where(urine, ""))


def which_site(names: list[str], mapping: Mapping) -> Question | None:
    """A venous pO₂ that is taken for arterial scores as respiratory failure."""
    if not (names := [name for name in names if name.endswith(NO_SITE)]):
        return None
    arterial = unused = mapping
    for name in names:
        arterial = arterial.with_column(name, label_of(name.removesuffix(NO_SITE), Mapping()).name)
        unused = unused.with_column(name, "")
    return Question(
        "FHIR",
        names[0],
        f"Some gases do not say whether the blood was arterial: {'; '.join(names)}. Was it?",
        "In a mapping, match each to pao2, paco2 or ph if it was, and to an empty variable if not.",
        {"All were arterial": arterial, "Leave them out": unused},
        arterial,
    )
