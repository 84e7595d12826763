import shutil

import pytest
from playwright.sync_api import sync_playwright

from icodle.inference.analysis import Analysis
from icodle.judgements import Sentence
from icodle.reports.charts import Chart, new_figure
from icodle.reports.highlight import document
from icodle.reports.pages import Section, page
from icodle.reports.tables import Table

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on PATH")


@pytest.fixture(scope="module")
def phone():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        yield browser.new_page(viewport={"width": 390, "height": 720})
        browser.close()


def test_only_what_is_too_wide_for_a_phone_scrolls_and_it_says_so(phone):
    narrow, wide = (Table(["heading"] * count, [[0.5] * count]) for count in (2, 12))
    charts = [Chart(new_figure(width), "") for width in (4.9, 9.6)]
    phone.set_content(page("t", [Section("s", [narrow, wide, *charts])]))
    phone.screenshot()  # Timelines are resolved when a frame is drawn.
    hints = "all => all.map(each => getComputedStyle(each, '::before').visibility)"
    assert phone.locator(".scroll").evaluate_all(hints) == ["hidden", "visible"] * 2
    assert phone.evaluate("document.documentElement.scrollWidth") == 390


def test_no_column_or_page_break_splits_a_notice_or_follows_a_heading(phone):
    """Columns break by the same rules as pages, and can be measured."""
    verdict = (0.1, False, None, True, True, [], {})
    texts = ["I want to die. " * count for count in range(1, 40)]
    analyses = [(t, Analysis(*verdict, "1", [Sentence(*verdict, 0, len(t), t)])) for t in texts]
    phone.set_content("".join(document(analyses, [])))
    phone.add_style_tag(content="main { height: 600px; columns: 300px; column-fill: auto }")
    whole = """all => all.map(section => {
        const [heading, text, notice] = [...section.children].map(each => each.getClientRects())
        return heading[0].left == text[0].left && notice.length == 1
    })"""
    assert all(phone.locator("section").evaluate_all(whole))
