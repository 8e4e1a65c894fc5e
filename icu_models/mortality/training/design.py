"""The design that new models are trained on, and what SAPS II expects of its grades."""

import numpy as np

from icu_models.clinical.scores import saps2
from icu_models.mortality.model.design import BEDSIDE, Design, Grade
from icu_models.mortality.model.inputs import DESIGN_1

DESIGN = Design(DESIGN_1)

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
    LOG_ODDS_PER_POINT * np.diff(_points_at_knots(DESIGN.grades[name]))
    for name in DESIGN.columns[BEDSIDE]
]
"""For each column, the rise in log-odds that SAPS II expects from each knot to the next."""
