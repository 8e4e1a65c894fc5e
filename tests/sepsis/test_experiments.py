import json

import numpy as np
import pandas as pd
import pytest

from icu_models.cli.main import main
from icu_models.readers.read import read
from icu_models.sepsis.evidence import bolus, outcomes, shock
from icu_models.sepsis.evidence.findings import on_boluses
from icu_models.sepsis.evidence.ordering import compare_scores
from icu_models.sepsis.evidence.reproduce import reproduce
from icu_models.sepsis.evidence.trial import Trial
from icu_models.sepsis.evidence.verdicts import DRAW, LOSS, WIN, verdicts
from icu_models.sepsis.model.severity import SHIPPED_EVIDENCE, SeverityModel
from icu_models.sepsis.training.cohort import Cohort
from icu_models.sepsis.training.from_stages import Split
from tests.sepsis.made_up import points, steady, timelines, ward

SIRS = {"heart_rate": 110, "respiratory_rate": 25}


def trial(stays):
    return Trial(SeverityModel.load(), Cohort.of(timelines(pd.concat(stays))), "Made up")


def pressure(hours, low):
    return {hour: low.get(hour, 120) for hour in range(hours)}


def sudden_shock(stay, onset):
    falls = pressure(40, dict.fromkeys(range(onset - 1, 40), 80 - stay))
    return steady(range(40), stay, **SIRS, systolic_bp=falls, infection={0: 1})


def test_a_rise_made_only_by_the_defining_readings_vanishes_in_the_earlier_windows():
    stays = [*(sudden_shock(stay, 24 + stay) for stay in range(3)), sudden_shock(3, 10)]
    result = shock.before_shock(trial([*stays, *(steady(range(40), n) for n in range(4, 30))]), 0)
    delta1 = {name: trends["delta1"] for name, trends in result["trends"].items()}
    assert (delta1["ldss"]["events"], delta1["ldss"]["share"]["value"]) == (3, 1)
    assert delta1["systolic"]["mean"]["value"] == pytest.approx(41 / 6, abs=1e-4)
    assert delta1["earlier"]["mean"]["value"] == delta1["no_shock"]["mean"]["value"] == 0
    assert delta1["no_shock"]["events"] == delta1["no_shock"]["patients"] == 15
    assert result["cases"] == []  # too few patients to draw


def test_controls_are_at_the_same_hour_and_never_in_shock():
    cohort = trial([sudden_shock(0, 24), sudden_shock(1, 35), steady(range(40), 2)]).cohort
    calm = shock.matched_times(cohort, points(0, [24]), np.random.default_rng(0))
    assert (calm.stay.tolist(), calm.hours.tolist()) == ([2], [24])


def test_a_dip_that_mends_itself_is_no_response_to_a_bolus():
    def dip(stay, boluses, lowest=85, signs=SIRS):
        fluids = {"fluid_input": {0: 50}, "fluid_bolus": boluses or None}
        return steady(range(24), stay, **signs, systolic_bp=pressure(24, {12: lowest}), **fluids)

    stays = [
        *(dip(stay, {12.3: 500}, 84 + stay) for stay in range(3)),
        *(dip(stay, {}, 81 + stay) for stay in range(3, 6)),
        dip(6, {12.3: 500, 16: 500}),
        dip(7, {12.3: 500}, lowest=105),
        dip(8, {12.3: 500}, signs={}),
        dip(9, {}, lowest=60),
    ]
    result = bolus.after_bolus(trial(stays), 0)
    assert (result["boluses"], result["isolated"]) == (7, 5)
    for group in result["trends"].values():
        assert (group["events"], group["share"]["value"]) == (3, 1)
    assert result["less_controls"]["mean"]["value"] == 0
    assert "no response to a bolus" in on_boluses(result)


def test_death_is_judged_at_the_hour_and_once_for_each_patient():
    # Lactate sets the 12 deaths apart at hour 24. By hour 47 the survivors' is the higher.
    lactates = [{0: 6, 40: 1} if stay < 12 else {0: 1, 40: 6} for stay in range(31)]
    rows = pd.concat(steady(range(48), n, lactate=one) for n, one in enumerate(lactates))
    about = {"died": 1.0 * (np.arange(31) < 12), "person": np.minimum(np.arange(31), 29)}
    cohort = Cohort.of(timelines(rows, about))
    results = outcomes.against_death(Trial(SeverityModel.load(), cohort, ""))
    assert [(one["hour"], one["deaths"], one["patients"]) for one in results] == [
        (24, 12, 30),
        (47, 12, 30),
    ]
    assert [one["auroc"]["ldss"]["value"] for one in results] == [1, 0]
    assert [one["ldss_less"]["sofa"]["value"] for one in results] == [0.5, -0.5]


def test_a_score_that_flips_every_hour_has_a_jitter_of_two():
    flipping = steady(range(21), potassium={hour: 4 + 3 * (hour % 2) for hour in range(21)})
    assert outcomes.jitter(trial([flipping]), 0)["jitter"] == {"ldss": 2, "nldss": 2}


def test_the_verdicts_follow_the_figures_and_own_up_to_losses_to_the_paper():
    evidence = json.loads(SHIPPED_EVIDENCE.read_bytes())
    first = evidence["ordering"][0]

    first["accuracy"]["ldss"]["value"] = 0.85
    assert f"is behind the paper in {first['data']} (0.850" in " ".join(verdicts(evidence)[LOSS])
    for verdict, low, high in ((WIN, 0.1, 0.2), (DRAW, -0.1, 0.2), (LOSS, -0.2, -0.1)):
        first["ldss_less"]["sofa"] |= {"low": low, "high": high}
        found = [
            one
            for one, lines in verdicts(evidence).items()
            for line in lines
            if line.startswith("At ordering") and f"SOFA in {first['data']}" in line
        ]
        assert found == [verdict]


def test_data_beside_the_2019_stays_is_judged_and_never_trained_on(small_recipe):
    about = {
        "source": np.repeat(["challenge-2019", "mimic-iv"], [160, 30]),
        "record_number": 1,
        "hospital": np.repeat(["A", "B", None], [80, 80, 30]),
    }
    evidence = reproduce(Cohort.of(timelines(ward(190), about)))
    assert evidence["stays"] == {"development": 64, "validation": 32, "test": 64}
    assert [result["stays"] for result in evidence["ordering"]] == [64, 30]
    directions = [row["trained"] + row["tested"] for row in evidence["hospitals"]]
    assert directions == ["AA", "BA", "AB", "BB"]
    assert all(row["accuracy"]["ldss"]["value"] > 0.85 for row in evidence["hospitals"])


@pytest.mark.parametrize("stays", [12, 70])
def test_the_commands_agree_and_write_no_patients_id(stays, tmp_path, small_recipe, capsys):
    rows = ward(stays, seed=1).rename(columns={"stay": "patient_id", "hours": "time"})
    rows.assign(patient_id="secret" + rows["patient_id"].astype(str)).to_csv(
        chart := tmp_path / "ward.csv", index=False
    )
    assert main(["train", "ldss", str(chart), "--jobs=1", "--out", str(tmp_path / "m")]) == 0
    assert (
        main(["reproduce", "ldss", str(chart), "--jobs=1", "--out", str(tmp_path / "results")]) == 0
    )
    evidence = json.loads((tmp_path / "results" / "ldss-evidence.json").read_text())
    assert evidence["model"] == SeverityModel.load(tmp_path / "m").name
    assert "L-DSS's ordering accuracy is" in capsys.readouterr().err
    assert not any(b"secret" in path.read_bytes() for path in (tmp_path / "results").iterdir())


def held_out(shared, name):
    cohort = Cohort.of(read(shared / "data" / name))
    return Trial(SeverityModel.load(), Split(cohort).test, "")


def stored(part, data):
    return [one for one in json.loads(SHIPPED_EVIDENCE.read_bytes())[part] if data in one["data"]]


def test_the_stored_accuracy_is_what_the_shipped_model_reaches_on_held_out_patients(shared):
    accuracy = compare_scores(held_out(shared, "challenge-2019"))["accuracy"]
    (expected,) = stored("ordering", "2019")
    for name, target in {"ldss": 0.90, "nldss": 0.94}.items():
        assert accuracy[name]["value"] >= target
        assert accuracy[name] == pytest.approx(expected["accuracy"][name], abs=0.001)


def test_the_stored_figures_for_death_are_the_shipped_models_and_beat_sofa(shared):
    results = outcomes.against_death(held_out(shared, "challenge-2012"))
    for ours, expected, target in zip(results, stored("death", "2012"), (0.77, 0.81), strict=True):
        assert ours["auroc"]["ldss"] == pytest.approx(expected["auroc"]["ldss"], abs=0.001)
        assert ours["auroc"]["ldss"]["value"] >= target
        assert ours["ldss_less"]["sofa"]["value"] >= 0.05
