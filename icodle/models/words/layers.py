"""The few layers that Keras lacks."""

from typing import Any

import keras
import numpy as np
from keras import ops

from icodle.embeddings.backend import ON_TENSORFLOW, TABLE
from icodle.models.words.pooling import FAR_BELOW
from icodle.scoring import NO_WORDS
from icodle.text.hashing import is_short_word, is_word
from icodle.text.vocabulary import RESERVED, UNKNOWN_WORD, Vocabulary


def _rows(table: Any, ids: Any) -> Any:
    if ON_TENSORFLOW:
        import tensorflow as tf

        # ops.take reads the whole variable first, which copies it once rows are updated alone.
        return tf.gather(table.value, ids)
    return ops.take(table, ids, axis=0)


class Lookup(keras.layers.Layer):
    """(batch, tokens) ids -> (batch, tokens, width) rows of a table."""

    def __init__(self, matrix: np.ndarray, *, trainable: bool = False, name: str = TABLE) -> None:
        super().__init__(trainable=trainable)
        self.table = self.add_weight(matrix.shape, "zeros", name=name, trainable=trainable)
        self.table.assign(matrix)

    def compute_output_shape(self, shape: tuple) -> tuple:
        return (*shape, self.table.shape[1])

    def call(self, ids: Any) -> Any:
        vectors = _rows(self.table, ids)
        # With no gradient, the padding's row stays zero.
        return vectors * ops.cast(ids > 0, vectors.dtype)[..., None] if self.trainable else vectors


def side_by_side(lookups: list[Lookup], ids: list) -> Any:
    return ops.concatenate([lookup(each) for lookup, each in zip(lookups, ids, strict=True)], -1)


class Mask(keras.layers.Layer):
    """(batch, tokens) -> (batch, tokens, 1): one where the input is not zero.

    Before pooling, the first position always counts, so that an empty text has something to pool.
    """

    def __init__(self, *, pooled: bool = True) -> None:
        super().__init__()
        self.pooled = pooled

    def compute_output_shape(self, shape: tuple) -> tuple:
        return (*shape, 1)

    def call(self, present: Any) -> Any:
        if not self.pooled:
            return ops.expand_dims(ops.cast(ops.not_equal(present, 0), "float32"), 2)
        rest = ops.cast(ops.not_equal(present[:, 1:], 0), "float32")
        return ops.pad(rest, [[0, 0], [1, 0]], constant_values=1.0)[..., None]


class Convolution(keras.layers.Layer):
    """(batch, tokens, width) and its mask -> (batch, tokens, filters), far below zero on padding.

    TensorFlow's own convolution is the faster there, but has no gradient on some CPUs if dilated.
    Otherwise it is one product of matrices, which takes in the bias and the mask too.
    """

    def __init__(self, filters: int, width: int, dilation: int = 1) -> None:
        super().__init__()
        self.filters, self.width, self.dilation = filters, width, dilation
        self.as_product = not ON_TENSORFLOW or dilation > 1

    def build(self, vectors_shape: tuple, present_shape: tuple) -> None:
        self.kernel = self.add_weight((self.width, vectors_shape[-1], self.filters))
        self.bias = self.add_weight((self.filters,), "zeros")

    def compute_output_shape(self, vectors_shape: tuple, present_shape: tuple) -> tuple:
        return (*vectors_shape[:2], self.filters)

    def call(self, vectors: Any, present: Any) -> Any:
        padding = (present - 1) * FAR_BELOW
        if not self.as_product:
            import tensorflow as tf

            # ops.conv would dilate by shuffling the input about, which is slower.
            maps = tf.nn.conv1d(vectors, self.kernel, 1, "SAME", dilations=self.dilation)
            return tf.nn.bias_add(maps, self.bias) + padding
        reach = (self.width - 1) * self.dilation
        padded = ops.pad(vectors, [[0, 0], [reach // 2, reach - reach // 2], [0, 0]])
        starts = range(0, reach + 1, self.dilation)
        shifted = [padded[:, start : start - reach or None] for start in starts]
        rows = [
            ops.reshape(self.kernel, (-1, self.filters)),
            self.bias[None],
            ops.ones((1, self.filters)),
        ]
        extras = ops.concatenate([present, padding], axis=2)
        return ops.concatenate([*shifted, extras], axis=2) @ ops.concatenate(rows)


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


def word_counts(vocabulary: Vocabulary) -> np.ndarray:
    """(ids, 2): what each adds to a text's known words, and to all its words.

    Words of up to three letters count half, since many of them are words in other languages too.
    """
    known = np.array(
        [bool(is_word(w)) * (0.5 if is_short_word(w) else 1) for w in vocabulary.words]
    )
    known[: len(RESERVED)] = 0
    every = known + (np.arange(len(known)) == UNKNOWN_WORD)
    return np.column_stack([known, every]).astype(np.float32)


class Familiarity(keras.layers.Layer):
    """(batch, tokens) ids -> (batch, 1): the share of the words that the vocabulary has."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.counts = Lookup(word_counts(vocabulary))
        self.built = True

    def compute_output_shape(self, shape: tuple) -> tuple:
        return (shape[0], 1)

    def call(self, ids: Any) -> Any:
        known, every = ops.split(ops.sum(self.counts(ids), axis=1), 2, axis=1)
        return ops.where(every > 0, known / ops.maximum(every, 0.5), NO_WORDS)


def prepare_export(layer: keras.Layer, *, for_onnx: bool) -> None:
    """Set a network, and each layer within it, to use only ops that the export can hold."""
    if isinstance(layer, keras.layers.LSTM):
        layer.use_cudnn = False  # The cuDNN op would not load on a CPU.
    if isinstance(layer, Convolution):
        layer.as_product = for_onnx
    for inner in getattr(layer, "layers", ()):
        prepare_export(inner, for_onnx=for_onnx)
