"""Pairs of made-up patients whom a clinician would tell apart at once, and the model should too."""

from collections.abc import Iterator, Sequence

import pandas as pd

from icu_models.clinical.first_day import first_day
from icu_models.mortality.model.inputs import INPUTS
from icu_models.mortality.plain_json import Json
from icu_models.mortality.training.bedside import BedsideLearner
from icu_models.mortality.training.design import DESIGN
from icu_models.readers.read import read

NORMAL = {name: one.normal or "no" for name, one in INPUTS.items()}
VENTILATED = NORMAL | {"age": 65, "ventilated": "yes"}
PATIENTS = {
    "otherwise normal": VENTILATED,
    "with PaO₂/FiO₂ 200, pulse 115, systolic 85, urea nitrogen 40 and 900 mL of urine": VENTILATED
    | {"pao2_fio2": 200, "heart_rate": 115, "systolic_bp": 85, "bun": 40, "urine_output": 900},
}
CONTRASTS: dict[str, tuple[Json, Json]] = {
    "Norepinephrine 1.0 and lactate 10, against none and 1": (
        {"norepinephrine": 1.0, "lactate": 10},
        {"norepinephrine": 0, "lactate": 1},
    ),
    "GCS 3: brain haemorrhage, against overdose": (
        {"gcs": 3, "apache_diagnosis": "ICH/SDH/SAH"},
        {"gcs": 3, "apache_diagnosis": "drug overdose"},
    ),
}


def contrasts(models: Sequence[BedsideLearner]) -> Iterator[Json]:
    """The mean risks of the outer folds' models, and the lowest ratio that any of them gives."""
    for label, pair in CONTRASTS.items():
        for patient, values in PATIENTS.items():
            table = first_day(read(pd.DataFrame([values | change for change in pair])))
            graded = DESIGN.graded(DESIGN.given(table))
            risks = pd.DataFrame([model.predict_proba(graded)[:, 1] for model in models])
            yield {
                "label": label,
                "patient": f"A ventilated 65-year-old, {patient}",
                "risks": risks.mean().tolist(),
                "least_ratio": (risks[0] / risks[1]).min(),
            }
