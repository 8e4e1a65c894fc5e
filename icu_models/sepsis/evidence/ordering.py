"""Experiment 1: does the score order the stages of sepsis?"""

from dataclasses import replace
from itertools import combinations

import numpy as np

from icu_models.clinical.scores.score import Score
from icu_models.clinical.scores.sepsis_stage import STAGES, UNKNOWN
from icu_models.errors import Refusal
from icu_models.metrics.estimate import Undefined
from icu_models.metrics.ordering import ordering_accuracy, ordering_difference
from icu_models.progress import listening, track
from icu_models.sepsis.evidence.trial import Json, Trial, as_json, rounded
from icu_models.sepsis.model.severity import SCORES
from icu_models.sepsis.model.signals import Signals
from icu_models.sepsis.training.cohort import Cohort
from icu_models.sepsis.training.fitting import Lesson, tuned_linear
from icu_models.sepsis.training.from_stages import Split, judged_hours, train_from_stages

PAIR_COUNTS = (120, 300, 600, 1_200, 3_000, 6_000, 12_000, 30_000, 60_000)
DRAWS = 5
DENSITY_BINS = 40


def compare_scores(trial: Trial) -> Json:
    """L-DSS, NL-DSS and their rivals on the same hours."""
    cohort = trial.cohort
    rows, stage, patient = judged_hours(cohort)
    if reason := _why_undefined(stage, patient):
        return trial.describe() | {"reason": reason}
    published = trial.published(rows)
    scores = trial.every_score(rows, published)
    return trial.describe() | {
        "accuracy": {k: as_json(ordering_accuracy(v, stage, patient)) for k, v in scores.items()},
        "ldss_less": {
            name: as_json(ordering_difference(scores["ldss"], scores[name], stage, patient))
            for name in trial.rivals
        },
        "by_stages": [
            {"lower": STAGES[low], "higher": STAGES[high]}
            | _accuracies(scores, stage, patient, np.isin(stage, [low, high]))
            for low, high in combinations(np.unique(stage), 2)
        ],
        "lacking": {name: _lacking(score) for name, score in published.items()},
        "staged_hours": int((cohort.staging.stage != UNKNOWN).sum()),
        "unscored_hours": int((cohort.staging.stage != cohort.stage).sum()),
        "distribution": _distribution(trial),
    }


def learning_curve(lesson: Lesson, trial: Trial) -> list[Json]:
    """L-DSS's accuracy by number of training pairs, as the mean of up to five separate draws."""
    rows, stage, patient = judged_hours(trial.cohort)
    if _why_undefined(stage, patient):
        return []
    signals = Signals(trial.cohort.chart, trial.cohort.grid.where(rows), lesson.recipe.table)
    features = signals.features(lesson.means)
    curve = []
    for count in track(PAIR_COUNTS, "Learning from fewer pairs"):
        starts = range(0, len(lesson.pairs) - count + 1, count)[:DRAWS]
        draws = [replace(lesson, pairs=lesson.pairs[start : start + count]) for start in starts]
        with listening(None):
            ranker = tuned_linear(draws[:1])
        weights = [draw.teach(ranker).coef_ for draw in draws]
        estimates = np.array([ordering_accuracy(features @ w, stage, patient) for w in weights])
        curve.append({"pairs": count, "draws": len(draws), **as_json(estimates.mean(axis=0))})
    return curve


def between_hospitals(cohort: Cohort, seed: int) -> list[Json]:
    """Each of the two largest hospitals' models, on each one's test patients."""
    hospital = cohort.timelines.stays.reindex(columns=["hospital"])["hospital"]
    names = sorted(hospital.value_counts().index[:2])
    if len(names) < 2:
        return []
    splits = {name: Split(cohort.only((hospital == name).to_numpy()), seed) for name in names}
    try:
        models = {name: train_from_stages(split) for name, split in splits.items()}
    except Refusal:
        return []  # a hospital with too little sepsis to learn from
    results = []
    for tested, split in splits.items():
        rows, stage, patient = judged_hours(split.test)
        if _why_undefined(stage, patient):
            continue
        for trained, model in models.items():
            scores = model.scores(split.test.chart, split.test.grid.where(rows))
            accuracy = {
                name: as_json(ordering_accuracy(scores[name].to_numpy(), stage, patient))
                for name in SCORES
            }
            results.append({"trained": str(trained), "tested": str(tested), "accuracy": accuracy})
    return results


def _why_undefined(stage: np.ndarray, patient: np.ndarray) -> str:
    try:
        ordering_accuracy(stage, stage, patient)
    except Undefined:
        return "Too few patients: it takes two stages, and two patients at each stage that occurs."
    return ""


def _accuracies(
    scores: dict[str, np.ndarray], stage: np.ndarray, patient: np.ndarray, chosen: np.ndarray
) -> Json:
    return {
        name: round(ordering_accuracy(values[chosen], stage[chosen], patient[chosen]).value, 4)
        for name, values in scores.items()
    }


def _lacking(score: Score) -> list[str]:
    """The components that the data never supplies."""
    return [part.label for part in score.components.values() if np.all(part.missing)]


def _distribution(trial: Trial) -> Json:
    score, cohort = trial.scores["ldss"].to_numpy(), trial.cohort
    edges = np.linspace(0, np.ceil(np.nanmax(score)), DENSITY_BINS + 1)
    stages = {}
    for level, name in enumerate(STAGES):
        if (hours := cohort.stage == level).any():
            stages[name] = {
                "hours": int(hours.sum()),
                "patients": len(np.unique(cohort.patient[cohort.grid.stay[hours]])),
                "quartiles": rounded(np.quantile(score[hours], [0.25, 0.5, 0.75])),
                "density": rounded(np.histogram(score[hours], edges, density=True)[0]),
            }
    return {"edges": rounded(edges), "stages": stages}
