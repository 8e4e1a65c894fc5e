"""The words by which a row says what was sampled, and whether it happened at all."""

from icu_models.variables.spelling import fold, words


def _words(text: str) -> frozenset[str]:
    return frozenset(words(text))


NOT_BLOOD = _words(
    "urine urinary urin urines orina CSF cerebrospinal spinal liquor LCR LCS pleural pleura ascites"
    " ascitic peritoneal pericardial synovial joint fluid liquide drain stool faeces feces BAL"
    " lavage bronchial bronchoalveolar sputum aspirate dialysate dialysat effluent gastric bile"
    " marrow saliva sweat swab tissue abscess pus wound"
)
_VENOUS = _words(
    "venous ven vein v VBG capillary cap mixed mix central veineux venös veneus venosa"
)
_BLOOD = _words(
    "blood serum plasma ser plas bld arterial artery art a ABG artériel arteriell arterieel sang"
    " Blut Vollblut bloed sangre sangue suero siero EDTA citrate heparin chemistry hematology"
    " haematology coagulation"
)
_BESIDE = _words("whole other body gas line sample specimen peripheral cérébro")
ARTERIAL_ONLY = frozenset({"pao2", "paco2", "ph", "sao2", "pao2_fio2", "aado2"})

_STATUSES = {
    "cancelled": "cancelled, canceled, cancel, entered in error, in error, error, erroneous,"
    " charted in error, rewritten, deleted, void, voided, invalid, invalidated, retracted,"
    " rejected, superseded, replaced, struck out, wrong patient, duplicate, annulé, annulée,"
    " supprimé, erreur, storniert, gelöscht, ungültig, geannuleerd, vervallen, cancelado, anulado",
    "not given": "not given, not administered, not done, not started, omitted, missed, refused,"
    " patient refused, withheld, due, planned, scheduled, non administré, nicht gegeben,"
    " niet gegeven",
    "stopped": "stopped, stop, paused, pause, held, hold, on hold, discontinued, off, ended,"
    " infusion stopped, arrêté, arrêt, gestoppt, abgesetzt, gestopt",
    "done": "done, final, finalised, finalized, finished, finished running, completed, complete,"
    " preliminary, amended, corrected, modified, changed, verified, verify, validated, valid,"
    " auth verified, authorised, confirmed, resulted, reported, signed, OK, active, in progress,"
    " running, infusing, going, given, administered, start, started, restarted, resumed, new,"
    " new bag, bolus, flushed, rate change, dose change, change dose/rate, rate verify, charted,"
    " recorded, normal, abnormal, high, low, critical, H, L, validé, administré, terminé,"
    " validiert, endgültig, gegeben, definitief, gegeven",
}
_SUBJECTS = _words("order result test entry record row was is")
_STATUS_OF = {fold(t): status for status, texts in _STATUSES.items() for t in texts.split(", ")}


def specimen_meaning(text: str, *, strictly: bool = False) -> str | None:
    """`strictly`, the text must name a specimen and nothing else."""
    said = set(words(text))
    if strictly and (len(text) < 3 or said - NOT_BLOOD - _VENOUS - _BLOOD - _BESIDE):
        return None
    kinds = ((NOT_BLOOD, "not blood"), (_VENOUS, "venous blood"), (_BLOOD, "blood"))
    return next((meaning for known, meaning in kinds if said & known), None)


def status_meaning(text: str, *, strictly: bool = False) -> str | None:
    """Unless `strictly`, a reason may follow: "Cancelled: haemolysed"."""
    said = [word for word in words(text) if word not in _SUBJECTS]
    if strictly and said in (["void"], ["voided"]):  # outside a column of statuses, it is urine
        return None
    if whole := _STATUS_OF.get("".join(said)):
        return whole
    openings = (_STATUS_OF.get("".join(said[:count])) for count in (3, 2, 1))
    return (
        None if strictly else next((s for s in openings if s in ("cancelled", "not given")), None)
    )
