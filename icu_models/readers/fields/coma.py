"""Glasgow Coma Scale entries other than plain numbers: 10T, E3V4M5, 14/15."""

import re

from icu_models.readers.fields.field import Field
from icu_models.variables.codes import gcs_points

_TUBE = r"(?:t|nt|ett|tube|trach|intubated)"
_TOTAL_WITH_TUBE = re.compile(rf"(\d+) ?\(?{_TUBE}\)?", re.I)
_PARTS = re.compile(rf"E ?([1-4])\W*V ?([1-5]|1? ?{_TUBE})\W*M ?([1-6])", re.I)
_PARTS_MOTOR_SECOND = re.compile(r"(E ?\d)\W*(M ?\d)\W*(V.*)", re.I)
_OUT_OF = {"gcs": 15, "gcs_eye": 4, "gcs_verbal": 5, "gcs_motor": 6}
COMA_SCORES = frozenset(_OUT_OF)


def spell_out_coma(field: Field) -> dict[str, str]:
    """Plain numbers for the texts that are not. An intubated verbal score counts 1."""
    if field.cells.is_numeric:
        return {}
    texts = field.cells.texts
    plain = {
        text: match[1]
        for text in texts
        if (match := re.fullmatch(rf"(\d+) ?/ ?{_OUT_OF[field.name]}", text))
    }
    if field.name == "gcs":
        return plain | _summed_parts(texts) | _intubated_totals(field)
    plain |= {t: m[1] for t in texts if (m := re.fullmatch(r"[EVM]?(\d)(?:[ :=-]+[A-Za-z ]+)?", t))}
    plain = {t: str(n) for t in texts if (n := gcs_points(field.name, t))} | plain
    if field.name == "gcs_verbal":
        plain |= {text: "1" for text in texts if re.fullmatch(rf"(?i)v?1? ?{_TUBE}", text)}
    return plain


def _summed_parts(texts: list[str]) -> dict[str, str]:
    matches = {text: _PARTS.fullmatch(_PARTS_MOTOR_SECOND.sub(r"\1\3\2", text)) for text in texts}
    return {
        text: str(sum(int(part) if part.isdigit() else 1 for part in match.groups()))
        for text, match in matches.items()
        if match
    }


def _intubated_totals(field: Field) -> dict[str, str]:
    """Eye and motor add up to 2 to 10, so an 11T shows that the verbal 1 is already counted."""
    totals = {t: int(m[1]) for t in field.cells.texts if (m := _TOTAL_WITH_TUBE.fullmatch(t))}
    included, excluded = 11 in totals.values(), 2 in totals.values()
    if not totals or (included and excluded):
        return {}
    field.note(
        "has an 11T, so its T scores already count 1 for the verbal response."
        if included
        else "has T scores, read as eye + motor: 1 was added for the verbal response, so"
        f" {min(totals.values())}T counts as {min(totals.values()) + 1}."
    )
    return {text: str(total + (not included)) for text, total in totals.items() if total <= 11}
