"""Drives the journal page in stock Chromium and Firefox, through Selenium and WebDriver BiDi."""

import base64
import json
import shutil
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from axe_playwright_python.base import AXE_SCRIPT
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.expected_conditions import alert_is_present

PROGRAMS = {
    "chromium": (shutil.which("chromium"), shutil.which("chromedriver")),
    "firefox": (
        shutil.which("firefox-esr") or shutil.which("firefox"),
        shutil.which("geckodriver"),
    ),
}
SIZES = {"desktop": (1280, 800), "phone": (390, 720)}
PATIENCE_SECONDS = 30


def launch(name, downloads):
    """The drivers are named, or Selenium would go and fetch them."""
    browser, driver = PROGRAMS[name]
    options = webdriver.ChromeOptions() if name == "chromium" else webdriver.FirefoxOptions()
    options.binary_location = browser
    options.enable_bidi = True
    options.set_capability(
        "unhandledPromptBehavior", {"default": "ignore", "beforeUnload": "accept"}
    )
    options.add_argument("--headless")
    if name == "chromium":
        options.add_argument("--no-sandbox")
        options.add_argument("--disable-dev-shm-usage")
        options.add_argument("--force-prefers-reduced-motion")
        options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
        started = webdriver.Chrome(options, webdriver.ChromeService(driver))
    else:
        options.set_preference("ui.prefersReducedMotion", 1)
        # Its driver waits for ever at the warning that unkept writing will be lost.
        options.set_preference("dom.disable_beforeunload", True)
        options.set_preference("browser.download.folderList", 2)
        options.set_preference("browser.download.dir", str(downloads))
        options.set_preference("browser.download.alwaysOpenPanel", False)
        started = webdriver.Firefox(options, webdriver.FirefoxService(driver))
    # Selenium would wait a tenth of a second for each reply.
    started.command_executor.client_config.websocket_interval = 0.005
    started.command_executor.client_config.timeout = 2 * PATIENCE_SECONDS
    return started


def until(read, wanted=True):
    """Waits for `read()` to give what is wanted, or for True, anything true."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := read()) if wanted is True else (found := read()) != wanted:
        assert time.monotonic() < deadline, f"wanted {wanted!r}, and found {found!r}"
        time.sleep(0.06)
    return found


@dataclass
class Page:
    driver: webdriver.Remote
    downloads: Path
    size: str
    url: str = ""

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def resize(self, width, height):
        self.driver.browsing_context.set_viewport(
            context=self.driver.current_window_handle, viewport={"width": width, "height": height}
        )

    def visit(self, url):
        self.url = url
        self._load(lambda: self.driver.get(url))

    def reload(self):
        self._load(self.driver.refresh)

    def _load(self, go):
        """A driver may come back before the new page's scripts have run."""
        self.run("window.left = true")
        go()
        until(lambda: self.run("return !window.left && document.readyState === 'complete'"))

    def new_tab(self):
        self.driver.switch_to.new_window("tab")
        self.resize(*SIZES[self.size])
        self.visit(self.url)
        return self.driver.current_window_handle

    def reload_with(self, script):
        """Reloads, with a script that runs before the page's own."""
        pinned = self.driver.script.pin(f"() => {{ {script} }}")
        self.reload()
        self.driver.script.unpin(pinned)

    def texts(self, selector):
        """What can be read in each element that is shown."""
        return self.run(
            """return [...document.querySelectorAll(arguments[0])]
                .filter((each) => each.checkVisibility())
                .map((each) => each.matches("input, textarea") ? each.value : each.textContent)""",
            selector,
        )

    def expect(self, selector, texts):
        until(lambda: self.texts(selector), texts)

    def expect_words(self, selector, words):
        until(
            lambda: (words in " ".join(self.texts(selector)) and words) or self.texts(selector),
            words,
        )

    def find(self, selector, words=""):
        """The first that is shown with these words, scrolled to where it can be reached."""
        script = """const all = [...document.querySelectorAll(arguments[0])];
            const found = all.find((each) =>
                each.checkVisibility() &&
                `${each.ariaLabel} ${each.textContent}`.includes(arguments[1]));
            found?.scrollIntoView({ block: "nearest" });
            return found"""
        return until(lambda: self.run(script, selector, words))

    def press(self, words, selector="button, summary, label, a"):
        # The page moves a frame after its bar changes, and a click must not land on the old place.
        self.driver.execute_async_script(
            """requestAnimationFrame(() => requestAnimationFrame(() => arguments[0]()));
            setTimeout(arguments[0], 500)"""
        )
        ActionChains(self.driver, duration=0).click(self.find(selector, words)).perform()

    def answer_dialog(self, agree=True):
        shown = until(lambda: alert_is_present()(self.driver))
        words = shown.text
        shown.accept() if agree else shown.dismiss()
        return words

    def type(self, keys):
        ActionChains(self.driver, duration=0).send_keys(keys).perform()

    def control(self, key):
        chain = ActionChains(self.driver, duration=0)
        chain.key_down(Keys.CONTROL).send_keys(key).key_up(Keys.CONTROL).perform()

    def insert(self, text):
        """As dictation does: in one step, which undo knows of."""
        self.run(
            "document.execCommand(arguments[0] ? 'insertText' : 'delete', false, arguments[0])",
            text,
        )

    def fill(self, selector, text):
        self.run("arguments[0].focus(); arguments[0].select()", self.find(selector))
        self.insert(text)

    def select(self, words, collapse=None):
        """Selects words of the entry, or puts the caret at their "start" or "end"."""
        self.run(
            """const [words, collapse] = arguments, field = document.getElementById("entry");
            const start = field.value.indexOf(words), range = { start, end: start + words.length };
            if (start < 0) throw new Error(`${words} is not in ${field.value}`);
            field.focus();
            field.setSelectionRange(range[collapse ?? "start"], range[collapse ?? "end"])""",
            words,
            collapse,
        )

    def write(self, text, marks):
        self.fill("#entry", text)
        self.expect("#tags button", marks)

    def rows(self):
        """The Mood Log: each thought, its forms, the response, and the beliefs."""
        return self.run(
            """return [...document.querySelectorAll("#rows tr")].map((row) => [
                row.querySelector(".thought-text").textContent,
                [...row.querySelectorAll(".forms span")]
                    .map((each) => each.textContent).filter(Boolean).join(", "),
                ...["response", "before", "after"]
                    .map((name) => row.querySelector(`[name=${name}]`).value),
            ])"""
        )

    def expect_rows(self, *rows):
        until(self.rows, [[*row, "", "", ""][:5] for row in rows])

    def respond(self, response, before="", after="", row=1):
        for name, value in {"before": before, "after": after, "response": response}.items():
            if value:
                self.fill(f"#rows tr:nth-child({row}) [name={name}]", value)

    def box(self, selector):
        script = "return document.querySelector(arguments[0]).getBoundingClientRect().toJSON()"
        return self.run(script, selector)

    def is_in_view(self, selector):
        """Whether all of it is on the screen, with nothing over its top or its bottom."""
        return self.run(
            """const element = document.querySelector(arguments[0]);
            const { left, right, top, bottom } = element.getBoundingClientRect();
            const shows = (y) => element.contains(document.elementFromPoint((left + right) / 2, y));
            return shows(top + 1) && shows(bottom - 2)""",
            selector,
        )

    def download(self, button, folder):
        self.press(button)

        def finished():
            files = list(self.downloads.iterdir())
            done = len(files) == 1 and files[0].suffix in (".csv", ".json", ".jsonl")
            return done and files[0].stat().st_size and files[0]

        file = until(finished)
        return Path(shutil.move(file, folder / file.name))

    def open_file(self, path):
        self.driver.find_element(By.ID, "journal-file").send_keys(str(path))

    def print_to_pdf(self):
        return base64.b64decode(self.driver.print_page())

    def printed(self):
        """The words on paper."""
        command = ["pdftotext", "-raw", "-", "-"]
        done = subprocess.run(command, input=self.print_to_pdf(), capture_output=True, check=True)
        return " ".join(done.stdout.decode().split())

    def violations(self):
        if not self.run("return Boolean(window.axe)"):
            self.run(AXE_SCRIPT)
        found = self.run(
            "return axe.run({ resultTypes: ['violations'] }).then((r) => r.violations)"
        )
        return [(each["id"], [node["target"] for node in each["nodes"]]) for each in found]

    def kept(self):
        """The entries in the browser's store."""
        script = """if (!(await indexedDB.databases()).length) return "null";
            const result = (request) =>
                new Promise((done) => (request.onsuccess = () => done(request.result)));
            const database = await result(indexedDB.open("icodle-journal"));
            const store = database.transaction("entries").objectStore("entries");
            const entries = await result(store.getAll());
            database.close();
            return JSON.stringify(entries)"""
        return json.loads(self.run(f"return (async () => {{ {script} }})()"))
