"""BERT-style encoders, through keras-hub."""

import re
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

import keras
import numpy as np
from keras import ops

from icodle import progress
from icodle.embeddings.backend import apply
from icodle.embeddings.vectors import Vectors
from icodle.errors import IcodleError
from icodle.files import cache_folder, fingerprint
from icodle.text.sequences import Sequences

CHUNK = 256
"""A longer text is read in chunks of this many tokens, so that none of it is cut off."""
FOLDER = "encoder"
PREFIX_FILE = "prefix.txt"
_E5, _E5_PREFIX = re.compile(r"(multilingual-)?e5-(?!.*instruct)", re.IGNORECASE), "query: "
"""By their cards, a text that is to be classified starts with this."""
_POOLINGS = ("mean", "first")

CUT = "\0"
_SPACE = r"\t-\r\x85\p{Z}"
# keras-hub knows only ASCII's spaces, and its graph ends a text at a NUL.
_WORD_PIECE_RULES = [(rf"[\x00{_SPACE}]", " ")]
# RoBERTa's own division into words, which keras-hub skips in Python and only nears in a graph.
_BYTE_PAIR_RULES = [
    (r"\x00", " "),
    (rf"([{_SPACE}][^{_SPACE}])", CUT + r"\1"),
    (
        rf"('(?:s|t|re|ve|m|ll|d)| ?\p{{L}}+| ?\p{{N}}+| ?[^\x00{_SPACE}\p{{L}}\p{{N}}]+)",
        CUT + r"\1" + CUT,
    ),
]


def has_byte_pairs(tokenizer: Any) -> bool:
    return hasattr(tokenizer, "merges")


def cutting_rules(tokenizer: Any) -> list[tuple[str, str]]:
    """RE2 patterns and their replacements, which leave `CUT` where no token may run across."""
    return _BYTE_PAIR_RULES if has_byte_pairs(tokenizer) else _WORD_PIECE_RULES


class Chunked(keras.layers.Layer):
    """(batch, tokens) ids -> (batch, tokens, width) vectors, zero where the id is 0.

    Ids are the tokenizer's plus one, since some tokenizers give 0 to a real token.
    """

    def __init__(self, backbone: keras.Model) -> None:
        super().__init__(name="encoder", dtype="float32")
        self.backbone = backbone
        self.built = True

    def compute_output_shape(self, shape: tuple) -> tuple:
        return (None, None, self.backbone.hidden_dim)

    def call(self, ids: Any, training: bool = False) -> Any:
        rows, tokens = ops.shape(ids)
        static = isinstance(tokens, int)
        size = min(tokens, CHUNK) if static else ops.minimum(tokens, CHUNK)
        chunks = ops.reshape(ops.pad(ids, [[0, 0], [0, -tokens % size]]), (-1, size))
        inputs = {
            "token_ids": ops.maximum(chunks - 1, 0),
            "padding_mask": ops.cast(chunks > 0, "int32"),
            "segment_ids": ops.zeros_like(chunks),
        }
        output = self.backbone({k: inputs[k] for k in self.backbone.input}, training=training)
        vectors = output["sequence_output"] if isinstance(output, dict) else output
        vectors = ops.reshape(ops.cast(vectors, "float32"), (rows, -1, self.backbone.hidden_dim))
        return vectors[:, :tokens] * ops.cast(ids > 0, "float32")[..., None]


@dataclass(frozen=True, eq=False)
class Encoder:
    tokenizer: Any
    backbone: keras.Model
    cache_name: str | None = None
    """Set only while training on frozen weights: a loaded model stores nothing of its input."""
    prefix: str = ""
    """Goes before each text."""

    @property
    def width(self) -> int:
        return self.backbone.hidden_dim

    @cached_property
    def network(self) -> keras.Model:
        ids = keras.Input((None,), dtype="int32")
        return keras.Model(ids, Chunked(self.backbone)(ids))

    def encode(self, texts: Sequence[str]) -> Sequences:
        """Token ids, with the start token before each chunk and the end token after the last."""
        start, end = self.tokenizer.start_token_id, self.tokenizer.end_token_id
        rows = []
        for text in texts:
            ids = [*chain.from_iterable(self.tokenizer.tokenize(self._parts(text))), end]
            for position in range(0, len(ids) + (len(ids) - 1) // (CHUNK - 1), CHUNK):
                ids.insert(position, start)
            rows.append(np.array(ids, np.int32) + 1)
        return Sequences.of(rows)

    def _parts(self, text: str) -> list[str]:
        import regex

        text = (self.prefix + text).encode(errors="replace").decode()
        for pattern, replacement in cutting_rules(self.tokenizer):
            text = regex.sub(pattern, replacement, text)
        return text.split(CUT)

    def token_vectors(self, texts: Sequence[str]) -> Sequences:
        return Sequences.of(self._vectors(texts, pooled=False))

    def pooled(self, texts: Sequence[str], pooling: str = "mean") -> np.ndarray:
        """(texts, width): the mean over all tokens, or over the first token of each chunk."""
        return np.stack(self._vectors(texts, pooled=True))[:, _POOLINGS.index(pooling)]

    def frequent_words(self, count: int) -> list[str]:
        pieces = (piece.removeprefix("Ġ") for piece in self.tokenizer.get_vocabulary())
        return [piece for piece in pieces if piece.isalpha()][:count]

    def static_vectors(self, words: list[str]) -> Vectors:
        """Each word, encoded alone: a prefix would outweigh it."""
        every = list(dict.fromkeys(words))
        return Vectors(every, replace(self, prefix="").pooled(every))

    def _vectors(self, texts: Sequence[str], *, pooled: bool) -> list[np.ndarray]:
        """For each text, a row for each token, or else for each pooling: both come of one pass."""
        if not self.cache_name:
            return self._compute(texts, pooled)
        path = cache_folder("encodings") / f"{fingerprint(self.cache_name, pooled, CHUNK)}.sqlite"
        keys = [fingerprint(self.prefix + text) for text in texts]
        with closing(sqlite3.connect(path, timeout=600)) as cache:
            cache.execute("CREATE TABLE IF NOT EXISTS vectors (key TEXT PRIMARY KEY, data BLOB)")

            def stored(column: str, key: str) -> Any:
                query = f"SELECT {column} FROM vectors WHERE key = ?"
                return cache.execute(query, [key]).fetchone()

            new = {k: t for k, t in zip(keys, texts, strict=True) if not stored("key", k)}
            waiting = sorted(new, key=lambda key: len(new[key]))
            for start in progress.track(range(0, len(waiting), 256), "Encoding"):
                batch = waiting[start : start + 256]
                vectors = self._compute([new[key] for key in batch], pooled)
                with cache:
                    rows = zip(batch, map(np.ndarray.tobytes, vectors), strict=True)
                    cache.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)
            blobs = (stored("data", key)[0] for key in keys)
            return [np.frombuffer(blob, np.float32).reshape(-1, self.width) for blob in blobs]

    def _compute(self, texts: Sequence[str], pooled: bool) -> list[np.ndarray]:
        ids = self.encode(texts)
        results: list = [None] * len(texts)
        for rows, batch in apply(self.network, ids):
            for row, padded in zip(rows, batch, strict=True):
                tokens = padded[: ids.lengths[row]]
                results[row] = np.array(
                    [tokens.mean(0), tokens[::CHUNK].mean(0)] if pooled else tokens
                )
        return results

    def save(self, folder: Path) -> None:
        self.backbone.save_to_preset(str(folder / FOLDER))
        self.tokenizer.save_to_preset(str(folder / FOLDER))
        if self.prefix:
            (folder / PREFIX_FILE).write_text(self.prefix, encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> "Encoder":
        path = folder / PREFIX_FILE
        prefix = path.read_text(encoding="utf-8") if path.exists() else ""
        return replace(_from_preset(str(folder / FOLDER)), prefix=prefix)


def _from_preset(preset: str, **options: Any) -> Encoder:
    try:
        import keras_hub
    except ModuleNotFoundError:
        raise IcodleError(
            'This needs a BERT-style encoder. Install the extra: ".[bert]".'
        ) from None
    return Encoder(
        keras_hub.tokenizers.Tokenizer.from_preset(preset),
        keras_hub.models.Backbone.from_preset(preset, **options),
    )


def fetch_encoder(source: str, **options: Any) -> Encoder:
    """A fresh copy of `hf:OWNER/NAME`, or of `hf:FOLDER` with an absolute path."""
    name = source.removeprefix("hf:")
    try:
        encoder = _from_preset(name if Path(name).is_absolute() else f"hf://{name}", **options)
    except IcodleError:
        raise
    except Exception as error:  # The hub's client, its HTTP library and keras-hub all differ.
        reason = str(error).strip().partition("\n")[0]
        raise IcodleError(
            f"{source}: could not load this encoder ({reason}). It must be a BERT, DistilBERT or "
            "RoBERTa model on huggingface.co, with safetensors weights."
        ) from None
    if getattr(encoder.tokenizer, "lowercase", False):
        # An uncased BERT has no word with an accent, but keras-hub would leave them on.
        encoder.tokenizer.strip_accents = True
    return replace(encoder, prefix=_E5_PREFIX) if _E5.match(Path(name).name) else encoder


@lru_cache(maxsize=1)
def open_encoder(source: str) -> Encoder:
    """A frozen encoder, whose vectors are computed once and then cached on disk."""
    encoder = fetch_encoder(source)
    # The very last weights may be a pooler's, which fine-tuning leaves as they were.
    weights = ops.convert_to_numpy(encoder.backbone.transformer_layers[-1].weights[-1]).tobytes()
    return replace(encoder, cache_name=fingerprint(source, weights))
