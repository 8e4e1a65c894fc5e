import numpy as np
import pandas as pd
import pytest

from icu_models.clinical.chart import Chart
from icu_models.variables.dictionary import VARIABLES
from icu_models.variables.variable import Kind


@pytest.fixture(scope="session")
def entries():
    """One stay's observations of a variable, as rows of hours, value and perhaps end."""

    def of(records, name, stay=0):
        frame = records.observations.get(name, pd.DataFrame(columns=["stay"]))
        rows = frame[frame["stay"] == stay].filter(["hours", "value", "end"])
        rows = rows.round(6).to_numpy().tolist()
        return [tuple(cell for cell in row if not pd.isna(cell)) for row in rows]

    return of


@pytest.fixture(scope="session")
def read_as():
    """A variable of the first stay after the chart rules, as rows of hours, value and any end."""

    def of(records, name):
        chart = Chart(records)
        if VARIABLES[name].kind in (Kind.STATE, Kind.INFUSION):
            found = chart.spans(name)
            columns = (found.start, found.value, found.end)
        else:
            found = chart.series(name)
            columns = (found.hours, found.value)
        return list(map(tuple, np.column_stack(columns)[found.stay == 0].round(6).tolist()))

    return of


@pytest.fixture(scope="session")
def write_database():
    """Writes made-up rows as a database's files. Columns that no row gives are left empty."""

    def write(folder, schema, tables, ending=".csv", upper=False):
        folder.mkdir(parents=True, exist_ok=True)
        for table, rows in tables.items():
            columns = [column.split()[0] for column in schema[table].split(",")]
            frame = pd.DataFrame(rows).convert_dtypes()
            frame = frame.reindex(columns=list(dict.fromkeys([*columns, *frame])))
            path = folder / f"{table.upper() if upper else table}{ending}"
            frame = frame.rename(columns=str.upper if upper else str)
            if ending == ".parquet":
                frame.to_parquet(path)
            else:
                frame.to_csv(path, index=False)
        return folder

    return write
