"""Numbers and changes as a clinician would write them."""

import numpy as np

STEADY = 0.05  # a change that rounds to 0.0
_WHOLE = (
    *("respiratory_rate", "heart_rate", "systolic_bp", "diastolic_bp", "mean_arterial_pressure"),
    *("gcs", "gcs_eye", "gcs_verbal", "gcs_motor", "age"),
)


def movement(change: float) -> str:
    if abs(change) < STEADY:
        return "unchanged"
    return f"{'up' if change > 0 else 'down'} {abs(change):.1f}"


def lapse_note(change: float, lapsed: float) -> str:
    """Says when a change is not news about the patient."""
    if not abs(lapsed) >= max(STEADY, abs(change) / 3):
        return ""
    if abs(change - lapsed) < STEADY:
        return "only because a value lapsed"
    return f"{movement(change - lapsed)} leaving lapsed values aside"


def dose(rate: float) -> str:
    return f"{round(rate, 3 if rate < 0.1 else 2) or rate:.4g}"


def duration(hours: float) -> str:
    if hours < 1:
        return f"{max(hours * 60, 1):.0f} min"
    return f"{hours:.0f} h" if hours < 72 else f"{hours / 24:.0f} days"


def reading(name: str, value: float) -> str:
    """With as many decimals as a chart would have."""
    if name in ("ph", "fio2") or 0 < abs(value) < 0.1:
        return f"{value:.3g}" if value < 0.1 or value > 10 else f"{value:.2f}"
    if name == "temperature" or (abs(value) < 10 and name not in _WHOLE):
        return f"{value:.1f}"
    return f"{value:.0f}" if abs(value) >= 50 or name in _WHOLE else f"{round(value, 1):g}"


def with_unit(number: str, unit: str) -> str:
    if unit in ("", "fraction"):
        return number
    return f"{number} {'×' if unit[0].isdigit() else ''}{unit}"


def signed(number: float, decimals: int = 1) -> str:
    if np.isnan(number):
        return "–"
    text = f"{abs(number):.{decimals}f}"
    return text if float(text) == 0 else ("+" if number > 0 else "−") + text


def in_prose(label: str) -> str:
    """A label inside a sentence. An abbreviation keeps its capitals."""
    return label if label[:2].isupper() else label[:1].lower() + label[1:]


def sentence(text: str) -> str:
    return text and f"{text[0].upper()}{text[1:]}."
