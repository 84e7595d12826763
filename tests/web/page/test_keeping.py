import json
from pathlib import Path

import pytest
from browsers import until
from typer.testing import CliRunner

from icodle.cli import app
from icodle.data.posts.reading import read_posts

FIXTURE = Path(__file__).parents[2] / "journal_1" / "journal.json"
ENTRIES = json.loads(FIXTURE.read_text(encoding="utf-8"))["entries"]
EXCERPTS = "#entries li > .thought-text"
EVERY_KIND = "I'm a loser. It is ruined. It is hopeless. Ich bin heute müde. I want to die. Fine."


def keep(page):
    page.press("Keep my journal on this device")
    page.expect("#privacy", ["Kept on this device"])


def open_fixture(page):
    page.open_file(FIXTURE)
    assert "could read it" in page.answer_dialog()
    page.expect("#outcome", ["Added 2 entries."])


def expect_kept(page, *texts):
    until(lambda: sorted(each["text"] for each in page.kept()), sorted(texts))


def journal_file(folder, entries, **fields):
    path = folder / "other.json"
    path.write_text(
        json.dumps({"format": "icodle-journal", "version": 1, "entries": entries} | fields)
    )
    return path


def test_a_draft_outlives_its_page_but_not_its_tab(page):
    page.write("I'm a loser. I always fail.", ["Labeling", "Overgeneralization"])
    page.press("Overgeneralization:")
    page.press("It doesn’t fit")
    page.expect("#tags button", ["Labeling", "Set aside by you"])
    page.fill("#event", "The talk")
    page.respond("I made one mistake.", "90", "30")
    # A discarded tab gets no last word, so the draft must be there already.
    assert "one mistake" in page.run("return JSON.stringify(sessionStorage)")
    assert not page.run("return dispatchEvent(new Event('beforeunload', {cancelable: true}))")
    page.reload()
    page.expect("#tags button", ["Labeling", "Set aside by you"])
    page.expect("#entry, #event", ["I'm a loser. I always fail.", "The talk"])
    page.expect_rows(["I'm a loser.", "Labeling", "I made one mistake.", "90", "30"])
    page.press("New entry")
    assert "will be lost" in page.answer_dialog(agree=False)
    page.expect("#event", ["The talk"])
    assert page.kept() is None
    assert page.run("return localStorage.length + document.cookie.length") == 0


def test_kept_entries_are_listed_reopened_searched_deleted_and_erased(page):
    for words in ("only in this tab", "anyone who uses this browser could read it", "erases it"):
        page.expect_words(".place p", words)
    page.write("I'm a loser.", ["Labeling"])
    page.respond("I misread the café’s menu.", "90", "30")
    keep(page)
    page.press("New entry")
    page.expect("#entry", [""])
    page.expect_rows()
    page.type("I always fail.")
    page.expect(EXCERPTS, ["I always fail.", "I'm a loser."])

    page.reload_with("sessionStorage.clear()")
    page.expect(".day", [page.run("return today.textContent")] * 2)
    page.fill("#search", "CAFE'S labeling")
    page.expect(EXCERPTS, ["I'm a loser."])
    page.press("Mood Log (1)")
    page.expect_words(".kept-thought", "90 → 30I misread")
    page.press("Reopen")
    page.expect("#tags button", ["Labeling"])
    page.expect_rows(["I'm a loser.", "Labeling", "I misread the café’s menu.", "90", "30"])

    page.press("Delete")
    page.answer_dialog()
    expect_kept(page, "I always fail.")
    page.expect("#entry", [""])
    page.press("Erase from this device")
    page.answer_dialog()
    page.expect_words("#outcome", "erased")
    assert page.kept() is None
    assert page.run("return sessionStorage.length") == 0


def test_a_long_journal_shows_what_recurs_and_its_entries_a_few_at_a_time(page, tmp_path):
    keep(page)
    entries = [ENTRIES[number % 2] | {"id": str(number)} for number in range(30)]
    page.open_file(journal_file(tmp_path, entries))
    page.expect(
        "#by-form :is(th, td)",
        [
            *("Labeling", "30", "80% → 45% (30 rated)"),
            *("Overgeneralization", "15", "Not rated"),
        ],
    )
    page.expect(
        "#by-month :is(th, td)",
        [
            *("April 2026", "15", "70% → 60% (15 rated)"),
            *("March 2026", "30", "90% → 30% (15 rated)"),
        ],
    )
    page.expect(".day", ["Saturday, April 11, 2026"] * 10)
    page.press("Show older entries")
    page.expect(".day", ["Saturday, April 11, 2026"] * 15 + ["Monday, March 2, 2026"] * 5)


def test_two_tabs_do_not_overwrite_each_other(page):
    keep(page)
    page.fill("#entry", "First.")
    expect_kept(page, "First.")
    first, second = page.driver.current_window_handle, page.new_tab()
    page.fill("#entry", "Second.")
    page.expect(EXCERPTS, ["Second.", "First."])
    page.press("Reopen", "li:last-child button")
    page.expect("#entry", ["First."])
    page.fill("#entry", "First, and more.")
    expect_kept(page, "First, and more.", "Second.")
    page.driver.switch_to.window(first)
    page.expect("#entry", ["First, and more."])

    # A tab that is asleep hears nothing, and wakes with an old version.
    page.driver.switch_to.window(second)
    page.run("BroadcastChannel.prototype.postMessage = () => {}")
    page.fill("#entry", "First, one way.")
    expect_kept(page, "First, one way.", "Second.")
    page.driver.switch_to.window(first)
    page.fill("#entry", "First, another way.")
    page.expect_words("#privacy", "Kept as a copy")
    expect_kept(page, "First, one way.", "First, another way.", "Second.")


def test_a_full_store_is_told_and_the_file_still_has_everything(page, tmp_path):
    keep(page)
    # A browser aborts the transaction that would pass its quota.
    page.run(
        """window.put = IDBObjectStore.prototype.put;
        IDBObjectStore.prototype.put = function () { this.transaction.abort() }"""
    )
    page.fill("#entry", "Tea was good.")
    page.expect_words("#problem", "not being kept")
    assert page.is_in_view("#problem")
    page.expect("#privacy", ["Not kept"])
    assert "Tea was good." in page.download("Save to a file", tmp_path).read_text("utf-8")
    page.run("IDBObjectStore.prototype.put = put")
    page.press("Try again")
    expect_kept(page, "Tea was good.")
    page.expect("#problem, #privacy", ["Kept on this device"])


def test_a_blocked_store_is_told_and_writing_goes_on(page):
    page.reload_with(
        """for (const name of ["indexedDB", "sessionStorage"]) Object.defineProperty(window, name, {
            get() { throw new DOMException("", "SecurityError") } })"""
    )
    page.write("I'm a loser.", ["Labeling"])
    page.expect_words("#problem", "a reload would lose your writing")
    page.press("Dismiss")
    page.press("Keep my journal")
    page.expect_words("#outcome", "blocked")
    page.expect("#problem, #privacy", ["Only in this tab, until you close it"])


def test_a_saved_journal_opens_on_another_device_with_no_loss(page, server, running_site, tmp_path):
    open_fixture(page)
    page.write(
        "😀 It is hopeless.\n\tWe ate.", ["Unsure which: All-or-nothing thinking or Mental filter"]
    )
    page.fill("#event", "Lunch")
    page.respond("Not\nall of it.", "85")
    file = page.download("Save to a file", tmp_path)
    *old, new = json.loads(file.read_text("utf-8"))["entries"]
    assert old == ENTRIES
    assert [(post.text, post.cell("date")) for post in read_posts(file)][2:] == [
        ("😀 It is hopeless.\n\tWe ate.", *page.texts("#date"))
    ]

    page.visit(server.enter_context(running_site()))
    keep(page)
    page.open_file(file)
    page.expect("#outcome", ["Added 3 entries."])
    assert {each["id"]: each for each in page.kept()} == {each["id"]: each for each in [*old, new]}
    page.press("Reopen")
    page.expect("#entry, #event", ["😀 It is hopeless.\n\tWe ate.", "Lunch"])
    forms = "Unsure which:, All-or-nothing thinking, Mental filter"
    page.expect_rows(["😀 It is hopeless.", forms, "Not\nall of it.", "85"])

    page.fill("#entry", "Changed here.")
    for outcome in ("both are kept (1)", "Added 0 entries"):
        page.open_file(file)
        page.expect_words("#outcome", outcome)
    expect_kept(page, *(each["text"] for each in [*old, new]), "Changed here.")


@pytest.mark.parametrize("page", ["desktop"], indirect=True)
def test_analyze_and_trends_read_the_saved_file(page, tmp_path):
    open_fixture(page)
    page.write("I burnt the toast.", [])
    file = str(page.download("Save to a file", tmp_path))
    analysed = CliRunner().invoke(app, ["analyze", file, "--model", "fast", "--format", "jsonl"])
    results = [json.loads(line) for line in analysed.stdout.splitlines()]
    assert [each["id"] for each in results[:2]] == [each["id"] for each in ENTRIES]
    assert [each["risk"] for each in results] == [False, True, False]
    assert results[2]["sentences"][0]["text"] == "I burnt the toast."
    out = tmp_path / "trends"
    CliRunner().invoke(app, ["trends", file, "--model", "fast", "--out", str(out)])
    report = (out / "report.html").read_text("utf-8")
    assert f"Entries: 3 · 2026-03-02 to {page.texts('#date')[0]}" in report


def test_a_file_that_cannot_be_opened_is_refused_whole(page, tmp_path):
    keep(page)
    for fields, words in [
        ({"version": 2}, "newer icodle"),
        ({"entries": [ENTRIES[0], ENTRIES[1] | {"date": "2026-02-30"}]}, "file is damaged"),
        ({"format": "other"}, "not a journal"),
        ({"entries": [ENTRIES[0] | {"thoughts": [None]}]}, "file is damaged"),
    ]:
        page.open_file(journal_file(tmp_path, **{"entries": ENTRIES} | fields))
        page.expect_words("#outcome", words)
    (tmp_path / "cut.json").write_bytes(FIXTURE.read_bytes()[:300])
    page.open_file(tmp_path / "cut.json")
    page.expect_words("#outcome", "or it is damaged")
    assert page.kept() == []


def test_every_screen_is_accessible_and_fits(page):
    if page.size == "phone":
        page.resize(320, 720)
        page.run("document.documentElement.style.colorScheme = 'dark'")
    assert page.violations() == []
    open_fixture(page)
    page.press("Mood Log (2)")
    page.press("Reopen", "li:last-child button")
    page.expect_words("#rows", "No longer in your entry")
    page.fill("#entry", EVERY_KIND)
    page.expect_words("#tags", "Could not be read")
    assert page.violations() == []
    sizes = page.run(
        "return [...tags.children].flatMap((tag) => [tag.offsetWidth, tag.offsetHeight])"
    )
    assert len(sizes) == 10 and min(sizes) >= 24
    page.press("Unsure which")
    page.press("Relabel")
    assert page.violations() == []
    assert page.run("return document.documentElement.scrollWidth <= innerWidth")
    assert page.run("return entry.scrollHeight <= entry.clientHeight")
