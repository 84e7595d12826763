"""A model as a TensorFlow graph, from raw text to verdicts."""

from collections.abc import Callable

import keras
import tensorflow as tf

from icodle.inference.manifest import Manifest
from icodle.inference.verdicts import verdicts, with_detector
from icodle.networks.layers import prepare_export
from icodle.networks.scorers import EncoderScorer, WordScorer
from icodle.scoring import NO_WORDS
from icodle.text.rules import WORD, TokenRules
from icodle.text.vocabulary import UNKNOWN_MARK, UNKNOWN_WORD, Vocabulary
from icodle.training.piece_ids import PieceIds

BATCH_TOKENS = 8_192


def apply_rules(texts: tf.Tensor, rules: TokenRules) -> tf.RaggedTensor:
    """The graph's twin of `TokenRules.tokenize`."""
    one_line_each = tf.strings.regex_replace(texts, r"[\x00\n]", " ")
    lines = tf.strings.reduce_join(one_line_each, separator="\n")
    if rules.lowercase:
        lines = tf.strings.lower(lines, encoding="utf-8")
    for pattern, replacement in rules.table:
        lines = tf.strings.regex_replace(lines, pattern, replacement)
    return tf.strings.split(tf.strings.split(lines, "\n")[: tf.size(texts)])


class WordIds(tf.Module):
    def __init__(self, vocabulary: Vocabulary) -> None:
        words = tf.lookup.KeyValueTensorInitializer(vocabulary.words, tf.range(len(vocabulary)))
        self.table = tf.lookup.StaticHashTable(words, default_value=-1)
        self.tokenize = lambda texts: apply_rules(texts, vocabulary.rules)

    def __call__(self, texts: tf.Tensor) -> tf.RaggedTensor:
        # The rules run once on each distinct run of non-space characters.
        chunks = tf.strings.split(texts)
        distinct, positions = tf.unique(chunks.values)
        tokens = self.tokenize(distinct)
        ids = self.table.lookup(tokens.values)
        is_word = tf.strings.regex_full_match(tokens.values, f".*{WORD}.*")
        ids = tf.where(ids >= 0, ids, tf.where(is_word, UNKNOWN_WORD, UNKNOWN_MARK))
        spelt = tf.gather(tokens.with_values(ids), positions)
        splits = tf.gather(spelt.row_splits, chunks.row_splits)
        return tf.RaggedTensor.from_row_splits(spelt.values, splits, validate=False)


class Logits(tf.Module):
    """Texts -> a scorer's matrix."""

    def __init__(self, scorer: WordScorer | EncoderScorer) -> None:
        network = scorer.network
        prepare_export(network, for_onnx=False)
        self.weights = [variable.value for variable in network.variables]
        self.network = lambda ids: network(ids, training=False)
        self.columns = network.output_shape[-1]
        self.has_familiarity = isinstance(scorer, WordScorer)
        self.ids: Callable[[tf.Tensor], tf.RaggedTensor] = (
            WordIds(scorer.table.vocabulary)
            if isinstance(scorer, WordScorer)
            else PieceIds(scorer.encoder.tokenizer)
        )

    def __call__(self, texts: tf.Tensor) -> tf.Tensor:
        logits = self._in_batches(self.ids(texts))
        if self.has_familiarity:
            return logits
        has_words = tf.strings.regex_full_match(texts, r"(?s).*[\pL\pN].*")
        return tf.concat([logits, tf.where(has_words, 1.0, NO_WORDS)[:, None]], axis=1)

    def _in_batches(self, ids: tf.RaggedTensor) -> tf.Tensor:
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
            logits = self.network(tf.gather(values, positions))
            return done + tf.size(rows), results.write(results.size(), logits)

        empty = tf.TensorArray(
            tf.float32, 0, dynamic_size=True, infer_shape=False, element_shape=[None, self.columns]
        ).write(0, tf.zeros([0, self.columns]))
        _, results = tf.while_loop(lambda done, _: done < tf.size(order), step, (0, empty))
        return tf.gather(results.concat(), tf.math.invert_permutation(order))


class Classifier(tf.Module):
    def __init__(
        self, manifest: Manifest, scorer: WordScorer | EncoderScorer, detector: WordScorer | None
    ) -> None:
        self.own = Logits(scorer)
        self.detector = Logits(detector) if detector else None
        self.serve = tf.function(
            lambda text: self._outputs(text, manifest),
            input_signature=[tf.TensorSpec([None], tf.string, name="text")],
            autograph=False,
        )

    def _outputs(self, text: tf.Tensor, manifest: Manifest) -> dict[str, tf.Tensor]:
        logits = self.own(text)
        if self.detector:
            logits = with_detector(keras.ops, logits, self.detector(text))
        outputs = verdicts(keras.ops, logits, manifest)
        names = tf.constant([*manifest.labels, ""])
        return outputs | {"label": tf.gather(names, outputs["label"]), "labels": names[:-1]}
