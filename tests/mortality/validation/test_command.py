import io

import pandas as pd
import pytest
from sklearn.metrics import brier_score_loss, roc_auc_score

import icu_models
from icu_models.cli.main import main


@pytest.fixture
def run(cohort, tmp_path, capsys, monkeypatch):
    """Runs a command beside cohort.csv, and gives its table and its messages."""
    monkeypatch.chdir(tmp_path)
    cohort.to_csv("cohort.csv", index=False)

    def command(*words, succeeds=True):
        assert (main(list(map(str, words))) == 0) == succeeds
        out, messages = capsys.readouterr()
        return pd.read_csv(io.StringIO(out)) if out else None, messages

    return command


def test_each_models_figures_follow_from_its_column_in_score(run, cohort):
    (table, messages), (scores, _) = run("validate", "cohort.csv"), run("score", "cohort.csv")
    died = cohort["died"] == "yes"
    assert list(table.columns[:3]) == ["model", "n", "auroc"]
    assert sorted(table["model"]) == sorted(scores.filter(regex="_risk$"))
    for row in table.itertuples():
        risk = scores[row.model]
        expected = roc_auc_score(died, risk), brier_score_loss(died, risk), died.sum() / risk.sum()
        assert (row.auroc, row.brier, row.smr) == pytest.approx(expected, abs=1e-4)
    assert table.set_index("model").drop("saps2_risk").drop(columns="reason").notna().all(axis=None)
    assert "SICULA ranks these patients" in messages


def test_outcomes_may_come_in_their_own_file_and_the_api_agrees(run, cohort):
    cohort.drop(columns="died").to_csv("stays.csv", index=False)
    cohort[["patient_id", "died"]][::-1].to_csv("outcomes.csv", index=False)
    table, _ = run("validate", "stays.csv", "--outcomes", "outcomes.csv", "--exclude", "age<40")
    from_python = icu_models.validate(cohort, exclude="age<40")
    assert set(table["n"]) == {(cohort["age"] >= 40).sum()}
    assert table["auroc"].tolist() == pytest.approx(from_python["auroc"].tolist(), abs=1e-6)


def test_a_chosen_column_adds_rows_for_its_groups(run, cohort):
    table, _ = run("validate", "cohort.csv", "--by", "ventilated")
    sicula = table[table["model"] == "sicula_risk"].dropna(subset="group")
    assert dict(sicula[["group", "n"]].values) == dict(cohort["ventilated"].value_counts())


def test_the_report_and_the_recalibrated_model_are_written(run, tmp_path):
    run("validate", "cohort.csv", "--report", "r.html", "--recalibrate", "m.icumodel")
    scores, _ = run("score", "cohort.csv", "--model", "m.icumodel")
    table, messages = run("validate", "cohort.csv", "--model", "m.icumodel")
    report = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert "SICULA ranks these patients" in report and "made-up-0" not in report
    assert scores["model"].str.contains("recalibrated").all()
    assert table["basis"][0].startswith("APPARENT") and "not a validation" in messages


@pytest.mark.parametrize(
    "options", [["--report", "cohort.csv"], ["--report", "one", "--out", "one"]]
)
def test_no_output_overwrites_an_input_or_another(run, tmp_path, options):
    before = (tmp_path / "cohort.csv").read_bytes()
    run("validate", "cohort.csv", *options, succeeds=False)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]


def test_the_shipped_models_are_not_validated_on_their_training_data(run, shared):
    table, messages = run("validate", shared / "data" / "eicu-demo")
    validated = table["model"][table["basis"] == "validation"]
    assert set(validated) == {"saps2_risk", "apache2_risk"}
    assert "not a validation" in messages


def test_mimic_iii_is_not_passed_off_as_independent_of_the_2012_patients(run, shared):
    table, messages = run("validate", shared / "data" / "mimic-iii-demo")
    assert set(table["model"][table["basis"] == "validation"]) == {"saps2_risk", "apache2_risk"}
    assert "not an independent validation" in messages
    assert "could not be used" not in messages and "Period: no dates" in messages


def test_the_audits_options_reach_the_command_and_the_api_alike(run, cohort, tmp_path):
    cohort["ICNARC %"] = (90 - 5.5 * cohort["gcs"]).round(1)
    cohort.to_csv("cohort.csv", index=False)
    options = {"risk": "ICNARC %", "by": "quarter", "lead": "saps2", "units": "sex"}
    words = [word for name, value in options.items() for word in (f"--{name}", value)]
    table, messages = run("validate", "cohort.csv", *words, "--deaths", "deaths.csv")
    from_python = icu_models.validate(cohort, deaths_under=0.1, **options)
    own = table[table["model"] == "ICNARC %"]
    assert own["group"].tolist()[1:] == ["2025 Q1", "2025 Q2", "2025 Q3", "2025 Q4"]
    assert own["expected_deaths"].iloc[0] == pytest.approx(cohort["ICNARC %"].sum() / 100)
    assert table["smr"].tolist() == pytest.approx(from_python["smr"].tolist(), abs=1e-6)
    assert "SAPS II expects" in messages and "2 units, by Sex" in messages
    assert "Not used" not in messages and "made-up-0" not in messages
    listed = pd.read_csv(tmp_path / "deaths.csv")["patient_id"].tolist()
    assert listed and listed == [death["patient_id"] for death in from_python.attrs["deaths"]]


def test_eicus_own_apache_iva_is_judged_as_a_risk_column(run, shared):
    table, messages = run("validate", shared / "data" / "eicu-demo", "--risk", "apache_iva_risk")
    row = table.set_index("model").loc["apache_iva_risk"]
    assert (row["basis"], round(row["auroc"], 3)) == ("validation", 0.866)
    assert messages.index("APACHE IVa gives no risk") < messages.index("APACHE IVa expects")
