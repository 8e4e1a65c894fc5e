"""Which measurements can bear on a first-day score. The later ones need not be read."""

import numpy as np

from icu_models.clinical.vitals import FEED_MINUTES, FEED_READINGS

PAST_THE_FIRST_DAY = 26  # hours
_HOURS_APART = 2.0**15  # more than any stay spans


def bears_on_first_day(stay: np.ndarray, hours: np.ndarray, variable: np.ndarray) -> np.ndarray:
    """For each entry, whether it may. `stay` and `variable` are numbers from 0.

    A stay keeps an hour of its later entries, which show that its record goes on. It keeps them
    all if it may hold a monitor's feed, since that changes how its first day is read.
    """
    later = np.full(stay.max(initial=0) + 1, np.inf)
    np.minimum.at(later, stay, np.where(hours > PAST_THE_FIRST_DAY, hours, np.inf))
    variables, steps = int(variable.max(initial=0)) + 1, FEED_READINGS - 1
    place = np.sort((stay * variables + variable + 0.5) * _HOURS_APART + hours)
    crowded = place[steps:] - place[:-steps] <= steps * (FEED_MINUTES * 60 + 1) / 3600
    later[(place[steps:][crowded] // _HOURS_APART // variables).astype(int)] = np.inf
    return hours <= later[stay] + 1
