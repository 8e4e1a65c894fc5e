"""The public functions: tables or files in, a pandas frame out."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from icu_models.clinical.horizon import bears_on_first_day
from icu_models.mortality.model.sicula import SiculaModel
from icu_models.mortality.scoring import chosen_scores, score_records, score_tables
from icu_models.readers.batches import stacked
from icu_models.readers.memory import require_room_for_all
from icu_models.readers.read import read
from icu_models.readers.yields import require_measurements
from icu_models.sepsis.model.severity import SeverityModel
from icu_models.sepsis.trajectory import trajectory_tables
from icu_models.variables.records import Records

FilePath = str | PathLike[str]


def score(
    data: Any,
    *,
    hours: int = 24,
    only: str | Sequence[str] = (),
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
    >>> list(score(patient, only="sofa2"))
    ['patient_id', 'sofa2', 'missing', 'problem', 'notes']
    """
    chosen = chosen_scores(_listed(only), model)
    needed = bears_on_first_day if chosen else None
    records = read(data, mapping=mapping, date_order=date_order, needs_outcome=False, needed=needed)
    fitted, must_yield = SiculaModel.load(_path(model)), _check_yield(data, records)
    tables = score_tables(
        records, fitted, hours=hours, details=details, only=chosen, must_yield=must_yield
    )
    return _with_report(stacked(tables), records.report.lines())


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
    records = read(data, mapping=mapping, date_order=date_order, needs_outcome=False)
    severity, must_yield = SeverityModel.load(_path(model)), _check_yield(data, records)
    lines = records.report.lines()
    tables = trajectory_tables(records, severity, assume_infection, lines.extend, must_yield)
    return _with_report(stacked(tables), lines)


def validate(
    data: Any,
    *,
    outcomes: Any = None,
    hours: int = 24,
    model: FilePath | None = None,
    exclude: str | Sequence[str] = (),
    by: str | Sequence[str] = (),
    keep_readmissions: bool = False,
    risk: str | Sequence[str] = (),
    lead: str | None = None,
    units: str | None = None,
    deaths_under: float | None = None,
    mapping: Any = None,
    date_order: str | None = None,
) -> pd.DataFrame:
    """Every model's accuracy on a cohort with known outcomes, one row per model.

    `data` is a frame, a path, or a list of them. The options are those of `icu-models validate`.
    `attrs["report"]` has the reading report and the verdict, and `attrs["analyses"]` everything
    else, subgroups and curves included. With `deaths_under`, `attrs["deaths"]` has a record of
    each death at a lower risk than that.

    >>> cohort = pd.DataFrame({"age": 70, "gcs": [15] * 20 + [5] * 10, "died": [0] * 25 + [1] * 5})
    >>> float(validate(cohort).set_index("model").loc["saps2_risk", "auroc"].round(2))
    0.9
    """
    # Imported late, so that scoring never pays for SciPy.
    from icu_models.mortality.validation.answers import in_words
    from icu_models.mortality.validation.cohort import put_to_use, validate_scored
    from icu_models.mortality.validation.deaths import unexpected_deaths
    from icu_models.mortality.validation.exclusions import Exclusion
    from icu_models.mortality.validation.summary import summary

    records = read(data, mapping=mapping, date_order=date_order, outcomes=outcomes)
    fitted = SiculaModel.load(_path(model))
    rules = [Exclusion.parse(rule) for rule in _listed(exclude)]
    validation = validate_scored(
        score_records(require_room_for_all(records), hours=hours, model=fitted),
        exclude=rules,
        by=_listed(by),
        keep_readmissions=keep_readmissions,
        risk=_listed(risk),
        lead=lead,
        units=units,
    )
    result = validation.result
    table = summary(result)
    used = put_to_use(_listed(risk), _listed(by), units, rules)
    table.attrs = {
        "report": [*records.report.lines(used), *in_words(result)],
        "analyses": result,
    }
    if deaths_under is not None:
        table.attrs["deaths"] = unexpected_deaths(validation, deaths_under).to_dict("records")
    return table


def _check_yield(data: Any, records: Records) -> bool:
    """Refuse data with no measurement, and say whether it must also yield a scored stay.

    A frame that was understood whole gets its rows back instead, each with its reason.
    """
    if isinstance(data, pd.DataFrame) and not records.report.unused_columns:
        return False
    require_measurements(records)
    return True


def _listed(texts: str | Sequence[str]) -> Sequence[str]:
    return [texts] if isinstance(texts, str) else texts


def _path(model: FilePath | None) -> Path | None:
    return None if model is None else Path(model)


def _with_report(table: pd.DataFrame, lines: list[str]) -> pd.DataFrame:
    table.attrs["report"] = lines
    return table
