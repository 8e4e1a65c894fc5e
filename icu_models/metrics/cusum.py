"""The risk-adjusted CUSUM of Steiner, Cook, Farewell and Treasure, Biostatistics 2000;1:441."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

# Shared among the runs, of which there are then 2,500 to 10,000.
DRAWS = 10_000_000
MOST_RUNS = 10_000
LONGEST_SIMULATED = 4000
OFTEN = 0.3


class Signal(NamedTuple):
    start: int
    """The case at which the sum last left zero: the likeliest start of the change."""
    end: int
    """The case that took it over the limit."""


def weights(y: np.ndarray, risk: np.ndarray, odds_ratio: float) -> np.ndarray:
    """Each case's log likelihood ratio, for odds multiplied by `odds_ratio` against unchanged."""
    return y * math.log(odds_ratio) - np.log1p((odds_ratio - 1) * risk)


def cusum(steps: np.ndarray, limit: float) -> tuple[np.ndarray, list[Signal]]:
    """The sum after each case, and its signals. It starts again from zero after each."""
    path, signals, total, start = [], [], 0.0, 0
    for case, step in enumerate(steps.tolist()):
        total += step
        path.append(total)
        if total > limit:
            signals.append(Signal(start, case))
        if not 0 < total <= limit:
            total, start = 0.0, case + 1
    return np.maximum(path, 0), signals


def limits(risk: np.ndarray, odds_ratios: Sequence[float], false_alarm: float) -> list[float]:
    """For each odds ratio, the limit that these cases pass with chance `false_alarm`.

    Outcomes are drawn from the risks themselves. A long series is thinned, and its limit scaled up
    from one that is passed often, since false alarms come at a rate of length × exp(−limit).
    """
    sample = risk[np.linspace(0, len(risk) - 1, min(len(risk), LONGEST_SIMULATED)).astype(int)]
    random, runs = np.random.default_rng(0), min(DRAWS // len(sample), MOST_RUNS)
    rises = np.log(odds_ratios, dtype=np.float32)[:, None]
    drifts = np.stack([weights(np.zeros(1), sample, ratio) for ratio in odds_ratios], axis=1)
    sums, peaks = np.zeros((2, len(odds_ratios), runs), np.float32)
    for chance, drift in zip(sample.tolist(), drifts.astype(np.float32)[..., None], strict=True):
        sums += rises * (random.random(runs, np.float32) < chance) + drift
        np.maximum(sums, 0, out=sums)
        np.maximum(peaks, sums, out=peaks)
    passing = false_alarm if len(sample) == len(risk) else OFTEN
    scale = len(risk) / len(sample) * math.log1p(-passing) / math.log1p(-false_alarm)
    # Many runs of a short series peak at one value, which rounding must not lift over the limit.
    reached = np.quantile(peaks, 1 - passing, axis=1, method="higher").astype(float) + 1e-4
    return (reached + math.log(scale)).tolist()
