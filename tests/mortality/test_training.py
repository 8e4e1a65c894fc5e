"""`train sicula` and `reproduce sicula`, on made-up cohorts."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import icu_models
from icu_models.cli.main import main
from icu_models.errors import Refusal
from icu_models.metrics.ranking import auroc
from icu_models.mortality.evidence.conditions import GAP_PATTERNS
from icu_models.mortality.evidence.held_out import HeldOut, outer_folds
from icu_models.mortality.model.card import model_card, shipped_evidence
from icu_models.mortality.model.sicula import SHIPPED, SiculaModel
from icu_models.mortality.training.cohort import Cohort
from icu_models.readers.read import read
from tests.mortality.patients import random_patients, timelines
from tests.mortality.validation.made_up import made_up_cohort

pytestmark = pytest.mark.usefixtures("small_libraries")
COHORT = made_up_cohort(500)


def run(command, frame, folder, out, *options):
    frame.to_csv(folder / "cohort.csv", index=False)
    words = [command, "sicula", folder / "cohort.csv", "--out", folder / out, "--jobs", 1]
    return main([str(word) for word in [*words, "--folds", 2, *options]])


@pytest.fixture(scope="module")
def trained(small_libraries, tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    assert run("train", COHORT, folder, "own.icumodel", "--seed", 7, "--name", "Ward 9") == 0
    return folder / "own.icumodel"


def test_a_trained_file_ranks_new_patients_and_names_itself(trained):
    new = made_up_cohort(800, seed=1)
    scored = icu_models.score(new, model=trained)
    assert auroc(new["died"] == "yes", scored["sicula_risk"]).value > 0.78
    assert scored["model"].str.startswith("Ward 9 (").all()
    assert "Ward 9" in SiculaModel.load(trained).population


def test_the_file_records_its_data_seed_library_weights_and_accuracy(trained):
    header, first = SiculaModel.load(trained).header, COHORT[COHORT["readmission"] == "no"]
    (data,) = header["data"]
    assert (data["stays"], data["deaths"]) == (len(first), (first["died"] == "yes").sum())
    assert header["seed"] == 7
    assert len(header["models"]) == 6
    for fit in header["models"]:
        assert sum(one["weight"] for one in fit["learners"]) == pytest.approx(1)
        assert 0.6 < fit["auroc"] < 0.95
    assert "made-up" not in json.dumps(header)


def test_the_same_seed_gives_the_same_file(trained, tmp_path):
    run("train", COHORT, tmp_path, "again.icumodel", "--seed", 7, "--name", "Ward 9")
    assert (tmp_path / "again.icumodel").read_bytes() == trained.read_bytes()


def test_training_stays_are_recognised_under_other_names_among_new_ones(trained):
    old = COHORT.query("readmission == 'no'").sample(60, random_state=0).assign(patient_id=None)
    mixed = pd.concat([old, made_up_cohort(300, seed=1)]).drop(columns="patient_id")
    found = SiculaModel.load(trained).trained_on(read(mixed))
    assert found[:60].mean() > 0.9 and not found[60:].any()


def test_strangers_with_few_values_are_not_taken_for_training_stays(shipped):
    strangers = pd.concat([pd.DataFrame({"age": range(16, 95)}), random_patients(200)])
    assert not shipped.trained_on(read(strangers)).any()


def test_a_model_trained_on_a_table_says_why_it_has_no_extended_risk(trained):
    scored = icu_models.score(timelines(), model=trained).iloc[0]
    assert np.isnan(scored["extended_risk"]) and "24-hour timelines" in scored["problem"]


def test_timelines_train_the_windows_that_they_cover(tmp_path):
    rows = timelines(160, hours=28, every=4)
    assert run("train", rows, tmp_path, "own.icumodel", "--population", "Leeds ICUs") == 0
    new, model = timelines(150, seed=1), tmp_path / "own.icumodel"
    assert SiculaModel.load(model).population == "Leeds ICUs"
    died = new.groupby("patient_id", sort=False)["died"].first() == "yes"
    assert auroc(died, icu_models.score(new, model=model)["extended_risk"]).value > 0.75
    assert icu_models.score(new, model=model, hours=48)["extended_risk"].isna().all()


@pytest.mark.parametrize(
    ("frame", "reason"),
    [
        (COHORT[:30], "Too few stays"),
        (COHORT.assign(died="no"), "Too few stays"),
        (COHORT.drop(columns="died"), "needs outcomes"),
    ],
)
def test_a_cohort_that_cannot_be_learnt_from_is_refused(frame, reason, tmp_path, capsys):
    assert run("train", frame, tmp_path, "own.icumodel") != 0
    assert reason in capsys.readouterr().err
    assert not (tmp_path / "own.icumodel").exists()


def test_the_test_split_is_left_out_unless_asked_for():
    records = read(COHORT.assign(readmission="no"))
    records.stays["challenge_set"] = np.where(records.stays.index < 200, "C", "A")
    assert Cohort.of(records).table["patient_id"].tolist() == COHORT["patient_id"][200:].tolist()
    assert len(Cohort.of(records, keep_test_split=True)) == len(COHORT)


def test_outer_folds_split_neither_a_patient_nor_a_hospital():
    records = read(COHORT.assign(readmission="no"))
    records.stays["hospital"] = (records.stays.index // 15).astype(str)
    records.stays["person"] = (records.stays.index // 2).astype(str)
    cohort = Cohort.of(records)
    fold = pd.Series(outer_folds(cohort, 4))
    assert fold.nunique() == 4
    for group in (cohort.patients, cohort.hospitals):
        assert fold.groupby(group).nunique().max() == 1


def test_held_out_risks_do_not_depend_on_the_held_out_outcomes():
    rows = timelines(160, hours=24, every=4)
    test = np.arange(160) < 40
    flipped = rows["died"].mask(rows.index < 40 * 7, rows["died"].map({"yes": "no", "no": "yes"}))
    risks = []
    for frame in (rows, rows.assign(died=flipped)):
        held_out = HeldOut(Cohort.of(read(frame)))
        held_out.hold_out(test, folds=2)
        risks.append(held_out.risks)
    assert "extended_24_risk" in risks[0] and risks[0][test].notna().all(axis=None)
    pd.testing.assert_frame_equal(*risks)


def test_reproduce_writes_aggregates_and_a_report(tmp_path):
    assert run("reproduce", COHORT, tmp_path, "out", "--outer-folds", 2, "--simulations", 2) == 0
    text, report = (
        (tmp_path / "out" / f"sicula-evidence.{ending}").read_text() for ending in ("json", "html")
    )
    assert "made-up-0" not in text + report
    evidence = json.loads(text)
    assert [study["key"] for study in evidence["studies"]] == ["cross_validation", "blanked"]
    models = evidence["studies"][0]["aggregate"]["models"]
    assert len(models) == 8 and {one["n"] for one in models.values()} == {
        evidence["data"][0]["stays"]
    }
    *learners, _, ensemble = evidence["learners"]["sicula_risk"]
    assert sum(one["weight"] for one in learners) == pytest.approx(1, abs=1e-5)
    assert ensemble["auroc"] == models["sicula_risk"]["auroc"]["value"]
    gaps = {row["condition"]: row for row in evidence["gaps"] if row["model"] == "sicula_risk"}
    assert all(0.85 < gaps[name]["observed_expected"]["value"] < 1.2 for name in GAP_PATTERNS)
    assert gaps["no GCS"]["auroc"]["value"] < models["sicula_risk"]["auroc"]["value"]
    coverage = [check["value"] for check in evidence["checks"] if "intervals" in check["label"]]
    assert len(coverage) == 6 and min(coverage[:3]) > 0.85


@pytest.mark.parametrize(
    "change",
    [{"design_version": 0}, {"name": 7}, {"data": [{}]}, {"recalibration": {"slope": "steep"}}],
)
def test_a_file_with_a_faulty_header_is_refused(trained, change):
    file = SiculaModel.load(trained).file
    with pytest.raises(Refusal, match="icu-models train sicula"):
        SiculaModel.load(replace(file, header={**file.header, **change}).to_bytes())


def test_a_card_shows_a_name_as_text_and_never_another_model_s_evidence(trained):
    model = SiculaModel.load(trained).recalibrated(0, 1, "`\n\n![a](b.png)")
    card = model_card(model, shipped_evidence())
    assert card.splitlines()[0].count("`") == 2 and "\n![" not in card
    assert "eICU" not in card and "slightly optimistic" in card


def test_the_shipped_evidence_belongs_to_the_shipped_model(shipped):
    assert shipped_evidence()["cohort"] == shipped.header["cohort"]
    assert sum(path.stat().st_size for path in SHIPPED.parent.iterdir()) < 25e6
