"""The form keeps a number with its unit, shows what it scores, and flags a slip at once."""

from playwright.sync_api import expect

from tests.browser.test_form import ASTRAY, CLIPPED, figure, risk_of, start

PHONE = (390, 844)
UK_PATIENT = {"pao2 (kPa)": 9.6, "fio2": 0.5, "bun (urea mmol/L)": 18.4, "bilirubin (umol/L)": 70}


def unfold(visitor):
    visitor.page.locator(".st-key-form summary").click()
    return visitor.settle()


def test_numbers_typed_before_the_units_were_chosen_are_asked_about(visit):
    visitor = start(visit()).type(pao2="9,6", fio2="0,5", bun="18,4", bilirubin=70)
    page = visitor.page
    expect(page.get_by_role("alert")).to_contain_text(["PaO₂: “9,6” cannot be used"])

    visitor.click("UK", role="radio")
    expect(page.get_by_role("dialog")).to_contain_text("18,4 mmol/L")
    page.keyboard.press("Escape")
    expect(page.get_by_role("radio", name="US")).to_be_checked()

    visitor.settle().click("UK", role="radio").click("Keep the numbers")
    expect(visitor.box("bun")).to_have_value("18,4")
    visitor.box("bilirubin").press("Enter")
    expect(figure(visitor)).to_have_text(risk_of(age=70, pao2_fio2=None, **UK_PATIENT))

    visitor.type(bun="900")
    expect(page.get_by_role("alert")).to_contain_text(["Urea, highest: “900”"])
    visitor.click("US", role="radio").click("Convert the numbers")
    expect(visitor.box("pao2")).to_have_value("72.01")
    expect(visitor.box("bun")).to_have_value("900 urea mmol/L")
    expect(page.get_by_role("alert")).to_contain_text(["BUN, highest:"])


def test_a_click_that_overtakes_a_change_of_units_does_not_relabel_the_numbers(visit):
    visitor, held = visit(), []

    def slow_down(browser):
        server = browser.connect_to_server()
        server.on_message(lambda sent: held.append((browser, sent)) if held else browser.send(sent))

    visitor.page.route_web_socket("**/stream", slow_down)
    visitor.open().click("Load an example").go_to("Compare scores")
    before = figure(visitor).inner_text()
    held.append(None)
    for role, name in (("radio", "UK"), ("button", "Analyse")):
        visitor.page.get_by_role(role, name=name).first.click()
        visitor.page.wait_for_timeout(1000)
    late, held[:] = held[1:], []
    for browser, sent in late:
        browser.send(sent)
    visitor.click("Convert the numbers").click("Analyse")
    expect(visitor.box("bun")).to_have_value("15")
    expect(figure(visitor)).to_have_text(before)


def test_the_units_outlive_a_reload(visit):
    visitor = visit().click("UK", role="radio").go_to("Evidence")
    visitor.page.reload()
    visitor.settle().go_to("Compare scores")
    expect(visitor.page.locator(".st-key-box-bilirubin")).to_contain_text("µmol/L")
    expect(visit().page.locator(".st-key-box-bilirubin")).to_contain_text("mg/dL")


def test_a_tick_gives_the_value_back_and_one_click_marks_the_rest(visit):
    visitor = start(visit()).type(gcs=7, sodium=120)
    tick = visitor.page.locator(".st-key-absent-gcs label")
    tick.click()
    assert "similar patients: GCS." in visitor.settle().click("Analyse").text
    tick.click()
    expect(visitor.box("gcs")).to_be_enabled()
    expect(visitor.box("gcs")).to_have_value("7")

    visitor.click("Mark the rest not measured").click("Analyse")
    expect(visitor.box("heart_rate")).to_be_disabled()
    assert "4 of 17 variables entered" in visitor.text
    assert "left at normal were" not in visitor.text


def test_typing_over_the_example_keeps_nothing_that_is_out_of_sight(visit):
    visitor = visit().click("Load an example")
    assert "Norepinephrine: 0.18" in visitor.text
    visitor.type(age=50).box("age").press("Enter")
    message = visitor.page.get_by_test_id("stToast").bounding_box()
    assert (
        message["x"] + message["width"] < visitor.page.locator(".st-key-panel").bounding_box()["x"]
    )
    expect(visitor.page.locator(".source")).to_contain_text("edited")
    visitor.settle().click("Copy for notes")
    notes = visitor.page.get_by_role("dialog").locator("code").inner_text()
    assert notes.startswith("EXAMPLE, NOT A REAL PATIENT") and "Norepinephrine" not in notes
    visitor.page.keyboard.press("Escape")
    visitor.settle().go_to("Compare scores")
    for name in ("norepinephrine", "creatinine"):
        expect(visitor.box(name)).to_have_value("")

    unfold(visitor.go_to("Mortality risk").click("Load an example")).type(lactate=8)
    expect(visitor.click("Analyse").box("norepinephrine")).to_have_value("0.18")


def test_the_optional_inputs_are_shared_and_searched_in_clinicians_words(visit):
    visitor = unfold(start(visit())).type(norepinephrine=1, lactate=10)
    options = visitor.page.get_by_role("option")
    for word, first in (
        ("pneumonia", "Pneumonia (respiratory infection)"),
        ("stroke", "stroke"),
        ("PE", "pulmonary embolus"),
        ("AF", "rhythm disturbance"),
        ("hemorrhage", "haemorrhage"),
        ("dka", "DKA (diabetic ketoacidosis)"),
    ):
        visitor.page.get_by_role("combobox", name="Diagnosis").fill(word)
        expect(options.first).to_contain_text(first)
    options.first.click()
    visitor.settle().click("Analyse")
    given = {"norepinephrine": 1, "lactate": 10, "apache_diagnosis": "diabetic ketoacidosis"}
    expect(figure(visitor)).to_have_text(risk_of(age=70, **given))

    visitor.go_to("Compare scores")
    expect(visitor.box("lactate")).to_have_value("10")
    expect(figure(visitor)).to_have_text(risk_of(age=70, **given))
    visitor.type(platelets="1,050").go_to("Mortality risk").click("Analyse")
    expect(visitor.page.get_by_role("alert")).to_contain_text(["Platelets, lowest: “1,050”"])


def test_a_phone_gets_a_keypad_and_nothing_is_clipped(visit):
    visitor = unfold(visit(size=PHONE).click("Load an example"))
    for name in ("age", "sodium_2", "lactate"):
        expect(visitor.box(name)).to_have_attribute("inputmode", "decimal")
    assert visitor.page.evaluate(CLIPPED) == []
    assert visitor.page.evaluate(ASTRAY) == []
