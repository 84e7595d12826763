"""gensim reads each format, from a scratch copy that is made fit for it.

It fails on blank lines and words with spaces, ignores rows past the header's count, and names no
line in its errors. The checks here cover that.
"""

import io
import re
import shutil
import struct
import tempfile
from array import array
from contextlib import suppress
from functools import partial
from itertools import repeat
from pathlib import Path
from typing import IO

import numpy as np

from icodle.embeddings.vectors import Vectors
from icodle.errors import IcodleError

MAX_ROW_BYTES = 2**20
MAX_VALUE = 1e7
NUMBER = re.compile(rb"[-+]?((\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?|nan|inf)", re.IGNORECASE)
_SENTINEL = "\0"


def _load(copy: Path, **options: bool) -> tuple[list[str], np.ndarray]:
    from gensim.models import KeyedVectors

    class OnDisk(KeyedVectors):
        """The largest published sets would take 4 GB of memory."""

        def __init__(self, width: int, count: int, dtype: type) -> None:
            super().__init__(0, count, dtype)
            with tempfile.TemporaryFile(dir=copy.parent) as file:
                # With a sparse file, a full disk would kill the process.
                file.writelines(repeat(bytes(4 * width), count))
                self.vectors = np.asarray(np.memmap(file, dtype, shape=(count, width)))
            self.vector_size = width

    # A word cut mid-character gets a spelling that no text uses, whereas dropping its last bytes
    # could make it hide a real word.
    with np.errstate(over="ignore"):
        keyed = OnDisk.load_word2vec_format(str(copy), unicode_errors="replace", **options)
    # Each repeated word leaves an unused row at the end.
    return list(keyed.key_to_index), keyed.vectors[: len(keyed.key_to_index)]


def read_text(stream: IO[bytes], copy: Path, place: Path, width: int, count: int | None) -> Vectors:
    """From after the header, which gave `count`. GloVe has none."""
    line_numbers, found = array("q"), 0
    # Latin-1 gives each line's bytes back. As a str, it would be split at U+0085 and U+00A0 too.
    with io.TextIOWrapper(stream, "latin-1") as text, copy.open("wb") as file:
        lines = iter(partial(text.readline, MAX_ROW_BYTES), "")
        for number, line in enumerate(lines, 1 if count is None else 2):
            if row := _mend_row(line.encode("latin-1"), width, place, number):
                found += 1
                if count is not None and found > count:
                    raise _wrong_count(place, count, "more")
                if not row.startswith(b" "):
                    file.write(row)
                    line_numbers.append(number)
    if count is not None and found < count:
        raise _wrong_count(place, count, f"{found:,}")
    if not line_numbers:
        return Vectors([], np.empty((0, width)))
    with suppress(ValueError):
        words, matrix = _load(copy, no_header=True)
        if np.isfinite(_magnitudes(matrix)).all():
            kind = "GloVe text" if count is None else "word2vec text"
            return Vectors([word.replace("\t", " ") for word in words], matrix, kind)
    with copy.open("rb") as rows:
        number = next(n for n, row in zip(line_numbers, rows, strict=True) if not _is_finite(row))
    raise _faulty_line(place, number, "a value is not a finite number")


def _mend_row(line: bytes, width: int, place: Path, number: int) -> bytes:
    """With single spaces between fields and tabs within the word, or nothing if it is blank."""
    if len(line) == MAX_ROW_BYTES:
        raise _faulty_line(place, number, "this is too long to be a row")
    if not (fields := line.split()):
        return b""
    # In a row that starts with a space, that space may be the word.
    start = 0 if len(fields) == width and line[:1].isspace() else max(len(fields) - width, 1)
    # The 7 of "windows 7 0.1 0.2" is part of the word, but one more value like the rest is not.
    if start > 1 and NUMBER.fullmatch(extra := fields[start - 1]):
        start = start if extra.isdigit() and b"." in b"".join(fields[start:]) else 1
    if (found := len(fields) - start) != width:
        raise _faulty_line(place, number, f"expected a word and {width} numbers, but found {found}")
    return b"%b %b\n" % (b"\t".join(fields[:start]), b" ".join(fields[start:]))


def _is_finite(row: bytes) -> bool:
    _, *values = row.rstrip().decode(errors="replace").split(" ")
    with suppress(ValueError), np.errstate(over="ignore"):
        return bool(np.isfinite([np.float32(value) for value in values]).all())
    return False


def read_binary(stream: IO[bytes], copy: Path, place: Path, width: int, count: int) -> Vectors:
    """From after the header. A row of ours comes last only if the count is right."""
    cut_short = _wrong_count(place, count, "fewer, so it may be damaged or cut short")
    with copy.open("wb") as file:
        file.write(b"%d %d\n" % (count + 1, width))
        while block := stream.read(4 * MAX_ROW_BYTES):
            # An unfinished download may end in zeros, where gensim would long search for a word.
            if len(block) > MAX_ROW_BYTES + 4 * width and b" " not in block:
                raise cut_short
            file.write(block)
        file.write(f"{_SENTINEL} ".encode() + bytes(4 * width))
    if copy.stat().st_size < 4 * width * count:
        raise cut_short
    try:
        words, matrix = _load(copy, binary=True)
    except EOFError:
        raise cut_short from None
    # After a space in a word, the bytes are read out of step, and many values are vast.
    if len(vast := np.flatnonzero(_magnitudes(matrix) > MAX_VALUE)):
        raise IcodleError(
            f"{place}, word {words[vast[0]][:30]!r}: the file is damaged, or this word has a "
            "space in it, which the binary format cannot hold. Save the vectors as text."
        )
    if (last := words.pop().strip()) != _SENTINEL:
        raise _wrong_count(place, count, "more") if last else cut_short
    if "" in words:
        matrix = np.delete(matrix, words.index(""), axis=0)
        words.remove("")
    return _checked(Vectors(words, matrix[:-1], "word2vec binary"), place)


def read_fasttext(stream: IO[bytes], copy: Path, place: Path) -> Vectors:
    """The vectors of the words in a fastText model's vocabulary."""
    from gensim.models.fasttext import load_facebook_vectors

    with copy.open("wb") as file:
        shutil.copyfileobj(stream, file)
    try:
        # gensim looks for the end of a word for ever if the file stops in the middle of one.
        _check_fasttext_vocabulary(copy)
        model = load_facebook_vectors(str(copy))
    except MemoryError:
        raise IcodleError(
            f"{place}: this fastText model is damaged, or too large for this computer's "
            "memory. Use its .vec file."
        ) from None
    except (AssertionError, NotImplementedError, OverflowError, ValueError, struct.error):
        raise IcodleError(
            f"{place}: this fastText model is supervised, quantized or cut short. "
            "Use its .vec file."
        ) from None
    return _checked(Vectors(model.index_to_key, model.vectors, "fastText model"), place)


def _check_fasttext_vocabulary(path: Path) -> None:
    settings_bytes, entry_bytes = 64, 9
    with path.open("rb") as file:
        file.seek(settings_bytes)
        count, *_ = struct.unpack("<3i2q", file.read(28))
        for _ in range(count):
            while (byte := file.read(1)) != b"\0":
                if not byte:
                    raise ValueError("cut short")
            file.read(entry_bytes)


def _magnitudes(matrix: np.ndarray) -> np.ndarray:
    """Each row's largest, or NaN if it has one. `np.abs` would copy the matrix."""
    return np.maximum(matrix.max(axis=1), -matrix.min(axis=1))


def _checked(vectors: Vectors, place: Path) -> Vectors:
    if len(faulty := np.flatnonzero(~np.isfinite(_magnitudes(vectors.matrix)))):
        raise IcodleError(
            f"{place}, word {vectors.words[faulty[0]][:30]!r}: a value is not a finite number. "
            "Fetch or train the vectors again."
        )
    return vectors


def _faulty_line(place: Path, number: int, problem: str) -> IcodleError:
    return IcodleError(
        f"{place}, line {number}: {problem}. Correct the line, or fetch the file again."
    )


def _wrong_count(place: Path, count: int, found: str) -> IcodleError:
    return IcodleError(
        f"{place}, line 1: the header promises {count:,} words, but the file holds {found}. "
        "Fetch it again, or correct the header."
    )
