import numpy as np
import pandas as pd
import pytest

import icu_models
from icu_models.clinical.chart import Chart
from icu_models.clinical.first_day import first_day
from icu_models.mortality.model.summaries import unscorable
from icu_models.readers.read import read
from tests.mortality.patients import timelines

STAYS = timelines(40)


def extended(rows, hours):
    return icu_models.score(rows, hours=hours)["extended_risk"]


@pytest.mark.parametrize("hours", [24, 48])
def test_nothing_after_the_window_counts_but_its_last_hours_do(hours):
    def collapsing_after(hour):
        late = STAYS["time"] > hour
        crisis = {"systolic_bp": 60, "heart_rate": 150, "lactate": 12, "gcs": 3, "ventilated": 1}
        rows = STAYS.assign(urine_output=np.nan, norepinephrine=np.nan, sedated=np.nan)
        rows.loc[late, ["urine_output", "norepinephrine", "sedated"]] = 0, 0.5, 0
        return pd.concat([rows[~late], rows[late].assign(**crisis)])

    within = extended(STAYS[STAYS["time"] <= hours], hours)
    assert extended(collapsing_after(hours), hours).tolist() == within.tolist()
    assert (extended(collapsing_after(hours - 8), hours) > within).all()


def test_vital_signs_alone_still_rank_patients():
    vitals = STAYS.drop(columns=["bun", "temperature"])
    pulse = vitals.groupby("patient_id", sort=False)["heart_rate"].mean().to_numpy()
    assert np.corrcoef(extended(vitals.assign(age=65), 24), pulse)[0, 1] > 0.6


@pytest.mark.parametrize(
    ("rows", "hours", "reason"),
    [
        (timelines(hours=10), 24, "too short"),
        (timelines(hours=30), 48, "too short"),
        (timelines().query("time >= 20"), 24, "too short"),
        (timelines(every=20), 24, "too thin"),
        (timelines()[["patient_id", "time", "age", "heart_rate"]], 24, "too thin"),
    ],
)
def test_a_short_or_thin_record_gets_a_reason_and_keeps_its_other_risks(rows, hours, reason):
    scored = icu_models.score(rows, hours=hours).iloc[0]
    assert np.isnan(scored["extended_risk"]) and scored["sicula_risk"] > 0
    assert reason in scored["problem"]


def test_the_2012_stays_are_scorable_and_known_to_the_shipped_model(shared, shipped):
    records = read(shared / "data" / "challenge-2012" / "set-b.tar.gz")
    for hours in (24, 48):
        assert (unscorable(Chart(records), hours) == "").mean() >= 0.98
    assessed = ~shipped.design.lacks_physiology(first_day(records))
    assert assessed.mean() > 0.99 and shipped.trained_on(records)[assessed].mean() > 0.999
