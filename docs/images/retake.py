"""Retake journal.png with the bundled model: python docs/images/retake.py"""

import shutil
import threading
from pathlib import Path

from playwright.sync_api import sync_playwright

import icodle
from icodle.web.server import create_server
from icodle.web.site import Site

RESPONSE = "I stumbled on one slide, and the rest went well."

server = create_server(Site(icodle.load()), "127.0.0.1", 0)
threading.Thread(target=server.run, daemon=True).start()
with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(
        viewport={"width": 1240, "height": 1110}, device_scale_factor=1.5, reduced_motion="reduce"
    )
    page.goto(f"http://127.0.0.1:{server.effective_port}/")
    page.get_by_text("Try an example").click()
    page.get_by_label("Upsetting event").fill("This morning’s presentation")
    page.get_by_label("I believe this").first.fill("90")
    page.get_by_label("Rational response to").first.fill(RESPONSE)
    page.get_by_label("I now believe").first.fill("30")
    page.wait_for_selector(".feedback[data-state]")
    page.locator("#tags button").first.click()
    page.wait_for_selector("#thought h2")
    page.evaluate("scrollTo(0, 0)")
    page.screenshot(path=Path(__file__).with_name("journal.png"))
