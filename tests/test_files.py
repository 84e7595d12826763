import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from icodle import files
from icodle.errors import IcodleError


def read(path, content):
    path.write_bytes(content)
    with files.open_text(path) as file:
        return file.read()


@pytest.mark.parametrize("text", ["café", "I’m naïve.\r\n", "£5 – ok!", "I am bad\x1b[0m" * 4])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be"]
)
def test_a_short_file_keeps_its_accents(tmp_path, text, encoding):
    assert read(tmp_path / "a.txt", text.encode(encoding)) == text


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
def test_utf_8_is_never_taken_for_something_else(text):
    assert text.encode().decode(files.encoding_of(text.encode(), "a")) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("size", range(40, 48))
def test_the_sample_may_end_inside_a_character(tmp_path, monkeypatch, encoding, size):
    monkeypatch.setattr(files, "SAMPLE_BYTES", size)
    text = "I’m 😀 " * 20
    assert read(tmp_path / "a.txt", text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv.gz", gzip.compress(b"text\n" * 99)[:-9], "not a whole gzip"),
        ("a.csv.gz", gzip.compress(b"text")[:10] + b"\xff" * 20, "not a whole gzip"),
        ("a.csv", b"PK\x03\x04 a workbook", "xlsx"),
    ],
)
def test_what_is_not_text_is_named(tmp_path, name, content, cause):
    with pytest.raises(IcodleError, match=cause):
        read(tmp_path / name, content)


def test_an_interrupted_write_keeps_the_old_file_and_leaves_nothing(tmp_path):
    (target := tmp_path / "a").write_text("old")
    with pytest.raises(KeyboardInterrupt), files.staged(target) as new:
        new.write_text("new")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_staged_folder_replaces_the_old_one_whole(tmp_path):
    (tmp_path / "a/old").mkdir(parents=True)
    with files.staged(tmp_path / "a") as new:
        (new / "new").mkdir(parents=True)
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["a", "new"]


def test_nan_is_written_as_null(tmp_path):
    files.write_json(tmp_path / "a.json", [float("nan")])
    assert json.loads((tmp_path / "a.json").read_text()) == [None]
