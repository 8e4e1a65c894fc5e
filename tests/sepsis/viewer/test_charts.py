from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from plotly.graph_objects import Figure

from icu_models.sepsis.model.severity import SeverityModel
from icu_models.sepsis.ui.timeline_tab import CHOICES
from icu_models.sepsis.viewer.charts.episode import episode_chart
from icu_models.sepsis.viewer.charts.sparkline import sparklines
from icu_models.sepsis.viewer.charts.timeline import timeline
from icu_models.sepsis.viewer.episodes import around_boluses, before_shock
from icu_models.sepsis.viewer.report import trajectory_report
from icu_models.sepsis.viewer.stay import Stay
from icu_models.sepsis.viewer.tables import scored_hours
from icu_models.sepsis.viewer.ward_table import Listing, ward_table
from tests.sepsis.viewer.figures import hover, in_view, titles, trace


def test_plotly_accepts_the_figures_that_the_page_does_not_check(examples):
    stay = examples[0]
    figure = Figure(timeline(stay, CHOICES))
    assert {"L-DSS", "NL-DSS", "SOFA"} <= {found.name for found in figure.data}
    for episode in before_shock(stay) + around_boluses(stay):
        assert Figure(episode_chart(stay, episode)).layout.shapes[-1].x0 == 0


def test_marks_stand_at_the_times_in_the_file(examples):
    figure = timeline(examples[0])
    times = ["05:15", "07:15", "08:30", "17:15"]
    assert trace(figure, "Fluid bolus")["x"] == [f"2026-03-10T{time}" for time in times]
    assert trace(figure, "Culture")["x"] == ["2026-03-10T02:30", "2026-03-10T13:30"]
    assert trace(figure, "Antibiotic")["x"][0] == "2026-03-09T02:00"
    assert trace(figure, "Shock onset")["x"] == ["2026-03-10T09:00"]


def test_thin_hours_are_a_gap_and_a_line_ends_where_its_reading_lapses(chart, stay_of):
    figure = timeline(stay_of(chart([0, 1, 2, 12, 13])), ["heart_rate"])
    score, pulse = trace(figure, "L-DSS"), trace(figure, "Heart rate")
    assert np.flatnonzero(np.isnan(score["y"])).tolist() == [7, 8, 9, 10, 11]
    assert pulse["x"][2:6] == [2, 6, 6, 12] and np.isnan(pulse["y"][4])
    assert pulse["marker"]["size"][2:6] == [4, 0, 0, 4]


def test_a_line_lasts_as_long_as_the_model_in_use_counts_its_reading(chart, stay_of):
    shipped = SeverityModel.load()
    brief = [
        replace(one, valid_hours=3) if one.variable == "lactate" else one
        for one in shipped.features
    ]
    stay = stay_of(chart(range(9), lactate={1: 5}), model=replace(shipped, features=tuple(brief)))
    figure = timeline(stay, ["lactate"])
    assert trace(figure, "Lactate")["x"][:2] == [1, 4]
    assert "Lactate" in hover(figure, 4) and "Lactate" not in hover(figure, 5)


def test_the_hover_box_holds_what_was_known_at_its_moment(examples):
    figure = timeline(examples[0])
    assert "Lactate <b>3.5 mmol/L</b>, 1 h old" in hover(figure, "2026-03-10T08:00")
    assert "Norepinephrine" not in hover(figure, "2026-03-10T09:00")
    between = hover(figure, "2026-03-10T08:30")
    assert "1,000 mL bolus" in between and "Systolic pressure <b>85 mmHg</b><br>" in between


def test_the_curve_is_split_into_physiology_and_support(examples):
    stay, figure = examples[0], timeline(examples[0])
    total, physiology = (np.array(trace(figure, n)["y"][1:-1]) for n in ("Support", "Physiology"))
    np.testing.assert_allclose(total, stay.scores(), atol=0.001)
    np.testing.assert_allclose(total - physiology, stay.scores("ldss_support"), atol=0.002)
    assert (total - physiology)[40] > 3


def test_a_flush_does_not_flatten_a_dose_lane_and_is_named(chart, stay_of):
    figure = timeline(stay_of(chart([0, 5, 5.1, 9], norepinephrine=[0.1, 3, 0.2, 0.1])))
    assert figure["layout"][f"yaxis{trace(figure, 'Norepinephrine')['yaxis'][1:]}"]["tickvals"] == [
        0.2
    ]
    assert any("briefly 3, off the scale" in title for title in titles(figure))


def test_a_wards_antibiotics_from_long_before_are_one_press_away(chart, stay_of):
    frame = pd.concat([chart(range(30)), pd.DataFrame({"time": [-90, -10], "antibiotic": "yes"})])
    figure = timeline(stay_of(frame.assign(patient_id="P")))
    assert len(in_view(figure, "Antibiotic")) == 1
    assert figure["layout"]["updatemenus"][0]["buttons"][-1]["args"][0]["xaxis.range"][0] < -90


def test_a_sparkline_breaks_at_a_gap():
    whole, broken = sparklines(np.array([[1, 2, 3, 4], [1, 2, np.nan, 4]]))
    assert broken.count("M") == whole.count("M") + 1


def test_hiding_leaves_no_name_date_or_free_text(chart, ward_of):
    times = pd.date_range("1987-11-23 08:00", periods=30, freq="h")
    known = {"patient_id": "Quillfeather", "stay_id": "ZX90417", "age": 97, "admitted_at": times[0]}
    treated = {"infection": "yes", "heart_rate": 120, "temperature": 39, "norepinephrine": 0.2}
    marks = {"event": {times[27]: "Wife Ysolde rang"}, "fluid_bolus": {times[9]: 500}}
    ward = ward_of(chart(times, **known, **treated, **marks))

    def everything(hidden):
        report = trajectory_report(Stay(ward, 0, hidden), CHOICES, 29).decode().split("<body>")[-1]
        return (
            report
            + scored_hours(ward, hidden).to_csv()
            + ward_table(ward, Listing.CURRENT, hidden).to_csv()
        )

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
    assert [len(ward_table(ward, one, hidden=False)) for one in Listing] == [
        len(ward),
        0,
        len(ward),
    ]
    for stay in (Stay(ward, row) for row in range(len(ward))):
        report = trajectory_report(stay, CHOICES, int(random.choice(stay.grid.hours))).decode()
        assert " nan" not in report.split("<body>")[-1]
