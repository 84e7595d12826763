"""An encoder's tokenizer as a TensorFlow graph."""

import inspect
from typing import Any

import tensorflow as tf

from icodle.embeddings.encoder import CHUNK


class PieceIds(tf.Module):
    """The graph's twin of `Encoder.encode`."""

    def __init__(self, tokenizer: Any) -> None:
        self.tokenizer = tokenizer
        with tf.init_scope():  # keras-hub makes its lookup tables on first use.
            tokenizer._maybe_initialized_tf()
        held = [*vars(tokenizer).values(), *vars(getattr(tokenizer, "cache", self)).values()]
        self.tables = [
            each
            for each in held
            if isinstance(each, tf.lookup.StaticHashTable | tf.lookup.experimental.MutableHashTable)
        ]

    def __call__(self, texts: tf.Tensor) -> tf.RaggedTensor:
        start, end = self.tokenizer.start_token_id, self.tokenizer.end_token_id
        # The public method wraps this one, and would pin its ops to the CPU.
        tokenize = inspect.unwrap(type(self.tokenizer)._tokenize_tf)
        pieces = tf.cast(tokenize(self.tokenizer, texts), tf.int32)
        ids = tf.concat([pieces, tf.fill([tf.size(texts), 1], end)], axis=1)
        begins_chunk = tf.ragged.range(ids.row_lengths()).values % (CHUNK - 1) == 0
        pairs = tf.stack([tf.fill(tf.shape(ids.values), start), ids.values], axis=1)
        kept = tf.stack([begins_chunk, tf.ones_like(begins_chunk)], axis=1)
        rows = tf.stack([ids.value_rowids()] * 2, axis=1)
        return tf.RaggedTensor.from_value_rowids(pairs[kept] + 1, rows[kept], ids.nrows())
