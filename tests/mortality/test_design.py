"""Model files describe their own inputs, and those of the first release keep their numbers."""

from copy import deepcopy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import icu_models
from icu_models.cli.main import main
from icu_models.errors import Refusal
from icu_models.mortality.model.explain import explain, risk_curve
from icu_models.mortality.model.inputs import INPUTS
from icu_models.mortality.model.sicula import SiculaModel
from icu_models.predictors import Ensemble, Linear
from icu_models.readers.read import read
from icu_models.variables.dictionary import VARIABLES
from tests.mortality.patients import MEASUREMENTS, table_of
from tests.mortality.validation.made_up import made_up_cohort

# Saved by release e899a8e from made-up stays, with the risks that it gave. Never to be rewritten.
RELEASED = Path(__file__).with_name("released")
PATIENTS = RELEASED / "patients.csv"
FILE = SiculaModel.load(RELEASED / "trained.icumodel").file


def edited(change, gaps=None, **parts):
    header = deepcopy(FILE.header)
    header["gaps"] = gaps or header["gaps"]
    change(header["design"])
    return replace(FILE, header=header, **parts).to_bytes()


@pytest.mark.parametrize("name", ["trained", "recalibrated"])
def test_a_released_file_gives_its_numbers_as_it_is_and_saved_again(name, tmp_path):
    path, again = RELEASED / f"{name}.icumodel", tmp_path / "again.icumodel"
    again.write_bytes(SiculaModel.load(path).to_bytes())
    expected = pd.read_csv(RELEASED / f"{name}.csv")
    for model in (path, again):
        scored = icu_models.score(PATIENTS, model=model)
        scored["extended_48_risk"] = icu_models.score(PATIENTS, model=model, hours=48).extended_risk
        np.testing.assert_allclose(scored[expected.columns], expected, atol=1e-9, equal_nan=False)


def test_a_released_file_still_knows_the_stays_that_it_was_recalibrated_on():
    model = SiculaModel.load(RELEASED / "recalibrated.icumodel")
    assert model.recalibrated_on(read(PATIENTS)).all()


def test_a_released_file_names_its_population():
    assert SiculaModel(FILE).population == f"the ICUs that trained {FILE.header['name']}"
    recalibrated = SiculaModel.load(RELEASED / "recalibrated.icumodel")
    assert recalibrated.header["recalibration"]["notes"][-1] in recalibrated.population


def test_the_form_shows_the_normal_values_that_are_scored():
    assert all(INPUTS[name].normal == VARIABLES[name].normal for name in MEASUREMENTS)


def test_a_file_with_another_input_is_scored_and_explained_by_the_same_code():
    def lactate_alone(design):
        lactate = {"name": "lactate", "normal": 1, "low": None, "high": "lactate_max"}
        design["inputs"].append(lactate | {"choices": [], "optional": True, "only_if": None})
        design["grades"] = [{"name": "high", "column": "lactate_max", "knots": [2, 4, 10]}]
        design["matrices"] = [{"models": ["sicula_risk"], "columns": ["high"]}]

    line = replace(Linear.on_columns([1.0]), intercept=-3.0, link="logit")
    arrays = dict(FILE.arrays) | {
        "refit_covariance": np.eye(3) / 100,
        "ranges": np.zeros((19, 2)),
    }
    predictors = {"sicula_risk": Ensemble((line,), np.ones(1))}
    similar = {"effects": [0, 1, 2], "mean": 1, "weights": [0], "residual_variance": 1}
    gaps = {"grades": [similar | {"share_above": 0.5, "flattens": True}], "usual_variance": 0}
    model = SiculaModel.load(edited(lactate_alone, gaps, predictors=predictors, arrays=arrays))
    patient = table_of(lactate=7)
    risk, low, high = model.bedside_risk(patient).iloc[0]
    assert low < risk == pytest.approx(1 / (1 + np.exp(3 - 1.5))) and risk < high
    without = model.bedside_risk(table_of())["sicula_risk"].item()
    assert without == pytest.approx((expit(-3) + expit(-1)) / 2, abs=0.01)
    assert explain(model, patient).contributions["lactate"] == pytest.approx(risk - without)
    assert risk_curve(model, patient, "lactate").set_index("value")["risk"][7] == risk


def test_a_comparator_that_a_file_lacks_is_an_empty_column(tmp_path, capsys):
    model, cohort = tmp_path / "bare.icumodel", tmp_path / "cohort.csv"
    only = {"sicula_risk": FILE.predictors["sicula_risk"]}
    model.write_bytes(replace(FILE, predictors=only).to_bytes())
    scored = icu_models.score(PATIENTS, model=model)
    assert scored[["sl1_risk", "sl2_risk", "sofa_risk"]].isna().all(axis=None)
    assert scored["sicula_risk"].notna().all()
    made_up_cohort(400).to_csv(cohort, index=False)
    assert main(["validate", str(cohort), "--model", str(model)]) == 0
    assert "SICULA" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("part", "fault"),
    [
        ("inputs", {"name": "shoe_size"}),
        ("inputs", {"name": "gcs"}),
        ("inputs", {"normal": "40"}),
        ("inputs", {"high": "nowhere"}),
        ("inputs", {"high": None}),
        ("inputs", {"extra": 1}),
        ("inputs", {"only_if": "nowhere"}),
        ("points", {"cuts": [60, 40, 70, 75, 80]}),
        ("points", {"points": [0]}),
        ("points", {"only_if": "nowhere"}),
        ("grades", {"knots": [16, 50, 35, 62, 70, 76, 82, 90, 100]}),
        ("grades", {"knots": [16, 100]}),
        ("grades", {"column": "nowhere"}),
        ("readings", {"width": 0}),
        ("readings", {"summary": "last"}),
        ("readings", {"summary": ["course"]}),
        ("matrices", {"columns": ["sofa", "saps2"]}),
        ("matrices", {"columns": ["heart_rate_mean"]}),
        ("matrices", {"models": []}),
    ],
)
def test_a_faulty_description_is_refused_on_loading(part, fault):
    with pytest.raises(Refusal):
        SiculaModel.load(edited(lambda design: design[part][0].update(fault)))


@pytest.mark.parametrize(
    "fault",
    [
        {"weights": [-1.0] * 27},
        {"weights": [0.0]},
        {"effects": [0.0] * 9},
        {"effects": [0.0, 1.0]},
        {"residual_variance": -1},
        {"share_above": 2},
        {"mean": None},
    ],
)
def test_a_faulty_description_of_similar_patients_is_refused_on_loading(fault):
    gaps = deepcopy(FILE.header["gaps"])
    gaps["grades"][0] |= fault
    with pytest.raises(Refusal):
        SiculaModel.load(edited(lambda design: None, gaps))
