"""Readers for each format of vector file. They stream, so a file is never in memory whole.

gensim's readers for text and word2vec binary do not stream, name no line in their errors, and
fail on words with spaces in them.
"""

import re
import shutil
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import numpy as np

from icodle.embeddings.vectors import Vectors
from icodle.errors import IcodleError
from icodle.files import cache_folder, staging_folder

BLOCK_BYTES = 4 * 2**20
LONGEST_ROW = 2**20
LARGEST_VALUE = 1e7
NUMBER = re.compile(rb"[-+]?((\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?|nan|inf)", re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    place: Path
    format: str
    width: int
    count: int | None = None
    """How many words the header promises, where there is one."""


def read_text(stream: IO[bytes], layout: Layout) -> Iterator[Vectors]:
    """A word and its numbers on each line. The stream stands after any header."""
    line_number, count = int(layout.count is not None), 0
    while block := stream.read(BLOCK_BYTES):
        rest = stream.readline(LONGEST_ROW)
        words, numbers, line_numbers = [], [], []
        # Unlike str, bytes are never split at U+0085 or U+00A0, which are words in some files.
        for line in (block + rest).splitlines():
            line_number += 1
            if line := line.rstrip():
                word, values = _split_row(line, layout.width)
                words.append(word)
                numbers.append(values)
                line_numbers.append(line_number)
        if len(rest) == LONGEST_ROW:
            raise IcodleError(f"{layout.place}, line {line_number}: this is too long to be a row.")
        if words:
            _check_not_past_count(count, layout)
            count += len(words)
            yield _batch(words, _matrix(numbers, line_numbers, layout), layout)
    _check_count(count, layout)


def _split_row(line: bytes, width: int) -> tuple[bytes, bytes]:
    """The word, which may have spaces in it, and its numbers."""
    if line.count(b" ") == width and b"\t" not in line:
        word, _, numbers = line.partition(b" ")
        return word, numbers
    fields = line.split()
    if len(fields) == width and line[:1].isspace():  # The word is itself a space.
        return b"", b" ".join(fields)
    start = max(len(fields) - width, 1)
    # The 7 of "windows 7 0.1 0.2" is part of the word, but one more value like the rest is not.
    if start > 1 and NUMBER.fullmatch(extra := fields[start - 1]):
        start = start if extra.isdigit() and b"." in b"".join(fields[start:]) else 1
    return b" ".join(fields[:start]), b" ".join(fields[start:])


def _matrix(rows: list[bytes], line_numbers: list[int], layout: Layout) -> np.ndarray:
    if (matrix := _parse_numbers(rows, layout.width)) is not None:
        return matrix
    line, values = next(
        (line, row.split())
        for line, row in zip(line_numbers, rows, strict=True)
        if _parse_numbers([row], layout.width) is None
    )
    problem = "a value is not a finite number"
    if len(values) != layout.width:
        problem = f"expected a word and {layout.width} numbers, but found {len(values)}"
    raise IcodleError(
        f"{layout.place}, line {line}: {problem}. Correct the line, or fetch the file again."
    )


def _parse_numbers(rows: list[bytes], width: int) -> np.ndarray | None:
    """None unless every row is `width` finite numbers."""
    if not all(rows):
        return None
    try:
        matrix = np.loadtxt(rows, np.float32, comments=None, ndmin=2, encoding="ascii")
    except ValueError:
        return None
    return matrix if matrix.shape == (len(rows), width) and np.isfinite(matrix).all() else None


def read_binary(stream: IO[bytes], layout: Layout) -> Iterator[Vectors]:
    """Each word, a space, its 32-bit floats and perhaps a newline, from after the header."""
    size, count, pending = 4 * layout.width, 0, b""
    while len(pending) < LONGEST_ROW and (block := stream.read(BLOCK_BYTES)):
        block = pending + block
        words, rows, start = [], [], 0
        while 0 <= (space := block.find(b" ", start)) < len(block) - size:
            words.append(block[start:space].lstrip(b"\n"))
            start = space + 1 + size
            rows.append(block[space + 1 : start])
        pending = block[start:]
        matrix = np.frombuffer(b"".join(rows), "<f4").reshape(-1, layout.width)
        _check_in_step(matrix, count, layout.place)
        _check_finite(matrix, count, layout.place)
        _check_not_past_count(count, layout)
        count += len(words)
        yield _batch(words, matrix, layout)
    if pending.strip():
        raise IcodleError(
            f"{layout.place}, word {count + 1}: the file is damaged or cut short. Fetch it again."
        )
    _check_count(count, layout)


def read_fasttext(stream: IO[bytes], place: Path) -> Iterator[Vectors]:
    """The vectors of the words in a fastText model's vocabulary."""
    from gensim.models.fasttext import load_facebook_vectors

    # gensim needs a real file, and would judge the compression of the original by its name.
    with staging_folder(cache_folder("vectors")) as scratch:
        with (copy := scratch / "model.bin").open("wb") as file:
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
    _check_finite(model.vectors, 0, place)
    yield Vectors(model.index_to_key, model.vectors, "fastText model")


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


def _batch(words: list[bytes], matrix: np.ndarray, layout: Layout) -> Vectors:
    if not all(words):
        matrix = matrix[[bool(word) for word in words]]
    # A word cut mid-character gets a spelling that no text uses, whereas dropping its last bytes
    # could make it hide a real word.
    return Vectors([word.decode(errors="replace") for word in words if word], matrix, layout.format)


def _check_finite(matrix: np.ndarray, rows_before: int, place: Path) -> None:
    if len(faulty := np.flatnonzero(~np.isfinite(matrix).all(axis=1))):
        raise IcodleError(
            f"{place}, word {rows_before + faulty[0] + 1}: a value is not a finite number. "
            "Fetch or train the vectors again."
        )


def _check_in_step(matrix: np.ndarray, rows_before: int, place: Path) -> None:
    """After a space in a word, the bytes are read out of step, and many values are vast."""
    if len(faulty := np.flatnonzero((np.abs(matrix) > LARGEST_VALUE).any(axis=1))):
        raise IcodleError(
            f"{place}, word {rows_before + faulty[0] + 1}: the file is damaged, or this word has a "
            "space in it, which the binary format cannot hold. Save the vectors as text."
        )


def _check_not_past_count(count: int, layout: Layout) -> None:
    if layout.count is not None and count > layout.count:
        _check_count(count, layout, "at least ")


def _check_count(count: int, layout: Layout, bound: str = "") -> None:
    if layout.count not in (None, count):
        raise IcodleError(
            f"{layout.place}, line 1: the header promises {layout.count:,} words, but the file "
            f"holds {bound}{count:,}. Fetch it again, or correct the header."
        )
