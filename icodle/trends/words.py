"""The words that are typical of each label and group, without those that give a writer away."""

import math
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain

from wordcloud import STOPWORDS

from icodle.data import corpus
from icodle.text.rules import LETTERS
from icodle.trends.roster import Roster

FEWEST_WRITERS = 3
SAMPLE_SIZE = 2_000
MOST_WORDS = 24
_LONGEST_SAMPLE = 1_000
_WORD = re.compile(f"[{LETTERS}]+(?:'[a-zA-Z]+)?")
# These are stop words elsewhere, but here they are how a form sounds.
_TELLING = {"should", "shouldn't", "ought", "all", "ever", "because", "can't", "won't", "myself"}
_DULL = (STOPWORDS | {word.replace("'", "") for word in STOPWORDS}) - _TELLING

Key = tuple[str, str | None]
"""A grouping's title and a group's name; or else "" and a label, or None for unmarked text."""
Cloud = dict[str, float]


class Samples:
    """An even sample of the sentences under each key, so that memory and time stay level."""

    def __init__(self) -> None:
        self.kept: dict[Key, list[tuple[int, str]]] = defaultdict(list)
        self._seen: Counter[Key] = Counter()
        self._random = random.Random(0).random

    def add(self, key: Key, post: int, text: str) -> None:
        self._seen[key] += 1
        if self._seen[key] <= SAMPLE_SIZE:
            self.kept[key].append((post, _start(text)))
        elif (slot := int(self._random() * self._seen[key])) < SAMPLE_SIZE:
            self.kept[key][slot] = post, _start(text)


def has_few_writers(roster: Roster) -> bool:
    return sum(map(bool, roster.people)) < FEWEST_WRITERS


def clouds(samples: Samples, roster: Roster) -> dict[Key, Cloud]:
    """The words of each key that has any, weighted by how much more they are used there."""
    split = {
        key: [(post, _words(text)) for post, text in kept] for key, kept in samples.kept.items()
    }
    spellings = _spellings(words for each in split.values() for _, words in each)
    few = has_few_writers(roster)
    # In a diary the most used words may be the most private, so counting cannot make one safe.
    everyday = _everyday_words() if few else set()
    writer_of = range(len(roster.person)) if few else roster.person.tolist()
    counts = {
        key: _count_writers(
            (writer_of[post], words)
            for post, words in each
            if few or roster.people[writer_of[post]]
        )
        for key, each in split.items()
    }
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for (family, _), own in counts.items():
        totals[family].update(own)

    def may_show(word: str) -> bool:
        is_name = spellings[word.capitalize()] > spellings[word]
        return len(word) > 2 and word not in _DULL and not is_name and (not few or word in everyday)

    found = {}
    for key, own in counts.items():
        weights = _typical(own, totals[key[0]])
        if key[1] is not None and (words := [*filter(may_show, weights)][:MOST_WORDS]):
            found[key] = {word: weights[word] for word in words}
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


def _count_writers(sentences: Iterable[tuple[int, list[str]]]) -> Counter[str]:
    used: dict[int, set[str]] = defaultdict(set)
    for writer, words in sentences:
        used[writer].update(map(str.lower, words))
    return Counter(chain.from_iterable(used.values()))


def _typical(own: Counter[str], everywhere: Counter[str]) -> Cloud:
    """The root of Dunning's log-likelihood ratio; or with nothing to compare, the count."""
    shared = {word: count for word, count in own.items() if count >= FEWEST_WRITERS}
    part = own.total() / max(everywhere.total(), 1)
    weights: Cloud = {}
    for word, here in shared.items():
        total = everywhere[word]
        if part == 1:
            weights[word] = here
        elif here > part * total:
            pairs = ((here, part * total), (total - here, (1 - part) * total))
            ratio = sum(seen * math.log(seen / expected) for seen, expected in pairs if seen)
            weights[word] = math.sqrt(max(2 * ratio, 1e-6))
    return dict(sorted(weights.items(), key=lambda pair: (-pair[1], pair[0])))
