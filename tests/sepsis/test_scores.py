import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from icu_models.clinical.chart import Chart
from icu_models.clinical.hourly import hour_grid
from icu_models.clinical.scores.sepsis_stage import STAGES, VITAL_SIGN_HOURS
from icu_models.errors import Refusal
from icu_models.predictors import ModelFile
from icu_models.sepsis.model import severity
from icu_models.sepsis.model.feature_table import PHYSIOLOGY
from icu_models.sepsis.model.severity import SCORES, SHIPPED, SHIPPED_EVIDENCE, SeverityModel
from icu_models.sepsis.model.signals import Signals
from tests.sepsis.made_up import points, readings, scored, steady, timelines, ward


def ragged(seed, stays=12):
    """A ward charted at odd times, with a third of its readings missing."""
    random = np.random.default_rng(seed)
    rows = ward(stays, seed).sample(frac=0.67, random_state=seed)
    return rows.assign(hours=rows["hours"] + random.choice([0, 0.25, 0.6], len(rows)))


def assert_same(ours, theirs):
    assert ours["ldss"].notna().sum() > 5
    pd.testing.assert_frame_equal(ours, theirs, check_exact=True)


@pytest.mark.parametrize("seed", range(5))
def test_cutting_a_record_short_changes_no_earlier_hour(seed):
    rows, cut = ragged(seed), 8 + 7 * seed
    short = scored(rows[rows["hours"] <= cut])
    assert_same(short, scored(rows).loc[short.index])


def test_age_infection_fluids_and_outcome_change_nothing():
    rows = ragged(0)
    treated = readings(1, fluid_bolus={6: 1000}, shock_onset={7: 1})
    flipped = rows["value"].where(rows["variable"] != "infection", 1 - rows["value"])
    changed = pd.concat([rows.assign(value=flipped), treated])
    assert_same(scored(changed, {"died": 1.0, "age": 90}), scored(rows))


def test_time_since_admission_changes_nothing():
    rows = ragged(1)
    later = scored(rows.assign(hours=rows["hours"] + 500))
    assert_same(later.reset_index(drop=True), scored(rows).reset_index(drop=True))


def test_a_stay_scores_the_same_alone_and_in_any_block_of_a_cohort(monkeypatch):
    rows = ragged(2)
    monkeypatch.setattr(severity, "BLOCK_HOURS", 100)
    together = scored(rows)
    monkeypatch.undo()
    for stay in (0, 5, 11):
        assert_same(scored(rows[rows["stay"] == stay].assign(stay=0)).loc[0], together.loc[stay])


def test_ordering_a_test_that_comes_back_normal_changes_nothing():
    normal = {"lactate": 1, "creatinine": 0.9, "bilirubin": 0.7, "wbc": 8, "platelets": 250}
    normal |= {"bun": 14, "ph": 7.4, "paco2": 40, "bicarbonate": 24, "hematocrit": 42}
    normal |= {"gcs": 15, "pao2_fio2": 450, "fio2": 0.21, "urine_output": 100, "glucose": 100}
    unwell = {"heart_rate": 110, "respiratory_rate": 25}
    assert_same(scored(steady(range(9), **unwell, **normal)), scored(steady(range(9), **unwell)))


def test_nothing_abnormal_scores_zero():
    assert (scored(steady(range(6))) == 0).all(axis=None)


@pytest.mark.parametrize(("variable", "change"), [("lactate", 1.5), ("systolic_bp", -12)])
def test_a_worse_latest_reading_never_lowers_either_score(variable, change):
    rows = ward(60, seed=3, hours=37)
    rows.loc[(rows["variable"] == "systolic_bp") & (rows["stay"] % 5 == 0), "value"] += 70
    latest = (rows["variable"] == variable) & (rows["hours"] == 36)
    rise = scored(rows.assign(value=rows["value"] + change * latest)) - scored(rows)
    assert rise.min(axis=None) >= 0
    assert (rise[list(SCORES)].max() > 0).all()


@pytest.mark.parametrize("hours_apart", [1 / 12, 0.25, 2, 4])
def test_the_same_decline_scores_alike_however_often_it_is_charted(hours_apart):
    def decline(step):
        hours = np.round(np.arange(0, 48.01, step), 6)
        slopes = {"heart_rate": (80, 1), "respiratory_rate": (16, 0.3), "systolic_bp": (125, -1)}
        lines = {name: {h: a + b * h for h in hours} for name, (a, b) in slopes.items()}
        return scored(steady(hours, **lines)).loc[0, "ldss"].iloc[::4].to_numpy()

    hourly = decline(1)
    assert hourly[-1] > 3
    # A monitor's hourly median is half an hour behind a steady decline.
    allowed = 0.65 if hours_apart > 1 else 0.1 if hours_apart == 0.25 else 0.25
    assert decline(hours_apart) == pytest.approx(hourly, abs=allowed)


def test_a_daily_blood_test_counts_for_26_hours_and_then_fades():
    ldss = scored(steady(range(81), lactate={1: 6})).loc[0, "ldss"]
    assert ldss[0] == ldss[79] == 0
    assert ldss[53] == pytest.approx(ldss[1] / 2, abs=1e-5)
    assert ldss[1] == ldss[27] > 0


def test_in_the_plain_recipe_missing_values_take_the_population_mean():
    chart = Chart(timelines(pd.concat([steady([0], 0, bun=10), steady([0], 1, bun=160)])))
    means = Signals(chart, hour_grid(chart), PHYSIOLOGY).population_means()
    untested = Signals(Chart(timelines(steady([0]))), points(0, [0]), PHYSIOLOGY).features(means)[0]
    bun = [feature.variable for feature in PHYSIOLOGY].index("bun")
    assert means[bun] == pytest.approx(40)  # on the log scale
    assert untested[bun] == pytest.approx(PHYSIOLOGY[bun].grade(40))


def test_thin_hours_are_gaps():
    gaps = scored(steady([0, 1, 12], lactate={8: 5})).loc[0].isna()
    assert gaps.index[gaps.all(axis=1)].tolist() == list(range(6, 12))
    assert scored(steady(range(3), systolic_bp=None)).isna().all(axis=None)


def test_every_hour_with_current_vital_signs_has_a_score():
    rows = ragged(4, stays=40)
    records = timelines(rows)
    chart = Chart(records)
    ages = [chart.series(name).age(hour_grid(chart)) / h for name, h in VITAL_SIGN_HOURS.items()]
    known = np.max(ages, axis=0) <= 1
    assert 0.3 < known.mean() < 1
    assert scored(rows)[known].notna().all(axis=None)


def test_a_chart_of_mean_pressures_alone_does_not_hide_hypotension():
    mean_only = scored(steady(range(8), systolic_bp=None, mean_arterial_pressure=50))
    assert_same(mean_only, scored(steady(range(8), systolic_bp=75, mean_arterial_pressure=50)))


def test_a_long_stay_is_scored_without_loading_the_compiler():
    script = (
        "import sys; from tests.sepsis.made_up import scored, ward;"
        "scored(ward(1, hours=120 * 24)); sys.exit(bool({'numba', 'scipy'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=SHIPPED.parents[2]).returncode == 0


def test_the_shipped_ranges_rise_with_stage_and_the_evidence_is_this_models():
    model = SeverityModel.load()
    for ranges in model.stage_ranges.values():
        assert (np.diff([ranges[stage] for stage in STAGES], axis=0) > 0).all()
    assert json.loads(SHIPPED_EVIDENCE.read_bytes())["model"] == model.name


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"kind": "sicula"}, "sicula model"),
        ({"arrays": {"means": np.zeros(3), "weights": np.zeros(3)}}, "wrong shape"),
        ({"predictors": {}}, "missing"),
        ({"header": {"features": []}}, "lack a vital sign"),
        ({"header": {"stage_ranges": {"ldss": 1}}}, "ranges"),
    ],
)
def test_a_file_that_is_not_this_kind_of_model_is_refused(fault, message):
    file = ModelFile.load(SHIPPED)
    header = {**file.header, **fault.get("header", {})}
    with pytest.raises(Refusal, match=message):
        SeverityModel.load(replace(file, **fault | {"header": header}).to_bytes())
