import csv

import numpy as np
import pytest

from icodle.data.dataset import load_dataset
from icodle.data.settings import DataSettings
from icodle.errors import IcodleError
from icodle.training.active_learning import most_worth_labelling

KNOWN = [f"{text} {n},{label}" for n in range(20) for text, label in [("purr", "c"), ("bark", "d")]]
EASY = [f"{text} {text} x{n}," for n in range(20) for text in ("purr", "bark")]


@pytest.fixture
def pick(tmp_path, data_command):
    def run(path, *options, out="next"):
        sheet = data_command("label", path, "--out", tmp_path / out, "--next", *options).strip()
        return list(csv.DictReader((tmp_path / sheet).read_text("utf-8-sig").splitlines()))

    return run


def test_the_least_certain_texts_are_picked_and_not_many_of_one_kind():
    kinds = ["it rained on the hills all day long", "my bus to work was late again", "sure"]
    texts = [f"{kind} {n}" for kind in kinds for n in range(4)]
    scores = np.repeat([[0.5, 0.5], [0.6, 0.4], [1, 0]], 4, axis=0)
    picks = [sorted(i // 4 for i in most_worth_labelling(texts, scores, 2, n)) for n in range(10)]
    assert picks.count([0, 1]) >= 9


def test_blank_rows_are_picked_by_the_doubts_of_the_labelled_ones(write, pick):
    doubtful = [f"{word}," for word in ("moo", "baa", "oink", "quack")]
    (row,) = pick(write("a.csv", "\n".join(["text,label", *KNOWN, *EASY, *doubtful])), 1)
    assert f"{row['text']}," in doubtful and row["label"] == ""


def test_no_text_is_picked_twice_or_from_the_test_part(write, pick):
    known = write("known.csv", "\n".join(["text,label", *KNOWN]))
    pool = write("pool.csv", "text,split\nPurr 3!,\nmoo,\nMoo.,\nbaa,test\n")
    assert [row["text"] for row in pick(pool, 9, "--labelled", known)] == ["moo"]


def test_a_filled_sheet_is_read_by_the_same_experiment_and_only_trained_on(write, pick, tmp_path):
    rows = [f"{row},w{n}" for n, row in enumerate([*KNOWN, *EASY])]
    path = write("a.csv", "\n".join(["Words,Verdict,Who", *rows]))
    options = "--column=Words", "--labels=Verdict", "--group=Who"
    first = {row["Words"] for row in pick(path, 30, *options)}
    sheet = tmp_path / "next/next.csv"
    sheet.write_text(sheet.read_text("utf-8-sig").replace(",,", ",c,"))

    data = DataSettings(train=[str(path), str(sheet)], text="Words", labels="Verdict", group="Who")
    assert first <= {row.text for row in load_dataset(data).train}
    second = {row["Words"] for row in pick(path, 30, *options, "--labelled", sheet, out="second")}
    assert (len(first), len(second), first & second) == (30, 10, set())
    with pytest.raises(IcodleError, match="already there"):
        pick(path, 1, *options)


def test_with_no_labels_the_bundled_model_picks_and_leaves_out_risk(write, pick):
    lines = ["I want to kill myself tonight.", "We had soup for lunch.", "I always fail."]
    assert {row["text"] for row in pick(write("a.txt", "\n".join(lines)), 3)} == set(lines[1:])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "no text here is without a label"),
        (["--confidence", 0.5], "--confidence has no effect with --next"),
    ],
)
def test_a_pointless_request_is_refused(write, pick, options, message):
    with pytest.raises(IcodleError, match=message):
        pick(write("a.csv", "\n".join(["text,label", *KNOWN])), 1, *options)
