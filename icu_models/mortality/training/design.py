"""The design that new models are trained on, and what the published scores expect of its grades."""

import numpy as np

from icu_models.clinical.scores import saps2
from icu_models.mortality.model.design import BEDSIDE, Design, Grade
from icu_models.mortality.model.inputs import PAPER_DESIGN
from icu_models.mortality.training.optional import EXPECTED_RISES, with_optional_inputs

DESIGN = Design(with_optional_inputs(PAPER_DESIGN))

LOG_ODDS_PER_POINT = 0.0737  # the linear term of the published equation
# SAPS II gives hypothermia and alkalosis nothing; APACHE II gives their extremes this many points.
UNSCORED_SIDE_POINTS = 4
# SAPS II's last bands are open-ended, yet a potassium of 8 is worse than one of 5.5.
BEYOND_LAST_BAND_POINTS = 5
FLAG_POINTS = {
    "ventilated": saps2.BANDS["pao2_fio2"].scores[-1],
    **saps2.CHRONIC_DISEASE_POINTS,
    **{f"admission_type={kind}": points for kind, points in saps2.ADMISSION_POINTS.items()},
}


def _points_at_knots(grade: Grade) -> np.ndarray:
    if grade.column == "points":
        # Patients with such high totals are rare, and a cohort of long stays lacks those who died
        # early, so the prior keeps the risk rising there.
        return np.array(grade.knots)
    if grade.column in FLAG_POINTS:
        return np.array([0.0, FLAG_POINTS[grade.column]])
    one = next(one for one in DESIGN.inputs.values() if grade.column in one.columns)
    points = saps2.BANDS[one.name].points(np.array(grade.knots, dtype=float))
    if one.low and one.high:
        points[0] = 0  # SAPS II starts to score at the very edge of some normal ranges.
    if not points.any():
        return np.linspace(0, UNSCORED_SIDE_POINTS, len(points))
    if points[-1] == points[-2]:
        points[-1] += BEYOND_LAST_BAND_POINTS
    return points


PRIOR = [
    np.array(EXPECTED_RISES[name])
    if name in EXPECTED_RISES
    else LOG_ODDS_PER_POINT * np.diff(_points_at_knots(DESIGN.grades[name]))
    for name in DESIGN.columns[BEDSIDE]
]
"""For each column, the rise in log-odds that is expected from each knot to the next."""

# Few stays have a diagnosis, and those with the mildest hardly ever die, which tells a fit little.
LEAST_SHARES = np.repeat(
    [1 / 2 if name == "diagnostic_weight_grade" else 1 / 3 for name in DESIGN.columns[BEDSIDE]],
    DESIGN.steps,
)
"""For each step, the share of its expected rise that no amount of data removes."""
