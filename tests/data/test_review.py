import csv
import random

import pytest

from icodle.data import templates
from icodle.data.labels import main_class
from icodle.data.spreadsheets import write_csv
from icodle.errors import IcodleError


def pets(size):
    generator, words = random.Random(0), {"cat": "purr mew claw nap", "dog": "bark wag bone dig"}
    return [
        [f"r{n}", f"{' '.join(generator.choices(words[label].split(), k=4))} {n}", label]
        for n, label in enumerate(["cat", "dog"] * (size // 2))
    ]


@pytest.fixture
def review(tmp_path, data_command):
    def run(rows, *options):
        write_csv(tmp_path / "rows.csv", ["id", "text", "label"], rows)
        lines = data_command("review", tmp_path / "rows.csv", *options).splitlines()[1:]
        return [line.split() for line in lines]

    return run


def test_most_of_the_top_rows_are_planted_errors(review):
    rows = [[row.id, row.text, main_class(row)] for row in templates.rows(600, 0)]
    generator, classes = random.Random(0), sorted({label for *_, label in rows})
    flipped = generator.sample(rows, 60)
    for row in flipped:
        row[2] = generator.choice([name for name in classes if name != row[2]])
    top = {cells[0] for cells in review(rows, "--top", 60)}
    assert len(top & {row[0] for row in flipped}) >= 45


def test_a_wrong_label_is_listed_with_the_right_one_and_without_its_text(review):
    rows = pets(60)
    rows[4][2] = "dog"
    ((id, label, own, suggested, other),) = review(rows)
    assert (id, label, suggested) == ("r4", "dog", "cat") and float(own) < 0.5 < float(other)


def test_copies_of_a_wrong_row_do_not_vouch_for_each_other(review):
    copies = [[f"copy{n}", "purr mew zebra quartz", "dog"] for n in range(10)]
    assert {cells[0] for cells in review(pets(60) + copies)} == {id for id, *_ in copies}


def test_one_writers_diary_is_reviewed(tmp_path, data_command):
    rows = [[*row, "Ann"] for row in pets(60)]
    rows[4][2] = "dog"
    write_csv(tmp_path / "diary.csv", ["id", "text", "label", "user"], rows)
    lines = data_command("review", tmp_path / "diary.csv").splitlines()[1:]
    assert [line.split()[0] for line in lines] == ["r4"]


def test_a_row_is_not_listed_if_its_second_label_is_predicted(review):
    rows = pets(60)
    rows[4][2] = "dog; cat"
    assert not review(rows)


def test_the_sheet_has_the_text_and_is_kept_once_it_is_edited(review, tmp_path):
    rows, sheet = pets(60), tmp_path / "out/review.csv"
    rows[4][1:] = "=purr mew nap", "dog"
    review(rows, "--out", sheet.parent)
    (found,) = csv.DictReader(sheet.read_text("utf-8-sig").splitlines())
    assert (found["id"], found["text"]) == ("r4", "'=purr mew nap")
    sheet.write_text("my notes")
    with pytest.raises(IcodleError, match="it has been edited"):
        review(rows, "--out", sheet.parent)


def test_too_few_rows_are_refused(review):
    with pytest.raises(IcodleError, match="6 different labelled texts are too few"):
        review(pets(6))
