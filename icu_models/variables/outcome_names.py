"""What a header says about an outcome. Every pattern is for text folded by `spelling.fold`."""

import re

_DEATH = (
    "deaths?|dead|died|dth|deceased|expired?|mort(?:ality|alite|alitat|alidad)?|outcome|exitus"
    "|deces|decede|verstorben|tod|overleden|sterfte|obito|expfla?g|vitalstatus|dischargestatus"
)
_SURVIVAL = "surviv(?:al|ed?|ors?|ant)|survie|alive|uberleb(?:t|en)|vivant|overleefd|sobrevive"
_HOSPITAL = "hosp(?:ital|italier|italiere|italaria)?|hopital|krankenhaus|ziekenhuis"
_BESIDE = (
    "in|intra|at|on|to|of|im|al|during|stay|discharge|status|flag|flg|ind|final|actual|ultimate"
    "|acute"
)

_HOSPITAL_OUTCOME = re.compile(
    f"(?=.*(?:{_HOSPITAL}))(?=.*(?:{_DEATH}|{_SURVIVAL}|status.*discharge))"
    f"(?:{_DEATH}|{_SURVIVAL}|{_HOSPITAL}|{_BESIDE})+"
)
_ANY_OUTCOME = re.compile(f"{_DEATH}|{_SURVIVAL}|disposition")
_ABOUT_AN_OUTCOME = re.compile("pred|risk|prob|expected|date|time|cause|place|brain|space|width")


def is_hospital_outcome(folded: str) -> bool:
    """Such as `hospdead`, or `Status at hospital discharge`."""
    return _HOSPITAL_OUTCOME.fullmatch(folded) is not None


def names_the_hospital(folded: str) -> bool:
    return re.search(_HOSPITAL, folded) is not None


def direction(folded: str) -> str:
    """Whether a yes means survival: "opposite" if it plainly does, "either way" if it may."""
    if not re.search(_SURVIVAL, folded):
        return ""
    is_plain = is_hospital_outcome(folded) and not re.search(f"{_DEATH}|status", folded)
    return "opposite" if is_plain else "either way"


def says_death(folded: str) -> bool:
    """Unlike `outcome` or `status`, under which a 1 may be either."""
    return bool(re.search(_DEATH, folded)) and not re.search("outcome|status", folded)


def may_be_an_outcome(folded: str) -> bool:
    return bool(_ANY_OUTCOME.search(folded)) and not _ABOUT_AN_OUTCOME.search(folded)
