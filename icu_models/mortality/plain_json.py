"""Results as plain JSON, which can be stored, shown and reported alike."""

from typing import Any

import numpy as np

Json = dict[str, Any]


def as_json(value: Any) -> Any:
    """Plain dicts, lists and numbers, with None for NaN."""
    if hasattr(value, "_asdict"):
        value = value._asdict()
    elif isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        return {key: as_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [as_json(item) for item in value]
    return None if isinstance(value, float) and np.isnan(value) else value
