import pytest

from icu_models.sepsis.model.explain import explain, lapse_change
from icu_models.sepsis.model.severity import SeverityModel
from tests.sepsis.made_up import points, scored, steady, timelines


def explained(rows, hour):
    why = explain(SeverityModel.load(), timelines(rows), 0, hour)
    return (table.set_index("variable") for table in (why.drivers, why.changes))


@pytest.mark.parametrize(
    ("signs", "count"),
    [
        ({"heart_rate": 90, "respiratory_rate": 20, "temperature": 38, "wbc": 12}, 0),
        ({"respiratory_rate": 30, "paco2": 25}, 1),
        ({"heart_rate": 91, "paco2": 31}, 2),
        ({"heart_rate": 91, "respiratory_rate": 21}, 2),
        ({"temperature": 35.9, "wbc": 3.9}, 2),
        ({"temperature": 38.1, "heart_rate": 91, "wbc": 12.1}, 3),
        ({"temperature": 39, "heart_rate": 120, "respiratory_rate": 30, "wbc": 20}, 4),
    ],
)
def test_any_two_signs_count_and_one_does_not(signs, count):
    drivers, _ = explained(steady(range(3), **signs), 2)
    assert drivers.loc["sirs_signs", "text"] == f"{count} of 4"
    assert (drivers.loc["sirs_signs", "points"] > 0.2) == (count >= 2)


def test_an_old_sign_fades_and_is_labelled_so():
    rows = steady(range(90), heart_rate=100, wbc={0: 15})
    assert -0.03 < scored(rows)["ldss"].diff().min() < 0
    drivers, changes = explained(rows, 40)
    assert drivers.loc["sirs_signs", "status"] == "partly from old values"
    assert changes["lapsed"].to_dict() == {"sirs_signs": True, "wbc": True}
    lapse = lapse_change(SeverityModel.load(), timelines(rows), points(0, [40]))
    assert lapse == pytest.approx([changes["change"].sum()], abs=1e-5)


def test_an_old_sign_takes_nothing_from_two_current_ones():
    drivers, changes = explained(
        steady(range(41), heart_rate=100, respiratory_rate=24, wbc={0: 15}), 40
    )
    assert drivers.loc["sirs_signs", "status"] == "measured"
    assert "sirs_signs" not in changes.index


def test_a_new_sign_beside_an_old_one_is_no_lapse():
    pulse = {hour: 72 if hour < 38 else 100 for hour in range(41)}
    _, changes = explained(steady(range(41), heart_rate=pulse, wbc={0: 15}), 40)
    told = changes.loc["sirs_signs", ["before_text", "after_text", "cause"]]
    assert told.tolist() == ["1 of 4", "2 of 4", "new reading"]
