"""The few layers that Keras lacks."""

from typing import Any

import keras
import numpy as np
from keras import ops

from icodle.embeddings.backend import ON_TENSORFLOW
from icodle.scoring import NO_WORDS
from icodle.text.vocabulary import RESERVED, UNKNOWN_WORD, Vocabulary, is_word

TABLE = "word_table"


def _rows(table: Any, ids: Any) -> Any:
    if ON_TENSORFLOW:
        import tensorflow as tf

        # ops.take reads the whole variable first, which copies it once rows are updated alone.
        return tf.gather(table.value, ids)
    return ops.take(table, ids, axis=0)


class Lookup(keras.layers.Layer):
    """(batch, tokens) ids -> (batch, tokens, width) rows of a table."""

    def __init__(self, matrix: np.ndarray, *, trainable: bool = False) -> None:
        super().__init__(trainable=trainable)
        self.table = self.add_weight(matrix.shape, "zeros", name=TABLE, trainable=trainable)
        self.table.assign(matrix)

    def compute_output_shape(self, shape: tuple) -> tuple:
        return (*shape, self.table.shape[1])

    def call(self, ids: Any) -> Any:
        vectors = _rows(self.table, ids)
        # With no gradient, the padding's row stays zero.
        return vectors * ops.cast(ids > 0, vectors.dtype)[..., None] if self.trainable else vectors


class Mask(keras.layers.Layer):
    """(batch, tokens) -> (batch, tokens, 1): one where the input is not zero.

    The first position always counts, so that an empty text has something to pool.
    """

    def compute_output_shape(self, shape: tuple) -> tuple:
        return (*shape, 1)

    def call(self, present: Any) -> Any:
        rest = ops.cast(ops.not_equal(present[:, 1:], 0), "float32")
        return ops.pad(rest, [[0, 0], [1, 0]], constant_values=1.0)[..., None]


class Convolution(keras.layers.Conv1D):
    """A Conv1D that keeps the length, and can run as one product of matrices.

    TensorFlow's own convolution is the faster there. ONNX Runtime runs the product about twice as
    fast, and JAX compiles it much sooner.
    """

    def __init__(self, filters: int, width: int) -> None:
        super().__init__(filters, width, padding="same")
        self.as_product = not ON_TENSORFLOW

    def convolution_op(self, inputs: Any, kernel: Any) -> Any:
        if not self.as_product:
            return super().convolution_op(inputs, kernel)
        reach = self.kernel_size[0] - 1
        padded = ops.pad(inputs, [[0, 0], [reach // 2, reach - reach // 2], [0, 0]])
        shifted = [padded[:, start : start - reach or None] for start in range(reach + 1)]
        return ops.concatenate(shifted, axis=2) @ ops.reshape(kernel, (-1, self.filters))


class Halve(keras.layers.Layer):
    """(batch, tokens, width) -> (batch, tokens / 2, width): the larger of each pair, or of zero."""

    def compute_output_shape(self, shape: tuple) -> tuple:
        return (shape[0], None, shape[2])

    def call(self, vectors: Any) -> Any:
        padded = ops.pad(vectors, [[0, 0], [0, 1], [0, 0]])
        return ops.maximum(padded[:, :-1:2], padded[:, 1::2])


class Reverse(keras.layers.Layer):
    """Each text's tokens in reverse order, with the padding still at the end."""

    def compute_output_shape(self, vectors_shape: tuple, present_shape: tuple) -> tuple:
        return vectors_shape

    def call(self, vectors: Any, present: Any) -> Any:
        rows, tokens, width = ops.shape(vectors)
        lengths = ops.cast(ops.sum(present, axis=1), "int32")
        steps = ops.maximum(lengths - 1 - ops.arange(tokens, dtype="int32")[None], 0)
        positions = steps + tokens * ops.arange(rows, dtype="int32")[:, None]
        return ops.take(ops.reshape(vectors, (-1, width)), positions, axis=0)


class Familiarity(keras.layers.Layer):
    """(batch, tokens) ids -> (batch, 1): the share of the words that the vocabulary has.

    Words of up to three letters count half, since many of them are words in other languages too.
    """

    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__()
        known = np.array([bool(is_word(w)) * (1 if len(w) > 3 else 0.5) for w in vocabulary.words])
        known[: len(RESERVED)] = 0
        every = known + (np.arange(len(known)) == UNKNOWN_WORD)
        self.counts = Lookup(np.column_stack([known, every]).astype(np.float32))
        self.built = True

    def compute_output_shape(self, shape: tuple) -> tuple:
        return (shape[0], 1)

    def call(self, ids: Any) -> Any:
        known, every = ops.split(ops.sum(self.counts(ids), axis=1), 2, axis=1)
        return ops.where(every > 0, known / ops.maximum(every, 0.5), NO_WORDS)
