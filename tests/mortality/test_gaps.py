"""An unknown input is averaged over what it is in similar patients."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit

import icu_models
from icu_models.clinical.first_day import first_day
from icu_models.errors import Refusal
from icu_models.mortality.model.explain import explain
from icu_models.mortality.model.sicula import SiculaModel
from icu_models.mortality.training.bedside import BedsideLearner
from icu_models.mortality.training.design import DESIGN
from icu_models.mortality.training.libraries import library_for
from icu_models.mortality.training.similar import fit_gaps
from icu_models.readers.read import read
from tests.mortality.patients import FLAGS, MEASUREMENTS, NORMAL, random_patients, table_of
from tests.mortality.validation.made_up import made_up_cohort

RELEASED = Path(__file__).with_name("released") / "trained.icumodel"
REASSURING = {"norepinephrine": 0, "lactate": 1, "platelets": 250, "respiratory_rate": 16}
RISES = [np.full(20, 0.4)] * 3


def related_grades(count=20_000):
    """Three normal columns: the first two go together, and the third goes a little with both."""
    covariance = [[4, 2.4, 1.2], [2.4, 4, 1.2], [1.2, 1.2, 4]]
    return np.random.default_rng(0).multivariate_normal([10, 10, 10], covariance, count)


def gaps_of(graded):
    return fit_gaps(graded, RISES, np.zeros((1, 3)), [True] * 3)


@pytest.mark.parametrize("lacking", [[0], [0, 1], [1, 2]])
def test_the_risk_is_the_mean_risk_of_patients_who_are_alike_in_what_is_known(lacking):
    graded = related_grades(200_000)
    known = [column for column in range(3) if column not in lacking]
    gaps, risk = gaps_of(graded[:20_000]), expit(0.4 * graded.sum(axis=1) - 14)
    for grade in (8.5, 10, 12):
        alike = (np.abs(graded[:, known] - grade) < 0.3).all(axis=1)
        patient = np.where(np.isin(range(3), lacking), np.nan, grade)[None]
        margin = (0.4 * gaps.filled(patient).sum() - 14) * gaps.flattening(np.isnan(patient))
        assert expit(margin) == pytest.approx(risk[alike].mean(), rel=0.08)


def test_testing_only_the_sick_does_not_make_the_untested_look_sick():
    graded = related_grades()
    graded[graded[:, 1] < 11, 0] = np.nan
    assert np.nanmean(graded[:, 0]) > 11.3
    assert gaps_of(graded).filled(graded)[:, 0].mean() == pytest.approx(10, abs=0.3)


@pytest.mark.parametrize("model", [None, RELEASED])
def test_a_gap_lies_between_normal_and_the_worst_and_is_worse_in_a_sicker_patient(model):
    def margin(**values):
        return logit(SiculaModel.load(model).bedside_risk(table_of(**values))["sicula_risk"].item())

    assert margin(gcs=15) < margin(gcs=None) < margin(gcs=3)
    gaps, design = (getattr(SiculaModel.load(model).bedside, part) for part in ("gaps", "design"))
    place = design.columns["sicula_risk"].index("gcs_grade")
    breathing, ventilated = (
        gaps.filled(design.graded(design.given(table_of(gcs=None, ventilated=answer))))[0, place]
        for answer in ("no", "yes")
    )
    assert ventilated > breathing + 1


@pytest.mark.parametrize("model", [None, RELEASED])
@pytest.mark.parametrize("name", [*MEASUREMENTS, *FLAGS, "admission_type"])
def test_a_gap_widens_the_interval(model, name):
    patients = random_patients(30).assign(ventilated="yes", heart_rate=90, temperature=37.5)
    widths = []
    for value in (NORMAL[name], np.nan):
        scored = SiculaModel.load(model).bedside_risk(
            first_day(read(patients.assign(**{name: value})))
        )
        widths.append(logit(scored["sicula_high"]) - logit(scored["sicula_low"]))
    assert (widths[1] > widths[0]).all()


def test_each_further_gap_widens_the_interval():
    start = NORMAL | {"ventilated": "yes"}
    patients = [start | dict.fromkeys(MEASUREMENTS[:gaps]) for gaps in range(len(MEASUREMENTS))]
    scored = icu_models.score(pd.DataFrame(patients))
    assert (np.diff(logit(scored["sicula_high"]) - logit(scored["sicula_low"])) > 0).all()


def test_no_gas_is_a_gap_only_in_a_patient_who_may_be_ventilated(shipped):
    for ventilated, is_gap in (("no", False), ("yes", True), (None, True)):
        tables = [table_of(ventilated=ventilated, pao2_fio2=ratio) for ratio in (None, 450)]
        assert shipped.design.unknown(tables[0])["pao2_fio2"].item() == is_gap
        assert shipped.bedside_risk(tables[0]).equals(shipped.bedside_risk(tables[1])) != is_gap


@pytest.mark.parametrize("name", REASSURING)
def test_a_normal_result_is_no_worse_than_no_result(shipped, name):
    patients = random_patients(40).assign(age=30, gcs=15)
    untested, tested = (
        shipped.bedside_risk(first_day(read(rows)))["sicula_risk"]
        for rows in (patients, patients.assign(**{name: REASSURING[name]}))
    )
    assert (tested < untested)[untested < 0.5].all()


def test_one_drug_at_zero_says_that_there_is_no_vasopressor(shipped):
    for doses, is_gap in (({"norepinephrine": 0}, False), ({}, True)):
        table = table_of(dopamine=None, **doses)
        assert shipped.design.unknown(table)["norepinephrine_equivalent"].item() == is_gap


def test_the_paper_s_models_still_score_a_gap_as_normal():
    scored = icu_models.score(pd.DataFrame([NORMAL, NORMAL | {"gcs": None, "bun": None}]))
    assert scored[["sl1_risk", "sl2_risk", "saps2"]].nunique().eq(1).all()


def test_a_row_with_no_physiology_gets_published_scores_a_reason_and_no_fitted_risk(shipped):
    bare = {"age": 70, "admission_type": "medical", "ventilated": "yes"}
    scored = icu_models.score(pd.DataFrame([bare, bare | {"lactate": 2}]))
    fitted = scored[["sicula_risk", "sicula_low", "sicula_high", "sl1_risk", "sl2_risk"]]
    assert fitted.iloc[0].isna().all() and fitted.iloc[1].notna().all()
    assert scored["problem"].str.contains("No SICULA risk").tolist() == [True, False]
    assert scored["saps2_risk"].notna().all()
    with pytest.raises(Refusal, match="No SICULA risk"):
        explain(shipped, first_day(read(pd.DataFrame([bare]))))


@pytest.fixture(scope="module")
def local():
    """Trained on a cohort with no diagnoses, in which only those who died had a lactate."""
    cohort = made_up_cohort(1500).drop(columns="apache_diagnosis", errors="ignore")
    died = (cohort["died"] == "yes").to_numpy(float)
    values = DESIGN.given(first_day(read(cohort.assign(lactate=np.where(died, 1.0, np.nan)))))
    learner = BedsideLearner(library_for("sicula_risk"), folds=2, n_jobs=1)
    return learner.fit(DESIGN.graded(values), died), DESIGN.graded(values), died


def risk_of(learner, **values):
    return learner.predict_proba(DESIGN.graded(DESIGN.given(table_of(age=80, **values))))[0, 1]


def test_training_and_scoring_give_the_same_risks_and_the_right_number_of_deaths(local):
    learner, graded, died = local
    scored = expit(learner.to_bedside(graded, died, np.arange(len(died)), refits=2).margin(graded))
    np.testing.assert_allclose(scored, learner.predict_proba(graded)[:, 1], atol=1e-9)
    assert scored.sum() == pytest.approx(died.sum(), rel=0.03)


def test_that_a_test_was_ordered_is_never_learnt(local):
    assert risk_of(local[0], lactate=1) == pytest.approx(risk_of(local[0]), rel=0.02)


def test_a_cohort_without_diagnoses_takes_an_unknown_one_to_have_no_weight(local):
    mild, unknown, grave = (
        risk_of(local[0], apache_diagnosis=name) for name in ("drug overdose", None, "ICH/SDH/SAH")
    )
    assert 2 * mild < unknown < grave
    assert unknown == pytest.approx(risk_of(local[0], apache_diagnosis="infection"), rel=0.02)
