"""Funnel limits and the CUSUM, against R, PHStatsMethods and simulation."""

import json
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import mstats

from icu_models.metrics import counts, cusum
from tools.audit_rates import funnel_rates, made_up_risks, signal_rates

R = json.loads(Path(__file__).with_name("r_audit.json").read_text())
FINGERTIPS = json.loads(Path(__file__).with_name("fingertips.json").read_text())


@pytest.mark.parametrize("cohort", R["cohorts"])
def test_the_cusum_and_its_signals_are_those_of_surveillance(cohort):
    y, risk = np.array(cohort["y"]), np.array(cohort["risk"])
    for chart in cohort["charts"]:
        path, signals = cusum.cusum(cusum.weights(y, risk, chart["odds_ratio"]), chart["limit"])
        assert path == pytest.approx(chart["path"], abs=1e-6)
        assert [signal.end + 1 for signal in signals] == chart["signals"]


@pytest.mark.parametrize("chain", R["false_alarms"])
@pytest.mark.parametrize("series", [0, 1])
def test_a_simulated_limit_has_its_false_alarm_rate_by_surveillances_markov_chain(chain, series):
    risk = np.tile(chain["risks"], chain["rounds"][series])
    (limit,) = cusum.limits(risk, [chain["odds_ratio"]], 0.05)
    assert chain["limits"][0] < limit < chain["limits"][-1]
    rates = -np.log1p(-np.array(chain["chances"][series]))
    chance = -np.expm1(-np.exp(np.interp(limit, chain["limits"], np.log(rates))))
    assert chance == pytest.approx(0.05, abs=0.0125)


@pytest.mark.parametrize("units", R["units"])
def test_exact_intervals_limits_and_spread_agree_with_r(units):
    observed, expected = np.array(units["observed"]), np.array(units["expected"])
    intervals = [counts.exact_ratio(*unit)[1:] for unit in zip(observed, expected, strict=True)]
    limits = np.vstack([counts.funnel_limits(expected, coverage) for coverage in (0.95, 0.998)])
    assert np.array(intervals) == pytest.approx(np.array(units["interval"]), abs=1e-6)
    # Spiegelhalter's upper limits are one count lower, and never under zero.
    lowered = (limits - np.array([[0], [1], [0], [1]]) / expected).clip(0)
    assert lowered == pytest.approx(np.array(units["limits"]), abs=1e-6)
    assert counts.dispersion(observed, expected, trim=0).between == pytest.approx(units["between"])
    above, below = (np.array(units[side]) < 0.025 for side in ("p_above", "p_below"))
    assert counts.outside(observed, expected, limits[:2]).tolist() == (1 * above - below).tolist()


@pytest.mark.parametrize(("sigmas", "coverage"), [(2, 0.95), (3, 0.998)])
@pytest.mark.parametrize(("line", "side"), [(0, "lower"), (1, "upper")])
def test_the_funnel_is_that_of_englands_public_health_indicators(sigmas, coverage, line, side):
    expected, theirs = (
        np.array(FINGERTIPS["limits"][f"{side}_{sigmas}s_{name}"])
        for name in ("exp_events", "limit")
    )
    assert 100 * counts.funnel_limits(expected, coverage)[line] == pytest.approx(
        theirs, abs=0.01, rel=1e-4
    )


def test_the_units_outside_the_funnel_are_those_that_they_name():
    observed, expected, theirs = FINGERTIPS["units"].values()
    alert, alarm = (
        counts.outside(observed, expected, counts.funnel_limits(expected, coverage))
        for coverage in (0.95, 0.998)
    )
    words = ["Low (0.001)", "Low (0.025)", "Not significant", "High (0.025)", "High (0.001)"]
    assert [words[place] for place in alert + alarm + 2] == theirs and set(theirs) == set(words)


def test_widened_limits_are_spiegelhalters_where_counts_are_large():
    margin = 3.0902 * np.sqrt(1 / 5000 + 0.01)
    limits = counts.funnel_limits([5000], 0.998, between=0.01)[:, 0]
    assert limits == pytest.approx([1 - margin, 1 + margin], abs=0.005)


def test_one_wild_unit_among_many_does_not_widen_the_limits():
    observed = np.random.default_rng(0).poisson(50, 41)
    observed[0] = 200
    z = mstats.winsorize((observed - 50) / np.sqrt(50), (0.1, 0.1))
    assert counts.dispersion(observed, [50] * 41) == pytest.approx((np.mean(z**2), 0))
    assert counts.dispersion(observed, [50] * 41, trim=0).between > 0.1


def test_a_signal_starts_where_its_run_did():
    assert cusum.cusum(np.array([1, -2, -1, 2, -1, 3, 4.0]), 3.5)[1] == [(3, 5), (6, 6)]


@pytest.mark.parametrize("stays", [40, 1000])
def test_a_unit_that_performs_as_expected_signals_at_the_stated_rate(stays):
    worse, better = signal_rates(made_up_risks(stays), 1, units=2000)
    assert (worse, better) == pytest.approx((0.05, 0.05), abs=0.02)


def test_doubled_and_halved_odds_are_caught():
    risk = made_up_risks(1000)
    assert signal_rates(risk, 2, units=200)[0] > 0.95
    assert signal_rates(risk, 0.5, units=200)[1] > 0.95
    assert funnel_rates(risk, 2, units=500)[1] > 0.95


def test_the_funnel_never_signals_more_often_than_it_says():
    for stays in (10, 100, 1000):
        alert, alarm = funnel_rates(made_up_risks(stays), 1, units=5000)
        assert alert <= 0.05 and alarm <= 0.002
