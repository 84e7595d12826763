"""Word vectors, wherever they came from."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

ROW_BITS = 32
ROW_MASK = 2**ROW_BITS - 1
BLOCK_ROWS = 10_000


def index_entries(words: Iterable[str]) -> np.ndarray:
    """For each word, a hash that ignores case and then its row, packed into one integer.

    Sorted, the entries bring a word's casings together, most frequent first. Unlike a dict,
    they can be searched where they lie on disk.
    """
    hashes = np.array([zlib.crc32(w.lower().encode(errors="replace")) for w in words], np.uint64)
    return hashes << ROW_BITS | np.arange(len(hashes), dtype=np.uint64)


@dataclass(frozen=True, eq=False)
class Vectors:
    """Words, most frequent first, and a row for each."""

    words: Sequence[str]
    matrix: np.ndarray
    format: str = ""
    """The kind of file that they were read from, if any."""

    @property
    def width(self) -> int:
        return self.matrix.shape[1]

    def most_frequent(self, count: int) -> list[str]:
        return list(self.words[:count])

    def lookup(self, words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """A vector for each word, zero where there is none, and which were found."""
        rows = self.rows(words)
        found = rows >= 0
        matrix = np.zeros((len(words), self.width), np.float32)
        matrix[found] = self._take(rows[found])
        return matrix, found

    def rows(self, words: Sequence[str]) -> np.ndarray:
        """The row of each exact spelling, or else of its most frequent other casing, or -1."""
        entries = index_entries(words)
        starts = self._index.searchsorted(entries >> ROW_BITS << ROW_BITS)
        stops = self._index.searchsorted(entries | ROW_MASK, side="right")
        rows = [
            self._best_row(word, (self._index[start:stop] & ROW_MASK).tolist())
            for word, start, stop in zip(words, starts, stops, strict=True)
        ]
        return np.array(rows, np.int64)

    def nearest(self, word: str, count: int) -> list[tuple[str, float]]:
        """The other words with the highest cosine similarity; none if the word is unknown."""
        [own] = self.rows([word]).tolist()
        if own < 0:
            return []
        target = _unit(self.matrix[own])
        starts = range(0, len(self.matrix), BLOCK_ROWS)
        cosines = np.concatenate([_unit(self.matrix[s : s + BLOCK_ROWS]) @ target for s in starts])
        rows = np.argsort(-cosines, kind="stable")
        return [(self.words[row], float(cosines[row])) for row in rows[rows != own][:count]]

    @cached_property
    def _index(self) -> np.ndarray:
        return np.sort(index_entries(self.words))

    def _take(self, rows: np.ndarray) -> np.ndarray:
        return self.matrix[rows]

    def _best_row(self, word: str, candidates: list[int]) -> int:
        casings = [row for row in candidates if self.words[row].lower() == word.lower()]
        return min(casings, key=lambda row: self.words[row] != word, default=-1)


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
