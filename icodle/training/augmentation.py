"""Altered copies of texts, for a teacher to score. A copy need not keep its meaning."""

import random
import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from icodle.text.sentences import MAX_WORDS

_NEIGHBOURS = 10
_COMMON, _CANDIDATES = 80, 12_000
"""The commonest words are never swapped, and rare ones are never swapped in."""
_JOINTS = ("", "", "but", "and", "so", "because", "though")
_MARKS = ".,!?;:\"'()"
_PUNCTUATION = re.compile(r'[.!?,;:…"“”()]')


def unpunctuated(text: str) -> str:
    """As dictation gives it."""
    return " ".join(_PUNCTUATION.sub(" ", text.lower()).split())


def neighbours(spellings: Sequence[str], matrix: np.ndarray) -> dict[str, list[str]]:
    rows = [i for i, w in enumerate(spellings[:_CANDIDATES]) if i > _COMMON and w.isalpha()]
    words = [spellings[row] for row in rows]
    unit = matrix[rows] / np.linalg.norm(matrix[rows], axis=1, keepdims=True)
    return {
        word: [words[i] for i in np.argsort(-(unit @ vector))[1 : _NEIGHBOURS + 1]]
        for word, vector in zip(words, unit, strict=True)
    }


def augment(
    texts: Sequence[str],
    weights: Sequence[float],
    near: dict[str, list[str]],
    count: int,
    seed: int,
) -> list[str]:
    """`count` copies of texts drawn by weight, each altered in one or two ways."""
    rng = random.Random(seed)
    drawn = [
        text.split()[:MAX_WORDS] for text in rng.choices(texts, weights, k=min(count, 300_000))
    ]
    places = defaultdict(list)
    for words in drawn:
        for position, word in enumerate(words):
            places[word].append((words, position))

    def drop(words: list[str]) -> list[str]:
        return [word for word in words if rng.random() > 0.12]

    def swap(words: list[str]) -> list[str]:
        def other(word: str) -> str:
            bare = word.strip(_MARKS)
            return word.replace(bare, rng.choice(near.get(bare.lower()) or [bare]))

        return [other(word) if rng.random() < 0.4 else word for word in words]

    def cross(words: list[str]) -> list[str]:
        """Go on as another text does after the same word, which usually still reads well."""
        cut = rng.randrange(len(words))
        others, position = rng.choice(places.get(words[cut]) or [(words, cut)])
        return words[:cut] + others[position:]

    def clause(words: list[str]) -> list[str]:
        parts = re.split(r"(?<=[.,;!?]) | (?=(?:but|and|so|because) )", " ".join(words))
        start = rng.randrange(len(parts))
        return " ".join(parts[start : rng.randint(start + 1, len(parts))]).split()

    def join(words: list[str]) -> list[str]:
        first, joint = clause(words), rng.choice(_JOINTS)
        if joint:
            first = [*first[:-1], first[-1].rstrip(_MARKS) + ",", joint]
        return first + clause(rng.choice(drawn))

    copies = []
    for _ in range(count):
        words = rng.choice(drawn)
        for change in rng.choices(
            [drop, swap, cross, clause, join], [1, 3, 4, 1, 1.5], k=rng.randint(1, 2)
        ):
            words = change(words) or words
        copy = " ".join(words[:MAX_WORDS])
        copies.append(re.sub(r"[.,!;'’]", "", copy.lower()) if rng.random() < 0.15 else copy)
    return copies
