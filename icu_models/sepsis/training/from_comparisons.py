"""A severity score for any disease, from a clinician's own comparisons."""

from dataclasses import dataclass, replace

import numpy as np
from sklearn.base import clone

from icu_models.clinical.series import Points
from icu_models.errors import Refusal
from icu_models.learners.ldss import LDSS
from icu_models.learners.nldss import NLDSS
from icu_models.metrics.estimate import Estimate, Undefined
from icu_models.metrics.ordering import pair_accuracy_interval
from icu_models.sepsis.model.severity import SeverityModel
from icu_models.sepsis.training import fitting
from icu_models.sepsis.training.cohort import Cohort
from icu_models.sepsis.training.fitting import Lesson
from icu_models.sepsis.training.recipe import OWN
from icu_models.sepsis.training.sampling import Part, smoothness_pairs, split_patients

FEWEST_COMPARISONS = 20
FEWEST_TO_JUDGE_BY = 10
# A clinician's comparisons are few, so one validation split would choose the λs by luck.
SPLITS = 5
ENOUGH_CHECKS = 5_000
# For when the comparisons involve too few patients to choose.
UNTUNED = {"lambda_order": 100, "lambda_smooth": 1}
# Negative weights are allowed only where the comparisons clearly call for them.
CLEAR_GAIN = 0.05


@dataclass(frozen=True, eq=False)
class Comparisons:
    """Row for row, `worse` is the more severe moment."""

    worse: Points
    better: Points

    def __len__(self) -> int:
        return len(self.worse)


def train_from_comparisons(
    cohort: Cohort, comparisons: Comparisons, seed: int = 0
) -> tuple[SeverityModel, dict[str, Estimate]]:
    """A fit on every comparison, and a trial fit's accuracy on a held-out 40% of patients."""
    if len(comparisons) < FEWEST_COMPARISONS:
        raise Refusal(
            f"Only {len(comparisons)} comparisons can be used, and it takes at least "
            f"{FEWEST_COMPARISONS}. Add more: the paper's smallest set was 120."
        )
    random = np.random.default_rng(seed)
    lesson, patient = _lesson(cohort, comparisons, random)
    origin = f"{len(comparisons):,} comparisons"
    model = fitting.fitted_model([lesson] * 2, *_tuned(lesson, patient, random), origin, {})
    return model, _held_out(lesson, patient, random)


def _lesson(
    cohort: Cohort, comparisons: Comparisons, random: np.random.Generator
) -> tuple[Lesson, np.ndarray]:
    """All the comparisons, and the patient of each row of features."""
    parts = (cohort.grid, comparisons.worse, comparisons.better)
    points = Points(*(np.concatenate([getattr(p, f) for p in parts]) for f in ("stay", "hours")))
    pairs = len(cohort.grid) + np.arange(2 * len(comparisons)).reshape(2, -1).T
    # The hours of the stays compared stand for the population with that disease.
    compared = np.isin(cohort.grid.stay, points.stay[pairs])
    usable = cohort.scorable & compared
    steps = smoothness_pairs(cohort.grid, usable, fitting.SMOOTHNESS_PAIRS, random)
    lesson = Lesson.of(OWN, cohort.chart, points, pairs, steps, pairs[:0])
    return lesson, cohort.patient[lesson.stay]


def _tuned(lesson: Lesson, patient: np.ndarray, random: np.random.Generator) -> tuple[LDSS, NLDSS]:
    folds = _folds(lesson, patient, random)
    if not folds:
        return clone(fitting.LINEAR).set_params(**UNTUNED), clone(fitting.TREES).set_params(
            **UNTUNED
        )
    bound, free = (
        fitting.tuned_linear(folds, clone(fitting.LINEAR).set_params(positive=positive))
        for positive in (True, False)
    )
    gain = fitting.validation_accuracy(free, folds) - fitting.validation_accuracy(bound, folds)
    linear = free if gain > CLEAR_GAIN else bound
    trees = clone(fitting.TREES).set_params(positive=linear.positive)
    return linear, fitting.tuned_trees(folds, trees)


def _folds(lesson: Lesson, patient: np.ndarray, random: np.random.Generator) -> list[Lesson]:
    """Repeated two-to-one splits of the patients compared; none if they give too few checks."""
    compared, folds = np.unique(patient[lesson.pairs]), []
    for _ in range(SPLITS):
        validation = random.permutation(compared)[: len(compared) // 3]
        fold = _apart(lesson, np.isin(patient, validation))
        if len(fold.pairs) and len(fold.checks):
            folds.append(fold)
        if sum(len(fold.checks) for fold in folds) >= ENOUGH_CHECKS:
            break
    return folds if sum(len(fold.checks) for fold in folds) >= FEWEST_TO_JUDGE_BY else []


def _held_out(
    lesson: Lesson, patient: np.ndarray, random: np.random.Generator
) -> dict[str, Estimate]:
    trial = _apart(lesson, split_patients(patient, random) == Part.TEST)
    if min(len(trial.pairs), len(trial.checks)) < FEWEST_TO_JUDGE_BY:
        return {}
    linear, trees = _tuned(trial, patient, random)
    scores = {
        "ldss": trial.teach(linear).predict(trial.features),
        "nldss": trial.teach(trees).predict(trial.features),
    }
    try:
        return {
            name: pair_accuracy_interval(values, trial.checks, patient)
            for name, values in scores.items()
        }
    except Undefined:
        return {}


def _apart(lesson: Lesson, held: np.ndarray) -> Lesson:
    """Learn without the `held` rows and check within them. A pair across the two is dropped."""
    return replace(
        lesson,
        pairs=lesson.pairs[~held[lesson.pairs].any(axis=1)],
        steps=lesson.steps[~held[lesson.steps].any(axis=1)],
        checks=lesson.pairs[held[lesson.pairs].all(axis=1)],
    )
