import numpy as np
import pytest

from icu_models.clinical.series import Points, Series, Windows, places


@pytest.mark.parametrize("readings", [0, 5, 60, 400])
@pytest.mark.parametrize("includes_start", [False, True])
def test_windows_hold_the_readings_that_a_plain_count_finds(readings, includes_start):
    random = np.random.default_rng(readings)
    at = Points(random.integers(0, 4, readings), random.integers(-6, 100, readings) / 2)
    series = Series.ordered(at, np.ones(readings))
    stay, end = np.repeat(np.arange(4), 50), np.tile(np.arange(50.0), 4)
    for order in (np.arange(200), random.permutation(200)):
        windows = Windows(stay[order], end[order] - 3, end[order], includes_start)
        since = windows.end[:, None] - at.hours
        inside = (since >= 0) & (since < 3 + 0.1 * includes_start)
        expected = (inside & (windows.stay[:, None] == at.stay)).sum(axis=1)
        np.testing.assert_array_equal(series.count(windows), expected)


@pytest.mark.parametrize("side", ["left", "right"])
def test_many_points_are_placed_as_numpy_places_them_in_any_order(side):
    random = np.random.default_rng(0)
    keys, wanted = np.sort(random.integers(4000, size=6000)), random.integers(-9, 4009, 7000)
    for some in (wanted, np.sort(wanted)):
        np.testing.assert_array_equal(places(keys, some, side), np.searchsorted(keys, some, side))
