import io
from pathlib import Path

import pandas as pd
from playwright.sync_api import expect

import icu_models
from icu_models.sepsis.ui.source import EXAMPLES
from tests.browser.driver import TABLET
from tests.browser.ward import HEADING, open_stay, press

SHOCK = EXAMPLES["Decline into shock"][0]
WARD = Path(__file__).parents[1] / "sepsis" / "viewer" / "faults" / "ward.csv"
MARKUP = "<b>Quill</b> *feather* [x](y)"
EVENT = "<i>Ysolde</i> rang </script> $1$"
ZOOM = "document.querySelector('.js-plotly-plot').layout.xaxis.range"


def centre(visitor, mark):
    """Moves the pointer there."""
    visitor.settle()
    box = mark.bounding_box()
    place = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    visitor.page.mouse.move(*place)
    return place


def marked_hours(visitor):
    dots = visitor.settle().page.locator(".subplot.xy2 .point")
    dots.first.wait_for(state="attached")
    widths = dots.evaluate_all("dots => dots.map(dot => getComputedStyle(dot).strokeWidth)")
    return [hour for hour, width in enumerate(widths) if width != "0px"]


def fevered(name, hours=8, **columns):
    times = pd.date_range("1987-11-23 08:00", periods=hours, freq="h")
    vitals = {"heart_rate": 120, "respiratory_rate": 24, "systolic_bp": 105, "temperature": 39}
    return pd.DataFrame({"patient_id": name, "time": times, **vitals, **columns})


def download(visitor, label):
    with visitor.page.expect_download() as started:
        visitor.page.get_by_role("button", name=label).click()
    return started.value.suggested_filename, started.value.path().read_bytes()


def test_an_example_is_explained_hour_by_hour_and_downloads(visit, browser, tmp_path):
    visitor = visit("trajectory").click("Decline into shock")
    page, summary, working = (
        visitor.page,
        *map(visitor.page.locator, [".trajectory-summary", ".trajectory-hour"]),
    )
    expect(summary).to_contain_text("Septic shock at Thu 12 Mar 08:00 (hour 78) · SOFA 14")
    expect(summary).to_contain_text("Norepinephrine down from 0.12 to 0.1 µg/kg/min in six hours")
    expect(page.get_by_text("Made-up example")).to_be_visible()
    expect(page.locator(".annotation", has_text="Norepinephrine")).to_be_in_viewport()

    bolus = centre(visitor, page.locator(".subplot.xy .trace").nth(3).locator(".point").nth(2))
    expect(page.locator(".hoverlayer")).to_contain_text("1,000 mL bolus")
    # On a busy machine Plotly drops a press that comes while it is still drawing the hover box.
    before = marked_hours(visitor)
    for _ in range(3):
        if marked_hours(visitor.settle()) == before:
            page.mouse.click(*bolus, delay=50)
            page.wait_for_timeout(1000)
    expect(working).to_contain_text("Systolic pressure 82 mmHg")
    expect(working.locator(".met")).to_contain_text("under 90 for at least 30 min")
    assert marked_hours(visitor) == [31]

    page.locator(".updatemenu-button", has_text="Last 24 h").click()
    zoom = visitor.settle().page.evaluate(ZOOM)
    assert zoom[0].startswith("2026-03-11")
    page.get_by_role("slider").press("ArrowLeft")
    expect(working).to_contain_text("2012 stage: Severe sepsis")
    assert (marked_hours(visitor), page.evaluate(ZOOM)) == ([30], zoom)
    visitor.click("Boluses", role="radio").click("Timeline", role="radio")
    assert marked_hours(visitor) == [30]

    visitor.click("Add to the chart").click("NL-DSS").page.keyboard.press("Escape")
    expect(visitor.settle().page.locator(".annotation", has_text="NL-DSS")).to_be_visible()
    visitor.click("Before shock", role="radio")
    expect(page.locator(".trajectory-episode")).to_contain_text("Δ1 +")
    expect(page.get_by_text("Δ1 +")).to_be_hidden()
    visitor.click("Boluses", role="radio")
    expect(page.locator(".trajectory-episode")).to_have_count(4)
    page.get_by_role("radio", name="Daily SOFA", exact=True).click()
    expect(page.locator(".trajectory-daily tbody tr")).to_have_count(4)

    hours = pd.read_csv(io.BytesIO(visitor.download("Hours (CSV)")))
    expected = icu_models.trajectory(SHOCK)
    pd.testing.assert_series_equal(hours["ldss"], expected["ldss"], atol=1e-6)
    assert hours.loc[hours["shock_onset"] == 1, "time"].tolist() == ["2026-03-10 09:00:00"]

    report = tmp_path / "trajectory.html"
    report.write_bytes(visitor.download("Trajectory (HTML)"))
    # Far from the zone of the server: the file's clock times must not move.
    with browser.new_context(offline=True, timezone_id="Pacific/Auckland") as offline:
        opened, requests = offline.new_page(), []
        opened.on("request", lambda request: requests.append(request.url))
        opened.goto(report.as_uri())
        expect(opened.locator(".js-plotly-plot")).to_have_count(6)
        expect(opened.locator(".annotation", has_text="NL-DSS")).to_be_visible()
        expect(opened.get_by_role("heading", name="At Tue 10 Mar 08:00")).to_be_visible()
        opened.locator(".subplot.xy .trace").nth(4).locator(".point").hover(force=True)
        expect(opened.locator(".hoverlayer").first).to_contain_text("Tue 10 Mar 09:00")
    assert requests == [report.as_uri()]


def test_a_ward_opens_with_one_click_and_can_hide_who_is_in_it(visit):
    ward = pd.concat(
        [
            fevered("child", age=9, infection="yes"),
            fevered("mild", infection="yes"),
            fevered(MARKUP, infection="yes", norepinephrine=0.2, event=[None] * 7 + [EVENT]),
        ]
    )
    visitor = visit("trajectory", size=TABLET).upload({"Thornbury.csv": ward.to_csv(index=False)})
    page = open_stay(visitor, 0).page
    bar = page.locator(".st-key-trajectory-bar")
    assert f"{MARKUP} 1 of 3" in visitor.text
    expect(page.locator(".trajectory-hour")).to_contain_text(EVENT)
    page.locator(".scatterlayer .point").first.hover(force=True)
    expect(page.locator(".hoverlayer")).to_contain_text(EVENT)
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")
    secrets = ("Quill", "Ysolde", "Thornbury", "23 Nov", "1987-11")
    assert all(secret in page.content() for secret in secrets[:-1])
    assert download(visitor, "Trajectory (HTML)")[0] == "trajectory-b-Quill-b-feather-x-y.html"

    page.get_by_text("Hide identifiers and dates").click()
    expect(page.locator(".trajectory-summary")).to_contain_text("possible shock at hour 7 ")
    expect(bar).to_contain_text("Stay 3")
    expect(page.get_by_role("button", name="Clear")).to_be_visible()
    seen = [visitor.settle().page.content()]
    files = [download(visitor, label) for label in ("Hours (CSV)", "Trajectory (HTML)")]
    assert [name for name, _ in files] == ["scored-hours-Stay-3.csv", "trajectory-Stay-3.html"]

    visitor.click("Previous")
    expect(page.get_by_test_id("stAlert")).to_contain_text("Not scored. Under 16")
    expect(page.locator(".js-plotly-plot")).to_have_count(0)
    visitor.click("Ward list")
    expect(page.locator("canvas td").first).to_contain_text("Stay 3")
    files.append(download(visitor, "All scored hours"))
    seen += [page.content(), *(data.decode() for _, data in files)]
    assert [secret for secret in secrets if secret in "".join(seen)] == []
    open_stay(visitor, 1)
    expect(page.locator(".trajectory-summary")).to_contain_text("Infection at hour 7 ")


def test_the_ward_sorts_by_its_headings_and_fills_the_window(visit):
    visitor = visit("trajectory", size=(1366, 850)).upload([WARD])
    page, bar = press(visitor, HEADING).page, visitor.page.locator(".st-key-trajectory-bar")
    page.keyboard.press("Tab")
    grid = visitor.settle().page.get_by_test_id("stDataFrame").bounding_box()
    assert 750 < grid["y"] + grid["height"] <= 850
    open_stay(visitor, 0)
    expect(bar).to_contain_text("CHILD 18 of 18")

    visitor.click("Ward list").click("All, by worst hour", role="radio")
    page.get_by_text("Ever in shock").first.click()
    open_stay(visitor.settle(), 0)
    expect(bar).to_contain_text("DEAD 1 of 7")
    expect(page.locator(".trajectory-summary")).to_contain_text("Died at Tue 3 Mar 06:30")


def test_a_phone_gives_its_width_to_the_plot(visit):
    page = visit("trajectory", size=(390, 844)).click("Decline into shock").page
    assert page.locator(".nsewdrag").first.bounding_box()["width"] > 290
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")


def test_a_file_that_leaves_something_open_is_told_so(visit):
    visitor = visit("trajectory").upload({"first.csv": "patient_id,age,heart_rate\n1,60,90\n"})
    page = visitor.page
    expect(page.get_by_test_id("stAlert")).to_contain_text("This is an admission table")

    file = {"low.csv": fevered("A", systolic_bp=82).to_csv(index=False)}
    visitor.click("Clear").upload(file)
    expect(page.locator(".trajectory-summary")).to_contain_text("sepsis cannot be staged")
    page.get_by_text("Mark infection as suspected").click()
    expect(page.locator(".trajectory-summary")).to_contain_text("presumed shock began")

    visitor.settle().click("Clear").upload(file)
    expect(page.locator(".trajectory-summary")).to_contain_text("sepsis cannot be staged")
