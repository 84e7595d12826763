import bz2
import gzip
import io
import lzma
import os
import pickle
import subprocess
import sys
import tarfile
import tracemalloc
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from icodle.embeddings import formats
from icodle.embeddings.files import parse, read_vectors, write_vectors
from icodle.embeddings.vectors import Vectors
from icodle.errors import IcodleError

GLOVE = b"the 0.5 1.5\ncat -2.0 3e-1\n"
ROWS = {"the": [0.5, 1.5], "cat": [-2, 0.3]}


def binary(rows, end=b"", count=None):
    width = len(next(iter(rows.values())))
    body = (w.encode() + b" " + np.array(v, "<f4").tobytes() + end for w, v in rows.items())
    return b"%d %d\n" % (count or len(rows), width) + b"".join(body)


def zipped(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred():
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("vectors.txt"))
    return buffer.getvalue()


@pytest.fixture
def read(tmp_path):
    def run(content, member=""):
        (tmp_path / "vectors.gz").write_bytes(content)
        return read_vectors(tmp_path / "vectors.gz" / member)

    return run


def assert_holds(vectors, rows):
    assert vectors.most_frequent(1000) == list(rows)
    assert np.array_equal(vectors.lookup(list(rows))[0], np.array([*rows.values()], np.float32))


SAME_VECTORS = {
    "no header": GLOVE,
    "header": b"2 2\n" + GLOVE,
    "blank lines": b"\n" + GLOVE + b"\n \n",
    "no last newline": GLOVE.strip(),
    "crlf": (b"2 2\n" + GLOVE).replace(b"\n", b"\r\n"),
    "cr": (b"2 2\n" + GLOVE).replace(b"\n", b"\r"),
    "bom": b"\xef\xbb\xbf2 2\n" + GLOVE,
    "tabs": GLOVE.replace(b" ", b"\t"),
    "extra spaces": GLOVE.replace(b" ", b"  ").replace(b"\n", b" \n"),
    "a word twice": GLOVE + b"the 9.0 9.0\n",
    "an empty word": b"3 2\nthe 0.5 1.5\n 9.0 9.0\ncat -2 0.3\n",
    "a space as a word": b"3 2\nthe 0.5 1.5\n  9.0 9.0\ncat -2 0.3\n",
    "a space as the first word": b"  9.0 9.0\n" + GLOVE,
    "indented": b" the 0.5 1.5\n cat -2 0.3\n",
    "binary": binary(ROWS),
    "binary with newlines": binary(ROWS, b"\n"),
    "binary with a word twice": binary({**ROWS, "thy": [9, 9]}).replace(b"thy", b"the"),
    "binary with an empty word": binary({"": [9, 9], **ROWS}),
    "gzip": gzip.compress(binary(ROWS), mtime=0),
    "bzip2": bz2.compress(GLOVE),
    "xz": lzma.compress(GLOVE),
    "zip from a mac": zipped({"a/": "", "a/v.txt": GLOVE, "__MACOSX/a/._v.txt": "x"}),
    "gzip in a zip": zipped({"v.gz": gzip.compress(GLOVE)}),
}


@pytest.mark.parametrize("case", SAME_VECTORS)
def test_every_way_of_saving_gives_the_same_vectors_whatever_the_name(read, case):
    assert_holds(read(SAME_VECTORS[case]), ROWS)


@pytest.mark.parametrize(
    "word", [". . .", "at a@b.com", "windows 7", "\x85", "\xa0", "<html>", "#"]
)
def test_an_odd_word_loads_and_later_rows_keep_theirs(read, word):
    row = f"{word} 7.0 8.0\n".encode()
    assert_holds(read(b"3 2\n" + row + GLOVE), {word: [7, 8], **ROWS})
    assert_holds(read(GLOVE + row + b"z 1.0 2.0"), {**ROWS, word: [7, 8], "z": [1, 2]})


def test_a_word_cut_in_a_character_hides_no_other_word(read):
    vectors = read(b"cat\xc3 9.0 9.0\n" + GLOVE + b"caf\xe9 4.0 5.0\n")
    assert np.allclose(vectors.lookup(["cat", "caf\ufffd"])[0], [[-2, 0.3], [4, 5]])


FAULTS = {
    "line 1: the header promises 3 words, but the file holds 2": b"3 2\n" + GLOVE,
    "line 1: the header promises 1 words": b"1 2\n" + GLOVE,
    "line 1: the header promises 9 words": binary(ROWS, count=9),
    "line 2: expected a word and 3 numbers, but found 2": b"2 3\n" + GLOVE,
    "line 3: expected a word and 2 numbers, but found 1": GLOVE + b"dog 0.1\n",
    "line 3: expected a word and 2 numbers, but found 3": GLOVE + b"dog 0.1 0.2 0.3\n",
    "line 3: expected a word and 2 numbers, but found 0": GLOVE + b"dog",
    "line 1: a value is not a finite": b"dog nan 0.1\n" + GLOVE,
    "line 3: a value is not a finite": GLOVE + b"dog 1e99 0.1\n",
    "line 4: a value is not a finite": GLOVE + b"\ndog 0.1 x\n",
    "word 'b': a value is not a finite": binary({"a": [1, 2], "b": [np.nan, 2]}),
    "word 'ice': .* has a space in it": binary({"a": [1, 2], "ice cream": [3, 4], "b": [5, 6]}),
    "2 words, but .* damaged or cut short": binary(ROWS)[:-3],
    "fewer, so it may be damaged": binary(ROWS)[:-1],
    "3 words, but .* damaged or cut short": binary(ROWS, count=3) + bytes(9_000_000),
    "promises 999,999,999,999 words": binary(ROWS, count=10**12 - 1),
    "1 words, but the file holds more": binary(ROWS, count=1),
    "line 5: a value is not a finite": b"4 2\n" + GLOVE + b"the 1 2\ndog nan 1\n",
    "archive is damaged or cut short": gzip.compress(GLOVE)[:-12],
    "archive is damaged": zipped({"v.txt": GLOVE})[:-30],
    "is damaged or cut": bz2.compress(GLOVE)[:12] + bytes(40),
    "line 1: this is too long": b"a" + b" 0.5" * formats.MAX_ROW_BYTES,
    "have no words": b"0.1234\t0.5\n-0.4321\t0.1\n",
    "in quotation marks": b'"the" 0.5 1.5\n"cat" 2 3\n',
    "HTML page": b"\n<!DOCTYPE html>\n<title>Error 404</title>",
    "an HTML page": gzip.compress(b"<html><body>Forbidden"),
    "Git LFS": b"version https://git-lfs.github.com/spec/v1\nsize 12\n",
    "UTF-16": GLOVE.decode().encode("utf-16"),
    "tar archive": tarred(),
    "is empty": b"",
    "holds no words": b"0 300\n",
    "not a word2vec, GloVe or fastText file": b"text,label\nI always fail,labeling\n",
}


@pytest.mark.parametrize("message", FAULTS)
def test_a_faulty_file_is_refused_with_its_name_and_the_cause(read, message):
    with pytest.raises(IcodleError, match=f"vectors.gz.*{message}"):
        read(FAULTS[message])


WHOLE = [GLOVE, b"2 2\n" + GLOVE, binary(ROWS), zipped({"v.txt": GLOVE})]
WHOLE += [gzip.compress(GLOVE, mtime=0), bz2.compress(GLOVE), lzma.compress(GLOVE)]


@settings(max_examples=300)
@given(st.sampled_from(WHOLE), st.integers(0, 150), st.integers(0, 2), st.binary(max_size=2))
def test_a_damaged_file_is_read_or_refused(tmp_path_factory, whole, where, length, new):
    start, path = where % len(whole), tmp_path_factory.getbasetemp() / "damaged"
    path.write_bytes(whole[:start] + new + whole[start + length :])
    with suppress(IcodleError):
        assert np.isfinite(parse(path).matrix).all()


def test_a_pickle_is_never_run(read, tmp_path):
    class Marker:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    with pytest.raises(IcodleError, match=r"pickle.*save_word2vec_format"):
        read(pickle.dumps(Marker()))
    assert not (tmp_path / "ran").exists()


def test_a_zip_of_several_files_asks_which(read):
    archive = zipped({"50d.txt": b"dog 1.0\n", "100d.txt": GLOVE})
    with pytest.raises(IcodleError, match=r"50d.txt, 100d.txt. Say which"):
        read(archive)
    with pytest.raises(IcodleError, match=r'Did you mean "100d.txt"'):
        read(archive, "100.txt")
    assert_holds(read(archive, "100d.txt"), ROWS)
    assert_holds(read(archive, "50d.txt"), {"dog": [1]})


def test_a_fasttext_model_loads_as_fasttext_unless_cut_short(read, tmp_path):
    from gensim.models.fasttext import FastText, save_facebook_model

    model = FastText([["the", "cat", "the"]], vector_size=4, min_count=1, bucket=20, workers=1)
    save_facebook_model(model, str(tmp_path / "model.bin"))
    content = (tmp_path / "model.bin").read_bytes()
    vectors = read(content)
    assert vectors.format == "fastText model"
    assert np.allclose(vectors.lookup(["cat"])[0], model.wv["cat"])
    for length in (10, 94, 200):
        with pytest.raises(IcodleError, match=r"fastText model .* cut short"):
            read(content[:length])


WORDS = st.text(st.characters(exclude_categories=["Cs", "Cc"], exclude_characters=" "), min_size=1)
VALUES = st.lists(st.floats(-8, 8, width=32), min_size=3, max_size=3)


@given(
    rows=st.dictionaries(WORDS, VALUES, min_size=1),
    name=st.sampled_from(["v.txt", "v.bin", "v.bin.gz"]),
)
def test_written_vectors_read_back(tmp_path_factory, rows, name):
    path = tmp_path_factory.mktemp("written") / name
    write_vectors(Vectors(list(rows), np.array([*rows.values()], np.float32)), path)
    assert_holds(read_vectors(path), rows)


def test_a_file_is_parsed_again_only_when_it_changes(read, tmp_path):
    path, first = tmp_path / "vectors.gz", read(GLOVE).matrix.filename
    stored_at, before = first.stat().st_mtime_ns, path.stat()
    assert read_vectors(path).matrix.filename.stat().st_mtime_ns == stored_at
    path.write_bytes(GLOVE.replace(b"cat", b"dog"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert list(read_vectors(path).words) == ["the", "dog"]
    assert not first.exists()


def test_runs_that_start_together_all_load(tmp_path):
    (tmp_path / "v.txt").write_bytes(GLOVE)
    with ThreadPoolExecutor(4) as pool:
        for vectors in pool.map(read_vectors, [tmp_path / "v.txt"] * 4):
            assert_holds(vectors, ROWS)


def test_a_first_load_keeps_the_matrix_on_disk(read, tmp_path):
    read(GLOVE)  # Importing gensim takes memory too.
    (tmp_path / "v.bin").write_bytes(binary({f"w{n}": np.ones(10_000) for n in range(1_000)}))
    tracemalloc.start()
    vectors = read_vectors(tmp_path / "v.bin")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < vectors.matrix.nbytes / 2


def test_a_cached_load_holds_neither_the_words_nor_the_matrix(read, tmp_path):
    read(b"".join(b"Word%d %d 1\n" % (n, n) for n in range(30_000)))
    tracemalloc.start()
    matrix, _ = read_vectors(tmp_path / "vectors.gz").lookup(["word29999"])
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert matrix.tolist() == [[29999, 1]]
    assert peak < 200_000


def test_a_cached_load_imports_no_heavy_library(read, tmp_path):
    read(GLOVE)
    script = (
        "import sys; from icodle.embeddings.published import open_vectors;"
        "open_vectors(sys.argv[1]).lookup(['cat']);"
        "assert not {'gensim', 'arro3', 'pooch'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, tmp_path / "vectors.gz"], check=True)


def test_gensims_sample_files_load_as_gensim_loads_them(shared):
    from gensim.models import KeyedVectors
    from gensim.models.fasttext import load_facebook_vectors

    for path in (shared / "formats/vectors").iterdir():
        if path.name == "pretrained.vec":
            with pytest.raises(IcodleError, match="line 1: the header promises 3"):
                read_vectors(path)
            continue
        if path.name == "crime-and-punishment.bin":
            expected = load_facebook_vectors(str(path))
        else:
            expected = KeyedVectors.load_word2vec_format(
                path,
                binary=path.suffix == ".bin",
                no_header="glove" in path.name,
                encoding="latin1",
            )
        assert np.allclose(read_vectors(path).matrix, expected.vectors), path.name
