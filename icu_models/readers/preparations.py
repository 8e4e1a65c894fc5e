"""A drug as a pharmacy names it: `Norepinephrine (Levophed) 8 mg in dextrose 5% 250 mL`."""

import re
from dataclasses import dataclass

from icu_models.variables.aliases import ALIASES, VARIANTS
from icu_models.variables.dictionary import DRUGS
from icu_models.variables.spelling import fold, words
from icu_models.variables.units import find_unit

_DRUG_NAMED = {
    fold(name): drug
    for drug in DRUGS
    for name in (drug, *ALIASES[drug], *VARIANTS.get((drug, "any"), ()))
}
_AMOUNT = re.compile(r"\d*(mg|mcg|ug|units?|iu)")
_BESIDE = re.compile(
    r"\d+|\d*ml|percent|in|iv|intravenous|continuous|infusion|drip|premix|std|max|base"
    r"|(bi)?tartrate|acid|hydrochloride|hcl|d5w?|ns|nacl|dextrose|glucose|sodium|chloride|saline"
)
_RATE_AT_THE_END = re.compile(r"[^\W\d_]+(/kg)?/(h|hr|hour|min|minute)\W*$", re.I)


@dataclass(frozen=True)
class Preparation:
    drug: str
    unit: str  # of its rate, if the name ends with one
    strange_unit: str  # or else its strength, beside which a bare rate may well be in mL/h
    as_salt: bool  # 2 mg of tartrate are 1 mg of base, and charts count either


def preparation(text: str) -> Preparation | None:
    """The name must open with the drug, and say nothing but how it is made up."""
    rate = _RATE_AT_THE_END.search(text)
    made_up = text[: rate.start()] if rate else text
    # Capitals within a drug's name, as in NORepinephrine, do not divide it.
    first, *rest = words(made_up.casefold()) or [""]
    drug = _DRUG_NAMED.get(first)
    rest = [word for word in rest if _DRUG_NAMED.get(word) != drug]
    if not drug or all(map(str.isdigit, rest)):
        return None
    amounts = [word for word in rest if _AMOUNT.fullmatch(word)]
    if not all(word in amounts or _BESIDE.fullmatch(word) for word in rest):
        return None
    unit = find_unit(drug, rate[0]) if rate else None
    strength = re.search(r"\d.*\w", made_up) if amounts else None
    unknown = rate[0] if rate else strength[0] if strength else ""
    return Preparation(drug, unit.name if unit else "", "" if unit else unknown, "tartrate" in rest)
