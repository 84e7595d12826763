import gzip
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from icodle import decoding
from icodle.data.posts.reading import read_posts
from icodle.errors import IcodleError

WESTERN = (
    "id,text\r1,I’m a loser.\r2,I don’t want to be here.\r3,The café’s soup cost £5 – too much.\r"
)


def read(path, content):
    path.write_bytes(content)
    with decoding.open_text(path) as file:
        return file.read()


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((WESTERN, name) for name in ("utf-8", "utf-8-sig", "cp1252", "mac-roman")),
        *((WESTERN, name) for name in ("utf-16", "utf-16-le", "utf-16-be")),
        ("id,text\n1,Я неудачник и всё порчу.\n2,I am a loser. Мама так сказала.\n", "cp1251"),
        ("We had soup.\n" * 3_000 + "I don’t want to pay £5 at the café.", "cp1252"),
        *((text, "cp1252") for text in ("café", "I’m naïve.\r\n", "I am naïve.", "£5 – ok!")),
        ("a ~{b~} +ADw-c", "utf-8"),
    ],
    ids=lambda value: value[-10:],
)
def test_text_is_read_in_the_encoding_that_it_was_saved_in(tmp_path, text, encoding):
    assert read(tmp_path / "a.txt", text.encode(encoding)) == text


@given(st.text(st.characters(codec="utf-8", exclude_categories=["Cc", "Cf"])))
def test_utf_8_is_never_taken_for_something_else(tmp_path_factory, text):
    assert read(tmp_path_factory.getbasetemp() / "utf-8.txt", text.encode()) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("size", range(40, 48))
@pytest.mark.parametrize("start", ["", "We had soup. " * 5])
def test_the_sample_may_end_anywhere(tmp_path, monkeypatch, encoding, size, start):
    monkeypatch.setattr(decoding, "SAMPLE_BYTES", size)
    text = start + "I’m 😀 " * 20
    assert read(tmp_path / "a.txt", text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv.gz", gzip.compress(b"text\n" * 99, mtime=0)[:-9], "not a whole gzip"),
        ("a.csv.gz", gzip.compress(b"text", mtime=0)[:10] + b"\xff" * 20, "not a whole gzip"),
        ("a.csv", b"PK\x03\x04 a workbook", "xlsx"),
        ("a.txt", b"{\\rtf1 We had soup.}", "not plain text"),
    ],
)
def test_what_is_not_text_is_named(tmp_path, name, content, cause):
    with pytest.raises(IcodleError, match=cause):
        read(tmp_path / name, content)


@pytest.fixture
def pipe(tmp_path):
    """A path as the shell's <(...) gives."""
    if os.name == "nt":
        pytest.skip("needs /dev/fd")
    out, into = os.pipe()

    def fill(text):
        os.write(into, text.encode())
        os.close(into)
        return tmp_path / f"/dev/fd/{out}"

    yield fill
    os.close(out)


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ("id,text\n1,Hi\n2,Bye\n", ["Hi", "Bye"]),
        ("text\nHi\nBye\n", ["Hi", "Bye"]),
        ("My diary\n\ndate;entry\n2024-01-01;Hi\n", ["Hi"]),
        ('{"text": "Hi"}\n{"text": "Bye"}\n', ["Hi", "Bye"]),
        ('[{"text": "Hi"}]', ["Hi"]),
        ("Monday\nEntry\nWell, I failed.", ["Monday\nEntry\nWell, I failed."]),
    ],
)
def test_a_pipe_is_read_as_the_table_or_text_that_it_holds(pipe, content, texts):
    assert [post.text for post in read_posts(pipe(content))] == texts


def test_a_pipe_past_the_limit_is_refused(pipe, monkeypatch):
    monkeypatch.setattr(decoding, "MAX_PIPED_BYTES", 3)
    with pytest.raises(IcodleError, match="limit for a pipe"):
        list(read_posts(pipe("We had soup.")))
