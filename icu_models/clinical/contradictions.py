"""Values that are each possible, but cannot be true together. They are scored, and flagged."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from icu_models.clinical.scores.caveats import HIGHEST_LIKELY_RATIO, RATIO_TOO_HIGH
from icu_models.clinical.scores.score import Rules
from icu_models.variables.records import Records, Timelines

RATIO_TOLERANCE = 0.2

# A sentence, the variables, and whether they clash. The first must not exceed what the rest allow.
_CLASHES: tuple[tuple[str, tuple[str, str], Callable[..., np.ndarray]], ...] = (
    (
        "The mean pressure is above the systolic: check both",
        ("mean_arterial_pressure", "systolic_bp"),
        np.greater,
    ),
    (
        "The diastolic pressure is above the systolic: check both",
        ("diastolic_bp", "systolic_bp"),
        np.greater,
    ),
    (
        "The PaO2 is more than its FiO2 allows: check both, and the unit",
        ("pao2", "fio2"),
        lambda pao2, fio2: pao2 > HIGHEST_LIKELY_RATIO * fio2,
    ),
)
RATIO_DIFFERS = "The given PaO2/FiO2 differs from the PaO2 over the FiO2: the lower is scored"


def contradictions(records: Records, until: float = np.inf) -> Rules:
    """For each stay, in its first-day values or among entries of one time up to hour `until`."""
    stays = records.stays

    def given(column: str) -> np.ndarray:
        return stays[column].to_numpy(float) if column in stays else np.full(len(stays), np.nan)

    def charted(names: tuple[str, ...], clash: Callable[..., np.ndarray]) -> np.ndarray:
        found = np.zeros(len(stays), dtype=bool)
        if isinstance(records, Timelines) and records.observations.keys() >= set(names):
            stay, values = _simultaneous([records.observations[name] for name in names], until)
            found[stay[clash(*values)]] = True
        return found

    found = {
        sentence: clash(given(f"{low}_min"), given(f"{high}_max")) | charted((low, high), clash)
        for sentence, (low, high), clash in _CLASHES
    }
    gas = ("pao2_fio2", "pao2", "fio2")
    one_gas = given("fio2_min") == given("fio2_max")
    differs = one_gas & _ratio_differs(*(given(f"{name}_min") for name in gas))
    return found | {
        RATIO_DIFFERS: differs | charted(gas, _ratio_differs),
        RATIO_TOO_HIGH: (given("pao2_fio2_max") > HIGHEST_LIKELY_RATIO)
        | charted(("pao2_fio2",), lambda ratio: ratio > HIGHEST_LIKELY_RATIO),
    }


def _ratio_differs(ratio: np.ndarray, pao2: np.ndarray, fio2: np.ndarray) -> np.ndarray:
    return np.abs(pao2 / fio2 - ratio) > RATIO_TOLERANCE * ratio


def _simultaneous(frames: list[pd.DataFrame], until: float) -> tuple[np.ndarray, list[np.ndarray]]:
    """The stay and each frame's value, wherever every frame has exactly one entry at a time.

    A cuff and an arterial line may well disagree, so neither is held against the other.
    """
    # Frames are sorted by stay and hour, which is how NumPy orders complex numbers.
    places = [frame["stay"].to_numpy() + 1j * frame["hours"].to_numpy() for frame in frames]
    wanted = places[0][places[0].imag <= until]
    starts, alone = [], np.ones(len(wanted), dtype=bool)
    for place in places:
        starts.append(start := np.searchsorted(place, wanted))
        beyond = np.append(place, [np.nan, np.nan])
        alone &= (beyond[start] == wanted) & (beyond[start + 1] != wanted)
    cuffs = [
        f["cuff"].to_numpy(bool)[start[alone]] if "cuff" in f else False
        for f, start in zip(frames, starts, strict=True)
    ]
    alone[alone] = cuffs[0] == cuffs[-1]
    values = [f["value"].to_numpy()[start[alone]] for f, start in zip(frames, starts, strict=True)]
    return wanted.real[alone].astype(int), values


def as_lines(found: Rules) -> list[str]:
    """For a report on many stays, which names none of them."""
    return [
        f"In {int(stays.sum()):,} of the stays: {sentence}."
        for sentence, stays in found.items()
        if stays.any()
    ]
