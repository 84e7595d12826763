"""From text to token ids."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, compress, count, pairwise
from operator import not_
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import msgspec
import numpy as np

from icodle import arrays
from icodle.text.chunks import END_OF_TEXT, bounds, distinct, join, kinds_of
from icodle.text.hashing import hashed, is_hashed, is_word
from icodle.text.rules import TokenRules
from icodle.text.sequences import Sequences

PADDING, UNKNOWN_WORD, UNKNOWN_MARK = range(3)
RESERVED = ("<padding>", "<word>", "<mark>")
FILE = "vocabulary.json"

_BLOCK_CHARACTERS = 200_000
"""Few enough that their arrays stay in the processor's cache."""
_MAX_REMEMBERED = 200_000
_MAX_ENDS = 32
is_stretched = re.compile(r"([a-z])\1\1").search
_REPEATS = re.compile(r"([a-z])\1+")


class _Stored(msgspec.Struct):
    rules: TokenRules
    words: list[str]


class Vocabulary:
    """Ids are held as the code points of strings, which Python joins much faster than lists."""

    def __init__(self, rules: TokenRules, words: Iterable[str]) -> None:
        self.rules = rules
        self.words = list(dict.fromkeys([*RESERVED, *words]))
        self._ids = dict(zip(self.words, map(chr, count()), strict=False))
        self._chunks = {END_OF_TEXT.encode() * n: chr(PADDING) * n for n in range(1, _MAX_ENDS)}

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def by_squeezed(self) -> dict[str, str]:
        """The commonest word for each spelling with no letter repeated, which finds "dieee"."""
        words = [word for word in reversed(self.words) if "\n" not in word]
        return dict(zip(_REPEATS.sub(r"\1", "\n".join(words)).split("\n"), words, strict=True))

    @cached_property
    def has_hashes(self) -> bool:
        return any(map(is_hashed, self.words))

    def spellings(self, texts: Sequence[str]) -> list[str]:
        """The words, with each hash spelt out if these texts have its word."""
        lines = self.rules.tokenize(list(texts)) if self.has_hashes else []
        found = {hashed(token): token for token in sorted(set(chain.from_iterable(lines)))}
        return [found.get(word, word) for word in self.words]

    def encode(self, texts: Sequence[str]) -> Sequences:
        if isinstance(texts, EncodedTexts) and texts.vocabulary is self:
            return texts.ids
        ids = np.concatenate([self._ids_of(block) for block in blocks(texts)])
        ends = np.flatnonzero(ids == PADDING)
        starts = np.concatenate([[0], ends + 1])[:-1]
        return Sequences(ids, starts, ends - starts)

    def _ids_of(self, texts: Sequence[str]) -> np.ndarray:
        """With PADDING after each text."""
        data = join(texts).encode(errors="surrogatepass")
        return self.encode_chunks(data, *bounds(arrays, kinds_of(data)))[0]

    def encode_chunks(
        self, data: bytes, starts: np.ndarray, ends: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The chunks' ids, end to end, and how many each has."""
        chunks, positions = distinct(data.lower() if self.rules.lowercase else data, starts, ends)
        spelt: list = list(map(self._chunks.get, chunks))
        if gaps := list(compress(count(), map(not_, spelt))):
            learnt = self._learn(list({chunks[gap] for gap in gaps}))
            for gap in gaps:
                spelt[gap] = learnt[chunks[gap]]
        ids = np.frombuffer("".join(spelt).encode("utf-32-le", "surrogatepass"), np.int32)
        lengths = np.fromiter(map(len, spelt), np.intp, len(spelt))
        return Sequences(ids, np.cumsum(lengths) - lengths, lengths).joined(positions), lengths[
            positions
        ]

    def _learn(self, chunks: list[bytes]) -> dict[bytes, str]:
        word, mark, known = chr(UNKNOWN_WORD), chr(UNKNOWN_MARK), self._ids.get
        lines = self.rules.apply(b"\n".join(chunks).decode(errors="surrogatepass"))
        tokens = lines.replace("\n", f" {RESERVED[PADDING]} ").split()
        spelt = "".join([known(token) or self._unknown(token) for token in tokens])
        learnt = dict(zip(chunks, spelt.split(chr(PADDING)), strict=True))
        if len(self._chunks) < _MAX_REMEMBERED:
            # Chunks with anything unknown in them, such as names and numbers, are not kept.
            self._chunks.update(
                {chunk: ids for chunk, ids in learnt.items() if word not in ids and mark not in ids}
            )
        return learnt

    def _unknown(self, token: str) -> str:
        if self.has_hashes and (found := self._ids.get(hashed(token))):
            return found
        if is_stretched(token) and (word := self.by_squeezed.get(_REPEATS.sub(r"\1", token))):
            return self._ids[word]
        return chr(UNKNOWN_WORD if is_word(token) else UNKNOWN_MARK)

    def save(self, folder: Path) -> None:
        (folder / FILE).write_bytes(msgspec.json.encode(_Stored(self.rules, self.words)))

    @classmethod
    def load(cls, folder: Path) -> "Vocabulary":
        """Networks with the same words get the same object, and so share a text's ids."""
        content = (folder / FILE).read_bytes()
        if (loaded := _LOADED.get(content)) is None:
            stored = msgspec.json.decode(content, type=_Stored)
            loaded = _LOADED[content] = cls(stored.rules, stored.words)
        return loaded


_LOADED: WeakValueDictionary[bytes, Vocabulary] = WeakValueDictionary()


@dataclass(frozen=True, eq=False)
class EncodedTexts(Sequence[str]):
    """Parts of some UTF-8, with their ids. They become strings only for a scorer that asks."""

    data: bytes
    starts: np.ndarray
    ends: np.ndarray
    vocabulary: Vocabulary
    ids: Sequences

    @cached_property
    def _texts(self) -> list[str]:
        spans = zip(self.starts.tolist(), self.ends.tolist(), strict=True)
        return [self.data[start:end].decode(errors="surrogatepass") for start, end in spans]

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, position: Any) -> Any:
        return self._texts[position]

    def __iter__(self) -> Iterator[str]:
        return iter(self._texts)


def blocks(texts: Sequence[str]) -> list[Sequence[str]]:
    """At least one run of texts, each of about `_BLOCK_CHARACTERS` or of one text."""
    block = np.fromiter(map(len, texts), np.intp, len(texts)).cumsum() // _BLOCK_CHARACTERS
    edges = [0, *(np.flatnonzero(block[1:] != block[:-1]) + 1).tolist(), len(texts)]
    return [texts[start:end] for start, end in pairwise(edges)]


def shared_terms(
    documents: Iterable[Iterable[str]], writers: Iterable[Hashable], min_count: int
) -> list[str]:
    """The terms that at least `min_count` writers used, the most widely used first."""
    used: dict[Hashable, set[str]] = defaultdict(set)
    for terms, writer in zip(documents, writers, strict=True):
        used[writer].update(terms)
    counts = Counter(term for terms in used.values() for term in terms)
    shared = [term for term, number in counts.items() if number >= min_count]
    return sorted(shared, key=lambda term: (-counts[term], term))
