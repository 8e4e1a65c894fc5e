"""Fits every mortality model on a cohort, and packs them into one file."""

import hashlib
from dataclasses import replace
from typing import Any, cast

import numpy as np

from icu_models.learners.super_learner import SuperLearner
from icu_models.metrics.calibration import brier
from icu_models.metrics.ranking import auroc
from icu_models.mortality.model.design import BEDSIDE, FIRST_DAY_MODELS
from icu_models.mortality.model.header import DESIGN_VERSION, NOT_RECALIBRATED, population_of
from icu_models.mortality.model.sicula import KIND, SiculaModel
from icu_models.mortality.training.bedside import BedsideLearner, training_ranges
from icu_models.mortality.training.cohort import Cohort, fewest_of_an_outcome, is_trainable
from icu_models.mortality.training.design import DESIGN
from icu_models.mortality.training.libraries import library_for
from icu_models.predictors import ModelFile
from icu_models.progress import track

LOCAL_TITLE = "SICULA, trained locally"


def train(
    cohort: Cohort, *, folds: int = 10, title: str = LOCAL_TITLE, population: str = ""
) -> SiculaModel:
    """`title` begins the model's name, and a digest of the fit ends it."""
    fitted = fit_models(cohort, np.ones(len(cohort), bool), folds)
    predictors = {name: learner.to_predictor() for name, learner in fitted.items()}
    graded = cohort.designs[BEDSIDE].x
    bedside = cast(BedsideLearner, fitted[BEDSIDE]).to_bedside(graded, cohort.died, cohort.patients)
    predictors[BEDSIDE] = bedside.ensemble
    arrays = {
        "refit_covariance": bedside.refit_covariance,
        "ranges": training_ranges(DESIGN.given(cohort.table)),
        "trained": cohort.seen,
        "recalibrated": np.empty(0, np.int64),
    }
    file = ModelFile(KIND, {}, predictors, arrays)
    name = f"{title} ({hashlib.sha256(file.to_bytes()).hexdigest()[:6]})"
    header = {
        "design_version": DESIGN_VERSION,
        "design": DESIGN.description,
        "gaps": bedside.gaps.description,
        "name": name,
        "population": population or population_of(name, cohort.describe()),
        "cohort": cohort.digest,
        "seed": cohort.seed,
        "folds": fitted[BEDSIDE].folds,
        "data": cohort.describe(),
        "flow": cohort.flow,
        "models": [_describe(name, learner, cohort) for name, learner in fitted.items()],
        "recalibration": NOT_RECALIBRATED,
    }
    return SiculaModel(replace(file, header=header))


def fit_models(cohort: Cohort, stays: np.ndarray, folds: int) -> dict[str, SuperLearner]:
    """Each model's Super Learner, fitted on the chosen stays."""
    fitted = {}
    for name, design in track(cohort.designs.items(), "Fitting the mortality models"):
        rows = design.where(stays[design.stay])
        died, patients = cohort.died[rows.stay], cohort.patients[rows.stay]
        # The chosen stays may hold too few of the cohort's long records.
        if name in FIRST_DAY_MODELS or is_trainable(died, patients):
            possible = min(folds, fewest_of_an_outcome(died, patients))
            kind = BedsideLearner if name == BEDSIDE else SuperLearner
            learner = kind(library_for(name), folds=possible, random_state=cohort.seed)
            fitted[name] = learner.fit(rows.x, died, groups=patients)
    return fitted


def _describe(name: str, learner: SuperLearner, cohort: Cohort) -> dict[str, Any]:
    """The library, and the accuracy of the weighted out-of-fold predictions."""
    design = cohort.designs[name]
    weights = np.array(list(learner.weights_.values()))
    risk = (np.nan_to_num(learner.cv_predictions_) @ weights)[~design.copy]
    died = cohort.died[design.stay[~design.copy]]
    return {
        "model": name,
        "stays": len(died),
        "auroc": float(auroc(died, risk).value),
        "brier": float(brier(died, risk).value),
        "learners": learner.summary(),
    }
