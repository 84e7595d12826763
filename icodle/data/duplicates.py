"""Texts that are the same or nearly so, found in linear time with MinHash."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from unicodedata import normalize
from zlib import crc32

import numpy as np

SIMILARITY = 0.7
"""The share of words and word pairs that near-duplicates have in common (Jaccard)."""

_BANDS, _HASHES_PER_BAND = 12, 3
_WORD = re.compile(r"\w+")


def duplicate_key(text: str) -> str:
    """A text without its case, punctuation and spacing."""
    text = normalize("NFKC", text)
    return " ".join(_WORD.findall(text.lower().replace("'", "").replace("’", ""))) or text.strip()


def _shingles(text: str) -> list[int]:
    words = duplicate_key(text).split() or [""]
    return [
        crc32(term.encode(errors="replace")) for term in (*words, *map(" ".join, pairwise(words)))
    ]


def near_duplicates(texts: Sequence[str]) -> list[tuple[int, int]]:
    """Pairs of positions: enough of them to connect each set of near-duplicates."""
    if not texts:
        return []
    shingles = [np.unique(np.array(_shingles(text), np.uint64)) for text in texts]
    flat = np.concatenate(shingles)
    starts = np.cumsum([0, *map(len, shingles[:-1])])
    shape = (_BANDS, _HASHES_PER_BAND)
    bands: list = [
        sum(np.minimum.reduceat(flat * (2 * m + 1), starts) for m in multipliers)
        for multipliers in np.random.default_rng(0).integers(2**63, size=shape, dtype=np.uint64)
    ]
    candidates: set[tuple[int, int]] = set()
    for band, keys in enumerate(bands):
        # Only neighbours are compared, so ties are broken by the other bands: like meets like.
        order = np.lexsort([*bands[band + 1 :], *bands[:band], keys])
        alike = np.flatnonzero(np.diff(np.take(keys, order)) == 0)
        pairs = np.sort([order[alike], order[alike + 1]], axis=0)
        candidates.update(zip(*pairs.tolist(), strict=True))

    def similarity(first: int, second: int) -> float:
        ours, theirs = set(shingles[first].tolist()), set(shingles[second].tolist())
        return len(ours & theirs) / len(ours | theirs)

    return sorted(pair for pair in candidates if similarity(*pair) >= SIMILARITY)


def clusters(size: int, pairs: Iterable[tuple[int, int]]) -> np.ndarray:
    """For each of `size` positions, the number of the cluster that the pairs put it in."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    edges = np.array(list(pairs), dtype=int).reshape(-1, 2).T
    graph = coo_array((np.ones(edges.shape[1]), tuple(edges)), shape=(size, size))
    return connected_components(graph, directed=False)[1]
