"""An encoder's tokenizer as a TensorFlow graph."""

import inspect
from functools import partial
from typing import Any

import tensorflow as tf

from icodle.embeddings.encoder import CHUNK, CUT, Encoder, cutting_rules, has_byte_pairs


class PieceIds(tf.Module):
    """The graph's twin of `Encoder.encode`."""

    def __init__(self, encoder: Encoder) -> None:
        tokenizer, self.prefix = encoder.tokenizer, encoder.prefix
        self.start, self.end = tokenizer.start_token_id, tokenizer.end_token_id
        self.cut = lambda texts: _cut(texts, cutting_rules(tokenizer))
        # The public method wraps this one, and would pin its ops to the CPU.
        unpinned = partial(inspect.unwrap(type(tokenizer)._tokenize_tf), tokenizer)
        self.tokenize = _BytePairs(tokenizer) if has_byte_pairs(tokenizer) else unpinned

    def __call__(self, texts: tf.Tensor) -> tf.RaggedTensor:
        parts = self.cut(self.prefix + texts)
        distinct, positions = tf.unique(parts.values)
        pieces = parts.with_values(tf.gather(self.tokenize(distinct), positions)).merge_dims(1, 2)
        ids = tf.concat([pieces, tf.fill([tf.size(texts), 1], self.end)], axis=1)
        begins_chunk = tf.ragged.range(ids.row_lengths()).values % (CHUNK - 1) == 0
        pairs = tf.stack([tf.fill(tf.shape(ids.values), self.start), ids.values], axis=1)
        kept = tf.stack([begins_chunk, tf.ones_like(begins_chunk)], axis=1)
        rows = tf.stack([ids.value_rowids()] * 2, axis=1)
        return tf.RaggedTensor.from_value_rowids(pairs[kept] + 1, rows[kept], ids.nrows())


class _BytePairs(tf.Module):
    """keras-hub's own graph cuts words again, and keeps every one that it has ever been sent."""

    def __init__(self, tokenizer: Any) -> None:
        self.letters, self.ids = tokenizer.byte2unicode, tokenizer.token_to_id_map
        self.ranks = tokenizer.merge_ranks  # A SavedModel holds only the tables that it can reach.
        self.merge = tokenizer._bpe_merge_tf

    def __call__(self, words: tf.Tensor) -> tf.RaggedTensor:
        return self.ids.lookup(self.merge(self.letters.lookup(tf.strings.bytes_split(words))))


def _cut(texts: tf.Tensor, rules: list[tuple[str, str]]) -> tf.RaggedTensor:
    for pattern, replacement in rules:
        texts = tf.strings.regex_replace(texts, pattern, replacement)
    return tf.strings.split(texts, CUT)
