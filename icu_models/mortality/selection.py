"""Choosing the stays of a mortality cohort, for training and for validation alike."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

Step = tuple[str, np.ndarray]
"""What a step is called, and the stays that it applies to."""


def patient_numbers(stays: pd.DataFrame) -> np.ndarray:
    """A number per human being. A stay with no identifier is a patient of its own."""
    person = stays.get("person", stays["patient_id"]).fillna(stays["patient_id"])
    numbers = pd.factorize(person.replace("", np.nan))[0]
    return np.where(numbers < 0, len(numbers) + np.arange(len(numbers)), numbers)


def readmission_steps(stays: pd.DataFrame, patients: np.ndarray) -> Iterator[Step]:
    recorded = stays.get("readmission", pd.Series(np.nan, index=stays.index))
    if recorded.notna().any():
        yield "ICU readmissions within a hospital stay", (recorded == 1).to_numpy()
    # Nobody dies twice: two such stays are one hospital stay, though the file does not say so.
    fatal = stays[(stays["died"] == 1) & (recorded != 1)]
    if "admitted_at" in fatal:
        fatal = fatal.sort_values("admitted_at", kind="stable")
    later = fatal.index[pd.Index(patients[fatal.index]).duplicated()]
    repeats = stays.index.isin(later) & recorded.isna().to_numpy()
    if repeats.any():
        yield "Later stays of a patient whose death is already counted", repeats


def follow(steps: Sequence[Step], died: np.ndarray) -> tuple[np.ndarray, list[dict[str, Any]]]:
    """The stays that remain, and the stays and deaths that each step removed from the rest."""
    remaining = np.ones(len(died), dtype=bool)
    flow = []
    for name, rows in steps:
        removed = remaining & rows
        flow.append({"step": name, "stays": int(removed.sum()), "deaths": int(died[removed].sum())})
        remaining &= ~rows
    return remaining, flow
