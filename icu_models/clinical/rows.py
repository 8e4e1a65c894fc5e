"""What every table of results does with its rows."""

import numpy as np
import pandas as pd

from icu_models.variables.records import Records


def identifiers(records: Records) -> dict[str, pd.Series]:
    stays = records.stays
    return {name: stays[name] for name in ("patient_id", "stay_id") if name in stays}


def only_where(scored: np.ndarray, values: np.ndarray) -> np.ndarray | pd.arrays.IntegerArray:
    """`values`, empty on the rows that are not scored. Points stay whole numbers."""
    if values.dtype.kind == "i":
        return pd.arrays.IntegerArray(values, ~scored)
    return np.where(scored, values, np.nan)
