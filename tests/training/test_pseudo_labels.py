import json
from collections import Counter

import pytest

from icodle.data import templates
from icodle.data.audit import Precision, score_sheet
from icodle.data.documents import read_texts
from icodle.data.settings import Columns
from icodle.data.sources import read_source
from icodle.errors import IcodleError

TEXTS = ["I'm a loser.", "I want to die.", "I'm a loser. " * 30 + "I want to die."]


@pytest.fixture
def label(write, tmp_path, data_command):
    path = write("a.txt", "\n".join(TEXTS + [row.text for row in templates.rows(100)]))

    def label(name, confidence):
        out = tmp_path / name
        data_command("label", path, "--out", out, "--confidence", confidence, "--audit", 2)
        return out

    return label


def test_labels_can_be_trained_on_and_leave_out_risk(label):
    rows = read_source(str(label("out", 0) / "labels.jsonl"), Columns())
    assert (rows[0].text, rows[0].labels, rows[0].part) == (TEXTS[0], ("labeling",), "train")
    assert not {"a.txt:2", "a.txt:3"} & {row.id.partition("+")[0] for row in rows}


def test_a_higher_confidence_keeps_only_the_surer_rows(label):
    def kept(name, confidence):
        lines = (label(name, confidence) / "labels.jsonl").read_bytes().splitlines()
        return list(map(json.loads, lines))

    low = kept("low", 0)
    cut = (1 + min(row["confidence"] for row in low)) / 2
    assert low != kept("high", cut) == [row for row in low if row["confidence"] >= cut]


def test_the_sheet_samples_each_class_and_is_never_overwritten(label):
    out = label("out", 0)
    labels, sheet = (
        Counter(record.cells["label"] for record, _ in read_texts(out / name))
        for name in ("labels.jsonl", "audit.csv")
    )
    assert sheet == {name: min(count, 2) for name, count in labels.items()}
    with pytest.raises(IcodleError, match="no row is checked"):
        score_sheet(out / "audit.csv")
    with pytest.raises(IcodleError, match="already there"):
        label("out", 0)


def test_a_sheet_is_scored_as_people_fill_it_in(write, data_command):
    right = ["Yes", " y ", "TRUE", "1.0", "✔️", "yes, clearly", "Labelling", "ok."]
    answers = [*right, "no - blame", "Mind reading", "", "?"]
    path = write("a.csv", "Text;Label;Correct\n" + "".join(f"a;labeling;{a}\n" for a in answers))
    assert score_sheet(path) == {"labeling": Precision(right=8, checked=10, unchecked=2)}
    assert data_command("audit", path).split()[-4:] == ["0.80", "0.49", "to", "0.94"]


@pytest.mark.parametrize("answer", ["x", "0.5"])
def test_an_unclear_answer_is_not_guessed(write, answer):
    with pytest.raises(IcodleError, match=f'row 2: "{answer}"'):
        score_sheet(write("a.csv", f"text,label,correct\na,none,{answer}\n"))
