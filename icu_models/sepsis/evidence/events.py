"""What experiments 2 and 3 share: matching controls, and summing up a trend."""

from collections.abc import Callable

import numpy as np

from icu_models.clinical.series import Points
from icu_models.metrics.estimate import Undefined
from icu_models.metrics.subjects import Tested, difference_test, mean_test, share
from icu_models.sepsis.evidence.trial import Json, Trial, as_json
from icu_models.sepsis.model.trends import hours_around

CONTROLS_PER_CASE = 5
# The mean trajectory of fewer patients would come close to showing one patient's.
FEWEST_IN_A_CURVE = 5


def matched(cases: int, eligible: Callable[[int], np.ndarray], owner: np.ndarray) -> np.ndarray:
    """Controls for each case in turn, up to five rounds, with no `owner` giving two.

    `eligible(case)` lists the candidates that suit a case, best first.
    """
    taken, chosen = np.zeros(owner.max(initial=0) + 1, bool), []
    suitable = [eligible(case) for case in range(cases)]
    for candidates in suitable * CONTROLS_PER_CASE:
        if len(free := candidates[~taken[owner[candidates]]]):
            chosen.append(free[0])
            taken[owner[free[0]]] = True
    return np.array(chosen, dtype=int)


def trend(values: np.ndarray, patients: np.ndarray, sign: int = 1) -> Json:
    """How often, and by how much, `values` go the way of `sign`, with a one-tailed t-test."""
    values, patients = _known(values, patients)
    counts = {"events": len(values), "patients": len(np.unique(patients))}
    try:
        expected = as_json(share(sign * values > 0, patients))
        return counts | {"share": expected} | _tested(mean_test(sign * values, patients), sign)
    except Undefined as reason:
        return counts | {"reason": str(reason)}


def contrast(
    cases: tuple[np.ndarray, np.ndarray], controls: tuple[np.ndarray, np.ndarray], sign: int = 1
) -> Json:
    """The cases' mean less the controls'. Each comes as values and patients."""
    ours, theirs = (_known(sign * values, patients) for values, patients in (cases, controls))
    try:
        return _tested(difference_test(*ours, *theirs), sign)
    except Undefined as reason:
        return {"reason": str(reason)}


def mean_trajectory(trial: Trial, events: Points, offsets: np.ndarray) -> list[Json]:
    """The mean L-DSS at each hour around the events."""
    around = hours_around(trial.cohort.grid, trial.scores["ldss"].to_numpy(), events, offsets)
    hours = (_known(column, trial.patients(events)) for column in around.T)
    return [
        {"hour": int(offset), **as_json(mean_test(values, patients).mean)}
        for offset, (values, patients) in zip(offsets, hours, strict=True)
        if len(np.unique(patients)) >= FEWEST_IN_A_CURVE
    ]


def _known(values: np.ndarray, patients: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    known = ~np.isnan(values)
    return values[known], patients[known]


def _tested(tested: Tested, sign: int) -> Json:
    value, *ends = sign * np.array(tested.mean)
    return {"mean": as_json(np.array([value, *sorted(ends)])), "p": float(f"{tested.p:.3g}")}
