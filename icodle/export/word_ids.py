"""The token rules and a vocabulary as a TensorFlow graph."""

from string import ascii_lowercase

import tensorflow as tf

from icodle.text.hashing import (
    MARK_PREFIX,
    MODULUS,
    SHORT_LETTERS,
    SHORT_PREFIX,
    WEIGHTS,
    WORD_PREFIX,
)
from icodle.text.rules import WORD, TokenRules
from icodle.text.vocabulary import UNKNOWN_MARK, UNKNOWN_WORD, Vocabulary

_STRETCHED = f".*({'|'.join(letter * 3 for letter in ascii_lowercase)}).*"
"""RE2 has no back-references."""


def apply_rules(texts: tf.Tensor, rules: TokenRules) -> tf.RaggedTensor:
    """The graph's twin of `TokenRules.tokenize`."""
    one_line_each = tf.strings.regex_replace(texts, r"[\x00\n]", " ")
    lines = tf.strings.reduce_join(one_line_each, separator="\n")
    if rules.lowercase:
        lines = tf.strings.lower(lines, encoding="utf-8")
    for pattern, replacement in rules.table:
        lines = tf.strings.regex_replace(lines, pattern, replacement)
    return tf.strings.split(tf.strings.split(lines, "\n")[: tf.size(texts)])


def _is_word(tokens: tf.Tensor) -> tf.Tensor:
    return tf.strings.regex_full_match(tokens, f".*{WORD}.*")


def _hashed(tokens: tf.Tensor) -> tf.Tensor:
    """The graph's twin of `hashed`."""
    codes = tf.cast(tf.strings.unicode_decode(tokens, "UTF-8"), tf.int64)
    positions = tf.ragged.range(codes.row_lengths()) % len(WEIGHTS)
    terms = codes.values * tf.gather(tf.constant(WEIGHTS, tf.int64), positions.values) % MODULUS
    totals = tf.reduce_sum(codes.with_values(terms), axis=1) % MODULUS
    prefixes = tf.where(codes.row_lengths() <= SHORT_LETTERS, SHORT_PREFIX, WORD_PREFIX)
    return tf.where(_is_word(tokens), prefixes, MARK_PREFIX) + tf.strings.as_string(totals)


class WordIds(tf.Module):
    def __init__(self, vocabulary: Vocabulary) -> None:
        words = tf.lookup.KeyValueTensorInitializer(vocabulary.words, tf.range(len(vocabulary)))
        self.table = tf.lookup.StaticHashTable(words, default_value=-1)
        squeezed = vocabulary.by_squeezed
        self.by_squeezed = tf.lookup.StaticHashTable(
            tf.lookup.KeyValueTensorInitializer(list(squeezed), list(squeezed.values())), ""
        )
        self.tokenize = lambda texts: apply_rules(texts, vocabulary.rules)
        self.has_hashes = vocabulary.has_hashes

    def __call__(self, texts: tf.Tensor) -> tf.RaggedTensor:
        chunks = tf.strings.split(texts)
        spelt = self.of_chunks(chunks.values)
        splits = tf.gather(spelt.row_splits, chunks.row_splits)
        return tf.RaggedTensor.from_row_splits(spelt.values, splits, validate=False)

    def of_chunks(self, chunks: tf.Tensor) -> tf.RaggedTensor:
        """The rules run once on each distinct chunk."""
        distinct, positions = tf.unique(chunks)
        tokens = self.tokenize(distinct)
        ids = self.table.lookup(tokens.values)
        if self.has_hashes:
            ids = tf.where(ids >= 0, ids, self.table.lookup(_hashed(tokens.values)))
        stretched = tf.where((ids < 0) & tf.strings.regex_full_match(tokens.values, _STRETCHED))
        words = tf.gather_nd(tokens.values, stretched)
        for letter in ascii_lowercase:
            words = tf.strings.regex_replace(words, f"{letter}+", letter)
        unstretched = self.table.lookup(self.by_squeezed.lookup(words))
        ids = tf.tensor_scatter_nd_update(ids, stretched, unstretched)
        ids = tf.where(ids >= 0, ids, tf.where(_is_word(tokens.values), UNKNOWN_WORD, UNKNOWN_MARK))
        return tf.gather(tokens.with_values(ids), positions)
