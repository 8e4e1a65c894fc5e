import numpy as np
import pandas as pd
import pytest
from plotly.graph_objects import Figure

from icu_models.sepsis.ui.timeline_tab import CHOICES
from icu_models.sepsis.ui.ward_list import ward_table
from icu_models.sepsis.viewer.charts.episode import episode_chart
from icu_models.sepsis.viewer.charts.sparkline import sparklines
from icu_models.sepsis.viewer.charts.timeline import timeline
from icu_models.sepsis.viewer.episodes import around_boluses, before_shock
from icu_models.sepsis.viewer.report import trajectory_report
from icu_models.sepsis.viewer.stay import Stay
from icu_models.sepsis.viewer.tables import scored_hours


def trace(figure, name):
    return next(found for found in figure["data"] if found.get("name") == name)


def test_plotly_accepts_the_figures_that_the_page_does_not_check(examples):
    stay = examples[0]
    figure = Figure(timeline(stay, CHOICES, 31))
    assert {"L-DSS", "NL-DSS", "SOFA"} <= {found.name for found in figure.data}
    for episode in before_shock(stay) + around_boluses(stay):
        assert Figure(episode_chart(stay, episode)).layout.shapes[-1].x0 == 0


def test_marks_stand_at_the_times_in_the_file(examples):
    figure = timeline(examples[0])
    times = ["05:15", "07:15", "08:30", "17:15"]
    assert trace(figure, "Fluid bolus")["x"] == [f"2026-03-10T{time}" for time in times]
    assert trace(figure, "Shock onset")["x"] == ["2026-03-10T09:00"]


def test_thin_hours_are_a_gap_and_carried_values_are_apart_from_measured(chart, stay_of):
    figure = timeline(stay_of(chart([0, 1, 2, 12, 13])), ["heart_rate"])
    score, measured = trace(figure, "L-DSS"), trace(figure, "Measured")
    assert np.flatnonzero(np.isnan(score["y"])).tolist() == [7, 8, 9, 10, 11]
    assert np.isnan(measured["y"]).tolist() == [False] * 3 + [True] + [False] * 2
    assert trace(figure, "Carried forward")["x"] == [3, 4, 5, 6]


def test_a_sparkline_breaks_at_a_gap():
    whole, broken = sparklines(np.array([[1, 2, 3, 4], [1, 2, np.nan, 4]]))
    assert broken.count("M") == whole.count("M") + 1


def test_a_monitor_export_is_thinned_without_losing_a_lasting_dip(chart, stay_of):
    minutes = np.arange(7200) / 60
    frame = chart(minutes, systolic_bp=np.where(np.abs(np.arange(7200) - 4350) < 20, 55, 120))
    drawn = trace(timeline(stay_of(frame), ["systolic_bp"]), "Measured")["y"]
    assert len(drawn) < 300 and drawn.min() == 55


def test_hiding_leaves_no_name_date_or_free_text(chart, ward_of):
    times = pd.date_range("1987-11-23 08:00", periods=30, freq="h")
    known = {"patient_id": "Quillfeather", "stay_id": "ZX90417", "age": 97, "admitted_at": times[0]}
    treated = {"infection": "yes", "heart_rate": 120, "temperature": 39, "norepinephrine": 0.2}
    marks = {"event": {times[27]: "Wife Ysolde rang"}, "fluid_bolus": {times[9]: 500}}
    ward = ward_of(chart(times, **known, **treated, **marks))

    def everything(hidden):
        report = trajectory_report(Stay(ward, 0, hidden), CHOICES, 29).decode().split("<body>")[-1]
        return report + scored_hours(ward, hidden).to_csv() + ward_table(ward, hidden).to_csv()

    shown, hidden = everything(False), everything(True)
    for secret in (
        "Quillfeather",
        "ZX90417",
        "Ysolde",
        "1987-",
        "Nov",
        "Age 97",
        "08:00",
        "Made on",
    ):
        assert secret in shown and secret not in hidden


@pytest.mark.parametrize("seed", range(6))
def test_any_sparse_stay_can_be_viewed(ward_of, seed):
    random = np.random.default_rng(seed)
    rows = 40
    columns = {
        **{"heart_rate": (40, 160), "systolic_bp": (60, 160), "respiratory_rate": (8, 40)},
        **{"temperature": (35, 40), "fluid_bolus": (0, 1000), "norepinephrine": (0, 0.4)},
    }
    frame = pd.DataFrame({name: random.uniform(*span, rows) for name, span in columns.items()})
    frame = frame.round(1).mask(random.random(frame.shape) < 0.15 * seed)
    ids = random.choice(list("abc"), rows, p=[0.8, 0.15, 0.05])
    ward = ward_of(frame.assign(patient_id=ids, time=random.uniform(-3, 30, rows), infection="yes"))
    assert len(ward_table(ward, hidden=False)) == len(ward)
    for stay in (Stay(ward, row) for row in range(len(ward))):
        report = trajectory_report(stay, CHOICES, int(random.choice(stay.grid.hours))).decode()
        assert " nan" not in report.split("<body>")[-1]
