"""Figures as a journal prints them."""

from collections.abc import Mapping

# Keeps an interval on one line in a narrow column.
NO_BREAK_SPACE = "\u00a0"
NO_BREAK_DASH = "\u2060–\u2060"
NONE = "–"


def number(value: float, digits: int = 2) -> str:
    return f"{value:z,.{digits}f}".replace("-", "−")


def span(low: float, high: float, digits: int = 2) -> str:
    between = f"{NO_BREAK_SPACE}to{NO_BREAK_SPACE}" if low < 0 else NO_BREAK_DASH
    return f"{number(low, digits)}{between}{number(high, digits)}"


def interval(estimate: Mapping[str, float], digits: int = 2) -> str:
    """
    >>> interval({"value": 0.5, "low": -0.25, "high": 1.25}).split()
    ['0.50', '(−0.25', 'to', '1.25)']
    """
    bounds = span(estimate["low"], estimate["high"], digits)
    return f"{number(estimate['value'], digits)} ({bounds})"


def share(part: float, whole: float) -> str:
    return f"{part:,.0f} ({part / whole:.1%})" if part else "0"


def p_value(p: float) -> str:
    return "<0.001" if p < 0.001 else f"{p:.3f}"
