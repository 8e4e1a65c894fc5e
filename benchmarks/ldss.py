"""Fit L-DSS on 60,000 pairs, against LinearSVC on the same pair differences.

    python -m benchmarks.ldss [PATH...]

With timelines that can be staged, such as the PhysioNet 2019 stays, the pairs are real ones.
The default is the 2019 data that the tests use; without it, the pairs are simulated.
"""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.svm import LinearSVC

from benchmarks.measure import SHARED, call, compare, show
from icu_models.learners.ldss import LDSS
from icu_models.metrics.ordering import pair_accuracy
from icu_models.readers.read import read
from icu_models.sepsis.model.feature_table import FEATURES
from icu_models.sepsis.training.cohort import Cohort
from icu_models.sepsis.training.fitting import SMOOTHNESS_PAIRS, Lesson
from icu_models.sepsis.training.from_stages import TRAINING_PAIRS, VALIDATION_PAIRS, Split
from icu_models.sepsis.training.recipe import OWN
from icu_models.sepsis.training.sampling import stage_pairs

# LinearSVC's default C of 1 weighs each pair as this λO does.
LAMBDA_ORDER = TRAINING_PAIRS
LAMBDA_SMOOTH = LAMBDA_ORDER / 100


def simulated(rows: int = 200_000) -> Lesson:
    """Correlated, graded abnormalities, in four stages of a noisy hidden severity."""
    random = np.random.default_rng(0)
    signals = random.normal(size=(rows, len(FEATURES))) + 0.5 * random.normal(size=(rows, 1))
    features = signals.clip(0) / (1 + signals.clip(0))
    severity = features @ random.exponential(size=len(FEATURES)) + random.normal(0, 2, rows)
    stage = np.searchsorted(np.quantile(severity, [0.6, 0.9, 0.99]), severity)
    training = np.arange(rows) < rows // 2
    return Lesson(
        OWN,
        features,
        stay=np.arange(rows),
        means=np.zeros(len(FEATURES)),
        pairs=stage_pairs(np.where(training, stage, -1), TRAINING_PAIRS, random),
        steps=np.arange(SMOOTHNESS_PAIRS)[:, None] + [1, 0],
        checks=stage_pairs(np.where(training, -1, stage), VALIDATION_PAIRS, random),
    )


def main(paths: list[Path] | None = None) -> None:
    lesson = Split(Cohort.of(read(paths))).lesson if paths else simulated()
    # A classifier needs two classes, so every other pair is turned round.
    side = np.resize([1, -1], len(lesson.pairs))
    differences = np.subtract(*lesson.features[lesson.pairs.T]) * side[:, None]
    peer = partial(LinearSVC(fit_intercept=False).fit, differences, side)
    fits: dict[str, Callable[[], LDSS]] = {
        "Fit L-DSS, 60,000 pairs": partial(LDSS(LAMBDA_ORDER).fit, lesson.features, lesson.pairs),
        "The same with 80,000 smoothness pairs and no negative weight": partial(
            lesson.teach, LDSS(LAMBDA_ORDER, LAMBDA_SMOOTH, positive=True)
        ),
    }
    show(
        [
            compare(work, partial(call, fit), partial(call, peer), target=0.5, repeats=5)
            for work, fit in fits.items()
        ]
    )
    for work, fit in {"LinearSVC": peer, **fits}.items():
        accuracy = pair_accuracy(lesson.features @ fit().coef_.ravel(), lesson.checks)
        print(f"Held-out ordering accuracy {accuracy:.4f}: {work}")


if __name__ == "__main__":
    main([Path(path) for path in sys.argv[1:]] or list(SHARED.glob("data/challenge-2019")))
