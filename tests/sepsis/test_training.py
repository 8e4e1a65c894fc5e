import re
import shlex
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from icu_models.cli.main import main
from icu_models.errors import Refusal
from icu_models.learners.ldss import LDSS
from icu_models.readers.read import read
from icu_models.sepsis.model.feature_table import FEATURES, FLOORS
from icu_models.sepsis.model.severity import SeverityModel
from icu_models.sepsis.training import fitting
from icu_models.sepsis.training.cohort import Cohort
from icu_models.sepsis.training.comparison_file import REQUIRED, read_comparisons
from icu_models.sepsis.training.from_comparisons import Comparisons, train_from_comparisons
from icu_models.sepsis.training.from_stages import Split, train_from_stages
from icu_models.sepsis.training.ordered_pairs import Mix, ordered_pairs
from icu_models.sepsis.training.recipe import FULL, PLAIN
from icu_models.sepsis.training.sampling import Part, smoothness_pairs, split_patients, stage_pairs
from tests.sepsis.made_up import points, readings, steady, timelines, ward

MANUAL = Path(__file__).parents[2] / "docs/reference/training.md"


def test_patients_are_split_40_20_40_and_never_across_parts():
    patients = np.repeat(np.arange(100), 3)
    part = split_patients(patients, np.random.default_rng(0)).reshape(100, 3)
    assert (part == part[:, :1]).all()
    assert np.bincount(part[:, 0]).tolist() == [40, 20, 40]


def test_any_stretch_of_pairs_has_each_two_stages_equally_often():
    stage = np.repeat([-1, 0, 1, 2, 3], [50, 500, 80, 9, 2])
    pairs = stage_pairs(stage, 1200, np.random.default_rng(0))
    kinds = Counter(map(tuple, stage[pairs[120:240]].tolist()))
    assert len(pairs) == 1200
    assert kinds == dict.fromkeys([(1, 0), (2, 0), (3, 0), (2, 1), (3, 1), (3, 2)], 20)


def test_smoothness_pairs_cross_neither_a_gap_nor_a_stay():
    grid = points(np.repeat([0, 1], 4), [0, 1, 2, 3] * 2)
    steps = smoothness_pairs(grid, np.arange(8) != 1, 99, np.random.default_rng(0))
    assert sorted(steps.tolist()) == [[3, 2], [5, 4], [6, 5], [7, 6]]


def chosen_lambdas(recipe, accuracy, monkeypatch):
    monkeypatch.setattr(fitting, "validation_accuracy", accuracy)
    chosen = fitting.tuned_linear([SimpleNamespace(recipe=recipe)])
    return chosen.lambda_order, chosen.lambda_smooth


def test_order_is_chosen_first_and_then_the_smoothest_among_ties(monkeypatch):
    def accuracy(ranker: LDSS, _):
        if ranker.lambda_smooth == 0:
            return 0.9 - abs(np.log(ranker.lambda_order / 300))
        return 0.9 if ranker.lambda_smooth <= 3 else 0.8999 if ranker.lambda_smooth <= 30 else 0.89

    assert chosen_lambdas(PLAIN, accuracy, monkeypatch) == (300, 30)


def test_the_full_recipe_stays_smooth_though_a_rougher_score_would_order_better(monkeypatch):
    def accuracy(ranker: LDSS, _):
        return ranker.lambda_order - ranker.lambda_smooth

    assert chosen_lambdas(PLAIN, accuracy, monkeypatch) == (10_000, 10)
    assert chosen_lambdas(FULL, accuracy, monkeypatch) == (3_000, 300)


@pytest.mark.parametrize("about", [{}, {"died": np.arange(90) % 2.0}], ids=["plain", "full"])
def test_test_patients_have_no_part_in_the_model(about, small_recipe):
    rows = ward(90)
    split = Split(Cohort.of(timelines(rows, about)))
    of_test = (split.part == Part.TEST)[rows["stay"]]
    other = rows.assign(value=rows["value"] * np.where(of_test, 0.9, 1))
    refit = train_from_stages(Split(Cohort.of(timelines(other, about))))
    assert refit.to_bytes() == train_from_stages(split).to_bytes()


def with_outcomes(stays=150):
    """Deaths follow a sodium that no stage reads."""
    died = np.arange(stays) % 4 == 0
    sodium = [readings(n, sodium={0: 158 if dies else 140}) for n, dies in enumerate(died)]
    return pd.concat([ward(stays, hours=24), *sodium]), died.astype(float)


def test_without_drugs_or_deaths_the_recipe_is_the_papers(small_recipe):
    split = Split(Cohort.of(timelines(with_outcomes()[0])))
    model, stages = train_from_stages(split), split.cohort.stage
    pairs = ordered_pairs(split.cohort, Mix(), split.part == 0, 600, np.random.default_rng(0))
    assert (stages[pairs[:, 0]] > stages[pairs[:, 1]]).all()
    assert not any(one.is_support or one.fade_hours for one in model.features)
    assert not model.floors.any() and not model.sees_support
    assert "SpO₂" in model.unweighted


def test_deaths_teach_what_stages_cannot_and_no_weight_falls_below_its_floor(small_recipe):
    rows, died = with_outcomes()
    weights = [
        train_from_stages(Split(Cohort.of(timelines(rows, {"died": outcome})))).weights
        for outcome in (died, 1 - died)
    ]
    sodium = [(one.variable, one.meaning) for one in FEATURES].index(("sodium", "high"))
    assert weights[0][sodium] > 2 * FLOORS[sodium]
    assert weights[1][sodium] == pytest.approx(FLOORS[sodium])
    assert (np.array(weights) >= FLOORS - 1e-9).all()


def test_no_pair_crosses_two_kinds_of_chart_and_each_kind_has_its_share():
    drugs = [readings(stay, norepinephrine={0: 0}) for stay in range(60)]
    about = {"source": np.repeat(["eicu", "challenge-2019", "challenge-2012"], 60)}
    about["died"] = np.where(np.arange(180) < 120, np.nan, np.arange(180) % 2)
    rows = ward(180).query("stay < 120 or variable != 'infection'")
    cohort = Cohort.of(timelines(pd.concat([rows, *drugs]), about))
    mix, random = Mix(0.2, 0.3, 0.5), np.random.default_rng(0)
    worse, better = cohort.grid.stay[ordered_pairs(cohort, mix, np.ones(180, bool), 6000, random)].T
    assert (worse // 60 == better // 60).all()
    assert np.bincount(worse[:600] // 60) == pytest.approx([180, 120, 300], abs=2)
    assert (cohort.died[worse] - cohort.died[better])[worse >= 120].tolist() == [1] * 3000


def test_a_source_is_split_alike_whatever_is_given_beside_it():
    sources = np.repeat(["challenge-2019", "eicu"], 30)
    both = Cohort.of(timelines(ward(60), {"source": sources}))
    assert (Split(both).part[30:] == Split(both.only(sources == "eicu")).part).all()


def test_children_and_the_reserved_2019_stays_are_left_out():
    about = {"source": "challenge-2019", "record_number": [3, 4, 5, 6], "age": [50, 50, 9, np.nan]}
    kept = Cohort.of(timelines(ward(4), about)).timelines.stays
    assert kept["record_number"].tolist() == [3, 6]


def test_sepsis_cannot_be_learned_without_infection():
    rows = ward(30)
    with pytest.raises(Refusal, match="infection column"):
        train_from_stages(Split(Cohort.of(timelines(rows[rows["variable"] != "infection"]))))


def test_the_manuals_example_learns_kidney_injury(tmp_path, monkeypatch, capsys, small_recipe):
    blocks = dict(re.findall(r"```(python|sh)\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL))
    monkeypatch.chdir(tmp_path)
    example = {}
    exec(blocks["python"], example)
    for command in blocks["sh"].splitlines():
        words = shlex.split(command)[1:]
        assert main([*words, "--jobs=1"] if words[0] == "train" else words) == 0
    scores = pd.read_csv("kidney-scores.csv")[["ldss", "nldss"]]
    assert scores.corrwith(pd.Series(example["injury"]), method="spearman").min() > 0.9
    model = SeverityModel.load(tmp_path / "kidney.icumodel")
    assert FEATURES[model.weights.argmax()].variable == "creatinine"
    assert model.stage_ranges == {}
    assert model.name.startswith("Kidney")
    assert "L-DSS: ordering accuracy 0.9" in capsys.readouterr().err


def test_comparisons_can_overrule_the_usual_direction(small_recipe):
    rates = np.linspace(88, 150, 40)
    rows = pd.concat(steady([0, 1], stay, heart_rate=rate) for stay, rate in enumerate(rates))
    slower, faster = np.triu_indices(40, 1)
    hour = np.ones(len(slower))
    slow_is_worse = Comparisons(points(slower, hour), points(faster, hour))
    _, accuracy = train_from_comparisons(Cohort.of(timelines(rows)), slow_is_worse)
    assert accuracy["ldss"].value > 0.95


def test_one_patients_comparisons_give_a_model_but_no_accuracy(small_recipe):
    cohort = Cohort.of(timelines(steady(range(30), heart_rate={h: 90 + h for h in range(30)})))
    later_is_worse = Comparisons(points(0, range(5, 30)), points(0, range(25)))
    model, accuracy = train_from_comparisons(cohort, later_is_worse)
    assert (np.diff(model.scores(cohort.chart, cohort.grid)["ldss"]) > 0).all()
    assert accuracy == {}
    with pytest.raises(Refusal, match="Only 2 comparisons"):
        train_from_comparisons(cohort, Comparisons(points(0, [3, 4]), points(0, [1, 2])))


def test_comparisons_that_teach_nothing_give_no_model(small_recipe):
    cohort = Cohort.of(timelines(steady(range(30))))
    with pytest.raises(Refusal, match="No feature tells"):
        train_from_comparisons(cohort, Comparisons(points(0, range(5, 30)), points(0, range(25))))


@pytest.fixture
def compared(tmp_path):
    vitals = {"heart_rate": 80, "systolic_bp": 120, "temperature": 37}
    chart = pd.DataFrame({"patient_id": ["007", "007", "b", "b"], **vitals})
    chart["time"] = ["2024-03-01 08:00", "2024-03-01 20:00", "2024-03-02 09:00", "2024-03-02 11:00"]

    def compared(*rows, header=REQUIRED, separator=","):
        (tmp_path / "c.csv").write_text("\n".join([separator.join(header), *rows]))
        return read_comparisons(tmp_path / "c.csv", Cohort.of(read(chart)))

    return compared


def test_comparisons_may_be_in_hours_or_clock_times(compared):
    found, notes = compared("b;2024-03-02 11:30;007;1,5", separator=";")
    moments = [(side.stay.tolist(), side.hours.tolist()) for side in (found.worse, found.better)]
    assert moments == [([1], [2.5]), ([0], [1.5])]
    assert notes == []


def test_each_comparison_left_out_is_reported_with_its_row(compared):
    found, notes = compared("007,1,b,1", "7,1,b,1", "007,soon,b,1", "b,2,b,2", "007,9,b,1")
    assert len(found) == 1
    causes = ["that id (row 3)", "has none (row 4)", "itself (row 5)", "that time (row 6)"]
    assert all(cause in note for cause, note in zip(causes, notes, strict=True))


def test_comparisons_under_other_headers_are_refused(compared):
    with pytest.raises(Refusal, match="worse_patient_id"):
        compared("007,1,b,1", header=["a", "a_time", "b", "b_time"])
