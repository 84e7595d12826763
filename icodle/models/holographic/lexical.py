"""Four features of a post's words, and their holographic reduced representation."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import msgspec
import numpy as np

from icodle.text.rules import token_rules

FILE = "lexical.json"
_RULES = token_rules(keep_punctuation=False)

WordLists = Mapping[str, tuple[str, ...]]


def measure(texts: Sequence[str], word_lists: WordLists) -> np.ndarray:
    """(texts, lists + 1): the share of a text's words that is on each list, then its length."""
    patterns = [_any_of(words) for words in word_lists.values()]
    values = np.zeros((len(texts), len(patterns) + 1))
    for row, words in zip(values, _RULES.tokenize(list(texts)), strict=True):
        line = " ".join(words)
        row[:] = *(len(each.findall(line)) / max(len(words), 1) for each in patterns), len(words)
    return values


def _any_of(entries: Iterable[str]) -> re.Pattern[str]:
    """Entries are spelt by the texts' own rules, so that "Can't" on a list finds "cannot"."""
    options = [
        re.escape(" ".join(words)) + r"\S*" * entry.endswith("*")
        for entry in entries
        if (words := _RULES.tokenize([entry])[0])
    ]
    return re.compile(rf"(?<!\S)(?:{'|'.join(options) or '(?!)'})(?!\S)")


def bind(roles: np.ndarray, fillers: np.ndarray) -> np.ndarray:
    """Circular convolution along the last axis."""
    return np.fft.irfft(np.fft.rfft(roles) * np.fft.rfft(fillers), roles.shape[-1])


class Lexical(msgspec.Struct, frozen=True):
    word_lists: dict[str, tuple[str, ...]]
    centres: list[float]
    spreads: list[float]
    directions: list[list[float]]
    """(features, width): what one standard deviation of each feature adds to a post's vector."""

    @classmethod
    def fit(cls, texts: Sequence[str], word_lists: WordLists, dimensions: int | None) -> "Lexical":
        """Without `dimensions`, the features stay plain."""
        values = _damped(measure(texts, word_lists))
        directions = np.eye(values.shape[1])
        if dimensions:
            shape = (2, values.shape[1], dimensions)
            # Binding is linear, so scaling the bound pair is the same as scaling the filler.
            directions = bind(*np.random.default_rng(0).normal(0, dimensions**-0.5, shape))
        spreads = np.where(np.ptp(values, axis=0) > 0, values.std(axis=0), 1)
        centres = values.mean(axis=0)
        return cls(dict(word_lists), centres.tolist(), spreads.tolist(), directions.tolist())

    def transform(self, texts: Sequence[str]) -> np.ndarray:
        values = _damped(measure(texts, self.word_lists))
        return (values - self.centres) / self.spreads @ np.array(self.directions)

    def save(self, folder: Path) -> None:
        (folder / FILE).write_bytes(msgspec.json.encode(self))

    @classmethod
    def load(cls, folder: Path) -> "Lexical":
        return msgspec.json.decode((folder / FILE).read_bytes(), type=cls)


def _damped(values: np.ndarray) -> np.ndarray:
    """Length counts by its logarithm, or it alone would decide a very long post."""
    return np.column_stack([values[:, :-1], np.log1p(values[:, -1])])
