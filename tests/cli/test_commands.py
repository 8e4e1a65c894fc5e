"""`score` and `trajectory` as a script sees them."""

import io
import subprocess
import sys
from functools import partial

import pandas as pd
import pytest

import icu_models
from icu_models.cli import output
from icu_models.cli.main import main
from icu_models.display.export import to_csv, to_excel, write_excel

ADMISSIONS = """patient_id,age,admission_type,heart_rate,gcs,temperature,ward
007,72,medical,125,9,37,East
007,72,medical,80,15,98.9,West
child,12,medical,80,15,37,East
ageless,,medical,80,15,37,East
=1+1,30,scheduled_surgical,80,15,37,@home
"""


@pytest.fixture
def admissions(tmp_path):
    path = tmp_path / "admissions.csv"
    path.write_text(ADMISSIONS)
    return path


def printed(capsysbinary, *words):
    assert main([str(word) for word in words]) == 0
    return pd.read_csv(io.BytesIO(capsysbinary.readouterr().out), dtype={"patient_id": str})


def test_every_row_stays_in_the_output_with_a_score_or_a_reason(admissions, capsysbinary):
    table = printed(capsysbinary, "score", admissions)
    assert table["patient_id"].tolist() == ["007", "007", "child", "ageless", "'=1+1"]
    assert table["saps2"].fillna(-1).tolist() == [32, 21, -1, -1, 0]
    assert table.filter(like="_risk").iloc[2:4].isna().all(axis=None)
    assert table.filter(like="_risk").iloc[[0, 1, 4]].notna().all(axis=None)
    assert "Row 3, temperature = 98.9" in table["problem"][1]
    assert "adults" in table["problem"][2]
    assert "age" in table["problem"][3]
    assert "extended_risk" not in table


def test_only_gives_the_chosen_scores_as_they_are_among_the_others(admissions, capsysbinary):
    whole = printed(capsysbinary, "score", admissions)
    some = printed(capsysbinary, "score", admissions, "--only", "sofa", "--only", "saps2")
    figures = ["patient_id", "saps2", "saps2_risk", "sofa"]
    assert list(some) == [*figures, "missing", "problem", "notes"]
    pd.testing.assert_frame_equal(some[figures], whole[figures])
    assert "hematocrit" in whole["missing"][0]  # which APACHE II alone takes
    assert "hematocrit" not in some["missing"][0]
    with pytest.raises(ValueError, match="Choose from saps2, apache2, sofa, sofa2"):
        icu_models.score(admissions, only="qsofa")


def test_the_command_and_the_python_api_agree(admissions, capsysbinary):
    table = printed(capsysbinary, "score", admissions).select_dtypes("number")
    frame = icu_models.score(pd.read_csv(admissions))[table.columns].astype(float)
    pd.testing.assert_frame_equal(table, frame, atol=1e-6)


def test_details_add_up_and_keep_the_users_columns(admissions, capsysbinary):
    table = printed(capsysbinary, "score", admissions, "--details").dropna(subset="saps2")
    for score in ("saps2", "apache2", "sofa"):
        assert table.filter(regex=f"^{score}_.*_points$").sum(axis=1).equals(table[score])
    assert table["saps2_heart_rate_value"].tolist() == [125, 80, 80]
    assert table["ward"].tolist() == ["East", "West", "'@home"]


def test_trajectory_has_the_documented_columns(tmp_path, capsysbinary):
    path = tmp_path / "stay.csv"
    path.write_text("time,HR,RR,SBP,Temp\n0,80,16,120,37\n1.5,120,28,100,39\n")
    table = printed(capsysbinary, "trajectory", path)
    documented = "patient_id hours ldss nldss stage sofa shock_onset fluid_bolus"
    assert list(table.columns[:8]) == documented.split()
    assert table["stage"].tolist() == ["none", "none", "sirs"]
    assert table["ldss"][2] > table["ldss"][1]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["score", "absent.csv"], "absent.csv"),
        (["trajectory", "admissions.csv"], "needs a timeline"),
        (["score", "admissions.csv", "--model", "admissions.csv"], "model"),
        (["score", "admissions.csv", "--out", "./admissions.csv"], "one of the inputs"),
        (["score", ".", "--out", "admissions.csv"], "one of the inputs"),
        (["score", "admissions.csv", "--out", "nowhere/out.csv"], "folder does not exist"),
        (["score", "admissions.csv", "--out", "out.parquet"], ".csv or .xlsx"),
    ],
)
def test_a_refusal_names_its_cause_and_harms_nothing(admissions, monkeypatch, capsys, words, cause):
    monkeypatch.chdir(admissions.parent)
    assert main(words) == 1
    assert cause in capsys.readouterr().err
    assert admissions.read_text() == ADMISSIONS


def test_a_failed_write_leaves_the_old_file_and_no_other(admissions, monkeypatch):
    def fails(*_, **__):
        raise OSError(28, "No space left on device")

    results = admissions.with_name("results.csv")
    results.write_text("old")
    monkeypatch.setattr(output, "to_csv", fails)
    assert main(["score", str(admissions), "--out", str(results)]) == 1
    assert results.read_text() == "old"
    assert sorted(admissions.parent.iterdir()) == [admissions, results]


@pytest.mark.parametrize(
    ("write", "read"),
    [(to_csv, pd.read_csv), (to_excel, partial(pd.read_excel, engine="openpyxl"))],
)
def test_no_cell_starts_a_formula(write, read):
    formulas = ["=A1", "+A1", "-A1", "@A1", " =A1", "\t=A1", "\xa0=A1", "-1+A1", "<r>A1</r>"]
    frame = pd.DataFrame({"=head": formulas, "kind": pd.Categorical(formulas), "number": -1.5})
    back = read(io.BytesIO(write(frame)))
    assert list(back) == ["'=head", "kind", "number"]
    assert back["'=head"].tolist() == back["kind"].tolist() == [f"'{text}" for text in formulas]
    assert set(back["number"]) == {-1.5}


def test_a_workbook_in_parts_keeps_each_kind_of_cell(tmp_path):
    frame = pd.DataFrame(
        {
            "text": ["007", "{=A1}", "https://example.org", None],
            "risk": [0.25, None, 0.0, 1.0],
            "points": pd.array([None, 0, 3, 4], "Int64"),
            "died": [True, False, True, False],
            "at": pd.to_datetime(["2025-01-02 03:04", None, "2025-12-31 00:00", None]),
        }
    )
    file = io.BytesIO()
    write_excel([frame[:1], frame[1:]], file, tmp_path)
    assert not list(tmp_path.iterdir())
    for workbook in (file, io.BytesIO(to_excel(frame))):
        back = pd.read_excel(workbook, engine="openpyxl", dtype={"text": str, "points": "Int64"})
        pd.testing.assert_frame_equal(back, frame)


def test_a_stopped_workbook_leaves_no_rows_on_disk(admissions, monkeypatch):
    def stops(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("xlsxwriter.worksheet.Worksheet.write_number", stops)
    with pytest.raises(KeyboardInterrupt):
        main(["score", str(admissions), "--out", str(admissions.with_name("results.xlsx"))])
    assert list(admissions.parent.iterdir()) == [admissions]


def test_scoring_a_patient_imports_no_slow_library(admissions):
    command = [sys.executable, "-X", "importtime", "-m", "icu_models", "score", admissions]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert "pandas" in imported
    assert not imported & {"sklearn", "scipy", "streamlit", "numba", "duckdb", "plotly"}
