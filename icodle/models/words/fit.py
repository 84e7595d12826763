"""Fitting or fine-tuning a CNN or an LSTM over word vectors."""

from dataclasses import replace
from typing import cast

import numpy as np
from msgspec import structs

from icodle.data.dataset import Dataset
from icodle.embeddings.table import WordTable
from icodle.inference.manifest import Calibration
from icodle.inference.model import Model
from icodle.models.words.adversarial import WordNetwork, with_adversarial_defaults
from icodle.models.words.head import Head
from icodle.models.words.layers import Lookup, side_by_side
from icodle.models.words.onnx_scorer import OnnxScorer
from icodle.models.words.scorer import WordScorer
from icodle.models.words.second_stage import SecondStage
from icodle.models.words.second_stage_fit import train_further
from icodle.text.rules import TokenRules
from icodle.text.sequences import Sequences
from icodle.text.vocabulary import Vocabulary
from icodle.training import fitting
from icodle.training.fitted import Epoch, Fitted, Task
from icodle.training.rehearsal import with_rehearsal
from icodle.training.reuse import per_dataset
from icodle.training.tables import word_table

_SECOND_STAGE_SLOWER = 30


def fit_words(task: Task) -> Fitted:
    fitting.start(task.seed)
    table, coverage = word_table(task)
    fitting.start(task.seed)
    channels = 2 if task.embedding.trainable == "both" else 1
    head = Head.new(task.model, channels * table.matrix.shape[1], task.labels)
    task = replace(task, training=with_adversarial_defaults(task))
    return Fitted(*_train(table, head, task), coverage)


def fine_tune(task: Task, base: Model) -> Fitted:
    """Go on from a trained word network, with its vocabulary and architecture."""
    assert base.folder and isinstance(base.scorer, OnnxScorer)
    fitting.start(task.seed)
    task = with_rehearsal(task, base)
    manifest, start = base.manifest, WordScorer.load(base.folder)
    head = Head.new(task.model, start.table.matrix.shape[1], task.labels)
    *body, kernel, bias = start.head.network.get_weights()
    kernel, bias = _calibrated(kernel, bias, manifest.calibration)
    *_, new_kernel, new_bias = head.network.get_weights()
    names = task.dataset.labels.names
    shared = [name for name in names if name in manifest.labels]
    if shared:
        old = [0, 1, *(2 + manifest.labels.index(name) for name in shared)]
        new = [0, 1, *(2 + names.index(name) for name in shared)]
        new_kernel[:, new], new_bias[new] = kernel[:, old], bias[old]
    head.network.set_weights([*body, new_kernel, new_bias])
    scorer, history = _train(start.table, head, task, pretrained=len(shared) == len(names))
    if start.second and base.scorer.doubt and names == manifest.labels:
        scorer = replace(scorer, second=_fine_tuned(start.second, base, task))
    return Fitted(scorer, history)


def _fine_tuned(stage: SecondStage, base: Model, task: Task) -> SecondStage:
    """Like the first stage, it starts with the calibration built in."""
    calibration = base.manifest.calibration
    kernel, bias = stage.bert.logits.get_weights()
    stage.bert.logits.set_weights(_calibrated(kernel, bias, calibration))
    doubt = structs.replace(
        stage.doubt,
        score=tuple(map(calibration.score.log_odds, stage.doubt.score)),
        risk=tuple(map(calibration.risk.log_odds, stage.doubt.risk)),
    )
    rate = (task.training.learning_rate or 0.001) / _SECOND_STAGE_SLOWER
    slower = {"optimizer": "adam", "learning_rate": rate, "vector_learning_rate": 0}
    task = replace(task, training=task.training.model_copy(update=slower))
    vocabulary = cast(OnnxScorer, base.scorer).vocabulary
    return train_further(stage.bert, doubt, vocabulary, task, pretrained=True)


def _calibrated(
    kernel: np.ndarray, bias: np.ndarray, calibration: Calibration
) -> tuple[np.ndarray, np.ndarray]:
    """An output layer with the calibration built in, as a few dev rows could not find it again."""
    score, risk, labels = calibration.score, calibration.risk, len(bias) - 2
    scales = np.array([score.scale, risk.scale, *[1 / calibration.temperature] * labels])
    return kernel * scales, bias * scales + [score.bias, risk.bias, *[0] * labels]


def _train(
    table: WordTable, head: Head, task: Task, *, pretrained: bool = False
) -> tuple[WordScorer, list[Epoch]]:
    trainable = task.embedding.trainable
    lookups = [Lookup(table.matrix, trainable=bool(trainable))]
    if trainable == "both":
        lookups.append(Lookup(table.matrix))
    network = WordNetwork(
        lambda ids: side_by_side(lookups, [ids] * len(lookups)),
        head,
        task.training.adversarial or 0,
    )
    known = task.dataset, table.vocabulary.rules, tuple(table.vocabulary.words)
    history = fitting.fit_task(
        network, lambda texts: _token_ids(*known, tuple(texts)), task, pretrained=pretrained
    )
    matrix = np.hstack([lookup.get_weights()[0] for lookup in lookups])
    return WordScorer(WordTable(table.vocabulary, matrix), head), history


@per_dataset
def _token_ids(
    _: Dataset, rules: TokenRules, words: tuple[str, ...], texts: tuple[str, ...]
) -> Sequences:
    """By the words and not the Vocabulary, which each run that fine-tunes loads afresh."""
    return Vocabulary(rules, words).encode(texts)
