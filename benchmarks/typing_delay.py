"""The delay from each key to its frame on the journal page, in a long entry of a long journal."""

import argparse
import json
import random
import statistics
import sys
import tempfile
import threading
import time
from datetime import date, timedelta
from pathlib import Path

import icodle
from icodle.data.settings import DataSettings
from icodle.data.sources import read_source
from icodle.web.server import create_server
from icodle.web.site import Site

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from browsers import PROGRAMS, SIZES, Page, launch, until

TYPED = "We walked home after the film. I always get these things wrong. It rained all evening. "
WATCH = """window.delays = [];
    addEventListener("keydown", ({ timeStamp }) =>
        requestAnimationFrame(() =>
            setTimeout(() => delays.push(performance.now() - timeStamp))))"""


def make_text(sentences: list[str], words: int, chance: random.Random) -> str:
    chosen = []
    while words > 0:
        chosen.append(chance.choice(sentences) + chance.choice("    \n"))
        words -= len(chosen[-1].split())
    return "".join(chosen)


def write_journal(path: Path, count: int, words: int, sentences: list[str]) -> None:
    chance = random.Random(0)
    thought = {"text": "I always fail.", "spans": [], "labels": ["overgeneralization"]}
    thought |= {"unsure": False, "correction": None, "response": "No.", "before": "9", "after": "3"}
    entries = [
        {"id": str(number), "date": str(date(2020, 1, 1) + timedelta(number)), "edited": "2020"}
        | {"text": make_text(sentences, words, chance), "event": "", "risk": []}
        | {"thoughts": [thought] * 10}
        for number in range(count)
    ]
    path.write_text(json.dumps({"format": "icodle-journal", "version": 1, "entries": entries}))


def measure(page: Page, journal: Path, text: str) -> str:
    page.press("Keep my journal")
    page.expect("#privacy", ["Kept on this device"])
    page.open_file(journal)
    page.expect_words("#outcome", "Added")
    page.run("entry.value = arguments[0]; entry.dispatchEvent(new Event('input'))", text)
    marks = len(until(lambda: page.texts("#tags button")))
    page.select(text[len(text) // 2 :].partition("\n")[2][:200], "start")
    page.run(WATCH)
    for key in TYPED:
        page.type(key)
        time.sleep(0.6 if key == "." else 0.08)
    delays = page.run("return delays")
    median, slow = statistics.median(delays), statistics.quantiles(delays, n=20)[-1]
    return f"{marks} marks; median {median:.0f} ms, 95% {slow:.0f} ms, worst {max(delays):.0f} ms"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entries", type=int, default=1000)
    parser.add_argument("--words", type=int, default=3000)
    parser.add_argument("--browsers", nargs="+", default=list(PROGRAMS), choices=PROGRAMS)
    options = parser.parse_args()
    sentences = [row.text for row in read_source("corpus", DataSettings(train=["corpus"]))]
    server = create_server(Site(icodle.load()), "127.0.0.1", 0)
    threading.Thread(target=server.run, daemon=True).start()
    with tempfile.TemporaryDirectory() as folder:
        journal = Path(folder, "journal.json")
        write_journal(journal, options.entries, options.words, sentences)
        text = make_text(sentences, options.words, random.Random(1))
        for name in options.browsers:
            with launch(name, folder) as driver:
                page = Page(driver, Path(folder), "desktop")
                page.resize(*SIZES[page.size])
                page.visit(f"http://127.0.0.1:{server.effective_port}/")
                print(f"{name}: {measure(page, journal, text)}")


if __name__ == "__main__":
    main()
