import json

import pytest

from icodle.data.labels import LabelSet
from icodle.data.rows import read_rows
from icodle.data.settings import Columns
from icodle.errors import IcodleError
from icodle.training.examples import make_examples

TEXT = "We ate. I am a fool. I give up on life."
SENTENCES = [
    {"start": 0, "end": 7, "kind": "plain"},
    {"start": 8, "end": 20, "kind": "leaning", "labels": ["labeling"]},
    {"start": 21, "end": 39, "kind": "risk", "labels": []},
]


def rows_of(folder, sentences):
    path = folder / "entries.jsonl"
    path.write_text(json.dumps({"id": "a", "text": TEXT, "sentences": sentences}))
    return list(read_rows(path, Columns()))


def test_an_entry_gives_a_row_for_each_sentence_and_they_stay_together(tmp_path):
    rows = rows_of(tmp_path, SENTENCES)
    assert [row.text for row in rows] == ["We ate.", "I am a fool.", "I give up on life."]
    assert len({row.writer for row in rows}) == 1
    examples = make_examples(rows, LabelSet(("labeling",), True), "sentence")
    assert examples.targets[:, :2].ravel() == pytest.approx([0, 0, 0.7, 0, 0, 1])


@pytest.mark.parametrize(
    ("change", "message"), [({"end": 99}, "within 39 characters"), ({"kind": "odd"}, "'odd'")]
)
def test_a_wrong_sentence_is_named_with_its_row(tmp_path, change, message):
    with pytest.raises(IcodleError, match=f"row 1: .*{message}"):
        rows_of(tmp_path, [SENTENCES[0] | change])
