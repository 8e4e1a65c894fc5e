"""One patient's risk in figures and words."""

import numpy as np


def percent(risk: float) -> str:
    """Never 0% or 100%: no model is that sure."""
    if risk < 0.0005:
        return "<0.1%"
    return ">99.9%" if risk >= 0.9995 else f"{risk:.1%}"


def in_words(risk: float, population: str) -> str:
    count = round(risk * 100)
    share = {0: "Fewer than 1", 100: "More than 99"}.get(count, f"About {count}")
    return f"{share} in 100 similar patients died in hospital, in {population}."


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
