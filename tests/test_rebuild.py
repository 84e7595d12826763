"""benchmarks/rebuild.py, on files in the layouts of their makers."""

import csv
import gzip
import importlib
import json
import shutil
from pathlib import Path

import pytest

from icodle.data.settings import DataSettings
from icodle.data.sources import read_source
from icodle.errors import IcodleError


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "benchmarks")
    return importlib.import_module("rebuild")


@pytest.fixture
def sources(tmp_path):
    (tmp_path / "sources").mkdir()
    return tmp_path / "sources"


def save(path, rows, **options):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, **options).writerows(rows)


def test_each_missing_file_is_named_with_its_origin_and_place(script, tmp_path):
    with pytest.raises(IcodleError) as error:
        script.rebuild(list(script.NEEDS), tmp_path)
    assert str(tmp_path / "sources") in str(error.value)
    assert str(error.value).count("https://") == 7


def test_the_committed_rows_hold_no_text(script):
    for name in ("benchmark", "writing"):
        keys = {key for row in script.listed(name) for key in row}
        assert keys <= {"part", "id", "hash", "source", "group", "sentences"}


def test_writing_is_found_by_its_hash_and_a_changed_text_is_left_out(
    script, sources, tmp_path, monkeypatch, capsys
):
    save(sources / "Annotated_data.csv", [["Patient Question"], [" Why me? I ask. Again"]])
    save(sources / "lemotif-data-cleaned-flat.csv", [["Answer", "x"], ["An edited day.", 1]])
    save(sources / "CoreData.csv", [["Task", "Reply"], ["AT", "no, never "]], delimiter=";")
    save(sources / "Suicide_Detection.csv", [["", "text"], [2, "I’m u/ann at http://a.example/b"]])
    found = [
        " Why me? I ask. Again",
        "I ask.",
        "no, never",
        "I'm u/someone at https://example.com/",
    ]
    wanted = [
        {"part": "test", "id": n, "source": "journal", "hash": script.digest(text)}
        for n, text in enumerate([*found, "A day."])
    ]
    monkeypatch.setattr(script, "listed", lambda _: wanted)
    script.rebuild(["writing"], tmp_path)
    rows = script.read(tmp_path / "writing/test.jsonl")
    assert rows == [{"id": n, "source": "journal", "text": text} for n, text in enumerate(found)]
    assert "figures will differ: journal 1" in capsys.readouterr().out


def test_the_screening_sets_are_written_as_their_experiments_read_them(script, sources, tmp_path):
    save(sources / "Suicide_Detection.csv", [["", "text", "class"], [2, "=1+1 hi", "non-suicide"]])
    save(sources / "dreaddit-train.csv", [["post_id", "text", "label"], ["p", "So tense.", 1]])
    people = [["User", "Post", "Label"], ["user-0", "['One.', 'Two, too.']", "Supportive"]]
    save(sources / "500_Reddit_users_posts_labels.csv", people)
    script.rebuild(list(script.SCREENING), tmp_path)

    def read(name):
        rows = read_source(str(tmp_path / "screening" / name), DataSettings(train=name))
        return [(row.text, *row.labels) for row in rows]

    assert read("komati.xlsx") == [("=1+1 hi", "non-suicide")]
    assert read("dreaddit.csv") == [("So tense.", "stress")]
    assert read("cssrs_users.csv") == [("One.", "Supportive"), ("Two, too.", "Supportive")]


def test_the_benchmark_is_rebuilt_exactly_from_the_makers_files(script, sources, shared):
    for name in ("train", "valid"):
        packed = (shared / f"data/patternreframe/{name}.txt.gz").read_bytes()
        (sources / f"{name}.txt").write_bytes(gzip.decompress(packed))
    (sources / "test.txt").touch()
    shutil.copyfile(shared / "data/therapist_qa/Annotated_data.csv", sources / "Annotated_data.csv")
    save(sources / "labeled_10k.csv", [["hmid", "moment"]])
    rebuilt = script.benchmark(sources, script.listed("benchmark"))

    parts = (shared / f"data/benchmark/{part}.jsonl" for part in ("train", "dev", "test"))
    published = [json.loads(line) for part in parts for line in part.read_bytes().splitlines()]
    pairs = [(row, own) for row, own in zip(rebuilt, published, strict=True) if row]
    assert len(pairs) == 11_245
    assert all(row == own for row, own in pairs)
