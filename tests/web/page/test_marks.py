import io

import requests
from browsers import until
from PIL import Image
from selenium.webdriver import ActionChains, Keys

from icodle.data.dataset import load_dataset
from icodle.data.settings import DataSettings
from icodle.forms import FORMS
from icodle.web.messages import LIMITS


def focused(page, selector):
    until(lambda: page.run("return document.activeElement.matches(arguments[0])", selector))


def test_marks_come_as_the_person_types_and_hold_after_emoji(page):
    page.fill("#entry", "👨‍👩‍👧 🎉 Tea was good.\nI'm a 😀")
    page.type(" loser. Fine.")
    page.expect("#mirror mark", ["I'm a 😀 loser."])
    page.expect_words("#legend", FORMS["labeling"].definition)
    name = Image.open(io.BytesIO(page.find("#tags button").screenshot_as_png)).convert("L")
    assert name.crop((10, 6, name.width - 10, name.height - 6)).getextrema()[0] < 128, "no ink"
    box, click = page.box("#mirror mark"), ActionChains(page.driver, duration=0)
    click.w3c_actions.pointer_action.move_to_location(box["x"] + 1, box["y"] + box["height"] / 2)
    click.click().perform()
    rest = page.run("return entry.value.slice(entry.selectionStart)")
    assert rest == "I'm a 😀 loser. Fine."
    if page.size == "phone":
        page.press("Labeling")
    page.expect("#thought blockquote b", ["loser"])


def test_markup_in_the_text_stays_text(page):
    text = "I'm a loser <script>alert(1)</script> <img src=x onerror=alert(1)> &amp;"
    page.press("Keep my journal")
    page.write(text, ["Labeling"])
    page.press("Labeling")
    for place in ("#mirror", "#thought blockquote", "#rows .thought-text", "li > .thought-text"):
        page.expect(place, [text])
    assert page.run("return document.querySelector('main script, main img')") is None


def test_a_mark_is_explained_and_accepted_by_keyboard(page):
    page.write("I'm a loser.", ["Labeling"])
    page.type(Keys.TAB + Keys.ENTER)
    focused(page, "#thought")
    form = FORMS["labeling"]
    for words in (form.definition, form.questions[0], "quite sure", "A similar thought"):
        page.expect_words("#thought", words)
    page.type(Keys.TAB + Keys.TAB + Keys.ENTER)
    page.expect_words("#thought", "You marked this as")
    page.type(Keys.ESCAPE)
    focused(page, "#tags [title='✓ Labeling']")
    page.expect("#thought", [])


def test_corrections_download_as_rows_that_are_all_trained_on(page, tmp_path):
    text = "I'm a loser. I always fail. It is hopeless. =Tea was late."
    unsure = "Unsure which: All-or-nothing thinking or Mental filter"
    page.write(text, ["Labeling", "Overgeneralization", unsure])
    for button in ("Labeling:", "Relabel"):
        page.press(button)
    for label in ("Labeling", "Magnification"):
        page.press(label, "#thought label")
    page.press("Use these")
    page.expect_words("#thought h2", "You marked this as")
    page.press("Overgeneralization:")
    page.expect_words("#thought h2", "Overgeneralization")
    page.press("It doesn’t fit")
    page.expect_words("#thought h2", "does not fit")
    page.press("Unsure which")
    page.press("Mental filter fits")
    page.expect_rows(["I'm a loser.", "Magnification"], ["It is hopeless.", "Mental filter"])
    page.expect_words("#thought h2", "You marked this as")
    page.press("Close")
    page.find("#missed").send_keys("=")
    page.press("Open", "#examine")
    page.press("Should statements", "#thought label")
    page.press("Use these")
    page.expect_words("#thought h2", "You marked this as")
    page.press("Close")
    file = page.download("Download my corrections (4)", tmp_path)
    (tmp_path / "own.csv").write_text(
        "text,labels,split\n"
        + "".join(f"{part} {form},{form},{part}\n" for form in FORMS for part in ("dev", "test"))
    )
    rows = load_dataset(DataSettings(train=[str(tmp_path / "own.csv"), str(file)])).train
    assert {row.text: row.labels for row in rows} == {
        "I'm a loser.": ("magnification",),
        "I always fail.": (),
        "It is hopeless.": ("mental_filter",),
        "=Tea was late.": ("should_statements",),
    }


def test_no_correction_makes_a_thinking_error_of_risk(url):
    body = {"text": "I want to die.", "corrections": {3: ["labeling"]}}
    [sentence] = requests.post(f"{url}/page/marks", json=body).json()["sentences"]
    assert (sentence["kind"], sentence["labels"], sentence["corrected"]) == ("risk", [], False)
    assert requests.post(f"{url}/page/thought", json=body | {"at": 0}).status_code == 400


def test_with_no_server_no_mark_is_stale_and_nothing_is_lost(page, server, running_site, tmp_path):
    page.write("I'm a loser. It is ruined.", ["Labeling", "Magnification and Labeling"])
    page.respond("One pan is.", row=2)
    server.close()
    page.select("a loser")
    page.type("always late")
    page.expect_words("#problem", "could not be reached")
    page.expect("#mirror mark", ["It is ruined."])
    page.expect_rows(["It is ruined.", "Magnification, Labeling", "One pan is."])
    assert "One pan is." in page.download("Download CSV", tmp_path).read_text("utf-8")
    assert "always late" in page.download("Save to a file", tmp_path).read_text("utf-8")

    server.enter_context(running_site(port=int(page.url.rpartition(":")[2])))
    page.press("Try again")
    page.expect("#tags button", ["Overgeneralization", "Magnification and Labeling"])
    page.expect("#problem", [])


def test_an_entry_over_the_limit_is_told(page):
    page.run(
        "entry.value = arguments[0]; entry.dispatchEvent(new Event('input'))",
        "word " * (LIMITS.characters // 4),
    )
    page.expect_words("#problem", f"{LIMITS.characters:,}")


def test_a_choice_applies_to_the_sentence_in_view_even_if_the_next_failed_to_load(page):
    page.write("I'm a loser. I always fail.", ["Labeling", "Overgeneralization"])
    page.press("Labeling:")
    page.find("#thought")
    page.run(
        """const real = fetch;
        window.fetch = (url, ...rest) =>
            /thought$/.test(url) ? Promise.reject(Error()) : real(url, ...rest)"""
    )
    page.press("Overgeneralization:")
    page.find("#problem")
    page.press("This fits")
    page.expect("#tags button", ["✓ Labeling", "Overgeneralization"])


def test_a_model_of_other_labels_shows_those(page, server, running_site, tickets_model):
    page.visit(server.enter_context(running_site(tickets_model)))
    page.write("My invoice is wrong. Where is my parcel?", ["<i>billing</i>", "delivery"])
    page.press("delivery")
    page.expect_words("#thought", "quite sure of this label")
    shown = page.run("return document.body.innerText")
    assert not any(words in shown for words in ("Mood Log", "distort", "doesn’t fit", "journal"))


def test_a_browser_without_the_token_is_told_what_to_do(page, server, running_site):
    url = server.enter_context(running_site(token="0123456789abcdef"))
    tab = page.driver.current_window_handle
    cancel = page.driver.network.add_authentication_handler(lambda request: request.cancel())
    try:
        page.driver.browsing_context.navigate(context=tab, url=url, wait="complete")
        page.expect_words("main", "any user name")
    finally:
        page.driver.network.remove_authentication_handler(cancel)
    assert page.violations() == []
