"""From texts to the rows of a feature matrix."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

import msgspec
import numpy as np
from ruamel.yaml import YAML, YAMLError
from sklearn.feature_extraction.text import CountVectorizer

from icodle.embeddings.sentence_vectors import SentenceVectors, read_sentence_vectors
from icodle.embeddings.table import WordTable
from icodle.errors import IcodleError
from icodle.imports import heavy_imports
from icodle.models.linear.settings import BaselineSettings
from icodle.text.privacy import Writer, spellable
from icodle.text.rules import TokenRules
from icodle.text.settings import TextSettings
from icodle.text.vocabulary import shared_terms

if TYPE_CHECKING:
    from icodle.embeddings.encoder import Encoder


class Features(Protocol):
    def transform(self, texts: Sequence[str]) -> Any: ...

    def save(self, folder: Path) -> None: ...


class TermCounts(msgspec.Struct):
    rules: TokenRules
    ngrams: int
    stop_words: bool
    terms: dict[str, int]
    hashed: bool = False
    """Whether `terms` has each one's hash in place of its spelling."""

    @classmethod
    def fit(
        cls, texts: list[str], writers: list[Writer], text: TextSettings, model: BaselineSettings
    ) -> "TermCounts":
        """Like a vocabulary, it stores only terms that several writers used."""
        counts = cls(text.rules, model.ngrams, model.stop_words, {})
        analyze, lines = counts._analyzer(), counts._tokens(texts[: len(writers)])
        terms = shared_terms(map(analyze, lines), writers, text.min_count)[: model.max_features]
        if not terms:
            raise IcodleError(f"No word has {text.min_count} writers. Lower text.min_count.")
        counts.hashed = not spellable(map(analyze, lines), writers, text).issuperset(terms)
        keys = dict.fromkeys(counts._keys(terms))
        counts.terms = {key: column for column, key in enumerate(keys)}
        return counts

    def _tokens(self, texts: Sequence[str]) -> list[str]:
        return [" ".join(tokens) for tokens in self.rules.tokenize(list(texts))]

    def _keys(self, terms: list[str]) -> list[str]:
        if not self.hashed:
            return terms
        return [str(zlib.crc32(term.encode(errors="surrogatepass"))) for term in terms]

    def _analyzer(self) -> Callable[[str], list[str]]:
        return CountVectorizer(
            lowercase=False,
            token_pattern=r"\S+",
            ngram_range=(1, self.ngrams),
            stop_words=None if self.stop_words else "english",
        ).build_analyzer()

    def transform(self, texts: Sequence[str]) -> Any:
        analyze = self._analyzer()
        vectorizer = CountVectorizer(analyzer=lambda line: self._keys(analyze(line)))
        vectorizer.vocabulary_ = self.terms
        return vectorizer.transform(self._tokens(texts))

    def save(self, folder: Path) -> None:
        (folder / "terms.json").write_bytes(msgspec.json.encode(self))

    @classmethod
    def load(cls, folder: Path) -> "TermCounts":
        return msgspec.json.decode((folder / "terms.json").read_bytes(), type=cls)


class PooledWords:
    def __init__(self, table: WordTable) -> None:
        self.transform, self.save = table.pooled, table.save

    @classmethod
    def load(cls, folder: Path) -> "PooledWords":
        return cls(WordTable.load(folder))


class PooledEncoder:
    def __init__(self, encoder: "Encoder", pooling: str) -> None:
        self.encoder, self.pooling = encoder, pooling

    def transform(self, texts: Sequence[str]) -> Any:
        return self.encoder.pooled(texts, self.pooling)

    def save(self, folder: Path) -> None:
        self.encoder.save(folder)
        (folder / "pooling.txt").write_text(self.pooling, encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> "PooledEncoder":
        with heavy_imports():
            from icodle.embeddings.encoder import Encoder

        return cls(Encoder.load(folder), (folder / "pooling.txt").read_text(encoding="utf-8"))


@dataclass(frozen=True, eq=False)
class GivenVectors:
    """A text can be recovered from its vector, so a model's folder never holds the table.

    A loaded model reads the one that its experiment file names.
    """

    table: Callable[[], SentenceVectors]
    width: int

    def transform(self, texts: Sequence[str]) -> Any:
        if not any(texts):  # As when the model is loaded, which must not need the table.
            return np.zeros((len(texts), self.width), np.float32)
        if (table := self.table()).width != self.width:
            raise IcodleError(
                f"{table.path}: its vectors have {table.width} numbers, but the model was trained "
                f"on vectors of {self.width}."
            )
        return table.lookup(texts)

    def save(self, folder: Path) -> None:
        (folder / "width.txt").write_text(str(self.width), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> "GivenVectors":
        width = int((folder / "width.txt").read_text(encoding="utf-8"))
        return cls(cache(partial(_named_table, folder.resolve() / "experiment.yaml")), width)


def _named_table(experiment: Path) -> SentenceVectors:
    try:
        source = Path(YAML(typ="safe", pure=True).load(experiment)["embedding"]["source"])
    except (OSError, YAMLError, KeyError, TypeError):
        raise IcodleError(
            f"{experiment}: this model needs a table of vectors. Name it here as embedding.source."
        ) from None
    return read_sentence_vectors((experiment.parent / source.expanduser()).resolve())
