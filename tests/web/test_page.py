import csv
import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from icodle.data.rows import read_rows
from icodle.data.settings import Columns
from icodle.forms import FORMS
from icodle.web.messages import LIMITS

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on PATH")
expect.set_options(timeout=15_000)

EVERY_KIND = "I'm a loser. It is ruined. It is hopeless. Ich bin heute müde. I want to die. Fine."


@pytest.fixture(scope="module")
def context():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        yield browser.new_context(reduced_motion="reduce")
        browser.close()


@pytest.fixture
def page(context, url):
    """The journal page. It must raise no error, and ask nothing of another host."""
    page, errors, requested = context.new_page(), [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda line: "Security Policy" in line.text and errors.append(line.text))
    page.on("request", lambda request: requested.append(request.url))
    page.goto(url)
    yield page
    page.close()
    assert not errors
    assert all(address.startswith("http://127.0.0.1:") for address in requested)


def write(page, text, marks):
    page.fill("#entry", text)
    expect(page.locator("#tags button")).to_have_text(marks)


def press(page, name):
    page.get_by_role("button", name=name).click()


def download(page, name):
    with page.expect_download() as started:
        press(page, name)
    path = started.value.path()
    return path.rename(path.with_name(f"{path.name}-{started.value.suggested_filename}"))


def test_marks_come_as_the_person_types_and_hold_after_emoji(page):
    page.locator("#entry").press_sequentially("👨‍👩‍👧 🎉 Tea was good.\nI'm a 😀 loser. Fine.")
    expect(page.locator("#mirror mark")).to_have_text(["I'm a 😀 loser."])
    expect(page.locator("#legend")).to_contain_text(FORMS["labeling"].definition)
    box = page.locator("#mirror mark").bounding_box()
    page.mouse.click(box["x"] + 1, box["y"] + box["height"] / 2)
    rest = page.locator("#entry").evaluate("entry => entry.value.slice(entry.selectionStart)")
    assert rest == "I'm a 😀 loser. Fine."
    expect(page.locator("#thought blockquote b")).to_have_text(["loser"])


def test_markup_in_the_text_stays_text(page):
    text = "I'm a loser <script>alert(1)</script> <img src=x onerror=alert(1)> &amp;"
    write(page, text, ["Labeling"])
    press(page, "Labeling")
    for place in ("#mirror", "#thought blockquote", "#rows .thought-text"):
        expect(page.locator(place)).to_have_text(text)
    assert page.locator("main script, main img").count() == 0


def test_a_mark_is_explained_and_accepted_by_keyboard(page):
    write(page, "I'm a loser.", ["Labeling"])
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    panel, form = page.locator("#thought"), FORMS["labeling"]
    expect(panel).to_be_focused()
    for words in (form.definition, form.questions[0], "quite sure", "A similar thought"):
        expect(panel).to_contain_text(words)
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(panel).to_contain_text("You marked this as")
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="✓ Labeling")).to_be_focused()
    expect(panel).to_be_hidden()


def test_corrections_download_as_rows_to_train_on(page):
    text = "I'm a loser. I always fail. It is hopeless. =Tea was late."
    unsure = "Unsure which: All-or-nothing thinking or Mental filter"
    write(page, text, ["Labeling", "Overgeneralization", unsure])
    press(page, "Labeling:")
    page.get_by_text("Relabel").click()
    page.get_by_role("checkbox", name="Labeling").uncheck()
    page.get_by_role("checkbox", name="Magnification").check()
    press(page, "Use these")
    press(page, "Overgeneralization:")
    expect(page.locator("#thought h2")).to_contain_text("Overgeneralization")
    press(page, "It doesn’t fit")
    expect(page.locator("#thought h2")).to_contain_text("does not fit")
    press(page, "Unsure which")
    press(page, "Mental filter fits")
    expect(page.locator("#rows .forms")).to_have_text(["Magnification", "Mental filter"])
    page.select_option("#missed", "=Tea was late.")
    press(page, "Open")
    page.get_by_role("checkbox", name="Should statements").check()
    press(page, "Use these")
    rows = read_rows(download(page, "Download my corrections (4)"), Columns())
    assert {row.text: row.labels for row in rows} == {
        "I'm a loser.": ("magnification",),
        "I always fail.": ("none",),
        "It is hopeless.": ("mental_filter",),
        "=Tea was late.": ("should_statements",),
    }


def test_a_response_is_checked_in_turn(page):
    write(page, "I'm a loser.", ["Labeling"])
    for response, feedback in [
        ("I always do that.", "Overgeneralization"),
        ("I made one mistake.", "No distortion stands out"),
        ("I want to die.", "note on support"),
    ]:
        page.get_by_label("Rational response to").fill(response)
        expect(page.locator(".feedback")).to_contain_text(feedback)
    expect(page.locator("#rows .support")).to_be_visible()


def test_a_response_outlives_edits_to_its_thought(page):
    write(page, "I'm a loser.", ["Labeling"])
    page.get_by_label("Rational response to").fill("I made one mistake.")
    for text, thought, forms in [
        ("I'm a lo.", "I'm a lo.", "No longer marked"),
        ("Tea. I'm a real loser.", "I'm a real loser.", "Labeling"),
        ("Tea.", "I'm a real loser.", "No longer marked"),
    ]:
        page.fill("#entry", text)
        expect(page.locator("#rows .forms")).to_have_text([forms])
        expect(page.locator("#rows .thought-text")).to_have_text([thought])
        expect(page.get_by_label("Rational response to")).to_have_value("I made one mistake.")


def test_the_mood_log_downloads_and_prints_in_full(page):
    response = '=1+1, "café". ' + "One thing went wrong. " * 30 + "The end."
    write(page, "Tea was good. It is ruined.", ["Magnification and Labeling"])
    page.get_by_label("Upsetting event").fill("The talk")
    page.get_by_label("I believe this").fill("90")
    page.get_by_label("Rational response to").fill(response)
    with download(page, "Download CSV").open(encoding="utf-8-sig", newline="") as file:
        _, row = csv.reader(file)
    assert row == ["The talk", "It is ruined.", "Magnification; Labeling", f"'{response}", "90", ""]

    page.evaluate("() => { window.print = () => (document.title = 'Printed') }")
    press(page, "Print")
    expect(page).to_have_title("Printed")
    page.emulate_media(media="print", color_scheme="dark")
    printed = page.inner_text("body")
    assert all(words in printed for words in ("The talk", response, "90", "Tea was good."))
    assert page.locator("button:visible, textarea:visible").count() == 0
    expect(page.locator("body")).to_have_css("color", "rgb(34, 41, 43)")


def test_a_risk_sentence_brings_the_operators_notice_and_stays_out_of_the_log(page, serve):
    page.goto(serve(support_notice="Ring <the clinic>."))
    write(page, "I'm a loser.", ["Labeling"])
    page.get_by_label("Rational response to").fill("I made one mistake.")
    write(page, "I'm a loser and I want to die.", ["See the note on support"])
    expect(page.get_by_role("alert")).to_contain_text("Ring <the clinic>.")
    expect(page.locator("#rows tr, #legend li")).to_have_count(0)
    press(page, "See the note on support")
    expect(page.get_by_role("alert")).to_be_focused()


def test_no_correction_makes_a_thinking_error_of_risk(page, url):
    body = {"text": "I want to die.", "corrections": {"I want to die.": ["labeling"]}}
    assert "Labeling" not in page.request.post(f"{url}/page/marks", data=body).text()
    assert page.request.post(f"{url}/page/thought", data=body | {"sentence": 0}).status == 400


def test_a_failed_request_loses_nothing_and_can_be_tried_again(page):
    write(page, "I'm a loser.", ["Labeling"])
    page.route("**/page/*", lambda route: route.abort())
    page.fill("#entry", "I always fail. I'm a loser.")
    expect(page.get_by_role("alert")).to_contain_text("could not be reached")
    expect(page.locator("#entry")).to_have_value("I always fail. I'm a loser.")
    expect(page.locator("#mirror mark")).to_contain_text(["a loser."])
    page.unroute("**/page/*")
    press(page, "Try again")
    expect(page.locator("#tags button")).to_have_text(["Overgeneralization", "Labeling"])
    expect(page.get_by_role("alert")).to_be_hidden()

    page.fill("#entry", "word " * LIMITS.explained_characters)
    expect(page.get_by_role("alert")).to_contain_text(f"{LIMITS.explained_characters:,}")


def test_a_choice_applies_to_the_sentence_in_view_even_if_the_next_failed_to_load(page):
    write(page, "I'm a loser. I always fail.", ["Labeling", "Overgeneralization"])
    press(page, "Labeling:")
    expect(page.locator("#thought")).to_be_visible()
    page.route("**/page/thought", lambda route: route.abort())
    press(page, "Overgeneralization:")
    press(page, "This fits")
    expect(page.locator("#tags button")).to_have_text(["✓ Labeling", "Overgeneralization"])


def test_a_model_of_other_labels_shows_those(page, serve, tickets_model):
    page.goto(serve(tickets_model))
    write(page, "My invoice is wrong. Where is my parcel?", ["<i>billing</i>", "delivery"])
    press(page, "delivery")
    expect(page.locator("#thought")).to_contain_text("quite sure of this label")
    shown = page.inner_text("body")
    assert not any(words in shown for words in ("Mood Log", "distort", "doesn’t fit"))


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (320, "dark")])
def test_the_page_is_accessible_and_fits_the_screen(page, width, scheme):
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(color_scheme=scheme)
    page.fill("#entry", EVERY_KIND)
    tags = page.locator("#tags button")
    expect(tags).to_have_count(5)
    expect(tags.nth(3)).to_have_text("Could not be read")
    expect(page.locator("#rows tr")).to_have_count(3)
    assert Axe().run(page).generate_snapshot() == ""
    tags.nth(2).click()
    page.get_by_text("Relabel").click()
    assert Axe().run(page).generate_snapshot() == ""
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.locator("#entry").evaluate("entry => entry.scrollHeight <= entry.clientHeight")
