"""The words by which a row says what was sampled, and whether it happened at all."""

import re

from icu_models.variables.spelling import fold, words


def _words(text: str) -> frozenset[str]:
    return frozenset(words(text))


NOT_BLOOD = _words(
    "urine urinary urin urines orina CSF cerebrospinal spinal liquor LCR LCS pleural pleura ascites"
    " ascitic peritoneal pericardial synovial joint fluid liquide drain stool faeces feces BAL"
    " lavage bronchial bronchoalveolar sputum aspirate dialysate dialysat effluent gastric bile"
    " marrow saliva sweat swab tissue abscess pus wound effusion lumbar"
)
_VENOUS = _words(
    "venous ven vein v VBG capillary cap mixed mix central veineux venös veneus venosa"
    " venepuncture venipuncture"
)
_BLOOD = _words(
    "blood serum plasma ser plas bld arterial artery art a ABG artériel arteriell arterieel sang"
    " Blut Vollblut bloed sangre sangue suero siero EDTA citrate heparin chemistry hematology"
    " haematology coagulation"
)
_BESIDE = _words("from whole other body gas line sample specimen peripheral cérébro")
ARTERIAL_ONLY = frozenset({"pao2", "paco2", "ph", "sao2", "pao2_fio2", "aado2"})

_STATUSES = {
    "cancelled": "cancelled, canceled, cancel, entered in error, in error, error, erroneous,"
    " charted in error, rewritten, deleted, void, voided, invalid, invalidated, retracted,"
    " not valid, withdrawn,"
    " rejected, superseded, replaced, struck out, wrong patient, duplicate,"
    " annulé, annulée,"
    " supprimé, erreur, storniert, gelöscht, ungültig, geannuleerd, vervallen, cancelado, anulado",
    "not given": "not given, not administered, not done, not started, omitted, missed, refused,"
    " patient refused, withheld, due, planned, scheduled, non administré, nicht gegeben,"
    " niet gegeven",
    "stopped": "stopped, stop, paused, pause, held, hold, on hold, discontinued, off, ended,"
    " infusion stopped, arrêté, arrêt, gestoppt, abgesetzt, gestopt",
    "done": "done, final, finalised, finalized, finished, finished running, completed, complete,"
    " edited, edited final, updated, accepted,"
    " preliminary, amended, corrected, modified, changed, verified, verify, validated, valid,"
    " auth verified, authorised, confirmed, resulted, reported, signed, OK, active, in progress,"
    " running, infusing, going, given, administered, start, started, restarted, resumed, new,"
    " new bag, bolus, flushed, rate change, dose change, change dose/rate, rate verify, charted,"
    " recorded, normal, abnormal, high, low, critical, H, L, validé, administré, terminé,"
    " validiert, endgültig, gegeben, definitief, gegeven",
}
_SUBJECTS = _words("flag order result test entry record row was is")
# Outside a column of statuses these tell of urine, potassium, surgery or a ventilator.
_AMBIGUOUS = _words("void voided replaced due planned scheduled off")
_BEFORE_A_REASON = re.compile(r"(?i)\s[-–]\s|[:;,()]|\s(?:by|per|due to|because)\s")
_STATUS_OF = {fold(t): status for status, texts in _STATUSES.items() for t in texts.split(", ")}

# A role's header has one word of its first set, and the rest from its second.
_HEADERS = {
    "specimen": (
        _words("specimen sample spec"),
        _words("type source site origin name category description desc kind material lab of"),
    ),
    "status": (
        _words("status state"),
        _words(
            "result order observation record entry row item lab test administration admin MAR"
            " infusion pump medication drug dose description desc"
        ),
    ),
}


def role_named(header: list[str]) -> str:
    """For the words of a header such as `lab_result_status` or `Sample origin`."""
    said = set(header)
    fitting = (role for role, (own, rest) in _HEADERS.items() if said & own and said - own <= rest)
    return next(fitting, "") if len(said) > 1 else ""


def specimen_meaning(text: str, *, strictly: bool = False) -> str | None:
    """`strictly`, the text must name a specimen and nothing else."""
    said = set(words(text))
    if strictly and (len(text) < 3 or said - NOT_BLOOD - _VENOUS - _BLOOD - _BESIDE):
        return None
    kinds = ((NOT_BLOOD, "not blood"), (_VENOUS, "venous blood"), (_BLOOD, "blood"))
    return next((meaning for known, meaning in kinds if said & known), None)


def status_meaning(text: str, *, strictly: bool = False) -> str | None:
    """A reason may stand beside it: "Discontinued - entered in error", "Cancelled by pharmacy".

    `strictly`, the text may be any remark, and only a phrase that is a plain status counts.
    """
    said = _telling_words(text)
    phrases = {"".join(_telling_words(part)) for part in _BEFORE_A_REASON.split(text)} - _AMBIGUOUS
    if not strictly:
        phrases |= {"".join(said[:count]) for count in (1, 2, 3)}
    elif "".join(said) in _AMBIGUOUS:
        return None
    found = set(map(_STATUS_OF.get, phrases))
    undone = next((status for status in ("cancelled", "not given") if status in found), None)
    return _STATUS_OF.get("".join(said), undone)


def _telling_words(text: str) -> list[str]:
    return [word for word in words(text) if word not in _SUBJECTS]
