import csv
import random
from dataclasses import dataclass, field
from itertools import product

from browsers import until
from selenium.webdriver import Keys

ANSWER = ["I made one mistake.", "90", "30"]
GONE = "No longer in your entry"
GAMES = ["game", "race", "match", "keys", "ball", "😀 dog", "argument", "map", "hat", "pen"]
PLACES = ["park", "rain", "dark", "car", "evening", "garden behind the old school"]
TOMORROW = """const Real = Date, now = () => Real.now() + 864e5;
    window.Date = class extends Real {
        constructor(...given) { super(...(given.length ? given : [now()])) }
    };
    document.dispatchEvent(new Event("visibilitychange"));
    return new window.Date().toLocaleDateString("sv")"""


def answered(page, text="I'm such a loser.", mark="Labeling"):
    page.write(text, [mark])
    page.respond(*ANSWER)


def read_csv(page, folder):
    with page.download("Download CSV", folder).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))[1:]


def test_a_response_stays_with_its_thought_when_a_sentence_is_typed_before_it(page):
    own = ["I'm such a loser.", "Labeling", *ANSWER]
    answered(page)
    page.select("I'm", "start")
    page.type("I'm such a mess and I always forget what ")
    page.expect_words("#mirror mark", "I always forget")
    page.type("I was told. ")
    before = ["I'm such a mess and I always forget what I was told.", "Overgeneralization"]
    page.expect_rows(before, own)

    page.select(".")
    page.type(Keys.BACKSPACE)
    page.expect_words("#mirror mark", "I always forget")
    page.control("z")
    page.expect_rows(before, own)

    page.select("I'm such a loser", "start")
    page.type("I want to die")
    page.find("#support")
    page.type(". ")
    page.expect("#tags button", ["Overgeneralization", "See the note on support", "Labeling"])
    page.expect_rows(before, own)


def test_words_that_were_added_and_deleted_are_never_printed_or_saved(page, tmp_path):
    answered(page)
    page.select(".")
    page.type(" and I want to")
    page.expect_rows(["I'm such a loser and I want to", "Labeling", *ANSWER])
    page.type(" die.")
    page.expect("#tags button", ["See the note on support"])
    page.expect_rows()
    page.fill("#entry", "Tea.")
    page.expect_rows(["I'm such a loser.", f"Labeling, {GONE}", *ANSWER])
    file = page.download("Save to a file", tmp_path).read_text("utf-8")
    for output in (page.printed(), str(read_csv(page, tmp_path)), file):
        assert "such a loser." in output
        assert "want to" not in output


def test_a_deleted_thought_keeps_its_row_apart_until_that_is_removed(page):
    answered(page, "I always mess things up.", "Overgeneralization")
    page.select("up.", "end")
    page.type(Keys.BACKSPACE * 4)
    page.expect_rows(["I always mess things", "Overgeneralization", *ANSWER])
    page.type(Keys.BACKSPACE * 12 + " mess dinner up.")
    new = ["I always mess dinner up.", "Overgeneralization"]
    page.expect_rows(new, ["I always mess things up.", f"Overgeneralization, {GONE}", *ANSWER])
    page.press("Remove this row")
    page.expect_rows(new)


def test_a_correction_and_a_response_outlive_rewording(page, tmp_path):
    answered(page, "Ann is rihgt that I'm a loser.")
    page.press("Labeling:")
    page.press("This fits")
    page.expect("#tags button", ["✓ Labeling"])
    page.select("hg")
    page.type("gh")
    page.select("Ann")
    page.type("She")
    page.expect_rows(["She is right that I'm a loser.", "Labeling", *ANSWER])
    page.expect("#tags button", ["✓ Labeling"])
    assert "Ann" not in page.download("Save to a file", tmp_path).read_text("utf-8")
    page.press("✓ Labeling")
    page.press("Undo my choice")
    page.expect("#tags button", ["Labeling"])
    page.select("loser")
    page.type("novice")
    page.expect_rows(["She is right that I'm a novice.", "No longer marked", *ANSWER])


@dataclass(eq=False)
class Sentence:
    text: str
    response: str = ""
    wordings: set[str] = field(default_factory=set)


class Editor:
    """Makes random edits in the page, and in a list of sentences that says what should follow."""

    EDIT = """const [start, end, pieces, undone] = arguments;
        entry.focus();
        entry.setSelectionRange(start, end);
        for (const piece of pieces)
            document.execCommand(piece ? "insertText" : "delete", false, piece);
        if (undone) document.execCommand("undo");
        return entry.value"""

    def __init__(self, page, seed):
        self.page, self.random = page, random.Random(seed)
        self.things = iter(self.random.sample(list(product(GAMES, PLACES)), 60))
        self.sentences = [self.new() for _ in range(4)]
        self.deleted = []

    def new(self):
        """They begin and end alike, so that only its place tells one from another."""
        return Sentence("I always lose the {} in the {}.".format(*next(self.things)))

    def text(self, stop=None):
        return "".join(f"{each.text} " for each in self.sentences[:stop])

    def edit(self, index, start, end, pieces, undone=False):
        before = self.text(index) + (self.sentences[index].text[:start] if start else "")
        offset = len(before.encode("utf-16-le")) // 2
        return self.page.run(self.EDIT, offset, offset + end, list(pieces), undone)

    def insert(self, sentence, typed):
        index = self.random.randint(0, len(self.sentences))
        words = f"{sentence.text} "
        text = self.edit(index, 0, 0, words if typed else [words])
        self.sentences.insert(index, sentence)
        return text

    def cut(self, index):
        text = self.edit(
            index, 0, len(self.sentences[index].text.encode("utf-16-le")) // 2 + 1, [""]
        )
        return self.sentences.pop(index), text

    def step(self):
        index = self.random.randrange(len(self.sentences))
        sentence = self.sentences[index]
        sentence.wordings.add(sentence.text)
        at = len("I always lose the ")
        match self.random.choice(["type", "paste", "move", "reword", "split", "undo", "delete"]):
            case "type" | "paste" as way:
                text = self.insert(self.new(), typed=way == "type")
            case "move":
                text = self.insert(self.cut(index)[0], typed=False)
            case "reword":
                text = self.edit(
                    index, at - 4, 3, word := self.random.choice(["our", "his", "one"])
                )
                sentence.text = sentence.text[: at - 4] + word + sentence.text[at - 1 :]
            case "split":
                self.sentences.insert(index + 1, new := self.new())
                text = self.edit(index, len(sentence.text) - 1, 0, f". {new.text[:-1]}")
            case "undo":
                text = self.edit(index, 0, self.random.choice([5, 30]), [""], undone=True)
            case _:
                self.insert(self.new(), typed=True)
                gone, text = self.cut(self.sentences.index(sentence))
                self.deleted += [gone] * bool(gone.response)
        assert text == self.text()

    def check(self):
        def shown():
            return [
                (text, response)
                for text, forms, response, *_ in self.page.rows()
                if GONE not in forms
            ]

        until(shown, [(each.text, each.response) for each in self.sentences])
        apart = {response: text for text, forms, response, *_ in self.page.rows() if GONE in forms}
        assert apart.keys() == {each.response for each in self.deleted}
        assert all(apart[each.response] in each.wordings for each in self.deleted)


def test_responses_stay_with_their_thoughts_through_random_edits(page):
    editor = Editor(page, seed=page.size + page.driver.name)
    page.fill("#entry", editor.text())
    for round_ in range(4):
        editor.check()
        for row, sentence in editor.random.sample(list(enumerate(editor.sentences, 1)), 3):
            sentence.response = f"Answer {row} of round {round_}."
            page.respond(sentence.response, row=row)
        if round_ == 2:
            page.reload()
        for _ in range(8):
            editor.step()
    editor.check()


def test_the_thought_and_the_box_for_its_answer_are_both_in_view(page):
    text = " ".join(f"I always lose in the {place}." for place in PLACES)
    page.write(text, ["Overgeneralization"] * 6)
    page.press("in the dark")
    page.press("Write your own answer")
    page.type("Not always.")
    assert [row[2] for row in page.rows()] == ["", "", "Not always.", "", "", ""]
    if page.size == "phone":
        page.resize(390, 400)  # What a keyboard leaves.
    for part in (".thought-text", "textarea"):
        until(lambda part=part: page.is_in_view(f"#rows tr:nth-child(3) {part}"))


def test_the_mood_log_downloads_and_prints_as_on_screen(page, tmp_path):
    date = page.run(TOMORROW)
    page.expect("#date", [date])
    response = '=1+1, "café". ' + "We had tea in the garden. " * 30 + "Then soup."
    page.write(
        "Tea was good. It is ruined. I'm a loser.", ["Magnification and Labeling", "Labeling"]
    )
    page.fill("#event", "The talk")
    page.respond(response, "90")
    page.respond("- I won in May", "50-60", "150", row=2)
    assert len(page.texts(".hint")) == 2
    assert read_csv(page, tmp_path) == [
        ["The talk", "It is ruined.", "Magnification; Labeling", f"'{response}", "90", "", date],
        ["The talk", "I'm a loser.", "Labeling", " - I won in May", "50-60", "150", date],
    ]
    page.run("window.print = () => (document.title = 'Printed')")
    page.press("Print", "button")
    until(lambda: page.run("return document.title"), "Printed")
    printed = page.printed()
    day = page.run("return today.textContent")
    assert str(int(date[-2:])) in day
    for words in ("The talk", response, "50-60", "Tea was good.", day):
        assert words in printed
    assert not any(words in printed for words in ("Download", "Keep my journal", "support"))
