"""The reader as a TensorFlow graph."""

from collections.abc import Callable
from typing import Any, NamedTuple

import keras
import numpy as np
import tensorflow as tf

from icodle.export import graph_arrays as xp
from icodle.export.word_ids import WordIds
from icodle.inference.reader import REACH, Findings, Reader, conclude
from icodle.models.words.layers import prepare_export
from icodle.models.words.reader.network import ReaderNetwork
from icodle.text import chunks
from icodle.text.cleaning import REPLACEMENTS, Edits, folded_codes
from icodle.text.sentences import GAP, Sentences, describe, own_spans

WINDOW = 4_096
_FENCE = "\x01"
"""No folded text has this."""


class GraphNetwork(tf.Module):
    """A Keras network, of which a SavedModel keeps only the weights and the ops."""

    def __init__(self, network: keras.Model) -> None:
        prepare_export(network, for_onnx=False)
        self.weights = [variable.value for variable in network.weights]
        self.columns = network.output_shape[-1]
        self._call = lambda inputs: network(inputs, training=False)

    def __call__(self, inputs: Any) -> tf.Tensor:
        return self._call(inputs)


def traced_once(function: Callable, *inputs: tf.TypeSpec) -> Callable:
    """The SavedModel then holds its ops and constants once, however often it is called."""
    traced = tf.function(function, input_signature=inputs, autograph=False)
    return lambda *values: traced(*values)


def fold(texts: tf.Tensor) -> tf.Tensor:
    """The twin of `cleaning.fold`. It also gives a space for NUL, and mends what is not UTF-8."""
    folded = folded_codes().copy()
    folded[ord(chunks.END_OF_TEXT)] = ord(" ")
    changed = np.flatnonzero(folded != np.arange(len(folded)))
    # Decoding is slow, and few texts need it.
    plain = "[^" + "".join(rf"\x{{{code:x}}}" for code in changed) + "]*"
    rows = tf.where(~tf.strings.regex_full_match(texts, plain))
    codes = tf.strings.unicode_decode(tf.gather_nd(texts, rows), "UTF-8")
    # The last entry stands for every later code point. Built here, the table takes no disk.
    shifts = tf.scatter_nd(changed[:, None], folded[changed] - changed, [len(folded) + 1])
    shifted = tf.cast(tf.gather(shifts, tf.minimum(codes.values, len(folded))), tf.int32)
    plainer = tf.strings.unicode_encode(codes.with_values(codes.values + shifted), "UTF-8")
    return tf.tensor_scatter_nd_update(texts, rows, plainer)


def clean_and_join(folded: tf.Tensor) -> tuple[tf.Tensor, list[Edits]]:
    """The twin of `clean(join(texts, GAP))`."""
    texts = tf.concat([folded, [" " * 8]], 0)
    joined, edits = "\n" + tf.strings.reduce_join(texts, separator=chunks.joint(GAP)), []
    for pattern, new in REPLACEMENTS:
        # No op says where a pattern matches, so each match is fenced in, and the pieces measured.
        fenced = tf.strings.regex_replace(joined, pattern, rf"{_FENCE}\0{_FENCE}")
        pieces = tf.raw_ops.StringSplitV2(input=fenced[None], sep=_FENCE).values
        edges = tf.cumsum(_code_points(pieces))
        edits.append(Edits(edges[:-1:2], edges[1::2], len(new)))
        joined = tf.strings.reduce_join(pieces[::2], separator=new)
    return joined, edits


def _code_points(texts: tf.Tensor) -> tf.Tensor:
    return xp.integers(tf.strings.length(texts, "UTF8_CHAR"))


class GraphReading(NamedTuple):
    sentences: Sentences
    findings: Findings
    clean: tf.Tensor
    """The joined texts, in which the sentences lie."""
    ids: tf.RaggedTensor
    """Each sentence's, in the reader's vocabulary."""
    spans: tuple[tf.Tensor, tf.Tensor]
    """As `Reading.spans` gives them."""


class GraphReader(tf.Module):
    """The twin of `Reader.read`."""

    def __init__(self, reader: Reader) -> None:
        self.network = GraphNetwork(ReaderNetwork.load(reader.folder).network)
        self.ids, self.limits = WordIds(reader.vocabulary), reader.limits
        self.read = traced_once(self._read, tf.TensorSpec([None], tf.string))

    def _read(self, texts: tf.Tensor) -> GraphReading:
        texts = fold(texts)
        joined, edits = clean_and_join(texts)
        data = tf.cast(tf.io.decode_raw(joined, tf.uint8), tf.int32)
        kinds = tf.gather(tf.constant(list(chunks.KINDS), tf.int32), data)
        starts, ends = chunks.shortened(xp, data, *chunks.bounds(xp, kinds))
        own = self.ids.of_chunks(tf.strings.substr(joined, starts, ends - starts))

        # The token rules give nothing for the chunk that closes a text, so its padding is added.
        closes_text = tf.gather(data, starts) == 0
        counts = xp.where(closes_text, GAP, own.row_lengths())
        positions = tf.where(~xp.repeat(closes_text, counts))
        ids = tf.scatter_nd(positions, own.values, [tf.reduce_sum(counts)])

        described = describe(xp, data, starts, ends, counts)
        shapes = tf.cast(xp.repeat(described.shapes, counts), tf.int32)
        found, findings = conclude(xp, described, self._outputs(ids, shapes), self.limits)
        lengths = found.tokens - GAP * xp.integers(found.closes_text)
        own_ids = tf.RaggedTensor.from_row_lengths(own.values, lengths, validate=False)
        spans = own_spans(xp, found, data, edits, _code_points(texts))
        return GraphReading(found, findings, joined, own_ids, spans)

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
