"""Fitting the reader: where sentences end, and which of them show risk."""

import random
import time
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import keras
import numpy as np
from keras import ops

from icodle import progress
from icodle.embeddings.backend import COMPILES_EACH_SHAPE
from icodle.embeddings.table import SPREAD, WordTable
from icodle.inference import reader
from icodle.models.words.cnn import CnnSettings
from icodle.models.words.head import Head
from icodle.models.words.layers import Lookup, Mask, side_by_side
from icodle.models.words.quantized import measure_scales
from icodle.models.words.reader.network import ReaderNetwork
from icodle.models.words.reader.passages import (
    END,
    PLAIN_RISK,
    UNKNOWN,
    Piece,
    from_templates,
    passages,
)
from icodle.scoring import RISK
from icodle.text.chunks import join, joint
from icodle.text.cleaning import fold
from icodle.text.sentences import GAP, SHAPES
from icodle.text.vocabulary import Vocabulary
from icodle.training import fitting
from icodle.training.examples import Examples
from icodle.training.fitted import Task
from icodle.training.optimizers import make_optimizer
from icodle.training.settings import ReaderSettings

WINDOW = 512
_DILATIONS = (1, 2, 4, GAP)
_SHAPE_WIDTH = 16
_END_WEIGHT, _MARKED_WEIGHT = 0.25, 8
"""A mistake at a stop or a line break is the more glaring, and counts this many times."""
_HARMLESS = 0.03
_PLAIN_CHARACTERS, _SURE, _TEMPLATE_SHARE = 45, 0.9, 0.07
"""Short, sure statements of risk come up more often, as no company may ever hide them."""
_END, _END_KNOWN, _RISK, _RISK_WEIGHT, _SENTENCE = range(5)
"""The columns of a token's targets. A sentence's risk has its weight on its last token alone."""


def fit_reader(table: WordTable, task: Task, settings: ReaderSettings) -> ReaderNetwork:
    """It starts from the table's vectors, and is quantized."""
    fitting.start(task.seed)
    rng, training = np.random.default_rng(task.seed), settings.training
    shapes = rng.normal(0, SPREAD, (SHAPES, _SHAPE_WIDTH)) * (np.arange(SHAPES) > 0)[:, None]
    lookups = [Lookup(table.matrix, trainable=True), Lookup(shapes, trainable=True, name="shapes")]
    cnn = CnnSettings(
        dilations=_DILATIONS,
        filter_widths=(1,),
        filters=settings.filters,
        dropout=0,
        spatial_dropout=0.05,
    )
    head = Head.new(cnn, table.matrix.shape[1] + _SHAPE_WIDTH, labels=0, per_token=True)
    inputs = [keras.Input((None,), dtype="int32") for _ in lookups]
    vectors, mask = side_by_side(lookups, inputs), Mask(pooled=False)(inputs[0])
    network = keras.Model(inputs, head.network([vectors, mask]))

    for epoch in range(1, training.epochs + 1):
        began = time.perf_counter()
        *ids, targets = _windows(table.vocabulary, task.train, training.epoch_size, rng)
        if epoch == 1:
            steps = training.epochs * (1 + len(targets) // training.batch_size)
            network.compile(make_optimizer(training, steps), _loss, jit_compile=COMPILES_EACH_SHAPE)
        loss = network.fit(ids, targets, training.batch_size, verbose=0).history["loss"][0]
        progress.note(
            f"Reader, epoch {epoch}: loss {loss:.4f}, {time.perf_counter() - began:.1f} s"
        )

    matrices = [each.get_weights()[0].astype(np.float16).astype(np.float32) for each in lookups]
    sample = ([each[start : start + 16] for each in ids] for start in range(0, len(targets), 256))
    head = replace(head, scales=measure_scales(matrices, head, sample))
    return ReaderNetwork(table.vocabulary, matrices, head)


def _loss(targets: Any, logits: Any) -> Any:
    """A sentence's risk is that of its highest token, as when it is read."""
    targets, logits = ops.reshape(targets, (-1, WINDOW, 5)), ops.reshape(logits, (-1, WINDOW, 2))
    rows = ops.shape(targets)[0]
    sentences = ops.cast(targets[..., _SENTENCE], "int32") + WINDOW * ops.arange(rows)[:, None]
    risks = ops.reshape(logits[..., reader.RISK], (-1,))
    highest = ops.segment_max(risks, ops.reshape(sentences, (-1,)), rows * WINDOW)
    risk = ops.binary_crossentropy(targets[..., _RISK], ops.take(highest, sentences), True)
    end = ops.binary_crossentropy(targets[..., _END], logits[..., reader.END], True)
    return _END_WEIGHT * end * targets[..., _END_KNOWN] + risk * targets[..., _RISK_WEIGHT]


def _windows(
    vocabulary: Vocabulary, examples: Examples, size: int | None, rng: np.random.Generator
) -> list[np.ndarray]:
    """One epoch of new passages: ids, shapes and targets, each (windows, WINDOW, ...)."""
    natural, seed = len(examples.writers), int(rng.integers(2**31))
    count = int(_TEMPLATE_SHARE * (size or len(examples)))
    texts = [*examples.texts, *from_templates(PLAIN_RISK, random.Random(seed), count)]
    risks = np.append(examples.targets[:, RISK], np.ones(count))
    weights = np.append(examples.weights[:, RISK], np.full(count, 2))
    harmless = risks < _HARMLESS
    order = np.argsort(rng.random(len(examples)) * np.where(harmless, 2, 1)[: len(examples)])
    short = np.fromiter(map(len, examples.texts), int) < _PLAIN_CHARACTERS
    plain = np.flatnonzero(short & (examples.targets[:, RISK] > _SURE))
    rows = [*order[:size].tolist(), *plain.tolist(), *range(len(examples), len(texts))]
    made = list(passages(texts, natural, harmless.tolist(), rows, seed))
    data = fold(join(["".join(piece.text for piece in each) for each in made], GAP)).encode()
    chunks, ids, shapes = reader.tokenize(vocabulary, data)

    pieces = list(_with_joints(made))
    stops = 1 + np.cumsum([len(fold(piece.text).encode()) for piece in pieces])
    piece_of = np.repeat(np.searchsorted(stops, chunks.starts, "right"), chunks.counts)
    end, row, whole = np.array(
        [(each.end, -1 if each.row is None else each.row, each.whole) for each in pieces]
    )[piece_of].T
    array = np.frombuffer(data, np.uint8)
    marks = np.isin(array[chunks.starts], list(b".!?")) | (array[chunks.ends] == ord("\n"))
    is_marked = np.repeat(marks, chunks.counts)
    is_last = np.diff(piece_of, append=-1) != 0
    sentence = np.cumsum(np.diff(row, prepend=-2) != 0)
    targets = np.column_stack(
        [
            is_last & (end == END),
            np.where(is_last, end != UNKNOWN, whole) * np.where(is_marked, _MARKED_WEIGHT, 1),
            risks[row] * (row >= 0),
            np.where(row >= 0, weights[row], ids > 0) * (np.diff(sentence, append=-1) != 0),
            sentence,
        ]
    )
    spare = -len(ids) % WINDOW
    ids, shapes = (np.pad(each, (0, spare)).reshape(-1, WINDOW) for each in (ids, shapes))
    targets = np.pad(targets, [(0, spare), (0, 0)]).reshape(-1, WINDOW, 5)
    targets[..., _SENTENCE] = (targets[..., _SENTENCE] - targets[:, :1, _SENTENCE]) % WINDOW
    # The words of risk of a window's first sentence may lie in the window before.
    targets[1:, :, _RISK_WEIGHT] *= targets[1:, :, _SENTENCE] > 0
    return [ids, shapes, targets.astype(np.float32)]


def _with_joints(made: list[list[Piece]]) -> Iterator[Piece]:
    for pieces in made:
        yield from pieces
        yield Piece(joint(GAP), UNKNOWN, whole=False)
