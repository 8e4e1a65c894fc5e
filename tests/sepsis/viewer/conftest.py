import pandas as pd
import pytest

from icu_models.readers.read import read
from icu_models.sepsis.trajectory import follow
from icu_models.sepsis.ui.source import EXAMPLES
from icu_models.sepsis.viewer.stay import Stay
from icu_models.sepsis.viewer.ward import Ward

CALM = {"heart_rate": 80, "respiratory_rate": 16, "systolic_bp": 120, "temperature": 37}


@pytest.fixture(scope="session")
def examples():
    """The made-up stays, as shock, fluids, uneventful."""
    ward = Ward(follow(read(EXAMPLES["Small ward"])))
    rows = sorted(range(len(ward)), key=ward.names(hidden=False).__getitem__)
    return [Stay(ward, row) for row in rows]


@pytest.fixture
def chart():
    """An hourly timeline of normal vital signs. A column is one value, or `{hour: value}`."""

    def make(hours, **columns):
        frame = pd.DataFrame({"patient_id": "P", "time": hours, **CALM})
        for name, value in columns.items():
            if isinstance(value, dict):
                value = [value.get(hour, CALM.get(name)) for hour in hours]
            frame[name] = value
        return frame

    return make


@pytest.fixture
def ward_of():
    return lambda *frames, **options: Ward(follow(read(pd.concat(frames)), **options))


@pytest.fixture
def stay_of(ward_of):
    return lambda frame, **options: Stay(ward_of(frame, **options), 0)
