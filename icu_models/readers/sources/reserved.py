"""The open stays that shipped models never train or tune on, so that they can be tested on them."""

import numpy as np
import pandas as pd


def reserved_for_testing(stays: pd.DataFrame) -> np.ndarray:
    """True for 2012's set C, and for the 2019 stays whose number divides by four."""
    known = stays.reindex(columns=["source", "challenge_set", "record_number"])
    every_fourth = (known["source"] == "challenge-2019") & (known["record_number"] % 4 == 0)
    return (every_fourth | (known["challenge_set"] == "C")).to_numpy(dtype=bool)
