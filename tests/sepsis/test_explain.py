import numpy as np
import pytest

from icu_models.sepsis.model.explain import explain, lapse_change
from icu_models.sepsis.model.severity import SeverityModel
from icu_models.sepsis.model.trends import around_treatment, before_onset, isolated
from tests.sepsis.made_up import points, scored, steady, timelines, ward


def explained(rows, hour, stay=0):
    return explain(SeverityModel.load(), timelines(rows), stay, hour)


@pytest.mark.parametrize(("stay", "hour"), [(1, 40), (2, 13), (3, 47)])
def test_drivers_add_up_to_the_score_and_changes_to_its_change(stay, hour):
    rows = ward(4)
    ldss, why = scored(rows).loc[stay, "ldss"], explained(rows, hour, stay)
    assert why.drivers["points"].sum() == pytest.approx(ldss[hour], abs=1e-5)
    assert why.changes["change"].sum() == pytest.approx(ldss[hour] - ldss[hour - 6], abs=1e-5)
    assert why.drivers["points"].is_monotonic_decreasing


def test_drivers_say_what_is_abnormal_and_how_fresh_it_is():
    rows = steady(range(9), systolic_bp=None, mean_arterial_pressure=50, lactate={3: 5})
    drivers = explained(rows, 8).drivers.set_index("variable")
    assert drivers.index[:2].tolist() == ["systolic_bp", "lactate"]
    lactate = drivers.loc["lactate", ["value", "age_hours", "status", "detail"]]
    assert lactate.tolist() == [5, 5, "carried forward", "over 2 mmol/L; high"]
    statuses = drivers.loc[["systolic_bp", "heart_rate", "wbc"], "status"]
    assert statuses.tolist() == ["estimated", "measured", "not measured"]


def test_a_fall_that_comes_only_from_a_lapse_is_labelled_so():
    rows = steady(range(31), lactate={1: 6})
    why = explained(rows, 30)
    assert why.changes["lapsed"].tolist() == [True]
    assert why.changes[["variable", "before", "cause"]].to_numpy().tolist() == [
        ["lactate", 6, "value lapsed"]
    ]
    lapses = lapse_change(SeverityModel.load(), timelines(rows), points(0, [20, 30]))
    assert lapses == pytest.approx([0, why.score - why.earlier_score])


def test_a_real_recovery_and_a_first_result_are_not_lapses():
    why = explained(steady(range(31), lactate={20: 6, 28: 1}, wbc={29: 20}), 30)
    assert not why.changes["lapsed"].any()
    causes = why.changes.set_index("variable")["cause"].to_dict()
    assert causes == {"lactate": "new reading", "wbc": "first reading"}


def test_a_gap_is_not_explained():
    rows = steady([0, 14], heart_rate=120)
    assert explained(rows, 8).drivers.empty
    assert np.isnan(explained(rows, 14).earlier_score)
    assert explained(rows, 14).changes.empty


def test_the_windows_before_onset_leave_out_its_hour():
    scores = np.repeat([9, 1, 2, 6, 99], [2, 6, 6, 6, 1])
    trend = before_onset(points(0, range(21)), scores, points(0, [20, 9, 5]))
    assert trend.loc[0].tolist() == [1, 2, 6, 4, 3]
    assert trend.loc[1:, ["delta1", "delta2"]].notna().to_numpy().tolist() == [
        [True, False],
        [False, False],
    ]


def test_treatment_reverses_a_rise_when_its_delta_is_negative():
    scores = np.array([0, 1, 2, 3, 4, 5, 6, 5, 4, 3, np.nan, 4, 0])
    trend = around_treatment(points(0, range(13)), scores, points(0, [6.7]))
    assert trend.loc[0].tolist() == [6, 3, 6, 4, 3, -2, -5]


def test_windows_never_reach_into_another_stay():
    grid = points(np.repeat([0, 1], 20), [*range(20), *range(20)])
    assert before_onset(grid, np.ones(40), points(1, [2])).isna().all(axis=None)


def test_a_bolus_is_isolated_with_no_other_within_five_hours():
    times = points(np.array([0, 0, 0, 1]), [1, 6, 11.5, 12])
    assert isolated(times).tolist() == [False, False, True, True]
