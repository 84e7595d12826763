"""Word vectors and the user's own text files: training on them, and coverage of them."""

from collections import Counter
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from icodle.data.documents import read_passages
from icodle.data.posts.reading import read_posts
from icodle.embeddings.cbow import train_cbow
from icodle.embeddings.vectors import Vectors
from icodle.errors import IcodleError
from icodle.text.hashing import is_word
from icodle.text.rules import token_rules
from icodle.text.vocabulary import shared_terms


@dataclass(frozen=True)
class Coverage:
    """How often each word of a text occurs. Numbers and marks are not words."""

    words: Counter[str]
    missing: Counter[str]

    @property
    def of_distinct_words(self) -> float:
        return 1 - len(self.missing) / len(self.words)

    @property
    def of_running_words(self) -> float:
        return 1 - self.missing.total() / self.words.total()


def coverage(vectors: Vectors, path: Path, column: str | None = None) -> Coverage:
    rules, words = token_rules(), Counter[str]()
    texts = (post.text for post in read_posts(path, column))
    while batch := list(islice(texts, 1000)):
        words.update(filter(is_word, chain.from_iterable(rules.tokenize(batch))))
    if not words:
        raise IcodleError(f"{path}: there are no words in this file.")
    rows = zip(words, vectors.rows(list(words)), strict=True)
    return Coverage(words, Counter({word: words[word] for word, row in rows if row < 0}))


def train_on_files(
    paths: list[Path], column: str | None, *, width: int, seed: int, min_count: int
) -> Vectors:
    """CBOW vectors for the words that at least `min_count` writers used.

    A model takes a vector file's words to be public, so one writer's words must stay out of it.
    """
    passages = [passage for path in paths for passage in read_passages(path, column)]
    sentences = token_rules().tokenize([passage.text for passage in passages])
    writers = [passage.group or passage.text for passage in passages]
    shared = set(shared_terms(sentences, writers, min_count))
    if not shared:
        raise IcodleError(
            f"{', '.join(map(str, paths))}: no word is used by {min_count} writers (or rows, "
            "where writers are not named). Add more text, or lower --min-count."
        )
    sentences = [[token for token in tokens if token in shared] for tokens in sentences]
    return train_cbow(sentences, width=width, seed=seed, min_count=1)
