"""The bedside model's design matrix: how far each input lies on each harmful side.

Every column is a grade that is 0 at the harmless end and rises by one from knot to knot, so a
model that never falls with a grade never falls as a value moves away from normal.
"""

from dataclasses import dataclass

import numpy as np

from icu_models.clinical.scores import saps2
from icu_models.mortality.model.inputs import ADMISSION_TYPES, INPUTS, Values, completed
from icu_models.variables.dictionary import VARIABLES

LOG_ODDS_PER_POINT = 0.0737  # the linear term of the published equation
# SAPS II gives hypothermia and alkalosis nothing; APACHE II gives their extremes this many points.
UNSCORED_SIDE_POINTS = 4
# SAPS II's last bands are open-ended, yet a potassium of 8 is worse than one of 5.5.
BEYOND_LAST_BAND_POINTS = 5


@dataclass(frozen=True, eq=False)
class Side:
    """One column of the design matrix."""

    name: str
    column: str
    knots: tuple[float, ...]
    points: np.ndarray
    """SAPS II's points at each knot."""
    only: float | None = None
    """For a choice: the grade is 1 at this value, and 0 at any other."""

    def grade(self, values: np.ndarray) -> np.ndarray:
        if self.only is not None:
            return (values == self.only).astype(float)
        sign = np.sign(self.knots[-1] - self.knots[0])
        return np.interp(sign * values, sign * np.array(self.knots), np.arange(len(self.knots)))


def _graded(name: str, *knots: float) -> Side:
    one = INPUTS[name]
    column = one.high if knots[-1] > knots[0] else one.low
    assert column is not None
    points = saps2.BANDS[name].points(np.array(knots, dtype=float))
    if one.low and one.high:
        points[0] = 0  # SAPS II starts to score at the very edge of some normal ranges.
    if not points.any():
        points = np.linspace(0, UNSCORED_SIDE_POINTS, len(knots))
    elif points[-1] == points[-2]:
        points[-1] += BEYOND_LAST_BAND_POINTS
    return Side(name, column, knots, points)


def _two_sided(name: str, below: tuple[float, ...], above: tuple[float, ...]) -> tuple[Side, Side]:
    """Flat across the normal range, so that no value inside it is a turning point."""
    normal_range = VARIABLES[name].normal_range
    assert normal_range is not None
    return _graded(name, normal_range[0], *below), _graded(name, normal_range[1], *above)


def _flag(name: str, points: float, only: float | None = None) -> Side:
    return Side(name, name, (0, 1), np.array([0.0, points]), only)


SIDES = (
    _graded("age", 16, 35, 50, 62, 70, 76, 82, 90, 100),
    *(
        _flag("admission_type", saps2.ADMISSION_POINTS[kind], ADMISSION_TYPES.index(kind))
        for kind in ("medical", "unscheduled_surgical")
    ),
    _graded("gcs", 15, 14, 12, 10, 8, 6, 4, 3),
    *_two_sided("heart_rate", (55, 45, 35, 20), (110, 125, 140, 165, 200)),
    *_two_sided("systolic_bp", (90, 80, 70, 60, 40), (180, 205, 250)),
    *_two_sided("temperature", (35.5, 35, 34, 32, 28), (38.5, 39.3, 40, 42)),
    _flag("ventilated", saps2.BANDS["pao2_fio2"].scores[-1]),
    _graded("pao2_fio2", 400, 300, 220, 150, 100, 70, 40),
    _graded("urine_output", 3000, 2000, 1500, 1100, 750, 500, 250, 0),
    _graded("bun", 7, 14, 20, 30, 45, 65, 95, 150),
    *_two_sided("wbc", (3, 1.5, 0.5, 0), (16, 22, 30, 50, 100)),
    *_two_sided("potassium", (3.2, 2.8, 2), (5.5, 6.5, 8)),
    *_two_sided("sodium", (130, 124, 110), (149, 155, 170)),
    *_two_sided("bicarbonate", (19, 16, 13, 9, 4), (32, 38, 50)),
    _graded("bilirubin", 0.7, 1.2, 2.5, 4.5, 8, 15, 35),
    *(_flag(name, points) for name, points in saps2.CHRONIC_DISEASE_POINTS.items()),
)
# The last column grades the SAPS II total. Patients with such totals are rare, and a
# cohort of long stays lacks those who died early, so the prior keeps the risk rising there.
TOTAL_KNOTS = np.array([85, 95, 105, 130, 163])

PRIOR = [
    *(LOG_ODDS_PER_POINT * np.diff(side.points) for side in SIDES),
    LOG_ODDS_PER_POINT * np.diff(TOTAL_KNOTS),
]
"""For each column, the rise in log-odds that SAPS II expects from each knot to the next."""
STEPS = [len(rises) for rises in PRIOR]


def grades(values: Values) -> np.ndarray:
    """A row per stay: a grade for each of SIDES, then one for the SAPS II total."""
    filled = completed(values)
    total = np.interp(_total_points(filled), TOTAL_KNOTS, np.arange(len(TOTAL_KNOTS)))
    return np.column_stack([*(side.grade(filled[side.column]) for side in SIDES), total])


def _total_points(filled: Values) -> np.ndarray:
    """From the model's own inputs, so that a gap counts as the normal value here too."""
    points = {
        name: np.max([bands.points(filled[column]) for column in INPUTS[name].columns], axis=0)
        for name, bands in saps2.BANDS.items()
    }
    points["pao2_fio2"] *= filled["ventilated"]
    diseases = [filled[name] * worth for name, worth in saps2.CHRONIC_DISEASE_POINTS.items()]
    by_type = np.array([saps2.ADMISSION_POINTS[kind] for kind in ADMISSION_TYPES])
    admission = by_type[filled["admission_type"].astype(int)]
    return sum(points.values()) + np.max(diseases, axis=0) + admission
