"""The words that stand for yes, no, a choice or a missing value, folded as `spelling.fold` does."""

from functools import cache

from icu_models.variables.diagnoses import DIAGNOSES, other_names
from icu_models.variables.dictionary import VARIABLES
from icu_models.variables.spelling import fold


def _folded(texts: str) -> frozenset[str]:
    return frozenset(map(fold, texts.split(", ")))


_MISSING = _folded(
    "N/A, NaN, NaT, null, none, ND, missing, unknown, unk, not done, not measured,"
    " not recorded, not available, not applicable"
)
YES = _folded("yes, y, true, t, x, oui, vrai, ja, wahr, present")
NO = _folded("no, n, false, f, non, faux, nein, falsch, absent")
RUNNING = _folded("on, running, started, start")
STOPPED = _folded("off, stopped, stop, paused, none, nil")
ROOM_AIR = _folded("RA, air, room air, AA, air ambiant")

# Further words for (yes, no).
_FLAG_WORDS = {
    "died": (
        _folded("died, dead, death, deceased, expired, non-survivor, décédé"),
        _folded(
            "alive, survived, survivor, lived, living, home, discharged, discharged alive, vivant"
        ),
    ),
    "ventilated": (
        RUNNING
        | _folded("ventilated, intubated, invasive, non-invasive, CPAP, BiPAP, NIV, NIPPV, IMV")
        | _folded("ventilator, SIMV, CMV, PSV, PCV, VCV, PRVC, APRV, A/C, pressure support"),
        STOPPED
        | ROOM_AIR
        | _folded("extubated, nasal cannula, NC, face mask, Venturi, Venturi mask, non-rebreather")
        | _folded("HFNC, HFNO, high flow, high-flow oxygen, high-flow nasal cannula"),
    ),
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

NOT_ARTERIAL = _folded("venous, ven, vein, v, VBG, capillary, cap, mixed, central, veineux")
NOT_BLOOD = _folded("urine, urinary, CSF, pleural, ascites, ascitic, peritoneal, drain, stool")
ARTERIAL_ONLY = frozenset({"pao2", "paco2", "ph", "sao2", "pao2_fio2", "aado2"})


@cache
def answers(name: str) -> dict[str, float | str]:
    """What each word means for a yes/no variable or a choice."""
    if choices := VARIABLES[name].choices:
        return {
            word: choice
            for choice in choices
            for word in {fold(choice), *_folded(_CHOICE_WORDS.get(choice, choice))}
        }
    yes, no = _FLAG_WORDS.get(name, (frozenset(), frozenset()))
    return {**dict.fromkeys(YES | yes, 1.0), **dict.fromkeys(NO | no, 0.0)}


def is_missing(text: str) -> bool:
    """Whether a cell says only that there is no value."""
    return not text.strip("-–—−._/? ") or fold(text) in _MISSING
