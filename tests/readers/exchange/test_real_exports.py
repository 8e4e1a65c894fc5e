"""The MIMIC-IV demo in other formats, against the database itself."""

import numpy as np
import pandas as pd
import pytest

import icu_models
from icu_models.clinical.chart import Chart
from icu_models.clinical.first_day import first_day
from icu_models.clinical.series import Windows
from icu_models.readers.exchange import translation
from icu_models.readers.question import Question
from icu_models.readers.read import read
from icu_models.readers.sources.mimic_codes import LABORATORY
from icu_models.variables.codes import LOINC
from icu_models.variables.dictionary import DRUGS
from tools.exchange.clif import write_clif
from tools.exchange.fhir import write_fhir
from tools.exchange.source import Source

# Neither format says that a nurse checked a reading, so these dense ones count as a monitor's.
DENSELY_CHARTED = ["37093652"]


@pytest.fixture(scope="module")
def source(shared):
    return Source(shared / "data" / "mimic-iv-demo")


@pytest.fixture(scope="module")
def direct(shared):
    scores = icu_models.score(shared / "data" / "mimic-iv-demo", details=True)
    return scores.set_index("patient_id").drop(DENSELY_CHARTED)


def same_columns(direct, folder, pattern):
    ours = icu_models.score(folder, details=True).set_index("stay_id").loc[direct.index]
    columns = direct.filter(regex=pattern).columns
    pd.testing.assert_frame_equal(ours[columns], direct[columns], check_names=False)
    return columns


def test_written_as_fhir_it_gets_the_same_scores_and_risks(source, direct, tmp_path):
    write_fhir(source, tmp_path)
    assert len(same_columns(direct, tmp_path, r"_points$|^died$|(?<!extended)_risk$")) > 45


def test_written_as_clif_it_gets_the_same_points_in_any_batches(
    source, direct, tmp_path, monkeypatch
):
    monkeypatch.setattr(translation, "ENTRIES_PER_BATCH", 50_000)
    write_clif(source, tmp_path)
    held = r"^(?!.*(chronic|admission)).*_points$|^died$"
    assert len(same_columns(direct, tmp_path, held)) > 35


def test_the_published_fhir_export_has_the_databases_stays_drugs_and_urine(shared, source):
    records = read(shared / "data" / "fhir" / "mimic-iv-demo")
    order = pd.Index(records.stays["stay_id"]).get_indexer(source.stays["patient_id"])
    assert sorted(order) == list(range(140))
    facts = ["admitted_at", "discharged_at", "died", "sex", "readmission"]
    stays = records.stays.iloc[order].reset_index(drop=True)
    pd.testing.assert_frame_equal(stays[facts], source.stays[facts], check_dtype=False)
    # The database knows only the year of birth.
    assert (source.stays["age"] - stays["age"]).isin([0, 1]).all()

    # Milrinone is not read from the database.
    doses = [f"{drug}_max" for drug in DRUGS if drug != "other_inotrope"]
    ours, theirs = first_day(records).iloc[order], first_day(source.chart.timelines)
    np.testing.assert_allclose(ours[doses].fillna(0), theirs[doses].fillna(0), atol=1e-3)
    assert (theirs[doses] > 0).any(axis=1).sum() > 40

    def urine(chart, stay):
        return chart.series("urine_output").total(Windows(stay, stay * 0.0, stay * 0.0 + 23.99))

    np.testing.assert_allclose(urine(Chart(records), order), urine(source.chart, np.arange(140)))


def test_bundles_with_no_icu_are_asked_about_and_then_read(shared):
    folder = shared / "data" / "fhir" / "cms-hybrid"
    with pytest.raises(Question, match="Which is an ICU stay") as asked:
        read(folder)
    records = read(folder, mapping=asked.value.options["Encounter of class IMP"])
    (stay,) = np.flatnonzero(records.stays["stay_id"] == "ip-EXM844-case2-Encounter")
    values = {
        name: frame["value"][frame["stay"] == stay].tolist()
        for name, frame in records.observations.items()
    }
    assert values == {
        **{"heart_rate": [82, 72], "systolic_bp": [135, 120], "temperature": [38.5], "spo2": [94]},
        **{"creatinine": [1.2], "bicarbonate": [22], "sodium": [128], "hematocrit": [41]},
        **{"platelets": [250], "wbc": [4.3]},
    }
    assert records.stays["weight"][stay] == pytest.approx(169 * 0.45359237)


def test_loinc_codes_mean_what_mimics_dictionary_says(shared):
    items = pd.read_csv(
        shared / "data" / "mimic-iii-demo" / "D_LABITEMS.csv.gz", index_col="itemid"
    )
    theirs = {item: name for name, found in LABORATORY.items() for item in found}
    listed = items[items["loinc_code"].isin(LOINC.keys())]
    assert len(listed) > 30
    assert (listed["fluid"].str.lower() == "blood").all()
    for item, code in listed["loinc_code"].items():
        assert theirs.get(item, LOINC[code][0]) == LOINC[code][0]
