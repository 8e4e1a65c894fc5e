"""Which measurements can bear on a first-day score. The later ones need not be read."""

import numpy as np

from icu_models.clinical.vitals import FEED_MINUTES, FEED_READINGS

PAST_THE_FIRST_DAY = 24.5  # hours
_BLOCK = 1 << 16
_HOURS_APART = 2.0**15  # more than any stay spans


def bears_on_first_day(stay: np.ndarray, hours: np.ndarray, variable: np.ndarray) -> np.ndarray:
    """Whether each entry may. `stay` and `variable` are numbers from 0, and NaN is no time.

    A stay keeps half an hour of its later entries, which show that its record goes on. It keeps
    them all if it may hold a monitor's feed, since that changes how its first day is read.
    """
    later = np.full(stay.max(initial=0) + 1, np.inf)
    for block in _blocks(len(stay)):
        late = hours[block] > PAST_THE_FIRST_DAY
        np.minimum.at(later, stay[block][late], hours[block][late])
    later[_may_hold_a_feed(stay, hours, variable)] = np.inf
    return hours <= (later + 0.5)[stay]


def _may_hold_a_feed(stay: np.ndarray, hours: np.ndarray, variable: np.ndarray) -> np.ndarray:
    """The stays in which some variable has as long a run of close entries as a feed."""
    span, steps = (int(variable.max(initial=0)) + 1) * _HOURS_APART, FEED_READINGS - 1
    place, found = np.empty(len(stay)), [np.empty(0)]
    for block in _blocks(len(stay)):
        place[block] = stay[block] * span + (variable[block] + 0.5) * _HOURS_APART + hours[block]
    place.sort()
    for block in _blocks(len(stay)):
        places = place[block.start : block.stop + steps]
        breaks = np.cumsum(~(np.diff(places, prepend=0) <= (FEED_MINUTES * 60 + 1) / 3600))
        found.append(places[steps:][breaks[steps:] == breaks[:-steps]])
    return (np.concatenate(found) // span).astype(int)


def _blocks(count: int) -> list[slice]:
    """Sums on millions of entries at once spend most of their time in taking memory."""
    return [slice(start, start + _BLOCK) for start in range(0, count, _BLOCK)]
