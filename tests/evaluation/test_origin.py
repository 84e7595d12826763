from dataclasses import replace

import pytest
from msgspec import structs

import icodle
from icodle.data import corpus
from icodle.data.dataset import source_hashes
from icodle.data.settings import Columns, DataSettings
from icodle.data.sources import read_source
from icodle.data.spreadsheets import write_csv
from icodle.evaluation.origin import seen_before


@pytest.fixture(scope="module")
def bundled():
    return icodle.load()


def caveat(model, path, header, rows):
    write_csv(path, header, rows)
    return seen_before(model, str(path), read_source(str(path), Columns()))


def test_a_data_set_that_the_card_names_is_known_by_its_layout(bundled, tmp_path):
    rows = [["My cat hates me.", "labeling"]]
    header = ["Patient Question", "Dominant Distortion"]
    assert "trained on Therapist Q&A" in caveat(bundled, tmp_path / "a.csv", header, rows)
    assert caveat(bundled, tmp_path / "a.csv", ["text", "label"], rows) is None


def test_rows_of_the_corpus_are_known_also_through_the_starting_model(bundled, tmp_path):
    rows = [[item.text, "none"] for item in corpus.items("train")[:3]]
    (tmp_path / "experiment.yaml").write_text("start_from: bundled")
    tuned = replace(bundled, folder=tmp_path, manifest=structs.replace(bundled.manifest, data={}))
    found = caveat(tuned, tmp_path / "a.csv", ["text", "label"], rows)
    assert "started from was trained on the corpus, which has 3 of these rows" in found


@pytest.mark.parametrize(
    ("part", "split", "folds", "known"),
    [
        ("dev", "", "", True),
        ("test", "", "", False),
        ("train", "test", "", False),
        ("train", "test", 5, True),
    ],
)
def test_only_rows_that_were_held_out_go_without_a_caveat(
    bundled, tmp_path, part, split, folds, known
):
    table = tmp_path / "a.csv", ["text", "label", "split"], [["My cat hates me.", "none", split]]
    write_csv(*table)
    data = source_hashes(DataSettings(**{"train": "templates", part: str(table[0])}))
    (tmp_path / "experiment.yaml").write_text(f"data:\n  folds: {folds}")
    model = replace(bundled, folder=tmp_path, manifest=structs.replace(bundled.manifest, data=data))
    assert bool(caveat(model, *table)) == known
