"""The reader as a TensorFlow graph."""

from typing import Any

import keras
import numpy as np
import tensorflow as tf

from icodle.export import graph_arrays as xp
from icodle.export.word_ids import WordIds
from icodle.inference.reader import REACH, Findings, Reader, conclude
from icodle.models.words.layers import prepare_export
from icodle.models.words.reader.network import ReaderNetwork
from icodle.text import chunks
from icodle.text.cleaning import REPLACEMENTS, folded_codes
from icodle.text.sentences import GAP, Sentences, describe

WINDOW = 8_192


class GraphNetwork(tf.Module):
    """A Keras network, of which a SavedModel keeps only the weights and the ops."""

    def __init__(self, network: keras.Model) -> None:
        prepare_export(network, for_onnx=False)
        self.weights = [variable.value for variable in network.weights]
        self.columns = network.output_shape[-1]
        self._call = lambda inputs: network(inputs, training=False)

    def __call__(self, inputs: Any) -> tf.Tensor:
        return self._call(inputs)


def clean_and_join(texts: tf.Tensor) -> tf.Tensor:
    """The twin of `clean(join(texts, GAP))`."""
    texts = tf.concat([tf.strings.regex_replace(texts, r"\x00", " "), [" " * 8]], 0)
    joined = "\n" + tf.strings.reduce_join(texts, separator=chunks.joint(GAP))
    codes, folded = tf.strings.unicode_decode(joined, "UTF-8"), folded_codes()
    changed = np.flatnonzero(folded != np.arange(len(folded)))
    # The last entry stands for every later code point. Built here, the table takes no disk.
    shifts = tf.scatter_nd(changed[:, None], folded[changed] - changed, [len(folded) + 1])
    codes += tf.cast(tf.gather(shifts, tf.minimum(codes, len(folded))), tf.int32)
    joined = tf.strings.unicode_encode(codes, "UTF-8")
    for pattern, new in REPLACEMENTS:
        joined = tf.strings.regex_replace(joined, pattern, new)
    return joined


class GraphReader(tf.Module):
    """Texts -> their sentences, the findings on those, and the clean text that they lie in."""

    def __init__(self, reader: Reader) -> None:
        self.network = GraphNetwork(ReaderNetwork.load(reader.folder).network)
        self.ids, self.limits = WordIds(reader.vocabulary), reader.limits

    def __call__(self, texts: tf.Tensor) -> tuple[Sentences, Findings, tf.Tensor]:
        joined = clean_and_join(texts)
        data = tf.cast(tf.io.decode_raw(joined, tf.uint8), tf.int32)
        kinds = tf.gather(tf.constant(list(chunks.KINDS), tf.int32), data)
        starts, ends = chunks.shortened(xp, data, *chunks.bounds(xp, kinds))
        own = self.ids(tf.strings.substr(joined, starts, ends - starts))

        # The token rules give nothing for the chunk that closes a text, so its padding is added.
        closes_text = tf.gather(data, starts) == 0
        counts = xp.where(closes_text, GAP, own.row_lengths())
        positions = tf.where(~xp.repeat(closes_text, counts))
        ids = tf.scatter_nd(positions, own.values, [tf.reduce_sum(counts)])

        described = describe(xp, data, starts, ends, counts)
        shapes = tf.cast(xp.repeat(described.shapes, counts), tf.int32)
        found, findings = conclude(xp, described, self._outputs(ids, shapes), self.limits)
        return found, findings, joined

    def _outputs(self, ids: tf.Tensor, shapes: tf.Tensor) -> tf.Tensor:
        def step(start: tf.Tensor, results: tf.TensorArray) -> tuple[tf.Tensor, tf.TensorArray]:
            window = slice(tf.maximum(start - REACH, 0), start + WINDOW + REACH)
            outputs = self.network([ids[None, window], shapes[None, window]])
            own = outputs[0, start - window.start :][:WINDOW]
            return start + WINDOW, results.write(results.size(), own)

        empty = empty_results(self.network.columns)
        return tf.while_loop(lambda start, _: start < tf.size(ids), step, (0, empty))[1].concat()


def empty_results(columns: int) -> tf.TensorArray:
    """For a loop's batches of rows. It has one with no rows, as the loop may never run."""
    return tf.TensorArray(
        tf.float32, 0, dynamic_size=True, infer_shape=False, element_shape=[None, columns]
    ).write(0, tf.zeros([0, columns]))
