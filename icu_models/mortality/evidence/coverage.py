"""How often the bedside interval holds the true risk, in simulations where that risk is known."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from icu_models.learners.parallel import run_all
from icu_models.learners.tree_ensembles import Boosting
from icu_models.mortality.evidence.conditions import a_third_blanked
from icu_models.mortality.model.bedside import log_odds
from icu_models.mortality.model.design import BEDSIDE
from icu_models.mortality.model.inputs import Values
from icu_models.mortality.plain_json import Json
from icu_models.mortality.training.bedside import BedsideLearner
from icu_models.mortality.training.cohort import Cohort, fewest_of_an_outcome
from icu_models.mortality.training.design import DESIGN
from icu_models.mortality.training.libraries import library_for

REFITS = 50
FEWEST_SIMULATED = 5


@dataclass(frozen=True, eq=False)
class Trial:
    """Real patients' values, for which deaths are drawn afresh."""

    values: Values
    blanked: Values
    patients: np.ndarray
    folds: int

    def fit(self, died: np.ndarray, seed: int) -> BedsideLearner:
        model = BedsideLearner(library_for(BEDSIDE), self.folds, seed, n_jobs=1)
        return model.fit(DESIGN.graded(self.values), died, self.patients)

    def run(self, truth: np.ndarray, seed: int) -> np.ndarray | None:
        """(whole, blanked) by (log-odds, low, high) by stays; None if too few deaths are drawn."""
        died = (np.random.default_rng(seed).random(len(truth)) < truth).astype(float)
        if fewest_of_an_outcome(died, self.patients) < FEWEST_SIMULATED:
            return None
        graded = DESIGN.graded(self.values)
        bedside = self.fit(died, seed).to_bedside(graded, died, self.patients, REFITS)
        return np.array([bedside.bounds(given) for given in (self.values, self.blanked)])


def coverage_checks(cohort: Cohort, simulations: int, folds: int) -> Iterator[Json]:
    """Draw deaths from a known risk, fit the model and its interval on them, and count."""
    # Nobody knows what the data never measured, so the truth takes it as normal. Were it left
    # unknown, the interval would be wider for doubts that this truth does not have.
    given, thinned = map(DESIGN.given, (cohort.table, a_third_blanked(cohort.table, cohort.seed)))
    features = DESIGN.features(given)
    values = {name: features[name] for name in given}
    lost = {name: np.isnan(thinned[name]) & ~np.isnan(given[name]) for name in given}
    blanked = {name: np.where(lost[name], np.nan, values[name]) for name in given}
    trial = Trial(values, blanked, cohort.patients, folds)
    raw = cohort.designs["sl2_risk"].x
    alike = trial.fit(cohort.died, cohort.seed)
    unconstrained = Boosting(random_state=cohort.seed).fit(raw, cohort.died)
    truths = {
        "a model of the same kind": alike.predict_proba(DESIGN.graded(values))[:, 1],
        "unconstrained boosting": unconstrained.predict_proba(raw)[:, 1],
    }
    for kind, truth in truths.items():
        tasks = [(truth, cohort.seed + 1 + number) for number in range(simulations)]
        runs = [run for run in run_all(trial.run, tasks, "Simulating cohorts") if run is not None]
        if len(runs) > 1:
            yield from _checks(kind, np.array(runs), log_odds(truth))


def _checks(kind: str, runs: np.ndarray, truth: np.ndarray) -> Iterator[Json]:
    whole, with_gaps = runs[:, 0], runs[:, 1]
    mean_of_other_fits = (whole[:, 0].sum(axis=0) - whole[:, 0]) / (len(runs) - 1)
    targets = {
        "the fitted risk (its mean in the other draws)": (whole, mean_of_other_fits),
        "the true risk": (whole, truth),
        "the true risk, with a third of the variables blanked": (with_gaps, truth),
    }
    for name, (bounds, target) in targets.items():
        shares = ((bounds[:, 1] <= target) & (target <= bounds[:, 2])).mean(axis=1)
        yield {
            "label": f"Share of 95% intervals that hold {name}",
            "value": shares.mean(),
            "method": (
                f"Deaths drawn {len(runs)} times from {kind}, and the model and its interval "
                f"fitted to each draw. Draws ran from {shares.min():.3f} to {shares.max():.3f}."
            ),
        }
