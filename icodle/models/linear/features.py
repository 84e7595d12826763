"""From texts to the rows of a feature matrix."""

import zlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

import msgspec
from sklearn.feature_extraction.text import CountVectorizer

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
