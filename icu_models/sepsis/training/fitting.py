"""Choosing λO and λS as the paper does, and fitting both scores."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import Any, TypeVar

import numpy as np
from sklearn.base import clone

from icu_models.clinical.chart import Chart
from icu_models.clinical.series import Points
from icu_models.errors import Refusal
from icu_models.learners.ldss import LDSS
from icu_models.learners.nldss import NLDSS
from icu_models.learners.parallel import run_all
from icu_models.metrics.ordering import pair_accuracy
from icu_models.sepsis.model.severity import SeverityModel
from icu_models.sepsis.model.signals import Signals
from icu_models.sepsis.training.recipe import Recipe

SMOOTHNESS_PAIRS = 80_000
ORDER_WEIGHTS = (10, 30, 100, 300, 1_000, 3_000, 10_000)
LINEAR_SMOOTHNESS = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1)  # λS as a share of λO
TREE_SMOOTHNESS = (0.001, 0.003, 0.01, 0.1)
# Accuracies are never exactly equal; these differ by less than the paper's last printed digit.
TIE = 0.0005

# Every feature is an abnormality, so none may lower the score.
LINEAR = LDSS(positive=True)
TREES = NLDSS(positive=True, n_trees=120, learning_rate=0.15, column_share=0.5)

Ranker = TypeVar("Ranker", LDSS, NLDSS)


@dataclass(frozen=True, eq=False)
class Lesson:
    """Pairs of rows of `features`: to learn from, to keep smooth, and to judge a fit by."""

    recipe: Recipe
    features: np.ndarray
    stay: np.ndarray  # of each row
    means: np.ndarray
    pairs: np.ndarray
    steps: np.ndarray  # an hour apart
    checks: np.ndarray

    @classmethod
    def of(
        cls,
        recipe: Recipe,
        chart: Chart,
        points: Points,
        pairs: np.ndarray,
        steps: np.ndarray,
        checks: np.ndarray,
    ) -> "Lesson":
        """From pairs of rows of `points`. Only the rows that they name get features."""
        used, places = np.unique(np.concatenate([pairs, steps, checks]), return_inverse=True)
        means = np.array([feature.start for feature in recipe.table], float)
        if not recipe.missing_is_normal:
            # Smoothness pairs are a fair sample of the population's hours; ordered pairs are not.
            population = np.unique(steps if len(steps) else pairs)
            means = Signals(chart, points.where(population), recipe.table).population_means()
        features = np.ascontiguousarray(
            Signals(chart, points.where(used), recipe.table).features(means)
        )
        parts = np.split(places, np.cumsum([len(pairs), len(steps)]))
        return cls(recipe, features, points.stay[used], means, *parts)

    def teach(self, ranker: Ranker) -> Ranker:
        pupil = clone(ranker).set_params(floor=self.recipe.floors)
        return pupil.fit(self.features, self.pairs, self.steps)


def validation_accuracy(ranker: LDSS | NLDSS, lessons: Sequence[Lesson]) -> float:
    """The ordering accuracy over all the lessons' checks."""
    accuracies = [
        pair_accuracy(lesson.teach(ranker).predict(lesson.features), lesson.checks)
        for lesson in lessons
    ]
    return float(np.average(accuracies, weights=[len(lesson.checks) for lesson in lessons]))


def tuned_linear(lessons: Sequence[Lesson], ranker: LDSS = LINEAR) -> LDSS:
    """First the best λO with no smoothness, then the smoothest of the best λS."""
    recipe = lessons[0].recipe
    weights = [weight for weight in ORDER_WEIGHTS if weight <= recipe.most_order]
    shares = [share for share in LINEAR_SMOOTHNESS if share >= recipe.least_smoothness]
    rough = [_with(ranker, lambda_order=weight, lambda_smooth=0) for weight in weights]
    best = rough[int(np.argmax(_accuracies(rough, lessons, "Choosing λO")))]
    return _smoothest(best, shares, lessons)


def tuned_trees(lessons: Sequence[Lesson], ranker: NLDSS) -> NLDSS:
    return _smoothest(ranker, TREE_SMOOTHNESS, lessons)


def fitted_model(
    lessons: Sequence[Lesson], linear: LDSS, trees: NLDSS, origin: str, details: dict[str, Any]
) -> SeverityModel:
    """Fit each score to its lesson. The name holds `origin` and a digest that tells fits apart."""
    lesson, tree_lesson = lessons
    weights = lesson.teach(linear).coef_
    if not weights.round(6).any():
        raise Refusal(
            "No feature tells the worse moments from the better ones, so every score would be 0. "
            "Check that the comparisons agree, and that the chart has values that differ."
        )
    predictor = tree_lesson.teach(trees).to_predictor()
    nothing_abnormal = predictor.predict(np.zeros((1, len(weights))))[0]
    header = {
        "name": f"L-DSS {sha256(weights.round(4).tobytes()).hexdigest()[:6]} ({origin})",
        "pairs": len(lesson.pairs),
        "smoothness_pairs": len(lesson.steps),
        "settings": {"ldss": _settings(linear), "nldss": _settings(trees)},
        "learned_from": lesson.recipe.name,
        **details,
    }
    predictor = replace(predictor, intercept=-float(nothing_abnormal))
    return SeverityModel(
        header, lesson.recipe.table, lesson.means, weights, predictor, tree_lesson.recipe.floors
    )


def _settings(ranker: LDSS | NLDSS) -> dict[str, Any]:
    return {name: value for name, value in ranker.get_params().items() if name != "floor"}


def _smoothest(ranker: Ranker, shares: Sequence[float], lessons: Sequence[Lesson]) -> Ranker:
    smooth = [_with(ranker, lambda_smooth=share * ranker.lambda_order) for share in shares]
    accuracies = _accuracies(smooth, lessons, "Choosing λS")
    return smooth[np.flatnonzero(accuracies >= accuracies.max() - TIE)[-1]]


def _accuracies(rankers: Sequence[Ranker], lessons: Sequence[Lesson], label: str) -> np.ndarray:
    return np.array(run_all(validation_accuracy, [(one, lessons) for one in rankers], label))


def _with(ranker: Ranker, **settings: float) -> Ranker:
    return clone(ranker).set_params(**settings)
