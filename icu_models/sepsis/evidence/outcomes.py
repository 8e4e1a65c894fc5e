"""Two tests that the paper does not make: does the score tell who will die, and is it steady?"""

import numpy as np

from icu_models.metrics.ranking import auroc, auroc_difference
from icu_models.sepsis.evidence.trial import Json, Trial, as_json
from icu_models.sepsis.training.sampling import smoothness_pairs

# The 2012 records end at hour 48, and many have no entry in their last hour.
HOURS = (24, 47)
FEWEST_OF_EACH_OUTCOME = 10
JITTER_STEPS = 20_000


def against_death(trial: Trial) -> list[Json]:
    """Each score's AUROC for hospital death at each of HOURS, in one stay of each patient."""
    cohort, grid, results = trial.cohort, trial.cohort.grid, []
    for hour in HOURS:
        present = np.flatnonzero((grid.hours == hour) & ~np.isnan(cohort.died[grid.stay]))
        rows = present[cohort.scorable[present]]
        rows = np.sort(rows[np.unique(cohort.patient[grid.stay[rows]], return_index=True)[1]])
        died = cohort.died[grid.stay[rows]] == 1
        if min(died.sum(), (~died).sum()) < FEWEST_OF_EACH_OUTCOME:
            continue
        scores = trial.every_score(rows)
        ours = scores["ldss"]
        results.append(
            trial.describe()
            | {
                "hour": hour,
                "patients": len(rows),
                "deaths": int(died.sum()),
                "unscored": int((~cohort.scorable[present]).sum()),
                "auroc": {name: as_json(auroc(died, one)) for name, one in scores.items()},
                "ldss_less": {
                    name: as_json(auroc_difference(died, ours, scores[name])[0])
                    for name in trial.rivals
                },
            }
        )
    return results


def jitter(trial: Trial, seed: int) -> Json:
    """Each score's mean absolute change in an hour, over its standard deviation."""
    cohort = trial.cohort
    steps = smoothness_pairs(
        cohort.grid, cohort.scorable, JITTER_STEPS, np.random.default_rng(seed)
    )
    rows, places = np.unique(steps, return_inverse=True)
    figures = {}
    for name, values in trial.every_score(rows).items():
        later, earlier = values[places.reshape(-1, 2).T]
        if len(later) and later.std():
            figures[name] = round(float(np.abs(later - earlier).mean() / later.std()), 4)
    return trial.describe() | {"jitter": figures}
