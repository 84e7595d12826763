"""A small BERT over the first stage's word ids, which checks the sentences that are in doubt."""

import json
import math
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import keras
import numpy as np
from keras import layers, ops

from icodle.files import write_json
from icodle.models.words import stages
from icodle.models.words.head import SHAPE_FILE, WEIGHTS_FILE
from icodle.models.words.layers import Lookup
from icodle.models.words.pooling import FAR_BELOW

LEADING = 2
"""BERT's start and end tokens both come first, where padding cannot move them."""
_MIN_ROUNDED = 10_000
"""A matrix of at least this many weights is stored in 8 bits."""
_DROPOUT = 0.05


@dataclass(frozen=True)
class Shape:
    words: int
    width: int
    heads: int
    hidden: int
    layers: int
    outputs: int


class Block(layers.Layer):
    """One layer of BERT. The last computes only the first position, as no other is read."""

    def __init__(self, shape: Shape, *, last: bool, dtype: str) -> None:
        super().__init__(dtype=dtype)
        self.heads, self.width, self.last = shape.heads, shape.width, last
        sizes = [(shape.width, shape.width)] * 4 + [(shape.width, shape.hidden)]
        self.dense = []
        """Query, key, value, output, and the two of the feed-forward part."""
        for inputs, units in [*sizes, (shape.hidden, shape.width)]:
            self.dense.append(layers.Dense(units, dtype=dtype))
            self.dense[-1].build((None, inputs))
        self.norms = [_norm(shape.width, dtype) for _ in range(2)]
        self.built = True

    def call(self, vectors: Any, padding: Any) -> Any:
        query, key, value, output, widen, narrow = self.dense
        rows, size = ops.shape(vectors)[0], self.width // self.heads

        def by_head(flat: Any) -> Any:
            return ops.transpose(ops.reshape(flat, (rows, -1, self.heads, size)), (0, 2, 1, 3))

        # One product of two matrices is far quicker than one for each text.
        every = ops.reshape(vectors, (-1, self.width))
        own = vectors[:, 0] if self.last else every
        scores = by_head(query(own)) @ ops.swapaxes(by_head(key(every)), 2, 3)
        mixed = ops.softmax(scores * size**-0.5 + padding) @ by_head(value(every))
        mixed = ops.reshape(ops.swapaxes(mixed, 1, 2), (-1, self.width))
        own = self.norms[0](own + output(mixed))
        wide = widen(own)
        # Keras's own GELU becomes an op that ONNX lacks.
        own = self.norms[1](own + narrow(0.5 * wide * (1 + ops.erf(wide * math.sqrt(0.5)))))
        return ops.reshape(own, (rows, -1, self.width))


class Bert(layers.Layer):
    """(batch, tokens) ids -> (batch, outputs) logits."""

    def __init__(self, shape: Shape, dtype: str = "float32") -> None:
        super().__init__(dtype="float32")
        self.shape = shape
        self.leading = self.add_weight((LEADING, shape.width), "zeros")
        self.positions = self.add_weight((stages.MAX_TOKENS, shape.width), "zeros")
        self.words = Lookup(np.zeros((shape.words, shape.width), np.float32), trainable=True)
        self.norm, self.dropout = _norm(shape.width, dtype), layers.Dropout(_DROPOUT, dtype=dtype)
        self.blocks = [
            Block(shape, last=number == shape.layers - 1, dtype=dtype)
            for number in range(shape.layers)
        ]
        self.logits = layers.Dense(shape.outputs, dtype="float32")
        self.logits.build((None, shape.width))
        self.built = True

    def compute_output_shape(self, shape: tuple) -> tuple:
        return (shape[0], self.shape.outputs)

    def call(self, ids: Any, training: bool = False) -> Any:
        ids = ids[:, : stages.MAX_TOKENS]
        words = self.words(ids) + self.positions[: ops.shape(ids)[1]]
        leading = ops.zeros_like(words[:, :1]) + self.leading
        vectors = self.dropout(self.norm(ops.concatenate([leading, words], 1)), training=training)
        padding = ops.pad(ops.cast(ops.equal(ids, 0), "float32"), [[0, 0], [LEADING, 0]])
        padding = ops.cast(padding[:, None, None] * -FAR_BELOW, vectors.dtype)
        for block in self.blocks:
            vectors = block(vectors, padding)
        return self.logits(vectors[:, 0])

    def over_ids(self) -> keras.Model:
        ids = keras.Input((None,), dtype="int32")
        return keras.Model(ids, self(ids))


def _norm(width: int, dtype: str) -> layers.Layer:
    norm = layers.LayerNormalization(epsilon=1e-12, dtype=dtype)
    norm.build((None, width))
    return norm


def in_bytes(weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Whole numbers, and each column's scale. Small arrays stay as they are, with a scale of 1."""
    if weights.size < _MIN_ROUNDED:
        return weights, np.ones((), np.float32)
    # With few digits in a scale, rounded weights give that very scale again.
    scale = (abs(weights).max(axis=0) / 127).clip(1e-4).astype(np.float16).astype(np.float32)
    return np.round(weights / scale).clip(-127, 127).astype(np.int8), scale


@dataclass(frozen=True, eq=False)
class SecondStage:
    shape: Shape
    network: keras.Model
    doubt: stages.Doubt

    def save(self, folder: Path) -> None:
        folder.mkdir()
        write_json(folder / SHAPE_FILE, asdict(self.shape))
        write_json(folder / stages.FILE, self.doubt)
        pairs = map(in_bytes, self.network.get_weights())
        np.savez(folder / WEIGHTS_FILE, *(array for pair in pairs for array in pair))

    @classmethod
    def load(cls, folder: Path) -> "SecondStage":
        shape = Shape(**json.loads((folder / SHAPE_FILE).read_bytes()))
        with np.load(folder / WEIGHTS_FILE) as stored:
            arrays = list(stored.values())
        network = Bert(shape).over_ids()
        network.set_weights(list(map(np.multiply, arrays[::2], arrays[1::2])))
        return cls(shape, network, stages.Doubt.load(folder))
