"""Every risk of death that can be shown: its order, name, colour and marker."""

from collections.abc import Iterable, Sequence

from icu_models.clinical.scores.registry import SCORES, WITH_EQUATION
from icu_models.display.text import folded
from icu_models.display.theme import SCORE_STYLES, Style, chart_text
from icu_models.errors import Refusal
from icu_models.mortality.plain_json import Json

APACHE_IV = Style("APACHE IVa", "#D55E00", "hexagon", "dashdot")
MODELS = {
    "sicula_risk": Style("SICULA", "#0072B2", "circle"),
    **{one.risk_column: SCORE_STYLES[one.key] for one in WITH_EQUATION},
    "apache4_risk": APACHE_IV,
    "apache_iva_risk": APACHE_IV,
    **{one.risk_column: SCORE_STYLES[key] for key, one in SCORES.items() if not one.equation},
    "extended_risk": Style("Extended model", "#000000", "star"),
    "extended_24_risk": Style("Extended, 24 h", "#000000", "star"),
    "extended_48_risk": Style("Extended, 48 h", "#663333", "star-open", "dash"),
    "sl2_risk": Style("SL2", "#332288", "x", "dash"),
    "sl1_risk": Style("SL1", "#56B4E9", "triangle-down", "dash"),
    "saps2_refit_risk": Style("SAPS II, refitted", "#997700", "square-open", "dot"),
    "apache2_refit_risk": Style("APACHE II, refitted", "#225555", "diamond-open", "dot"),
}
LABELS = {name: style.label for name, style in MODELS.items()}
GIVEN = " (given)"

PUBLISHED_EQUATIONS = (*(one.risk_column for one in WITH_EQUATION), "apache4_risk")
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
    """A user's column that is named like one of our models must not pass for it."""
    return LABELS.get(name, name + GIVEN * (name in LABELS.values()))


def model_style(name: str) -> Style:
    return MODELS.get(name) or Style(chart_text(label(name)), "#D55E00", "hexagon-open", "dashdot")


def in_order(names: Iterable[str]) -> list[str]:
    given = list(names)
    return [name for name in LABELS if name in given] + [n for n in given if n not in LABELS]


def find_model(typed: str, names: Sequence[str]) -> str:
    """The model meant by its column or its label, in any case and spacing."""

    def plain(text: str) -> str:
        return folded(text).removesuffix("risk")

    spellings = {plain(text): name for name in names for text in (label(name), name)}
    if typed not in names and plain(typed) not in spellings:
        raise Refusal(f"There is no model {typed!r} to lead. Choose from: {', '.join(names)}.")
    return typed if typed in names else spellings[plain(typed)]


def beside(result: Json) -> list[str]:
    """A validation's leading model, then the few that are shown beside it."""
    wanted = dict.fromkeys([result["lead"], *result["own"], "sicula_risk", *PUBLISHED_EQUATIONS])
    return [name for name in wanted if name in result["models"]]


def caption(name: str, figures: Json) -> str:
    """The label, marked wherever a figure comes from stays that a model was fitted on."""
    return label(name) + (" (apparent)" if figures["apparent"] else "")
