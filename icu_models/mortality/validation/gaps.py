"""Which inputs a cohort lacks, and what that does to each model."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from icu_models.clinical.scores.caveats import missing_inputs
from icu_models.clinical.scores.registry import SCORES
from icu_models.clinical.scores.score import Component
from icu_models.display.text import listed
from icu_models.mortality.risks import label
from icu_models.mortality.scoring import Scored
from icu_models.variables.dictionary import VARIABLES
from icu_models.variables.variable import Kind

FLAGS = {name for name, variable in VARIABLES.items() if variable.kind is Kind.FLAG}
MEASURED = (Kind.MEASUREMENT, Kind.VOLUME)
# The share of stays without an input from which a model is said to lack it. Bilirubin and blood
# gases are rightly missing for well over half of a cohort.
OFTEN_MISSING, MOSTLY_MISSING = 0.5, 0.9
ON_INDICATION = ("bilirubin", "pao2_fio2", "aado2")
AVERAGING = ("sicula_risk",)
# Its variables are those of every model that is not named after another score.
PAPERS_SCORE = "saps2"


def missing_measurements(first_day: pd.DataFrame) -> pd.DataFrame:
    """Which of SAPS II's measurements each stay lacks."""
    taken, missing = SCORES[PAPERS_SCORE].variables, missing_inputs(first_day)
    return pd.DataFrame({n: missing[n] for n in taken if VARIABLES[n].kind in MEASURED})


def has_physiology(first_day: pd.DataFrame) -> bool:
    missing = missing_inputs(first_day)
    return any(not rows.all() for name, rows in missing.items() if VARIABLES[name].kind in MEASURED)


def completeness(first_day: pd.DataFrame, rows: np.ndarray) -> dict[str, float]:
    """The share of the stays in `rows` that have each input."""
    return {
        VARIABLES[name].label: float(1 - missing[rows].mean())
        for name, missing in missing_inputs(first_day).items()
    }


def lacking(scored: Scored, models: Iterable[str], rows: np.ndarray) -> dict[str, list[str]]:
    """For each model that lacks any, the inputs that most of the stays in `rows` are without."""
    absent = {
        key: [
            VARIABLES[part.readings[0].variable].label if SCORES[key].by_organ else part.label
            for part in score.components.values()
            if _lacks(part, rows)
        ]
        for key, score in scored.scores.items()
    }
    by_model = {name: absent.get(name.split("_")[0], absent[PAPERS_SCORE]) for name in models}
    return {name: inputs for name, inputs in by_model.items() if inputs}


def gap_cautions(lacks: dict[str, list[str]]) -> Iterator[str]:
    """One sentence for the models that lack the same inputs and treat gaps alike."""
    alike: dict[tuple[str, bool], list[str]] = {}
    for name, inputs in lacks.items():
        alike.setdefault((", ".join(inputs), name in AVERAGING), []).append(label(name))
    for (absent, averages), names in alike.items():
        effect = (
            "A gap is averaged over similar patients: expect worse ranking."
            if averages
            else "A gap counts as normal: expect worse ranking and too few predicted deaths."
        )
        yield f"Inputs of {listed(names)} that most stays lack: {absent}. {effect}"


def _lacks(part: Component, rows: np.ndarray) -> bool:
    name, share = part.readings[0].variable, part.missing[rows].mean()
    # A column of conditions is often filled in only where the answer is yes.
    if name in FLAGS:
        return share == 1
    return share >= (MOSTLY_MISSING if name in ON_INDICATION else OFTEN_MISSING)
