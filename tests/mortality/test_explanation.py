import numpy as np
import pytest
from scipy.special import expit, logit

from icu_models.clinical.first_day import first_day
from icu_models.errors import Refusal
from icu_models.mortality.model.explain import balanced_ranks, explain, out_of_range, risk_curve
from icu_models.mortality.model.sicula import SiculaModel
from icu_models.readers.read import read
from tests.mortality.patients import random_patients, table_of

TABLE = first_day(read(random_patients(12, seed=2)))


def risk(model, **values):
    return model.bedside_risk(table_of(**values))["sicula_risk"].item()


@pytest.fixture(params=["as trained", "recalibrated"])
def model(request, shipped):
    return shipped if request.param == "as trained" else shipped.recalibrated(-0.7, 1.3, "Ward 9")


def test_contributions_lead_exactly_from_the_reference_patient_to_the_risk(model):
    reference = risk(model)
    for row, expected in model.bedside_risk(TABLE)["sicula_risk"].items():
        found = explain(model, TABLE.iloc[[row]])
        assert (found.reference_risk, found.risk) == (reference, expected)
        assert reference + found.contributions.sum() == pytest.approx(expected, abs=1e-14)


def test_two_abnormal_values_share_the_risk_as_shapley_would_and_the_rest_get_none(model):
    neither, both = risk(model), risk(model, gcs=6, age=80)
    coma, old = risk(model, gcs=6), risk(model, age=80)
    found = explain(model, table_of(gcs=6, age=80)).contributions
    assert found["gcs"] == pytest.approx((coma - neither + both - old) / 2)
    assert found["age"] == pytest.approx((old - neither + both - coma) / 2)
    assert (found.drop(["gcs", "age"]) == 0).all()


def test_an_unknown_input_is_named_and_a_reassuring_one_lowers_the_risk(model):
    patient = table_of(gcs=None, apache_diagnosis="drug overdose")
    found, unknown = explain(model, patient), model.design.unknown(patient).iloc[0]
    assert unknown["gcs"] and unknown["lactate"] and not unknown["sodium"]
    assert found.contributions["apache_diagnosis"] < 0 < found.contributions["gcs"]
    assert found.contributions["lactate"] == 0


@pytest.mark.parametrize("inputs", [2, 18, 19, 24])
def test_every_order_changes_each_input_once_and_favours_none(inputs):
    ranks = balanced_ranks(inputs)
    assert (np.sort(ranks, axis=1) == np.arange(inputs)).all()
    before = (ranks[:, :, None] < ranks[:, None, :]).sum(axis=0)
    assert (before == before.T).all()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("heart_rate", 133),
        ("urine_output", 410),
        ("admission_type", "medical"),
        ("lactate", 7.7),
        ("apache_diagnosis", "sepsis"),
    ],
)
def test_a_curve_passes_through_the_patient(model, name, value):
    curve = risk_curve(model, table_of(age=77, **{name: value}), name)
    assert curve.set_index("value")["risk"][value] == risk(model, age=77, **{name: value})
    assert curve["risk"].nunique() > 2


def test_a_patient_outside_the_training_data_is_told_so(shipped):
    assert out_of_range(shipped, table_of(age=85, gcs=3, sodium=None, ventilated="yes")) == []
    found = out_of_range(shipped, table_of(age=104, sodium=190, aids="yes"))
    assert [one.name for one in found] == ["age", "sodium", "aids"]
    assert "Sodium of 190 mmol/L is outside" in found[1].sentence
    assert "SAPS II" in found[2].sentence


def test_recalibration_moves_the_risk_and_its_interval_and_survives_saving(shipped):
    twice = shipped.recalibrated(0.5, 0.8, "North").recalibrated(-0.2, 1.5, "South")
    loaded = SiculaModel.load(twice.to_bytes())
    expected = expit(-0.2 + 1.5 * (0.5 + 0.8 * logit(shipped.bedside_risk(TABLE))))
    np.testing.assert_allclose(loaded.bedside_risk(TABLE), expected, atol=1e-8)
    assert loaded.name == f"{shipped.name}, recalibrated: North; South"
    assert "South" in loaded.population and "US ICUs" in shipped.population


@pytest.mark.parametrize("slope", [0, -1, np.nan])
def test_a_recalibration_that_would_reverse_the_risks_is_refused(shipped, slope):
    with pytest.raises(Refusal, match="positive slope"):
        shipped.recalibrated(0, slope, "Ward 9")
