"""Train by the paper's recipe, and run its experiments on patients that the training never saw.

The result is JSON. An estimate is `{value, low, high}`, with a 95% interval over patients. A part
that the data cannot support has a `reason` in place of its figures.

    model, settings, stays   the model's name, its λs, and the stays in each part of the split
    ordering                 per trial: `accuracy` by score, `ldss_less`, `by_stages`, `lacking`,
                             and the `distribution` of L-DSS by stage
    learning_curve           per number of `pairs`: an estimate, on the first trial
    hospitals                per `trained` and `tested` hospital: `accuracy` by score
    shock, bolus             per trial: `trends` by variant, `less_controls`, and the mean curve
                             of the `cases` and the `controls`

The trials are the held-out 40%, and then any other data given beside the PhysioNet 2019 stays.
"""

from icu_models.clinical.boluses import boluses
from icu_models.sepsis.evidence.bolus import after_bolus
from icu_models.sepsis.evidence.ordering import between_hospitals, compare_scores, learning_curve
from icu_models.sepsis.evidence.shock import before_shock
from icu_models.sepsis.evidence.trial import Json, Trial
from icu_models.sepsis.training.cohort import Cohort
from icu_models.sepsis.training.from_stages import Split, train_from_stages


def reproduce(stays: Cohort, seed: int = 0) -> Json:
    cohort, external = _training_and_external(stays)
    split = Split(cohort, seed)
    model = train_from_stages(split)
    trials = [Trial(model, split.test, f"{cohort.label}, held-out 40%")]
    if external:
        trials.append(Trial(model, external, f"{external.label}, never trained on"))
    return {
        "model": model.name,
        "settings": model.header["settings"],
        "stays": model.header["stays"],
        "ordering": [compare_scores(trial) for trial in trials],
        "learning_curve": learning_curve(split.lesson, trials[0]),
        "hospitals": between_hospitals(cohort, seed),
        "shock": [before_shock(trial, seed) for trial in trials],
        "bolus": [after_bolus(one, seed) for one in trials if len(boluses(one.cohort.chart))],
    }


def _training_and_external(cohort: Cohort) -> tuple[Cohort, Cohort | None]:
    challenge = (cohort.sources == "challenge-2019").to_numpy()
    if challenge.all() or not challenge.any():
        return cohort, None
    return cohort.only(challenge), cohort.only(~challenge)
