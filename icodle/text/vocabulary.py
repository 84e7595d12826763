"""From text to token ids."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import compress, count, pairwise
from operator import not_
from pathlib import Path

import msgspec
import numpy as np

from icodle.text.chunks import END_OF_TEXT, cut
from icodle.text.rules import WORD, TokenRules
from icodle.text.sequences import Sequences

PADDING, UNKNOWN_WORD, UNKNOWN_MARK = range(3)
RESERVED = ("<padding>", "<word>", "<mark>")
FILE = "vocabulary.json"

_BLOCK_CHARACTERS = 200_000
"""Few enough that their arrays stay in the processor's cache."""
_MOST_REMEMBERED = 200_000
is_word = re.compile(WORD).search


class _Stored(msgspec.Struct):
    rules: TokenRules
    words: list[str]


class Vocabulary:
    """Ids are held as the code points of strings, which Python joins much faster than lists."""

    def __init__(self, rules: TokenRules, words: Iterable[str]) -> None:
        self.rules = rules
        self.words = list(dict.fromkeys([*RESERVED, *words]))
        self._ids = dict(zip(self.words, map(chr, count()), strict=False))
        self._chunks = {END_OF_TEXT.encode(): chr(PADDING)}

    def __len__(self) -> int:
        return len(self.words)

    def encode(self, texts: Sequence[str]) -> Sequences:
        block = np.fromiter(map(len, texts), np.intp, len(texts)).cumsum() // _BLOCK_CHARACTERS
        edges = [0, *(np.flatnonzero(block[1:] != block[:-1]) + 1).tolist(), len(texts)]
        ids = np.concatenate([self._ids_of(texts[start:end]) for start, end in pairwise(edges)])
        ends = np.flatnonzero(ids == PADDING)
        starts = np.concatenate([[0], ends + 1])[:-1]
        return Sequences(ids, starts, ends - starts)

    def _ids_of(self, texts: Sequence[str]) -> np.ndarray:
        """With PADDING after each text."""
        chunks, positions = cut(texts, lowercase=self.rules.lowercase)
        spelt: list = list(map(self._chunks.get, chunks))
        if gaps := list(compress(count(), map(not_, spelt))):
            learnt = self._learn(list({chunks[gap] for gap in gaps}))
            for gap in gaps:
                spelt[gap] = learnt[chunks[gap]]
        ids = np.frombuffer("".join(spelt).encode("utf-32-le", "surrogatepass"), np.int32)
        lengths = np.fromiter(map(len, spelt), np.intp, len(spelt))
        return Sequences(ids, np.cumsum(lengths) - lengths, lengths).joined(positions)

    def _learn(self, chunks: list[bytes]) -> dict[bytes, str]:
        word, mark, known = chr(UNKNOWN_WORD), chr(UNKNOWN_MARK), self._ids.get
        lines = self.rules.apply(b"\n".join(chunks).decode(errors="surrogatepass"))
        tokens = lines.replace("\n", f" {RESERVED[PADDING]} ").split()
        spelt = "".join([known(token) or (word if is_word(token) else mark) for token in tokens])
        learnt = dict(zip(chunks, spelt.split(chr(PADDING)), strict=True))
        if len(self._chunks) < _MOST_REMEMBERED:
            # Chunks with anything unknown in them, such as names and numbers, are not kept.
            self._chunks.update(
                {chunk: ids for chunk, ids in learnt.items() if word not in ids and mark not in ids}
            )
        return learnt

    def save(self, folder: Path) -> None:
        (folder / FILE).write_bytes(msgspec.json.encode(_Stored(self.rules, self.words)))

    @classmethod
    def load(cls, folder: Path) -> "Vocabulary":
        stored = msgspec.json.decode((folder / FILE).read_bytes(), type=_Stored)
        return cls(stored.rules, stored.words)


def shared_terms(
    documents: Iterable[Iterable[str]], writers: Iterable[str], min_count: int
) -> list[str]:
    """The terms that at least `min_count` writers used, the most widely used first."""
    used: dict[str, set[str]] = defaultdict(set)
    for terms, writer in zip(documents, writers, strict=True):
        used[writer].update(terms)
    counts = Counter(term for terms in used.values() for term in terms)
    shared = [term for term, number in counts.items() if number >= min_count]
    return sorted(shared, key=lambda term: (-counts[term], term))
