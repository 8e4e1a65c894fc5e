"""One patient's risk as plain HTML, which appears at once. `assets/result.css` styles it."""

from dataclasses import dataclass
from html import escape

import numpy as np

from icu_models.mortality.risks import MODELS

_GLYPHS = {"circle": "●", "square": "■", "diamond": "◆", "triangle-up": "▲"}


@dataclass(frozen=True)
class Estimate:
    model: str
    risk: float
    interval: tuple[float, float] | None = None


def percent(risk: float) -> str:
    """Never 0% or 100%: no model is that sure."""
    if risk < 0.0005:
        return "<0.1%"
    return ">99.9%" if risk >= 0.9995 else f"{risk:.1%}"


def in_words(risk: float) -> str:
    count = round(risk * 100)
    share = {0: "Fewer than 1", 100: "More than 99"}.get(count, f"About {count}")
    return f"{share} in 100 similar patients died in hospital."


def marker(model: str) -> str:
    style = MODELS[model]
    return f'<span style="color:{style.colour}" aria-hidden="true">{_GLYPHS[style.marker]}</span>'


def hundred_patients(risk: float) -> str:
    deaths = round(risk * 100)
    dots = '<i class="died"></i>' * deaths + "<i></i>" * (100 - deaths)
    colour = MODELS["sicula_risk"].colour
    return f'<div class="hundred" style="color:{colour}" aria-hidden="true">{dots}</div>'


def risk_chart(estimates: list[Estimate]) -> str:
    """Every model's risk on one scale from 0 to 100%."""
    rows = "".join(
        f'<span>{MODELS[one.model].label}</span><div class="track">{_interval(one)}'
        f'<b style="left:{one.risk:.2%}">{marker(one.model)}</b></div>'
        f"<span>{escape(percent(one.risk))}</span>"
        for one in estimates
    )
    ticks = "".join(f'<b style="left:{tick}%">{tick}%</b>' for tick in range(0, 101, 25))
    return f'<div class="risk-chart">{rows}<span></span><div class="axis">{ticks}</div></div>'


def _interval(estimate: Estimate) -> str:
    if estimate.interval is None:
        return ""
    (low, high), colour = estimate.interval, MODELS[estimate.model].colour
    return f'<i style="left:{low:.2%};width:{high - low:.2%};background:{colour}"></i>'


def tenths_that_add_up(start: float, steps: np.ndarray, end: float) -> np.ndarray:
    """`steps` in tenths of a percentage point, rounded so that the printed figures add up."""
    exact = steps * 1000
    tenths = np.round(exact)
    printed_start, printed_end = (round(float(f"{risk:.1%}"[:-1]) * 10) for risk in (start, end))
    gap = int(printed_end - printed_start - tenths.sum())
    # A variable that does nothing stays at nothing.
    claim = np.where(exact == 0, -np.inf, (exact - tenths) * np.sign(gap))
    for place in np.resize(np.argsort(-claim)[: np.count_nonzero(exact) or 1], abs(gap)):
        tenths[place] += np.sign(gap)
    return tenths.astype(int)


def contribution_bars(steps: list[tuple[str, int]], longest: int) -> str:
    """A bar for each label and its tenths of a percentage point."""
    colour = MODELS["sicula_risk"].colour
    rows = "".join(
        f'<span>{escape(label)}</span><div><i class="{"up" if tenths > 0 else "down"}" '
        f'style="width:{abs(tenths) / max(longest, 1):.1%};color:{colour}"></i></div>'
        f"<b>{'−' if tenths < 0 else '+'}{abs(tenths) / 10:.1f}</b>"
        for label, tenths in steps
    )
    return f'<div class="bars">{rows}</div>'
