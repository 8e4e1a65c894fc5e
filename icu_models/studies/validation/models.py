"""The models that can be validated, in the order that they are shown."""

from collections.abc import Iterable
from typing import Any

LABELS = {
    "sicula_risk": "SICULA",
    "saps2_risk": "SAPS II",
    "apache2_risk": "APACHE II",
    "apache4_risk": "APACHE IVa",
    "sofa_risk": "SOFA",
    "extended_risk": "Extended model",
    "extended_24_risk": "Extended, 24 h",
    "extended_48_risk": "Extended, 48 h",
    "sl2_risk": "SL2",
    "sl1_risk": "SL1",
    "saps2_refit_risk": "SAPS II, refitted",
    "apache2_refit_risk": "APACHE II, refitted",
}

PUBLISHED_EQUATIONS = ("saps2_risk", "apache2_risk", "apache4_risk")
"""Fitted by their authors, so never on the stays that a model file was trained on."""

BASELINE = "saps2_risk"

SUPER_LEARNERS = (
    "sicula_risk",
    "extended_risk",
    "extended_48_risk",
    "extended_24_risk",
    "sl2_risk",
    "sl1_risk",
)


def label(name: str) -> str:
    return LABELS.get(name, name)


def learner_label(name: str) -> str:
    words = " ".join(word.upper() if word in ("aic", "bart") else word for word in name.split("_"))
    return words[:1].upper() + words[1:]


def in_order(names: Iterable[str]) -> list[str]:
    given = list(names)
    return [name for name in LABELS if name in given] + [n for n in given if n not in LABELS]


def caption(name: str, figures: dict[str, Any]) -> str:
    """The label, marked wherever a figure comes from stays that a model was fitted on."""
    return label(name) + (" (apparent)" if figures["apparent"] else "")
