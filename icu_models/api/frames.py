"""The public functions: tables or files in, a pandas frame out."""

from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from icu_models.api.course import follow
from icu_models.api.scoring import score_records
from icu_models.readers.read import read
from icu_models.severity.model import SeverityModel
from icu_models.sicula.model import SiculaModel

FilePath = str | PathLike[str]


def score(
    data: Any,
    *,
    hours: int = 24,
    details: bool = False,
    model: FilePath | None = None,
    mapping: Any = None,
    date_order: str | None = None,
) -> pd.DataFrame:
    """Severity scores and hospital mortality risks, one row per stay.

    `data` is a frame, a path, or a list of them. The options are those of `icu-models score`.

    >>> patient = pd.DataFrame({"age": [72], "admission_type": ["medical"], "gcs": [9]})
    >>> int(score(patient).loc[0, "saps2"])
    28
    """
    records = read(data, mapping=mapping, date_order=date_order)
    scored = score_records(records, hours=hours, model=SiculaModel.load(_path(model)))
    return _with_report(scored.details() if details else scored.table, records.report.lines())


def trajectory(
    data: Any,
    *,
    assume_infection: bool = False,
    model: FilePath | None = None,
    mapping: Any = None,
    date_order: str | None = None,
) -> pd.DataFrame:
    """Sepsis severity, stage and events, one row per stay and hour.

    `data` is a frame, a path, or a list of them. The options are those of `icu-models trajectory`.

    >>> vitals = pd.DataFrame(
    ...     {"time": [0, 1], "HR": [80, 115], "RR": [14, 26], "SBP": [120, 110], "Temp": [37, 38.6]}
    ... )
    >>> trajectory(vitals)["stage"].tolist()
    ['none', 'sirs']
    """
    records = read(data, mapping=mapping, date_order=date_order)
    severity = SeverityModel.load(_path(model))
    course = follow(records, model=severity, assume_infection=assume_infection)
    return _with_report(course.table, records.report.lines() + course.notes())


def _path(model: FilePath | None) -> Path | None:
    return None if model is None else Path(model)


def _with_report(table: pd.DataFrame, lines: list[str]) -> pd.DataFrame:
    table.attrs["report"] = lines
    return table
