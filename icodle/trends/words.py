"""The words that are typical of each label and group, without those that give a writer away."""

import math
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain

from wordcloud import STOPWORDS

from icodle.data import corpus
from icodle.text.rules import LETTERS
from icodle.trends.groups import NO_GROUP, Grouping
from icodle.trends.metadata import Metadata

MIN_WRITERS = 3
MIN_ENTRIES = 2
SAMPLE_SIZE = 1_500
MAX_WORDS = 24
_LONGEST_SAMPLE = 1_000
_MAX_SENTENCES = 30
_VARIANCE_PRIOR = 4
"""Added to a word's variance, so that a few chance uses of a rare word do not lead a cloud."""
_WORD = re.compile(f"[{LETTERS}]+(?:'[a-zA-Z]+)?")
# These are stop words elsewhere, but here they are how a form sounds.
_KEPT = {"should", "shouldn't", "ought", "all", "ever", "because", "can't", "won't", "myself"}
_STOPWORDS = (STOPWORDS | {word.replace("'", "") for word in STOPWORDS}) - _KEPT

Key = tuple[str, str | bool]
"""A grouping's title and a group's name; or else "", and a label or whether any was marked."""
MARKED: Key = ("", True)
UNMARKED: Key = ("", False)
Cloud = dict[str, float]


class Reservoirs:
    """A reservoir sample of the sentences under each key, in constant memory."""

    def __init__(self, groupings: Sequence[Grouping]) -> None:
        self.kept: dict[Key, list[tuple[int, str]]] = defaultdict(list)
        self._groupings = groupings
        self._seen: dict[Key, int] = defaultdict(int)
        self._random = random.Random(0).random

    def add(self, post: int, text: str, labels: Sequence[str]) -> None:
        for label in labels:
            self._offer(("", label), post, text)
        for grouping in self._groupings:
            if (group := grouping.of_post.item(post)) != NO_GROUP:
                self._offer((grouping.title, grouping.names[group]), post, text)

    def add_unmarked(self, post: int, text: str) -> None:
        self._offer(UNMARKED, post, text)

    def _offer(self, key: Key, post: int, text: str) -> None:
        seen = self._seen[key] = self._seen[key] + 1
        if seen <= SAMPLE_SIZE:
            self.kept[key].append((post, _start(text)))
        elif (slot := self._random() * seen) < SAMPLE_SIZE:
            self.kept[key][int(slot)] = post, _start(text)


def has_few_writers(metadata: Metadata) -> bool:
    return sum(map(bool, metadata.people)) < MIN_WRITERS


def clouds(samples: Reservoirs, metadata: Metadata) -> dict[Key, Cloud]:
    """The words of each key that has any, weighted by how much more they are used there."""
    few = has_few_writers(metadata)
    # The posts that name nobody may be by any of the others, and so make no word safer.
    split = {
        key: [
            (post if few else int(metadata.person[post]), _words(text))
            for post, text in kept
            if few or metadata.people[metadata.person[post]]
        ]
        for key, kept in samples.kept.items()
    }
    spellings = _spellings(words for each in split.values() for _, words in each)
    # In a diary the most used words may be the most private, so counting cannot make one safe.
    everyday = _everyday_words() if few else set()
    counts = {key: _count(sentences) for key, sentences in split.items()}
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for (family, _), (uses, _) in counts.items():
        totals[family].update(uses)
    counts.pop(UNMARKED, None)
    if few:
        counts[MARKED] = _count(chain(*(split[key] for key in counts if not key[0])))

    def may_show(word: str, writers: int) -> bool:
        is_name = spellings[word.capitalize()] > spellings[word]
        safe = writers >= MIN_ENTRIES and word in everyday if few else writers >= MIN_WRITERS
        return safe and not is_name and len(word) > 2 and word not in _STOPWORDS

    found = {}
    for key, (uses, writers) in counts.items():
        shown = (word for word, count in writers.items() if may_show(word, count))
        if weights := _typical(shown, uses, totals[key[0]]):
            found[key] = weights
    return found


def _start(text: str) -> str:
    return text if len(text) <= _LONGEST_SAMPLE else text[:_LONGEST_SAMPLE].rpartition(" ")[0]


def _words(text: str) -> list[str]:
    return _WORD.findall(text.replace("’", "'"))


def _spellings(sentences: Iterable[list[str]]) -> Counter[str]:
    """How often each spelling is used where a capital letter would mark a name."""
    return Counter(chain.from_iterable(words[1:] for words in sentences))


def _everyday_words() -> set[str]:
    """The words that our own corpus uses often, and hardly ever with a capital letter."""
    spellings = _spellings(_words(item.text) for item in corpus.items("train"))
    return {
        word
        for word, count in spellings.items()
        if word.islower() and count >= 5 * (1 + spellings[word.capitalize()])
    }


def _count(sentences: Iterable[tuple[int, list[str]]]) -> tuple[Counter[str], Counter[str]]:
    """How many sentences use each word, and how many writers. No writer counts for much."""
    written: dict[int, list[set[str]]] = defaultdict(list)
    for writer, words in sentences:
        written[writer].append(set(map(str.lower, words)))
    uses = (words for each in written.values() for words in each[:_MAX_SENTENCES])
    used = (set().union(*each[:_MAX_SENTENCES]) for each in written.values())
    return Counter(chain.from_iterable(uses)), Counter(chain.from_iterable(used))


def _typical(words: Iterable[str], uses: Counter[str], everywhere: Counter[str]) -> Cloud:
    """By how many standard errors a word is overused; or with nothing to compare, its count."""
    part = uses.total() / max(everywhere.total(), 1)

    def weight(word: str) -> float:
        expected = part * everywhere[word]
        return (uses[word] - expected) / math.sqrt(expected * (1 - part) + _VARIANCE_PRIOR)

    weights = {word: uses[word] if part == 1 else weight(word) for word in words}
    best = sorted(weights, key=lambda word: (-weights[word], word))[:MAX_WORDS]
    return {word: weights[word] for word in best if weights[word] > 0}
