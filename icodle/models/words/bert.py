"""A small BERT over word ids, in floats, as it is trained."""

from dataclasses import dataclass
from typing import Any

import keras
import numpy as np
from keras import layers, ops

from icodle.models.words import stages
from icodle.models.words.layers import Lookup
from icodle.models.words.pooling import FAR_BELOW, mean_over_time

LEADING = 2
"""BERT's start and end tokens both come first, where padding cannot move them. They are held as
the first two positions."""
GELU_SLOPE = 1 / 3
"""Of the straight line that stands in for GELU's sigmoid, which runtimes compute differently."""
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
    """One layer of BERT. The last has a single query, the tokens' mean, which costs far less."""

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

    def call(self, vectors: Any, present: Any) -> Any:
        query, key, value, output, widen, narrow = self.dense
        rows, size = ops.shape(vectors)[0], self.width // self.heads

        def by_head(flat: Any) -> Any:
            return ops.transpose(ops.reshape(flat, (rows, -1, self.heads, size)), (0, 2, 1, 3))

        # One product of two matrices is far quicker than one for each text.
        every = ops.reshape(vectors, (-1, self.width))
        own = mean_over_time(vectors, present[..., None]) if self.last else every
        padding = (present[:, None, None] - 1) * FAR_BELOW
        scores = by_head(query(own)) @ ops.swapaxes(by_head(key(every)), 2, 3)
        mixed = ops.softmax(scores * size**-0.5 + padding) @ by_head(value(every))
        mixed = ops.reshape(ops.swapaxes(mixed, 1, 2), (-1, self.width))
        own = self.norms[0](own + output(mixed))
        wide = widen(own)
        own = self.norms[1](own + narrow(wide * ops.hard_sigmoid(wide * (6 * GELU_SLOPE))))
        return ops.reshape(own, (rows, -1, self.width))


class Bert(layers.Layer):
    """(batch, tokens) ids -> (batch, outputs) logits."""

    def __init__(self, shape: Shape, dtype: str = "float32") -> None:
        super().__init__(dtype="float32")
        self.shape = shape
        self.positions = self.add_weight((LEADING + stages.MAX_TOKENS, shape.width), "zeros")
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
        ids, front = ids[:, : stages.MAX_TOKENS], [[0, 0], [LEADING, 0]]
        vectors = self.words(ops.pad(ids, front)) + self.positions[: LEADING + ops.shape(ids)[1]]
        vectors = self.dropout(self.norm(vectors), training=training)
        present = ops.pad(ops.cast(ids > 0, vectors.dtype), front, constant_values=1)
        for block in self.blocks:
            vectors = block(vectors, present)
        return self.logits(vectors[:, 0])

    def over_ids(self) -> keras.Model:
        ids = keras.Input((None,), dtype="int32")
        return keras.Model(ids, self(ids))


def _norm(width: int, dtype: str) -> layers.Layer:
    norm = layers.LayerNormalization(epsilon=1e-12, dtype=dtype)
    norm.build((None, width))
    return norm
