import os

import pytest

from icodle.embeddings.corpus import train_on_files
from icodle.embeddings.files import read_vectors
from icodle.errors import IcodleError


@pytest.fixture
def table(tmp_path):
    rows = [f"ann,Zelda said I fail {n}" for n in range(3)] + ["bo,I fail a lot", "cy,I fail too"]
    (tmp_path / "data.csv").write_text("\n".join(["author,text", *rows]))
    return tmp_path / "data.csv"


def test_trained_vectors_hold_no_word_that_few_writers_used(table):
    assert set(train_on_files([table], None, width=4, seed=1, min_count=3).words) == {"i", "fail"}
    with pytest.raises(IcodleError, match="no word is used by 4 writers"):
        train_on_files([table], None, width=4, seed=1, min_count=4)


def test_each_line_of_a_text_file_counts_as_a_writer(tmp_path):
    (path := tmp_path / "notes.txt").write_text("I fail, Zelda Zelda\nWe fail\n")
    assert train_on_files([path], None, width=4, seed=1, min_count=2).words == ["fail"]


def test_train_repeats_in_any_process_and_replaces_a_file_only_when_told(cli, table, tmp_path):
    out = tmp_path / "new/cbow.bin"
    command = "embeddings", "train", table, "--out", out, "--width", 4, "--min-count", 1
    assert cli(*command, env=os.environ | {"PYTHONHASHSEED": "1"}).returncode == 0
    assert read_vectors(out).format == "word2vec binary"
    first = out.read_bytes()
    assert "--overwrite" in cli(*command).stderr
    before = out.stat().st_ino
    cli(*command, "--overwrite", env=os.environ | {"PYTHONHASHSEED": "2"})
    assert out.read_bytes() == first
    assert out.stat().st_ino != before


def test_inspect_shows_format_size_nearest_words_and_coverage(cli, table, tmp_path):
    (path := tmp_path / "v.txt").write_text("I 1 0\nfail 0 1\n\x1b[2J 1 1\n")
    result = cli("embeddings", "inspect", path, "--word", "i", "--data", table, "--top", 2)
    assert result.stdout.splitlines() == [
        "Format: GloVe text",
        "Size: 3 words, 2 dimensions",
        r"Nearest to i: '\x1b[2J' 0.71, fail 0.00",
        "Coverage: 52.6% of 19 running words, 28.6% of 7 distinct words",
        "Commonest missing: zelda (3), said (3)",
    ]
