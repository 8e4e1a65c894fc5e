"""`released/` holds two models that 0.1.0 trained on made-up stays, and the scores that it gave.

Never make them again. Two of the stays have no gaps; in the third every value lapses in turn.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from icu_models.errors import Refusal
from icu_models.predictors import ModelFile
from icu_models.readers.read import read
from icu_models.sepsis.model.explain import explain
from icu_models.sepsis.model.feature import read_features
from icu_models.sepsis.model.severity import SCORES, SHIPPED, SeverityModel
from icu_models.variables.dictionary import VARIABLES
from tests.sepsis.made_up import points, steady, timelines

RELEASED = Path(__file__).with_name("released")


def with_last_feature(row):
    file = ModelFile.load(RELEASED / "stages.icumodel")
    header = {**file.header, "features": [*file.header["features"][:-1], row]}
    arrays = {"means": np.zeros(43), "weights": 2 * np.eye(43)[-1]}
    return SeverityModel.load(replace(file, header=header, arrays=arrays).to_bytes())


@pytest.mark.parametrize("name", ["stages", "comparisons"])
def test_a_released_file_keeps_its_numbers_when_lapse_times_change(name, monkeypatch):
    stays, expected = read(RELEASED / "stays.csv"), pd.read_csv(RELEASED / "scores.csv")
    for key, variable in list(VARIABLES.items()):
        monkeypatch.setitem(VARIABLES, key, replace(variable, valid_hours=1))
    old = SeverityModel.load(RELEASED / f"{name}.icumodel")
    for model in (old, SeverityModel.load(old.to_bytes())):
        scores = model.scores(stays, points(expected["stay"], expected["hours"]))
        for score in SCORES:
            np.testing.assert_allclose(scores[score], expected[f"{name}_{score}"], atol=2e-6)
        assert not model.sees_support and not scores["ldss_support"].any()
        drivers = explain(model, stays, 1, 40).drivers
        at_40 = expected.query("stay == 1 and hours == 40")[f"{name}_ldss"].item()
        assert drivers["points"].sum() == pytest.approx(at_40, abs=1e-5)


def test_a_file_is_scored_and_explained_by_its_own_features():
    model = with_last_feature(["diastolic_bp", "wide open", 0, 40, "latest reading", 2])
    stay = timelines(steady(range(6), diastolic_bp={1: 40}))
    assert model.scores(stay, points(0, range(6)))["ldss"].tolist() == [0, 1, 1, 1, 0, 0]
    (driver,) = explain(model, stay, 0, 2).drivers.itertuples()
    assert (driver.variable, driver.detail, driver.points) == ("diastolic_bp", "wide open", 1)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("lactate", "form"),
        ([["lactate"], "high", 2, 4, "latest reading", 26], "words"),
        (["lactate", "x" * 101, 2, 4, "latest reading", 26], "words"),
        (["died", "high", 0, 1, "latest reading", 26], "cannot compute"),
        (["lactate", "high", 2, 4, "median", 26], "cannot compute"),
        (["age", "older", 65, 95, "mean over 6 h", None], "cannot compute"),
        (["lactate", "high", 2, 2, "latest reading", 26], "half-way"),
        (["lactate", "high", True, "4", "latest reading", 26], "half-way"),
        (["lactate", "high", 2, 10**400, "latest reading", 26], "half-way"),
        (["lactate", "high", 2, 4, "latest reading", 0], "valid hours"),
        (["diastolic_bp", "low", 60, 40, "latest reading"], "valid hours"),
        (["lactate", "high", 2, 4, "latest reading", 5], "different times"),
        (["lactate", "high", 2, 4, "latest reading", 26, 5], "different times"),
        (["diastolic_bp", "low", 60, 40, "latest reading", 4, -1], "fading"),
        (["ventilated", "on", 0, 1, "mean over 6 h", None], "cannot compute"),
        (["urine_rate", "low", 30, 10, "latest reading", None], "valid hours"),
        (["sirs_signs", "two or more", 1, 2, "mean over 6 h", None], "cannot compute"),
    ],
)
def test_a_faulty_feature_is_refused(row, message):
    with pytest.raises(Refusal, match=message):
        with_last_feature(row)


def test_a_file_that_counts_the_signs_of_sirs_must_read_each_of_them():
    rows = ModelFile.load(SHIPPED).header["features"]
    with pytest.raises(Refusal, match="lack a sign of SIRS"):
        read_features([row for row in rows if row[0] != "wbc"])
