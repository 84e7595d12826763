"""A model as a TensorFlow graph, from raw text to verdicts."""

from collections.abc import Callable
from functools import partial
from typing import Any

import tensorflow as tf

from icodle.export import graph_arrays as xp
from icodle.export.graph_reader import (
    GraphNetwork,
    GraphReader,
    GraphReading,
    empty_results,
    traced_once,
)
from icodle.export.piece_ids import PieceIds
from icodle.export.word_ids import WordIds
from icodle.inference.manifest import Manifest
from icodle.inference.reader import Reader
from icodle.inference.verdicts import Outputs, judge, needs_reading, scores_sentences, verdicts
from icodle.scoring import NO_WORDS
from icodle.text.vocabulary import Vocabulary

BATCH_TOKENS, SECOND_BATCH_TOKENS = 4_096, 512
"""A transformer is dear enough that padding costs more than further batches do."""
TEXTS = tf.TensorSpec([None], tf.string, name="text")
_SENTENCE_OUTPUTS = "start", "end", "score", "flagged", "label", "risk"


class Logits(tf.Module):
    """Texts -> a scorer's matrix. The scorer is as `registry.Exporters` describes it."""

    def __init__(self, scorer: Any, ids: Callable[[tf.Tensor], tf.RaggedTensor]) -> None:
        self.network, self.ids = GraphNetwork(scorer.network), ids
        self.has_familiarity = isinstance(scorer.tokenizer, Vocabulary)
        ragged = tf.RaggedTensorSpec([None, None], tf.int32, ragged_rank=1)
        self.of_ids = traced_once(lambda ids: self._of_ids(ids, scorer.second), ragged)
        self.of_texts = traced_once(self._of_texts, TEXTS)

    def _of_ids(self, ids: tf.RaggedTensor, second: Any) -> tf.Tensor:
        columns = self.network.columns
        logits = _in_batches(self.network, columns, ids, BATCH_TOKENS)
        if not second:
            return logits
        rows = second.doubt.rows(xp, logits, ids.row_lengths())
        checked = _in_batches(second.apply, columns - 1, tf.gather(ids, rows), SECOND_BATCH_TOKENS)
        blended = second.doubt.blend(xp, tf.gather(logits, rows), checked)
        return tf.tensor_scatter_nd_update(logits, rows[:, None], blended)

    def _of_texts(self, texts: tf.Tensor) -> tf.Tensor:
        logits = self.of_ids(self.ids(texts))
        if self.has_familiarity:
            return logits
        has_words = tf.strings.regex_full_match(texts, r"(?s).*[\pL\pN].*")
        return tf.concat([logits, tf.where(has_words, 1.0, NO_WORDS)[:, None]], axis=1)


def _in_batches(
    network: Callable[[tf.Tensor], tf.Tensor], columns: int, ids: tf.RaggedTensor, tokens: int
) -> tf.Tensor:
    """Batches of like length, so that one long text does not pad all the others."""
    lengths = tf.cast(ids.row_lengths(), tf.int32)
    starts = tf.cast(ids.row_starts(), tf.int32)
    values = tf.pad(ids.values, [[1, 0]])
    order = tf.argsort(lengths, direction="DESCENDING")

    def step(done: tf.Tensor, results: tf.TensorArray) -> tuple[tf.Tensor, tf.TensorArray]:
        width = tf.maximum(1, lengths[order[done]])
        rows = order[done : done + tf.maximum(1, tokens // width)]
        steps = tf.range(width)
        present = steps < tf.gather(lengths, rows)[:, None]
        positions = tf.where(present, tf.gather(starts, rows)[:, None] + steps + 1, 0)
        logits = network(tf.gather(values, positions))
        return done + tf.size(rows), results.write(results.size(), logits)

    empty = empty_results(columns)
    _, results = tf.while_loop(lambda done, _: done < tf.size(order), step, (0, empty))
    return tf.gather(results.concat(), tf.math.invert_permutation(order))


class Classifier(tf.Module):
    """The twin of `Model`. `rules` are the model's. Every output has a row for each text."""

    def __init__(self, rules: Manifest, scorer: Any, reader: Reader) -> None:
        self.rules, self.reader, tokenizer = rules, GraphReader(reader), scorer.tokenizer
        new_ids = WordIds if isinstance(tokenizer, Vocabulary) else PieceIds
        ids = self.reader.ids if tokenizer is reader.vocabulary else new_ids(tokenizer)
        self.logits = Logits(scorer, ids)
        self.serve, self.sentences = (
            tf.function(method, input_signature=[TEXTS], autograph=False)
            for method in (self._serve, self._padded_sentences)
        )

    def _serve(self, text: tf.Tensor) -> Outputs:
        outputs = self._texts(text)
        labels = tf.tile([self.rules.labels], [tf.size(text), 1])
        return outputs | {"label": self._names(outputs["label"]), "labels": labels}

    def _padded_sentences(self, text: tf.Tensor) -> Outputs:
        reading = self.reader.read(text)
        (starts, ends), outputs = reading.spans, self._sentences(reading)
        outputs |= {"start": starts, "end": ends, "label": self._names(outputs["label"])}
        # A text with no words has one sentence, which is empty, and which `analyze` leaves out.
        has_words = ends > starts
        counts = xp.run_sum(xp.integers(has_words), reading.sentences.counts)

        def padded(values: tf.Tensor) -> tf.Tensor:
            kept = tf.gather(values, xp.flatnonzero(has_words))
            return tf.RaggedTensor.from_row_lengths(kept, counts, validate=False).to_tensor()

        return {"count": counts} | {name: padded(outputs[name]) for name in _SENTENCE_OUTPUTS}

    def _texts(self, texts: tf.Tensor) -> Outputs:
        rules, whole = self.rules, partial(self.logits.of_texts, texts)
        if not needs_reading(rules):
            return verdicts(xp, whole(), rules, None)
        reading = self.reader.read(texts)
        sentences = self._sentences(reading) if scores_sentences(rules) else None
        span_logits = partial(self._span_logits, reading)
        return judge(xp, rules, reading.sentences, reading.findings, sentences, whole, span_logits)

    def _sentences(self, reading: GraphReading) -> Outputs:
        if self.logits.ids is self.reader.ids:
            logits = self.logits.of_ids(reading.ids)
        else:
            logits = self._span_logits(reading, reading.sentences.starts, reading.sentences.ends)
        return verdicts(xp, logits, self.rules, reading.findings)

    def _span_logits(self, reading: GraphReading, starts: tf.Tensor, ends: tf.Tensor) -> tf.Tensor:
        return self.logits.of_texts(tf.strings.substr(reading.clean, starts, ends - starts))

    def _names(self, positions: tf.Tensor) -> tf.Tensor:
        return tf.gather([*self.rules.labels, ""], positions)
