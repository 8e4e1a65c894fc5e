import io

import pandas as pd
import pytest

from icu_models.mortality.scoring import score_records
from icu_models.readers.read import read
from icu_models.sepsis.trajectory import follow


@pytest.fixture(scope="session")
def admit():
    """Scores one admission, given as header: value, through the same path as a file."""

    def scored(cells=None, **named):
        return score_records(read(pd.DataFrame([{"age": 30, **(cells or {}), **named}])))

    return scored


@pytest.fixture(scope="session")
def timeline():
    """Reads a made-up adult's wide timeline from CSV text."""

    def records(text, **constants):
        lines = "\n".join(line.strip() for line in text.strip().splitlines())
        return read(pd.read_csv(io.StringIO(lines)).assign(**{"age": 30, **constants}))

    return records


@pytest.fixture(scope="session")
def charted(timeline):
    return lambda text, **constants: score_records(timeline(text, **constants))


@pytest.fixture(scope="session")
def followed(timeline):
    return lambda text, **constants: follow(timeline(text, **constants)).table.set_index("hours")
