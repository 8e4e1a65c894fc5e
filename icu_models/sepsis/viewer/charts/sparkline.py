"""Small curves for the ward list, as images: all on one scale, and broken where a score lacks."""

from urllib.parse import quote

import numpy as np

from icu_models.display import theme
from icu_models.sepsis import styles

WIDTH, HEIGHT, PADDING = 150, 30, 3


def sparklines(scores: np.ndarray) -> list[str]:
    """A data URL for each row of hourly scores."""
    known = np.append(scores[np.isfinite(scores)], [0, 1])
    share = (scores - known.min()) / np.ptp(known)
    heights = np.round(HEIGHT - PADDING - share * (HEIGHT - 2 * PADDING), 1)
    across = np.linspace(PADDING, WIDTH - PADDING, scores.shape[1]).round().tolist()
    opening = quote(
        f"<svg xmlns='http://www.w3.org/2000/svg' width='{WIDTH}' height='{HEIGHT}'>"
        f"<path d='M0,{HEIGHT - 1}H{WIDTH}' stroke='{theme.GRID}'/>"
        f"<path fill='none' stroke='{styles.MODELS['ldss'].colour}' stroke-width='1.8' "
        "stroke-linecap='round' stroke-linejoin='round' d='",
        safe="/=':,",
    )
    closing = quote("'/></svg>")
    return [f"data:image/svg+xml,{opening}{_path(across, y)}{closing}" for y in heights.tolist()]


def _path(across: list[float], heights: list[float]) -> str:
    steps, drawing = [], False
    for x, y in zip(across, heights, strict=True):
        if scored := y == y:
            # A step of no length makes a lone hour a dot.
            steps.append(f"L{x:g},{y:g}" if drawing else f"M{x:g},{y:g}h0")
        drawing = scored
    return "".join(steps)
