"""A sepsis severity score, from hours compared by their stage of sepsis, and by outcome."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from icu_models.clinical.scores.sepsis_stage import STAGES, UNKNOWN
from icu_models.errors import Refusal
from icu_models.sepsis.model.severity import SCORES, SeverityModel
from icu_models.sepsis.training import fitting
from icu_models.sepsis.training.cohort import Cohort
from icu_models.sepsis.training.fitting import Lesson
from icu_models.sepsis.training.ordered_pairs import ordered_pairs
from icu_models.sepsis.training.recipe import FULL, FULL_TREES, PLAIN, Recipe
from icu_models.sepsis.training.sampling import Part, smoothness_pairs, split_patients

TRAINING = (Part.DEVELOPMENT, Part.VALIDATION)
TRAINING_PAIRS = 60_000
VALIDATION_PAIRS = 30_000
# More hours of a common stage would cost time and add nothing to a quartile or an accuracy.
HOURS_PER_STAGE = 50_000


@dataclass(frozen=True, eq=False)
class Split:
    """A cohort whose patients are divided into development, validation and test."""

    cohort: Cohort
    seed: int = 0

    @cached_property
    def part(self) -> np.ndarray:
        """Each stay's Part. A source is split in the same way whatever is given beside it."""
        part = np.empty(len(self.cohort.patient), int)
        for stays in self.cohort.by_source():
            random = np.random.default_rng(self.seed)
            part[stays] = split_patients(self.cohort.patient[stays], random)
        return part

    @cached_property
    def test(self) -> Cohort:
        return self.cohort.only(self.part == Part.TEST)

    def stage(self, *parts: Part) -> np.ndarray:
        """Each hour's stage, with the other parts' hours as UNKNOWN."""
        inside = np.isin(self.part, parts)[self.cohort.grid.stay]
        return np.where(inside, self.cohort.stage, UNKNOWN)

    @cached_property
    def lesson(self) -> Lesson:
        """To tune L-DSS by: the paper's plain recipe, unless drugs or deaths are recorded."""
        _require_sepsis(self.stage(Part.DEVELOPMENT), self.stage(Part.VALIDATION))
        full = self.cohort.records_drugs.any() or (self.cohort.died == 1).any()
        return self.lesson_of(FULL if full else PLAIN, Part.DEVELOPMENT)

    def lesson_of(self, recipe: Recipe, *parts: Part) -> Lesson:
        """From the patients of `parts`, checked on the validation patients unless it takes them."""
        cohort, random = self.cohort, np.random.default_rng([self.seed, 1])
        taught = np.isin(self.part, parts)
        pairs = ordered_pairs(cohort, recipe.mix, taught, TRAINING_PAIRS, random)
        # Equally many from each source, or the largest one's charting would set the smoothness.
        sources = cohort.by_source()
        each = fitting.SMOOTHNESS_PAIRS // len(sources)
        usable = (cohort.scorable & (taught & one)[cohort.grid.stay] for one in sources)
        steps = np.concatenate([smoothness_pairs(cohort.grid, u, each, random) for u in usable])
        judges = (self.part == Part.VALIDATION) & ~taught
        checks = ordered_pairs(cohort, recipe.mix, judges, VALIDATION_PAIRS, random)
        return Lesson.of(recipe, cohort.chart, cohort.grid, pairs, steps, checks)


def train_from_stages(split: Split) -> SeverityModel:
    """The test patients are not looked at."""
    lesson, cohort = split.lesson, split.cohort
    plain = lesson.recipe is PLAIN
    lessons = [lesson, lesson if plain else split.lesson_of(FULL_TREES, Part.DEVELOPMENT)]
    rankers = fitting.tuned_linear(lessons[:1]), fitting.tuned_trees(lessons[1:], fitting.TREES)
    if not plain:
        # Patients on vasopressors are too few to spare a third of them once the λs are chosen.
        lessons = [split.lesson_of(one.recipe, *TRAINING) for one in lessons]
    details = {
        "trained_on": cohort.label,
        "stays": {part.name.lower(): int((split.part == part).sum()) for part in Part},
    }
    sources = len(cohort.by_source())
    origin = f"{lesson.recipe.name}, {cohort.label if sources == 1 else f'{sources} data sets'}"
    model = fitting.fitted_model(lessons, *rankers, origin, details)
    ranges = _stage_ranges(model, cohort, split.stage(*TRAINING))
    return replace(model, header={**model.header, "stage_ranges": ranges})


def judged_hours(cohort: Cohort) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The rows of the grid to measure accuracy on, with their stages and patients."""
    rows = _staged_hours(cohort.stage)
    return rows, cohort.stage[rows], cohort.patient[cohort.grid.stay[rows]]


def _staged_hours(stage: np.ndarray) -> np.ndarray:
    """The rows with a known stage, in order, with a random sample of any very common stage."""
    random = np.random.default_rng(0)
    rows = (random.permutation(np.flatnonzero(stage == level)) for level in range(len(STAGES)))
    return np.sort(np.concatenate([some[:HOURS_PER_STAGE] for some in rows]))


def _stage_ranges(model: SeverityModel, cohort: Cohort, stage: np.ndarray) -> dict:
    """From the charts that record drugs if they have every stage: elsewhere shock is presumed."""
    charted = np.where(cohort.records_drugs[cohort.grid.stay], stage, UNKNOWN)
    rows = _staged_hours(charted if np.isin(stage[stage != UNKNOWN], charted).all() else stage)
    by_stage = model.scores(cohort.chart, cohort.grid.where(rows)).groupby(stage[rows])
    return {
        score: {
            STAGES[level]: values.quantile([0.25, 0.5, 0.75]).round(3).tolist()
            for level, values in by_stage[score]
        }
        for score in SCORES
    }


def _require_sepsis(development: np.ndarray, validation: np.ndarray) -> None:
    for stage in (development, validation):
        found = [STAGES[level] for level in np.unique(stage[stage != UNKNOWN])]
        if len(found) < 2 or development.max() < STAGES.index("severe_sepsis"):
            raise Refusal(
                "These stays have too few hours of severe sepsis or shock to learn from. Staging "
                "needs heart rate, respiratory rate, systolic pressure, temperature and an "
                "infection column. Add those or more stays, or give your own --comparisons."
            )
