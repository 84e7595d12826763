from browsers import until
from selenium.webdriver import Keys

LONG_ENTRY = "We walked along the river and then had some lunch. " * 20


def is_clear_of_the_notice(page, selector):
    """Whether it is on the screen, and the notice is beside it or above it."""
    box, notice = page.box(selector), page.box("#support")
    apart = notice["bottom"] <= box["top"] or box["right"] <= notice["left"]
    return apart and box["top"] >= 0 and box["bottom"] <= page.run("return innerHeight")


def test_the_notice_is_in_view_at_once_and_never_over_the_lines_being_typed(page):
    page.fill("#entry", LONG_ENTRY * 2)
    page.run("entry.setSelectionRange(1020, 1020); scrollTo(0, 0)")
    page.type("I want to die. ")
    page.expect("#mirror mark", ["I want to die."])
    until(lambda: page.is_in_view("#support") and is_clear_of_the_notice(page, "#mirror mark"))
    # The line is now at the very top, where a phone has the notice.
    page.run("scrollBy(0, arguments[0] - 5)", page.box("#mirror mark")["top"])
    page.type("W" + Keys.BACKSPACE)
    until(lambda: page.is_in_view("#support") and is_clear_of_the_notice(page, "#mirror mark"))
    assert page.run("return document.activeElement.id") == "entry"
    assert page.find("#support a").get_attribute("href") == "https://findahelpline.com/"

    page.press("A note on support")
    page.expect("#support p", [])
    assert page.is_in_view("#support") and page.box("#support")["height"] < 50
    page.select("die. ", "end")
    page.type("I'm a loser. ")
    page.expect("#tags button", ["See the note on support", "Labeling"])
    page.expect("#support p", [])

    page.press("Print the entry too")
    printed = page.printed()
    assert "findahelpline.com" in printed
    assert "river" not in printed


def test_typing_without_a_pause_does_not_hold_the_notice_back(page):
    page.fill("#entry", "I want to die. ")
    until(lambda: page.type("a ") or page.texts("#support"))


def test_a_response_and_the_event_are_checked_in_turn(page):
    page.write("I'm a loser.", ["Labeling"])
    for response, feedback in [
        ("I always do that.", "Overgeneralization"),
        ("I want to die.", "note on support"),
        ("I made one mistake.", "No distortion stands out"),
    ]:
        page.respond(response)
        page.expect_words(".feedback", feedback)
        assert bool(page.texts("#support")) == (feedback == "note on support")
    page.fill("#event", "I want to die.")
    until(lambda: page.is_in_view("#support") and is_clear_of_the_notice(page, "#event"))


def test_risk_brings_the_operators_notice_and_stays_out_of_the_log(page, server, running_site):
    page.visit(server.enter_context(running_site(support_notice="Ring <the clinic>.")))
    page.write("I'm a loser.", ["Labeling"])
    page.respond("I made one mistake.")
    page.write("I'm a loser and I want to die.", ["See the note on support"])
    page.expect_words("[role=alert]", "Ring <the clinic>.")
    page.expect("#rows tr, #legend li", [])
    page.press("See the note on support")
    assert page.run("return document.activeElement.id") == "support"
