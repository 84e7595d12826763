"""A model as a TensorFlow graph, from raw text to verdicts."""

from collections.abc import Callable
from typing import Any

import tensorflow as tf

from icodle.export import graph_arrays as xp
from icodle.export.graph_reader import GraphNetwork, GraphReader, empty_results
from icodle.export.piece_ids import PieceIds
from icodle.export.word_ids import WordIds
from icodle.inference.manifest import Manifest
from icodle.inference.reader import Reader
from icodle.inference.verdicts import Outputs, judge, scores_sentences, verdicts
from icodle.scoring import NO_WORDS
from icodle.text.vocabulary import Vocabulary

BATCH_TOKENS = 8_192


class Logits(tf.Module):
    """Texts -> a scorer's matrix. The scorer is as `registry.Exporters` describes it."""

    def __init__(self, scorer: Any) -> None:
        self.network = GraphNetwork(scorer.network)
        tokenizer, second = scorer.tokenizer, scorer.second
        self.has_familiarity = isinstance(tokenizer, Vocabulary)
        self.ids: Callable[[tf.Tensor], tf.RaggedTensor] = (
            WordIds(tokenizer) if isinstance(tokenizer, Vocabulary) else PieceIds(tokenizer)
        )
        self.check = second and (lambda ids: second.apply(ids))
        self.doubt = second and second.doubt

    def __call__(self, texts: tf.Tensor) -> tf.Tensor:
        ids = self.ids(texts)
        logits = _in_batches(self.network, self.network.columns, ids)
        if self.check and self.doubt:
            rows = self.doubt.rows(xp, logits, ids.row_lengths())
            second = _in_batches(self.check, self.network.columns - 1, tf.gather(ids, rows))
            blended = self.doubt.blend(xp, tf.gather(logits, rows), second)
            logits = tf.tensor_scatter_nd_update(logits, rows[:, None], blended)
        if self.has_familiarity:
            return logits
        has_words = tf.strings.regex_full_match(texts, r"(?s).*[\pL\pN].*")
        return tf.concat([logits, tf.where(has_words, 1.0, NO_WORDS)[:, None]], axis=1)


def _in_batches(
    network: Callable[[tf.Tensor], tf.Tensor], columns: int, ids: tf.RaggedTensor
) -> tf.Tensor:
    """Batches of like length, so that one long text does not pad all the others."""
    lengths = tf.cast(ids.row_lengths(), tf.int32)
    starts = tf.cast(ids.row_starts(), tf.int32)
    values = tf.pad(ids.values, [[1, 0]])
    order = tf.argsort(lengths, direction="DESCENDING")

    def step(done: tf.Tensor, results: tf.TensorArray) -> tuple[tf.Tensor, tf.TensorArray]:
        width = tf.maximum(1, lengths[order[done]])
        rows = order[done : done + tf.maximum(1, BATCH_TOKENS // width)]
        steps = tf.range(width)
        present = steps < tf.gather(lengths, rows)[:, None]
        positions = tf.where(present, tf.gather(starts, rows)[:, None] + steps + 1, 0)
        logits = network(tf.gather(values, positions))
        return done + tf.size(rows), results.write(results.size(), logits)

    empty = empty_results(columns)
    _, results = tf.while_loop(lambda done, _: done < tf.size(order), step, (0, empty))
    return tf.gather(results.concat(), tf.math.invert_permutation(order))


class Classifier(tf.Module):
    """The twin of `Model.predict`. `rules` are the model's."""

    def __init__(self, rules: Manifest, scorer: Any, reader: Reader) -> None:
        self.logits = Logits(scorer)
        needs_reader = rules.unit == "sentence" or rules.risk != "none"
        self.reader = GraphReader(reader) if needs_reader else None
        self.serve = tf.function(
            lambda text: _named(self._verdicts(text, rules), rules),
            input_signature=[tf.TensorSpec([None], tf.string, name="text")],
            autograph=False,
        )

    def _verdicts(self, texts: tf.Tensor, rules: Manifest) -> Outputs:
        if not self.reader:
            return verdicts(xp, self.logits(texts), rules, None)
        found, findings, clean = self.reader(texts)

        def span_logits(starts: tf.Tensor, ends: tf.Tensor) -> tf.Tensor:
            return self.logits(tf.strings.substr(clean, starts, ends - starts))

        sentences = None
        if scores_sentences(rules):
            sentences = verdicts(xp, span_logits(found.starts, found.ends), rules, findings)
        return judge(xp, rules, found, findings, sentences, lambda: self.logits(texts), span_logits)


def _named(outputs: Outputs, manifest: Manifest) -> dict[str, Any]:
    names = tf.constant([*manifest.labels, ""])
    return outputs | {"label": tf.gather(names, outputs["label"]), "labels": names[:-1]}
