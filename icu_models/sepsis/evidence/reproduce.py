"""Train as `train ldss` does, and run the experiments on patients that the training never saw.

The result is JSON. An estimate is `{value, low, high}`, with a 95% interval over patients. A part
that the data cannot support has a `reason` in place of its figures.

    model, settings, stays   the model's name, its λs, and the stays in each part of the split
    death                    per trial and `hour`: `auroc` by score, and `ldss_less` each rival
    jitter                   per trial: `jitter` by score
    ordering                 per trial: `accuracy` by score, `ldss_less`, `by_stages`, `lacking`,
                             and the `distribution` of L-DSS by stage
    learning_curve           per number of `pairs`: an estimate, on the first trial
    hospitals                per `trained` and `tested` hospital: `accuracy` by score
    shock, bolus             per trial: `trends` by variant, `less_controls`, and the mean curve
                             of the `cases` and the `controls`

The trials are each source's held-out 40%, and then each source that was never trained on.
"""

from icu_models.clinical.boluses import boluses
from icu_models.sepsis.evidence.bolus import after_bolus
from icu_models.sepsis.evidence.ordering import between_hospitals, compare_scores, learning_curve
from icu_models.sepsis.evidence.outcomes import against_death, jitter
from icu_models.sepsis.evidence.shock import before_shock
from icu_models.sepsis.evidence.trial import Json, Trial
from icu_models.sepsis.model.severity import SeverityModel
from icu_models.sepsis.training.cohort import Cohort
from icu_models.sepsis.training.from_stages import Split, train_from_stages

CHALLENGE = "challenge-2019"
# What the shipped model learns from. Other data given beside the 2019 stays is only judged.
LEARNED_FROM = (CHALLENGE, "challenge-2012", "eicu", "mimic-iii")


def reproduce(stays: Cohort, seed: int = 0) -> Json:
    cohort, external = _training_and_external(stays)
    split = Split(cohort, seed)
    model = train_from_stages(split)
    plain = _plain_model(cohort, seed) if model.sees_support else None
    trials = [
        Trial(model, source, f"{source.label}, {how}", plain)
        for unseen, how in ((split.test, "held-out 40%"), (external, "never trained on"))
        if unseen
        for source in map(unseen.only, unseen.by_source())
    ]
    staged = [trial for trial in trials if trial.cohort.stageable.any()] or trials
    return {
        "model": model.name,
        "settings": model.header["settings"],
        "stays": model.header["stays"],
        "death": [result for trial in trials for result in against_death(trial)],
        "jitter": [jitter(trial, seed) for trial in trials],
        "ordering": [compare_scores(trial) for trial in staged],
        "learning_curve": learning_curve(split.lesson, staged[0]),
        "hospitals": between_hospitals(cohort, seed),
        "shock": [before_shock(trial, seed) for trial in staged],
        "bolus": [after_bolus(one, seed) for one in staged if len(boluses(one.cohort.chart))],
    }


def _training_and_external(cohort: Cohort) -> tuple[Cohort, Cohort | None]:
    learned = cohort.sources.isin(LEARNED_FROM).to_numpy()
    if learned.all() or not (cohort.sources == CHALLENGE).any():
        return cohort, None
    return cohort.only(learned), cohort.only(~learned)


def _plain_model(cohort: Cohort, seed: int) -> SeverityModel | None:
    """What `train ldss` makes of the 2019 stays alone, on the same split."""
    challenge = (cohort.sources == CHALLENGE).to_numpy()
    return train_from_stages(Split(cohort.only(challenge), seed)) if challenge.any() else None
