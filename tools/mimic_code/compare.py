"""Each component's points beside mimic-code's, with the cause of every difference."""

from pathlib import Path

import numpy as np
import pandas as pd

from icu_models.clinical.chart import Chart
from icu_models.clinical.first_day import first_day, opening_windows
from icu_models.clinical.scores.saps2 import saps2
from icu_models.clinical.scores.sepsis_stage import sirs_criteria
from icu_models.clinical.scores.sofa import sofa
from icu_models.clinical.worst import worst_values
from icu_models.readers.files import members
from icu_models.readers.sources import read_source
from icu_models.variables.records import Timelines
from tools.mimic_code.boluses import compare_boluses
from tools.mimic_code.conventions import SAME, UNEXPLAINED, circumstances, conventions
from tools.mimic_code.source import Source

SIRS = ("temperature", "heart_rate", "breathing", "wbc")
# Each of mimic-code's files, and the column of its total. The components follow it in our order.
PEER_FILES = {"SAPS II": "sapsii", "SOFA": "sofa", "SIRS": "sirs"}


def compare(demo: Path, peer: Path) -> pd.DataFrame:
    """`score`, `component`, `patient_id`, `ours`, `theirs` and `verdict` for each comparison."""
    timelines = read_source(members([demo]))
    assert isinstance(timelines, Timelines)
    chart = Chart(timelines)
    ids = timelines.stays["patient_id"]
    table = first_day(timelines).join(
        worst_values(chart, opening_windows(timelines, 24), ["paco2_min"])
    )
    source = Source(demo, ids)
    recomputed = [(c, parts, _points(t)) for c, parts, t in conventions(chart, table, source)]
    noticed = list(circumstances(chart, table, source))
    rows = []
    for score, ours in _points(table).items():
        given = _peer(peer, PEER_FILES[score]).set_index("icustay_id").loc[ids.astype(int)]
        theirs = given.iloc[:, -ours.shape[1] :].set_axis(ours.columns, axis=1)
        theirs = theirs.fillna(0).reset_index(drop=True)
        for component in ours:
            matches = {SAME: ours[component] == theirs[component]}
            for cause, parts, points in recomputed:
                if component in parts:
                    matches[cause] = points[score][component] == theirs[component]
            matches |= {cause: holds for cause, parts, holds in noticed if component in parts}
            verdict = np.select(list(matches.values()), list(matches), UNEXPLAINED)
            rows.append(_rows(score, component, ids, ours[component], theirs[component], verdict))
        totals = ours.sum(axis=1), given[PEER_FILES[score]].to_numpy()
        rows.append(_rows(score, "total", ids, *totals, _or(*totals, "see its components")))
    infected = chart.series("infection").value
    coded = _peer(peer, "sapsii").merge(_peer(peer, "angus"), on="hadm_id").set_index("icustay_id")
    coded = coded.loc[ids.astype(int), "infection"].to_numpy()
    rows.append(
        _rows("Infection", "codes", ids, infected, coded, _or(infected, coded, UNEXPLAINED))
    )
    rows.append(compare_boluses(chart, source, _peer(peer, "crystalloid_bolus")))
    return pd.concat(rows, ignore_index=True)


def _peer(folder: Path, name: str) -> pd.DataFrame:
    return pd.read_csv(folder / f"{name}.csv").rename(columns=str.lower)


def _points(table: pd.DataFrame) -> dict[str, pd.DataFrame]:
    return {"SAPS II": saps2(table).points, "SOFA": sofa(table).points, "SIRS": _sirs(table)}


def _sirs(table: pd.DataFrame) -> pd.DataFrame:
    """Whether each criterion was met at any time of the first day."""
    names = ("temperature", "heart_rate", "respiratory_rate", "wbc")
    met = [
        list(
            sirs_criteria(
                {name: table[f"{name}_{side}"].to_numpy() for name in names}
                | {"paco2": table["paco2_min"].to_numpy()}
            ).values()
        )
        for side in ("min", "max")
    ]
    return pd.DataFrame(np.any(met, axis=0).T.astype(int), columns=SIRS)


def _or(ours: pd.Series | np.ndarray, theirs: np.ndarray, otherwise: str) -> np.ndarray:
    return np.where(ours == theirs, SAME, otherwise)


def _rows(*columns: object) -> pd.DataFrame:
    names = ("score", "component", "patient_id", "ours", "theirs", "verdict")
    return pd.DataFrame(dict(zip(names, columns, strict=True)))
