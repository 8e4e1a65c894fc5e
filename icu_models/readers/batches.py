"""Works through records in groups of whole stays, so that the work needs little memory."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np
import pandas as pd

from icu_models.readers import limits, memory
from icu_models.readers.sources.combine import subset
from icu_models.readers.yields import require_a_score
from icu_models.variables.records import Records

# Gives a table, and for each stay why it has no score, or an empty string.
Work = Callable[[Records], tuple[pd.DataFrame, np.ndarray]]


def in_batches(
    records: Records, work: Work, *, hourly: bool, must_yield: bool = True
) -> Iterator[pd.DataFrame]:
    """A stay's results do not depend on the other stays, so any grouping gives the same ones."""
    batch = np.cumsum(memory.to_score(records, hourly=hourly)) // limits.BATCH_BYTES
    numbers = np.unique(batch).tolist() or [0]
    reasons: list[str] = []
    for number in numbers:
        part = records if len(numbers) == 1 else subset(records, batch == number)  # type: ignore[type-var]
        table, unscored = work(part)
        reasons += unscored.tolist()
        if must_yield and number == numbers[-1]:
            require_a_score(records, reasons)
        yield table


def stacked(batches: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """One table, made a column at a time so that it is never held twice."""
    tables = list(batches)
    if len(tables) == 1:
        return tables[0]
    columns = {}
    for name in list(tables[0]):
        parts = [table.pop(name) for table in tables]
        if isinstance(parts[0].dtype, pd.CategoricalDtype):
            columns[name] = pd.Series(pd.api.types.union_categoricals(parts))
        else:
            columns[name] = pd.concat(parts, ignore_index=True)
    return pd.DataFrame(columns, copy=False)
