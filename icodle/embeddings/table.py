"""A model's vocabulary, and the vectors that it starts from."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from icodle.embeddings.cbow import train_cbow
from icodle.embeddings.published import open_vectors
from icodle.embeddings.settings import EmbeddingSettings
from icodle.embeddings.vectors import Vectors
from icodle.files import BUNDLED
from icodle.text.hashing import hashed
from icodle.text.privacy import Writer, spellable
from icodle.text.settings import TextSettings
from icodle.text.vocabulary import PADDING, RESERVED, Vocabulary, is_stretched, shared_terms

FILE = "vectors.npy"
DEFAULT_WIDTH = 100
SPREAD = 0.25
"""Every source is scaled to this root mean square, so that one learning rate suits them all."""


@dataclass(frozen=True, eq=False)
class WordTable:
    vocabulary: Vocabulary
    matrix: np.ndarray
    """(words, width)."""

    def save(self, folder: Path) -> None:
        self.vocabulary.save(folder)
        np.save(folder / FILE, self.matrix)

    @classmethod
    def load(cls, folder: Path) -> "WordTable":
        return cls(Vocabulary.load(folder), np.load(folder / FILE))

    def pooled(self, texts: Sequence[str]) -> np.ndarray:
        """(texts, width): the mean of each text's word vectors."""
        rows = self.vocabulary.encode(texts)
        return np.stack([self.matrix[ids].sum(axis=0) / max(1, len(ids)) for ids in rows])


def build_table(
    texts: Sequence[str],
    writers: Sequence[Writer],
    text: TextSettings,
    embedding: EmbeddingSettings,
) -> tuple[WordTable, float]:
    """The table, and the share of the texts' tokens that got a vector from the source.

    Apart from the source's most frequent words, it holds only words that several writers used.
    One that is neither in a published list nor `spellable` is stored as its hash.
    """
    rules = text.rules
    sentences = rules.tokenize(list(texts))
    own = shared_terms(sentences, writers, text.min_count)
    own = [word for word in own if not is_stretched(word)]
    vectors, frequent = _source(embedding, sentences, own, text.min_count)
    listed = [tokens[0] for tokens in rules.tokenize(frequent) if len(tokens) == 1]
    # The user's own vector file may have been trained on this very text.
    published = listed if text.public or not Path(embedding.source).is_absolute() else []
    # A published word keeps its place in its list, or the order would show who is written about.
    spelt = [*filter(spellable(sentences, writers, text).__contains__, own), *published]
    spellings = {word: word for word in [*RESERVED, *spelt]}
    spellings |= {hashed(word): word for word in [*own, *listed] if word not in spellings}
    vocabulary = Vocabulary(rules, spellings)

    matrix, found = vectors.lookup(list(spellings.values()))
    found[: len(RESERVED)] = False
    if embedding.width and embedding.width < vectors.width and found.any():
        matrix = _principal_components(matrix, found, embedding.width)
    matrix = matrix * (SPREAD / np.sqrt(np.mean(matrix[found] ** 2)) if found.any() else 1)
    missing = (np.count_nonzero(~found), matrix.shape[1])
    matrix[~found] = np.random.default_rng(0).normal(0, SPREAD / 2, missing)
    matrix[PADDING] = 0

    ids = vocabulary.encode(texts).values
    coverage = found[ids[ids != PADDING]]
    return WordTable(vocabulary, matrix.astype(np.float32)), float(coverage.mean())


def _source(
    embedding: EmbeddingSettings, sentences: list[list[str]], own: list[str], min_count: int
) -> tuple[Vectors, list[str]]:
    """The vectors, and the most frequent words that the source has whatever the data."""
    width = embedding.width or DEFAULT_WIDTH
    match embedding.source:
        case "random":
            return Vectors([RESERVED[PADDING]], np.zeros((1, width), np.float32)), []
        case "corpus":
            return train_cbow(sentences, width=width, seed=1, min_count=min_count), []
        case "bundled":
            table = WordTable.load(BUNDLED)
            vectors = Vectors(table.vocabulary.words, table.matrix)
        case name if name.startswith("hf:"):
            from icodle.embeddings.encoder import open_encoder

            encoder = open_encoder(name)
            frequent = encoder.frequent_words(embedding.words)
            return encoder.static_vectors([*frequent, *own]), frequent
        case name:
            vectors = open_vectors(name)
    return vectors, vectors.most_frequent(embedding.words)


def _principal_components(matrix: np.ndarray, found: np.ndarray, width: int) -> np.ndarray:
    centred = matrix - matrix[found].mean(axis=0)
    _, _, directions = np.linalg.svd(centred[found].T @ centred[found])
    return centred @ directions[:width].T
