"""The public function: tables or files in, a pandas frame out."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from icu_models.api.scoring import score_records
from icu_models.readers.read import read
from icu_models.sicula.model import SiculaModel
from icu_models.studies.validation.cohort import validate_scored
from icu_models.studies.validation.exclusions import Exclusion
from icu_models.studies.validation.summary import summary
from icu_models.studies.validation.verdict import verdict


def validate(
    data: Any,
    *,
    outcomes: Any = None,
    hours: int = 24,
    model: str | PathLike[str] | None = None,
    exclude: str | Sequence[str] = (),
    by: str | Sequence[str] = (),
    keep_readmissions: bool = False,
    mapping: Any = None,
    date_order: str | None = None,
) -> pd.DataFrame:
    """Every model's accuracy on a cohort with known outcomes, one row per model.

    `data` is a frame, a path, or a list of them. The options are those of `icu-models validate`.
    `attrs["report"]` has the reading report and the verdict, and `attrs["analyses"]` everything
    else, subgroups and curves included.

    >>> cohort = pd.DataFrame({"age": 70, "gcs": [15] * 20 + [5] * 10, "died": [0] * 25 + [1] * 5})
    >>> float(validate(cohort).set_index("model").loc["saps2_risk", "auroc"].round(2))
    0.9
    """
    records = read(data, mapping=mapping, date_order=date_order, outcomes=outcomes)
    fitted = SiculaModel.load(None if model is None else Path(model))
    result = validate_scored(
        score_records(records, hours=hours, model=fitted),
        exclude=[Exclusion.parse(rule) for rule in _listed(exclude)],
        by=_listed(by),
        keep_readmissions=keep_readmissions,
    ).result
    table, said = summary(result), verdict(result)
    lines = [*records.report.lines(), said.headline, *said.findings, *result["cautions"]]
    table.attrs = {"report": lines, "analyses": result}
    return table


def _listed(texts: str | Sequence[str]) -> Sequence[str]:
    return [texts] if isinstance(texts, str) else texts
