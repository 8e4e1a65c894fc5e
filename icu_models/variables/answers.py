"""The words that stand for yes, no, a choice or a missing value, folded as `spelling.fold` does."""

import re
from functools import cache

from icu_models.variables.diagnoses import DIAGNOSES, other_names
from icu_models.variables.dictionary import VARIABLES
from icu_models.variables.spelling import fold


def _folded(texts: str) -> frozenset[str]:
    return frozenset(map(fold, texts.split(", ")))


UNKNOWN = "unknown"
HIGH_FLOW = "high flow"

_MISSING = _folded(
    "N/A, NaN, NaT, null, none, ND, missing, unknown, unk, not done, not measured,"
    " not recorded, not available, not applicable"
)
YES = _folded("yes, y, true, t, x, oui, vrai, ja, wahr, si, sim, present")
NO = _folded("no, n, false, f, non, faux, nein, falsch, nee, nej, não, absent")
RUNNING = _folded("on, running, started, start")
STOPPED = _folded("off, stopped, stop, paused, none, nil")
ANURIC = _folded("none, nil, anuric, anuria, no urine, anurie, anurique")
ROOM_AIR = _folded("RA, air, room air, AA, air ambiant")
DEAD = _folded(
    "died, dead, death, deceased, expired, non-survivor, décédé, décédée, décès, verstorben,"
    " overleden, fallecido, exitus"
)

# Further words for (yes, no).
_FLAG_WORDS = {
    "died": (
        DEAD,
        _folded("alive, survived, survivor, lived, living, home, discharged, discharged alive")
        | _folded("vivant, vivante, lebend, überlebt, levend, vivo"),
    ),
    "ventilated": (RUNNING, STOPPED | ROOM_AIR),
    "renal_replacement": (RUNNING | _folded("CRRT, CVVH, CVVHD, CVVHDF, IHD, dialysis"), STOPPED),
    "sedated": (RUNNING | _folded("sedated"), STOPPED),
    **dict.fromkeys(
        ("high_flow_oxygen", "ecmo", "mechanical_circulatory_support", "delirium_drug"),
        (RUNNING, STOPPED),
    ),
    "infection": (_folded("suspected, proven, confirmed"), _folded("none")),
}

# "Elective", "emergency" and "surgical" are absent: alone, each leaves the type open.
_CHOICE_WORDS = {
    "female": "f, woman, femme",
    "male": "m, man, homme",
    "medical": "med, medicine, non-operative, non-surgical, emergency medical, elective medical",
    "scheduled_surgical": "scheduled surgery, elective surgery, elective surgical, planned surgery,"
    " planned surgical, surgical scheduled, surgical elective, elective post-operative",
    "unscheduled_surgical": "unscheduled surgery, emergency surgery, emergency surgical, urgent"
    " surgery, unplanned surgery, unplanned surgical, surgical unscheduled, surgical emergency,"
    " emergency post-operative",
    **{category: ", ".join(other_names(category)) for category in DIAGNOSES},
}


# A device's name is made of these alone, so that "off ventilator" and "weaning" are asked about.
_VENTILATORS = (
    "ventilat(?:ed|or|ion)|vent|intubated|(?:non)?invasive|cpap|bipap|niv|nippv|imv|simv|cmv|psv"
    "|ps|pc|vc|peep|pcv|vcv|prvc|aprv|ac|pressure(?:support|control)|volumecontrol|assistcontrol|ett|vni"
    "|endotracheal"
)
_HIGH_FLOWS = "hfnc|hfno|hfot|nhf|highflow|hiflow?|optiflow|airvo|vapotherm|ohd|hautdebit"
_LOW_FLOWS = (
    "extubated|nc|cannulae?|prongs|mask|venturi|venti|nonrebreather|nrb|reservoir|lowflow|collar"
    "|tpiece|tent|roomair|oxygen|o2|lunettes|masque|oxymizer|selfventilat(?:ing|ed)"
)
_BESIDE = (
    r"nasal|face|simple|hudson|aerosol|trach|mechanical|tube|therapy|heated|humidified|none|on|via"
    r"|\d|l|min|pm|percent"
)
_DEVICE = re.compile(f"(?:({_VENTILATORS})|({_HIGH_FLOWS})|({_LOW_FLOWS})|{_BESIDE})+")
LONGEST_DEVICE = 40


def device_meaning(folded: str) -> str | None:
    """Whether an oxygen device is ventilation: "yes", "no" or HIGH_FLOW."""
    if len(folded) > LONGEST_DEVICE or not (match := _DEVICE.fullmatch(folded)):
        return None
    kinds = zip(match.groups(), ("yes", HIGH_FLOW, "no"), strict=True)
    return next((meaning for named, meaning in kinds if named), None)


@cache
def answers(name: str) -> dict[str, str]:
    """What each word means for a yes/no variable or a choice."""
    if choices := VARIABLES[name].choices:
        return {
            word: choice
            for choice in choices
            for word in {fold(choice), *_folded(_CHOICE_WORDS.get(choice, choice))}
        }
    yes, no = _FLAG_WORDS.get(name, (frozenset(), frozenset()))
    return dict.fromkeys(YES | yes | {"1"}, "yes") | dict.fromkeys(NO | no | {"0"}, "no")


def is_missing(text: str) -> bool:
    """Whether a cell says only that there is no value."""
    return not text.strip("-–—−._/? ") or fold(text) in _MISSING
